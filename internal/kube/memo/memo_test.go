package memo

import (
	"testing"

	. "github.com/onsi/gomega"
)

func TestAResultIsKeptUntilItsInputChangesOrItIsUnused(t *testing.T) {
	g, calls := NewWithT(t), 0
	var table Table[string, int, int]
	get := func(key string, input int) int { return table.Get(key, input, func() int { calls++; return calls }) }
	g.Expect([]int{get("a", 0), get("b", 0), get("a", 0), get("a", 1)}).To(Equal([]int{1, 2, 1, 3}))
	table.Sweep()
	g.Expect(get("a", 1)).To(Equal(3))
	table.Sweep()
	g.Expect([]int{get("a", 1), get("b", 0)}).To(Equal([]int{3, 4}))
}
