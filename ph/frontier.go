package ph

// A frontier is the queue of a search: a heap of states, in which a state's
// estimate can be lowered in place. In a dense cloud that happens many times to
// each, so queueing it afresh would swamp the heap.
type frontier struct {
	items  []estimate
	places [1 << MaxElders][]int32 // by sheet and point: its place in items, plus one
}

type estimate struct {
	length float64
	state
}

func (f *frontier) put(i int, x estimate) {
	f.items[i], f.places[x.parities][x.point] = x, int32(i+1)
}

// lower queues a state, or moves it forward.
func (f *frontier) lower(x estimate) {
	i := int(f.places[x.parities][x.point]) - 1
	if i < 0 {
		i, f.items = len(f.items), append(f.items, x)
	}
	for ; i > 0 && x.length < f.items[(i-1)/2].length; i = (i - 1) / 2 {
		f.put(i, f.items[(i-1)/2])
	}
	f.put(i, x)
}

func (f *frontier) pop() estimate {
	top, n := f.items[0], len(f.items)-1
	last, i := f.items[n], 0
	for c := 1; c < n; c = 2*i + 1 {
		if c+1 < n && f.items[c+1].length < f.items[c].length {
			c++
		}
		if f.items[c].length >= last.length {
			break
		}
		f.put(i, f.items[c])
		i = c
	}
	f.put(i, last)
	f.items, f.places[top.parities][top.point] = f.items[:n], 0
	return top
}
