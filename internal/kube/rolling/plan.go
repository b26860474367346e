// Package rolling updates a StatefulSet one pod at a time, and only while the others are ready.
//
// The partition is what holds the StatefulSet's controller back. It can only free pods from the highest ordinal down, so a pod that
// must go out of turn is deleted under the strategy OnDelete, which lasts until that pod is back.
package rolling

import "slices"

// Pod is what a plan needs to know of one ordinal. The zero value is one without a pod, or whose pod is on its way out.
type Pod struct {
	Exists, Ready bool
	// Updated pods have the newest template.
	Updated bool
	// Broken pods will not become ready by themselves. Those that are Failing show why in their containers.
	Broken, Failing bool
	// Held pods are not to be stopped.
	Held bool
}

// Strategy is a StatefulSet's.
type Strategy struct {
	OnDelete  bool
	Partition int
}

// Step is what to do next.
type Step struct {
	Strategy
	// Replace is the ordinal whose turn it is, or -1.
	Replace int
	// Delete says that the controller will not take that pod by itself.
	Delete bool
}

// Plan picks the next step. The StatefulSet's controller must have seen the strategy that is in force.
func Plan(now Strategy, pods []Pod) Step {
	highest, unready, missing := -1, 0, false
	for i, p := range pods {
		if p.Exists && !p.Updated {
			highest = i
		}
		if !p.Ready {
			unready++
		}
		missing = missing || !p.Exists
	}
	// A template that is seen to fail is given to no further pod that may recover.
	failing := slices.ContainsFunc(pods, func(p Pod) bool { return p.Updated && p.Failing })
	for i, p := range slices.Backward(pods) {
		othersReady := unready == 0 || (unready == 1 && !p.Ready)
		switch {
		case !p.Exists || p.Updated || missing || (p.Held && !p.Broken):
		case othersReady && i == highest && !now.OnDelete:
			// The controller may wait for ever for a pod that is not ready.
			return Step{Strategy: Strategy{Partition: i}, Replace: i, Delete: !p.Ready && now.Partition == i}
		case othersReady && i == highest:
			return Step{Strategy: Strategy{Partition: i}, Replace: i}
		case othersReady || (p.Broken && !failing):
			return Step{Strategy: Strategy{OnDelete: true}, Replace: i, Delete: now.OnDelete}
		}
	}
	switch {
	case missing && now.OnDelete:
		return Step{Strategy: now, Replace: -1}
	case unready == 0 || now.OnDelete:
		return Step{Strategy: Strategy{Partition: highest + 1}, Replace: -1}
	default:
		return Step{Strategy: Strategy{Partition: max(highest+1, min(now.Partition, len(pods)))}, Replace: -1}
	}
}
