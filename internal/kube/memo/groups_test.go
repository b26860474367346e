package memo

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"testing"

	. "github.com/onsi/gomega"
)

type object struct {
	name string
	key  int
}

func (o *object) GetName() string { return o.name }

func TestGroupsFollowAListAndLookOnlyAtWhatHasChanged(t *testing.T) {
	g, random, byName := NewWithT(t), rand.New(rand.NewPCG(1, 0)), map[string]*object{}
	var groups Groups[*object, int]
	for range 300 {
		const edits = 3
		for range edits {
			if name := fmt.Sprint(random.IntN(30)); random.IntN(4) == 0 {
				delete(byName, name)
			} else {
				byName[name] = &object{name, random.IntN(5)}
			}
		}
		var list []*object
		want, looks := map[int][]*object{}, 0
		for _, name := range slices.Sorted(maps.Keys(byName)) {
			o := byName[name]
			list, want[o.key] = append(list, o), append(want[o.key], o)
		}
		delete(want, 0)
		g.Expect(groups.Update(list, func(o *object) int { looks++; return o.key })).To(Equal(want))
		g.Expect(looks).To(BeNumerically("<=", 2*edits))
	}
}
