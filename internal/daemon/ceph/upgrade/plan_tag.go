package upgrade

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	cephv1 "github.com/rookery-io/rookery/api/ceph/v1"
	"github.com/rookery-io/rookery/internal/audit"
	"github.com/rookery-io/rookery/internal/ceph"
	"github.com/rookery-io/rookery/internal/daemon/ceph/identity"
	"github.com/rookery-io/rookery/internal/daemon/ceph/scope"
	"github.com/rookery-io/rookery/internal/daemon/ceph/workload"
	"github.com/rookery-io/rookery/internal/kube/status"
)

// runningVersion is a version of Ceph, with the number of daemons of each type that run it.
type runningVersion struct {
	version ceph.Version
	counts  map[cephv1.Component]int
}

func (v runningVersion) String() string {
	var daemons []string
	for _, daemonType := range scope.CoreTypes() {
		if v.counts[daemonType] > 0 {
			daemons = append(daemons, status.Count(v.counts[daemonType], noun(daemonType)))
		}
	}
	return fmt.Sprintf("%s (%s)", v.version, strings.Join(daemons, ", "))
}

func noun(daemonType cephv1.Component) string {
	if daemonType == cephv1.ComponentOSD {
		return "OSD"
	}
	return string(daemonType)
}

// runningVersions lists the versions that the mons, mgrs and OSDs run, oldest first. All builds of a version count
// as that version.
func runningVersions(view *View) (running []runningVersion) {
	compare := func(v runningVersion, wanted ceph.Version) int { return v.version.Compare(wanted) }
	for _, daemonType := range scope.CoreTypes() {
		counts := view.Versions[string(daemonType)]
		for _, text := range slices.Sorted(maps.Keys(counts)) {
			version, err := ceph.ParseVersion(text)
			if err != nil {
				continue
			}
			i, found := slices.BinarySearchFunc(running, version, compare)
			if !found {
				running = slices.Insert(running, i, runningVersion{version, map[cephv1.Component]int{}})
			}
			running[i].counts[daemonType] += counts[text]
		}
	}
	return running
}

// followTag handles daemons that all have the target image, but run another version than was detected in that image.
// This happens when nodes pull a tag before and after the tag moves, and no restart would fix it.
// It returns the oldest version that the upgrade need not wait for, and whether the upgrade may continue.
func (p *planner) followTag(running []runningVersion) (oldest ceph.Version, proceed bool) {
	image, detected := p.c.Images.Target, p.c.Images.Version
	if len(running) == 0 {
		return detected, true
	}
	oldest, newest := running[0].version, running[len(running)-1].version
	p.Then(operation{raise: identity.Versions{Newest: newest}}, audit.Action{})
	switch {
	case !p.allRunTheirTemplate():
	case len(running) > 1:
		names := make([]string, len(running))
		for i, v := range running {
			names[i] = v.String()
		}
		p.Degrade("ImageTagMoved", "the tag of the image %s has moved, and its daemons run Ceph %s; set "+
			"spec.cephVersion.image to a tag or digest that contains only %s or a later version",
			image, strings.Join(names, " and "), newest)
		return oldest, oldest.Major == detected.Major && newest.Major == detected.Major
	case newest.Compare(detected) != 0:
		p.Then(operation{version: newest.String(), note: audit.New(audit.Changes, "VersionDetected", "image "+image,
			"the daemons with the image %s now run Ceph %s, not %s", image, newest, detected)}, audit.Action{})
		p.Poll()
		return newest, false
	}
	// If the mons run a newer release, require-osd-release would shut out the OSDs of the detected release.
	return detected, newest.Major <= detected.Major
}

// allRunTheirTemplate reports whether every daemon is up with the pod template that the operator gives it.
// Ceph remembers the last version of a mon that is down, which says nothing about that mon's current image.
func (p *planner) allRunTheirTemplate() bool {
	for _, daemonType := range scope.CoreTypes() {
		for _, d := range p.snap.DeploymentsOf(daemonType) {
			if workload.DoNotReconcile(d) || workload.Restarting(d) || !p.snap.Serving(scope.NameFromLabels(d.Labels)) {
				return false
			}
		}
	}
	return p.st.Rollout == nil
}
