package regimes

import (
	"toporegimes/internal/cloud"
	"toporegimes/internal/kdtree"
	"toporegimes/internal/work"
)

const graphDegree = 15

// A graph joins each point of a tree to its nearest, on which a density is climbed.
type graph struct {
	*kdtree.Tree
	neighbours [][graphDegree]int32 // by point; it stands in itself for any that are lacking
}

func newGraph(pool *work.Pool, account *work.Account, c cloud.Cloud) graph {
	account.Charge(c.N * (100 + 8*c.Dim))
	g := graph{Tree: kdtree.New(pool, account, c)}
	g.neighbours = make([][graphDegree]int32, g.N)
	pool.Chunks(g.N, max(1, 512/c.Dim), func(_, from, to int) {
		s := kdtree.Searcher{Tree: g.Tree}
		for v := int32(from); int(v) < to; v++ {
			near := s.Nearest(v, graphDegree, 2*graphDegree)
			for k := range graphDegree {
				if g.neighbours[v][k] = v; k < len(near) {
					g.neighbours[v][k] = near[k].Point
				}
			}
		}
	})
	return g
}
