// Package rolling updates a StatefulSet one pod at a time, and only while the other pods are ready.
//
// The partition keeps the StatefulSet's controller from updating pods, and can release them only from the highest
// ordinal down. A pod that must restart out of that order is deleted under the strategy OnDelete, which stays in
// effect until the pod exists again.
package rolling

import "slices"

// Pod is the state of one ordinal. The zero value means that the pod does not exist or is being deleted.
type Pod struct {
	Exists, Ready bool
	// Updated pods have the newest template.
	Updated bool
	// Broken pods will not become ready by themselves. Failing pods show the cause in their container statuses.
	Broken, Failing bool
	// Blocked pods must not be stopped, unless they are Broken.
	Blocked bool
}

// Strategy is a StatefulSet's update strategy.
type Strategy struct {
	OnDelete  bool
	Partition int
}

// Step is what to do next.
type Step struct {
	Strategy
	// Replace is the ordinal to restart, or -1.
	Replace int
	// Delete is true if the operator must delete that pod, because the controller will not.
	Delete bool
}

// Plan picks the next step. The StatefulSet's controller must have seen the current strategy.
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
	// Once the new template fails, no other pod gets it while that pod might still recover.
	failing := slices.ContainsFunc(pods, func(p Pod) bool { return p.Updated && p.Failing })
	for i, p := range slices.Backward(pods) {
		othersReady := unready == 0 || (unready == 1 && !p.Ready)
		switch {
		case !p.Exists || p.Updated || missing || (p.Blocked && !p.Broken):
		case othersReady && i == highest && !now.OnDelete:
			// The controller may wait forever for a pod that is not ready.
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
