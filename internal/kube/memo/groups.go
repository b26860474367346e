package memo

import (
	"slices"
	"strings"
)

// Object is a pointer to an object that is replaced when it changes, as in a cache.
type Object interface {
	comparable
	GetName() string
}

// Groups sorts the objects of a list into groups. It is not safe for concurrent use. The zero value is ready for use.
type Groups[T Object, K comparable] struct {
	last   []T
	groups map[K][]T
}

// Update returns the groups of a list that is sorted by name, and so is each group. It calls key only for the objects
// that differ from the last list, and leaves out those with the zero key. The next Update changes the result.
func (g *Groups[T, K]) Update(list []T, key func(T) K) map[K][]T {
	if g.groups == nil {
		g.groups = map[K][]T{}
	}
	for old, now := g.last, list; len(old)+len(now) > 0; {
		switch {
		case len(old) > 0 && len(now) > 0 && old[0] == now[0]:
			old, now = old[1:], now[1:]
		case len(now) == 0 || (len(old) > 0 && old[0].GetName() <= now[0].GetName()):
			g.remove(key(old[0]), old[0])
			old = old[1:]
		default:
			g.add(key(now[0]), now[0])
			now = now[1:]
		}
	}
	g.last = list
	return g.groups
}

func (g *Groups[T, K]) add(key K, obj T) {
	var none K
	if key != none {
		g.groups[key] = Insert(g.groups[key], obj)
	}
}

func (g *Groups[T, K]) remove(key K, obj T) {
	if group := slices.DeleteFunc(g.groups[key], func(other T) bool { return other == obj }); len(group) > 0 {
		g.groups[key] = group
	} else {
		delete(g.groups, key)
	}
}

// Insert adds an object to a list that is sorted by name.
func Insert[T Object](list []T, obj T) []T {
	at, _ := slices.BinarySearchFunc(list, obj.GetName(), func(other T, name string) int {
		return strings.Compare(other.GetName(), name)
	})
	return slices.Insert(list, at, obj)
}
