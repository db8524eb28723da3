package ph

import "toporegimes/internal/order"

// An item is anything that falls due at a place in the order of edges.
type item[T any] struct {
	edge
	what T
}

// A heap yields its earliest item first.
type heap[T any] []item[T]

func (h *heap[T]) push(e edge, what T) {
	s := append(*h, item[T]{})
	i := len(s) - 1
	for ; i > 0 && e.before(s[(i-1)/2].edge); i = (i - 1) / 2 {
		s[i] = s[(i-1)/2]
	}
	s[i], *h = item[T]{e, what}, s
}

func (h *heap[T]) pop() item[T] {
	s := *h
	top, last := s[0], s[len(s)-1]
	if *h = s[:len(s)-1]; len(s) > 1 {
		h.replace(last)
	}
	return top
}

// replace drops the earliest item and adds x.
func (h *heap[T]) replace(x item[T]) {
	s, i := *h, 0
	for c := 1; c < len(s); c = 2*i + 1 {
		if c+1 < len(s) {
			c += s[c+1].precedes(s[c].edge)
		}
		if s[c].precedes(x.edge) == 0 {
			break
		}
		s[i], i = s[c], c
	}
	s[i] = x
}

// An agenda is a heap for items that mostly arrive in large batches. Sorting a
// batch once is several times cheaper than popping it.
type agenda[T any] struct {
	heap[T]
	sorted []item[T]
}

// load sorts everything, after an unordered batch was appended to the heap.
func (a *agenda[T]) load() {
	a.heap = append(a.heap, a.sorted...)
	values := make([]float64, len(a.heap))
	for i, x := range a.heap {
		values[i] = x.value
	}
	byValue := order.Ascending(values, func(i, j int32) int { return a.heap[i].compare(a.heap[j].edge) })
	a.sorted, a.heap = order.Gather(a.heap, byValue), a.heap[:0]
}

// first returns when the earliest item is due, or never.
func (a *agenda[T]) first() edge {
	e := never
	if len(a.sorted) > 0 {
		e = a.sorted[0].edge
	}
	if len(a.heap) > 0 && a.heap[0].before(e) {
		return a.heap[0].edge
	}
	return e
}

func (a *agenda[T]) pop() (x item[T]) {
	if len(a.sorted) == 0 || len(a.heap) > 0 && a.heap[0].before(a.sorted[0].edge) {
		return a.heap.pop()
	}
	x, a.sorted = a.sorted[0], a.sorted[1:]
	return x
}
