package ph

import "slices"

// A class is an element of integer homology: multiples of generators, in their order.
// Classes are shared, and so never changed.
type class []term

type term struct{ generator, times int }

// plus returns c + times·d.
func (c class) plus(times int, d class) class {
	if len(d) == 0 || times == 0 {
		return c
	}
	if len(c) == 0 && times == 1 {
		return d
	}
	sum := make(class, 0, len(c)+len(d))
	for _, t := range d {
		for ; len(c) > 0 && c[0].generator < t.generator; c = c[1:] {
			sum = append(sum, c[0])
		}
		if t.times *= times; len(c) > 0 && c[0].generator == t.generator {
			t.times, c = t.times+c[0].times, c[1:]
		}
		if t.times != 0 {
			sum = append(sum, t)
		}
	}
	return append(sum, c...)
}

// of returns the multiple of one generator.
func (c class) of(generator int) int {
	if i, found := slices.BinarySearchFunc(c, generator, func(t term, g int) int { return t.generator - g }); found {
		return c[i].times
	}
	return 0
}

// content is the greatest whole number that divides c, or 0 if c is zero. Some
// integer cocycle is 1 on c exactly when this is 1.
func (c class) content() (divisor int) {
	for _, t := range c {
		divisor = gcd(divisor, t.times)
	}
	return divisor
}

// contentWithout is what c's content would be if a relation were set to zero: the
// greatest common divisor of their 2 by 2 minors, over the relation's own.
func (c class) contentWithout(relation class) (divisor int) {
	for _, t := range relation {
		if divisor = gcd(divisor, class{}.plus(t.times, c).plus(-c.of(t.generator), relation).content()); divisor == 1 {
			break
		}
	}
	return divisor / relation.content()
}

func gcd(a, b int) int {
	for b != 0 {
		a, b = b, a%b
	}
	return max(a, -a)
}

// A lattice is integer homology less its torsion, which no integer cocycle sees. It is
// given by generators, some of which have been replaced by sums of others.
type lattice struct {
	replaced []bool
	by       []class
}

func (l *lattice) newGenerator() class {
	l.replaced, l.by = append(l.replaced, false), append(l.by, nil)
	return class{{len(l.by) - 1, 1}}
}

// reduce rewrites a class in the generators that remain.
func (l *lattice) reduce(c class) class {
	if !slices.ContainsFunc(c, func(t term) bool { return l.replaced[t.generator] }) {
		return c
	}
	var sum class
	for i, t := range c {
		if g := t.generator; l.replaced[g] {
			l.by[g] = l.reduce(l.by[g])
			sum = sum.plus(t.times, l.by[g])
		} else {
			sum = sum.plus(1, c[i:i+1])
		}
	}
	return sum
}

// isolate changes basis by Euclid's algorithm until one term of a reduced class
// divides the others. It returns the class, and that term; the youngest if several do.
func (l *lattice) isolate(c class) (class, term) {
	for divisor := c.content(); ; c = l.reduce(c) {
		pivot := c[0]
		for _, t := range c {
			if t.times*t.times <= pivot.times*pivot.times {
				pivot = t
			}
		}
		if pivot.times == divisor || pivot.times == -divisor {
			return c, pivot
		}
		l.replace(pivot, c, l.newGenerator())
	}
}

// replace sets the pivot's generator to start, less the other terms of c over the pivot's multiple.
func (l *lattice) replace(pivot term, c, start class) {
	var others class
	for _, t := range c {
		if times := t.times / pivot.times; t != pivot && times != 0 {
			others = append(others, term{t.generator, times})
		}
	}
	l.replaced[pivot.generator], l.by[pivot.generator] = true, start.plus(-1, others)
}

// impose sets a reduced class, which is not zero, to zero.
func (l *lattice) impose(relation class) {
	relation, pivot := l.isolate(relation)
	l.replace(pivot, relation, nil)
}
