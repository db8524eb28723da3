package ph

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
