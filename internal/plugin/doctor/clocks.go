package doctor

import (
	"cmp"
	"fmt"
	"slices"
	"time"

	corev1 "k8s.io/api/core/v1"

	"github.com/rookery-io/rookery/internal/node/inspect"
)

const fixClocks = "run chrony or another NTP client on every node, with the same time servers"

// clock is a node's clock, relative to a clock that is the same for all nodes.
type clock struct {
	node string
	inspect.Offset
}

func (c clock) earliest() time.Duration { return c.Estimate - c.Uncertainty }
func (c clock) latest() time.Duration   { return c.Estimate + c.Uncertainty }

func byClock(value func(clock) time.Duration) func(a, b clock) int {
	return func(a, b clock) int { return cmp.Compare(value(a), value(b)) }
}

// linkedClocks returns the largest group of clocks that measurements link, from the earliest clock to the latest.
// Uncertainties add up along the measurements.
func linkedClocks(f *Facts) (largest []clock) {
	links, nodes := map[string][]clock{}, f.Inspectable()
	for _, node := range nodes {
		for _, peer := range f.Inspections[node.Name].Peers {
			if o := peer.Offset; o != nil {
				reverse := inspect.Offset{Estimate: -o.Estimate, Uncertainty: o.Uncertainty}
				links[node.Name] = append(links[node.Name], clock{peer.Node, *o})
				links[peer.Node] = append(links[peer.Node], clock{node.Name, reverse})
			}
		}
	}
	seen := map[string]bool{}
	for _, node := range nodes {
		if seen[node.Name] || len(links[node.Name]) == 0 {
			continue
		}
		seen[node.Name] = true
		group := []clock{{node: node.Name}}
		for i := 0; i < len(group); i++ {
			from := group[i]
			slices.SortStableFunc(links[from.node], byClock(func(c clock) time.Duration { return c.Uncertainty }))
			for _, next := range links[from.node] {
				if !seen[next.node] {
					next.Estimate, next.Uncertainty = next.Estimate+from.Estimate, next.Uncertainty+from.Uncertainty
					seen[next.node], group = true, append(group, next)
				}
			}
		}
		if len(group) > len(largest) {
			largest = group
		}
	}
	slices.SortStableFunc(largest, byClock(func(c clock) time.Duration { return c.Estimate }))
	return largest
}

func judgeClocks(f *Facts, found *findings) {
	f.addHealthCheck(found, "MON_CLOCK_SKEW", Error, fixClocks)
	clocks, linked, nodes := linkedClocks(f), map[string]bool{}, f.linuxNodes()
	for _, c := range clocks {
		linked[c.node] = true
	}
	for _, node := range nodes {
		if f.inspected(node, found) != nil && !linked[node.Name] && len(nodes) > 1 {
			found.add(Unchecked, onNode(node.Name), "the node's clock could not be compared with the other clocks",
				"fix the findings of the checks nodes and network")
		}
	}
	if len(clocks) > 0 {
		limit := time.Duration(f.monOption("mon_clock_drift_allowed", 0.05) * float64(time.Second))
		judgeSkew(clocks, limit, slices.Concat(f.nodesWithMons(), f.nodesForMons()), found)
	}
}

// judgeSkew reports a skew only if it exceeds the limit at any value within the uncertainties. Of two such clocks, it
// names the clock that is further from the median.
func judgeSkew(clocks []clock, limit time.Duration, monNodes []*corev1.Node, found *findings) {
	severities := map[string]Severity{}
	for _, node := range monNodes {
		severities[node.Name] = Error
	}
	median, skewed := clocks[(len(clocks)-1)/2], false
	fromMedian := func(c clock) time.Duration { return (c.Estimate - median.Estimate).Abs() }
	others := []clock{
		median, slices.MinFunc(clocks, byClock(clock.latest)), slices.MaxFunc(clocks, byClock(clock.earliest)),
	}
	for _, c := range clocks {
		for _, other := range others {
			skew, uncertainty, direction := c.Estimate-other.Estimate, c.Uncertainty+other.Uncertainty, "ahead of"
			if skew.Abs()-uncertainty <= limit || fromMedian(c) < fromMedian(other) {
				continue
			}
			if skew < 0 {
				direction = "behind"
			}
			found.add(cmp.Or(severities[c.node], Warning), onNode(c.node), fmt.Sprintf(
				"the clock is %v (±%v) %s the clock of node %s, and the mons allow %v",
				rounded(skew.Abs()), rounded(uncertainty), direction, other.node, limit), fixClocks)
			skewed = true
			break
		}
	}
	if skewed {
		return
	}
	first := slices.MinFunc(clocks, byClock(clock.earliest))
	last := slices.MaxFunc(clocks, byClock(clock.latest))
	for _, c := range clocks {
		if (c != first && c.latest()-first.earliest() > limit) || (c != last && last.latest()-c.earliest() > limit) {
			found.add(Unchecked, onNode(c.node), fmt.Sprintf(
				"the round trips were too slow to tell whether the clocks are within %v of each other", limit),
				"run doctor again when the nodes are less busy, or compare `chronyc tracking` on the nodes")
		}
	}
}

func rounded(d time.Duration) time.Duration { return d.Round(10 * time.Microsecond) }
