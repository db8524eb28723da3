package ph

import "toporegimes/internal/kdtree"

// marks records each point's relation to the active points of a local: whether
// it is joined to each, and with what label. Active point i has bit i%64 in page
// i/64, as pageOf and bitOf say. Most loops need only page 0, which every point
// has; the further pages that touch a point are chained to it, highest first.
type marks struct {
	first []mark
	extra []mark // extra[0] ends every chain
}

type mark struct {
	joined, label uint64
	page, next    int32
}

const markBytes = 24

const pageSize = 64

func pageOf(active int32) int32 { return active >> 6 }
func bitOf(active int32) int32  { return active & (pageSize - 1) }

// at returns a point's mark on a page, or an empty one that must not be changed.
func (m *marks) at(v, page int32) *mark {
	x := &m.first[v]
	if page == 0 {
		return x
	}
	for x = &m.extra[x.next]; x.page > page; x = &m.extra[x.next] {
	}
	if x.page != page {
		return &m.extra[0]
	}
	return x
}

// touch returns a point's mark on a page, to be changed at once.
func (m *marks) touch(v, page int32) *mark {
	if page == 0 {
		return &m.first[v]
	}
	return m.chain(v, page)
}

func (m *marks) chain(v, page int32) *mark {
	link := &m.first[v].next
	for m.extra[*link].page > page {
		link = &m.extra[*link].next
	}
	at := *link
	if m.extra[at].page != page {
		x := mark{page: page, next: at}
		at = int32(len(m.extra))
		*link = at
		m.extra = append(m.extra, x)
	}
	return &m.extra[at]
}

// join marks as joined to active point i the points of a list that come before
// some value, and counts them.
func (m *marks) join(i int32, list []kdtree.Neighbour, value float64) int32 {
	bit, first := uint64(1)<<bitOf(i), m.first
	for k, c := range list {
		if c.Distance >= value {
			return int32(k)
		} else if i < pageSize {
			first[c.Point].joined |= bit
		} else {
			m.chain(c.Point, pageOf(i)).joined |= bit
		}
	}
	return int32(len(list))
}

// differ reports whether some active point is joined to a and b by different labels.
func (m *marks) differ(a, b int32) bool {
	x, y := &m.first[a], &m.first[b]
	for x.joined&y.joined&(x.label^y.label) == 0 {
		if x.next == 0 || y.next == 0 {
			return false
		}
		x, y = &m.extra[x.next], &m.extra[y.next]
		for x.page != y.page {
			if x.page > y.page {
				x = &m.extra[x.next]
			} else {
				y = &m.extra[y.next]
			}
		}
	}
	return true
}
