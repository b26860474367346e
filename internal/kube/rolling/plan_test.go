package rolling

import (
	"math/rand/v2"
	"slices"
	"testing"

	. "github.com/onsi/gomega"
)

// model is a StatefulSet with its controller. Revisions are numbers, and those in bad never become ready.
type model struct {
	strategy        Strategy
	current, update int
	bad             map[int]bool
	pods            []modelPod
}

type modelPod struct {
	exists, ready bool
	revision      int
}

func (m *model) view() []Pod {
	pods := make([]Pod, len(m.pods))
	for i, p := range m.pods {
		if bad := m.bad[p.revision]; p.exists {
			pods[i] = Pod{Exists: true, Ready: p.ready, Updated: p.revision == m.update, Broken: bad, Failing: bad}
		}
	}
	return pods
}

func (m *model) down() (n int) {
	for _, p := range m.pods {
		if !p.ready {
			n++
		}
	}
	return n
}

func (m *model) stop(g Gomega, i int) {
	if m.pods[i].ready {
		g.Expect(m.down()).To(BeZero(), "a ready pod was stopped while another was down")
	}
	m.pods[i] = modelPod{}
}

func (m *model) operator(g Gomega) {
	step := Plan(m.strategy, m.view())
	if m.strategy = step.Strategy; step.Delete {
		m.stop(g, step.Replace)
	}
}

func (m *model) controller(g Gomega) {
	for i := range m.pods {
		if !m.pods[i].exists {
			if m.pods[i] = (modelPod{exists: true, revision: m.update}); i < m.strategy.Partition {
				m.pods[i].revision = m.current
			}
		}
	}
	for i := len(m.pods) - 1; !m.strategy.OnDelete && i >= m.strategy.Partition; i-- {
		if m.pods[i].revision != m.update {
			m.stop(g, i)
		}
		if !m.pods[i].ready {
			return
		}
	}
	if !m.strategy.OnDelete && !slices.ContainsFunc(m.view(), func(p Pod) bool { return !p.Ready || !p.Updated }) {
		m.current = m.update
	}
}

func TestRolloutsAreSafeAndEnd(t *testing.T) {
	for seed := range uint64(400) {
		g, random := NewWithT(t), rand.New(rand.NewPCG(seed, 0))
		m := &model{pods: make([]modelPod, random.IntN(14)), bad: map[int]bool{0: seed%5 == 0}}
		edit := func(bad bool) {
			m.update++
			m.bad[m.update], m.strategy = bad, Strategy{Partition: len(m.pods)}
		}
		act := func() {
			switch i := random.IntN(len(m.pods) + 1); random.IntN(3) {
			case 0:
				m.operator(g)
			case 1:
				m.controller(g)
			default:
				for ; i < len(m.pods); i++ {
					m.pods[i].ready = m.pods[i].exists && !m.bad[m.pods[i].revision]
				}
			}
		}
		for range 300 {
			switch act(); random.IntN(60) {
			case 0:
				edit(random.IntN(2) == 0)
			case 1:
				// A pod is evicted, and the operator sees that before the controller stops another.
				if len(m.pods) > 0 {
					m.pods[random.IntN(len(m.pods))] = modelPod{}
					m.operator(g)
				}
			}
		}
		edit(false)
		for range 3000 {
			act()
		}
		g.Expect(m.current).To(Equal(m.update), "seed %d: %+v", seed, m)
		g.Expect(m.strategy).To(BeZero())
	}
}

func TestAFailingTemplateGoesNoFurther(t *testing.T) {
	broken := Pod{Exists: true, Broken: true, Failing: true}
	failed := broken
	failed.Updated = true
	step := Plan(Strategy{Partition: 2}, []Pod{broken, {Exists: true, Ready: true}, failed})
	NewWithT(t).Expect(step).To(Equal(Step{Strategy: Strategy{Partition: 2}, Replace: -1}))
}
