package budget

import (
	"math/rand/v2"
	"slices"
	"strconv"
	"testing"
)

// Drains and rollouts take what they are granted while OSDs also crash, die for good and come back.
func TestDisruptionsStayInOneDomainAndAreGrantedAgain(t *testing.T) {
	for seed := range uint64(500) {
		random := rand.New(rand.NewPCG(seed, 0))
		osds := make([]osd, 9)
		for i := range osds {
			osds[i] = osd{id: strconv.Itoa(i), domain: strconv.Itoa(i / 3), counts: true, up: true, settled: true}
		}
		var (
			unclean []string
			g       grant
		)
		for round := range 300 {
			calm, o := round > 150, &osds[(round+random.IntN(2))%len(osds)]
			down := downDomains(osds)
			agreed := len(unclean) == 0 || random.IntN(2) == 0
			g = decide(osds, unclean, agreed)
			evicted := g.one || slices.Contains(g.free, o.id)
			switch event := random.IntN(10); {
			case !o.up && event == 0:
				o.counts = false
			case !o.up && (o.counts || !calm):
				o.up, o.counts, o.settled = true, true, false
			case calm || !o.up || event > 4:
				o.settled = true
			case event == 0:
				o.up = false
			case event == 1 && whyNotRestart(osds, o.id) == "", event > 1 && evicted:
				if slices.ContainsFunc(down, func(domain string) bool { return domain != o.domain }) {
					t.Fatalf("seed %d, round %d: an OSD of domain %s was stopped while %v were down", seed, round, o.domain, down)
				}
				if event > 1 && ((len(down) == 0 && len(unclean) > 0) || !agreed) {
					t.Fatalf("seed %d, round %d: an OSD was evicted while the data was not safe", seed, round)
				}
				o.up = false
			}
			if len(downDomains(osds)) > 0 {
				unclean = []string{"degraded"}
			} else if random.IntN(3) == 0 {
				unclean = nil
			}
		}
		if !g.one {
			t.Fatalf("seed %d: drains stay blocked, as %s", seed, g.why)
		}
	}
}
