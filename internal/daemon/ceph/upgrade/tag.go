package upgrade

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	cephv1 "github.com/rookery-io/rookery/api/ceph/v1"
	"github.com/rookery-io/rookery/internal/ceph"
	"github.com/rookery-io/rookery/internal/daemon/ceph/daemon"
	"github.com/rookery-io/rookery/internal/daemon/ceph/identity"
	"github.com/rookery-io/rookery/internal/kube/status"
)

// runningVersion is a version of Ceph, with the number of daemons in each tier that run it.
type runningVersion struct {
	version ceph.Version
	counts  map[cephv1.Component]int
}

func (v runningVersion) String() string {
	var daemons []string
	for _, tier := range daemon.Tiers() {
		noun := string(tier)
		if tier == cephv1.ComponentOSD {
			noun = "OSD"
		}
		if v.counts[tier] > 0 {
			daemons = append(daemons, status.Count(v.counts[tier], noun))
		}
	}
	return fmt.Sprintf("%s (%s)", v.version, strings.Join(daemons, ", "))
}

// runningVersions lists the versions that the tiers run, oldest first. Builds of one version count as the same.
func runningVersions(view *View) (running []runningVersion) {
	for _, tier := range daemon.Tiers() {
		for _, text := range slices.Sorted(maps.Keys(view.Versions[string(tier)])) {
			version, err := ceph.ParseVersion(text)
			if err != nil {
				continue
			}
			i, found := slices.BinarySearchFunc(running, version, func(v runningVersion, wanted ceph.Version) int { return v.version.Compare(wanted) })
			if !found {
				running = slices.Insert(running, i, runningVersion{version, map[cephv1.Component]int{}})
			}
			running[i].counts[tier] += view.Versions[string(tier)][text]
		}
	}
	return running
}

// followTag handles daemons that all have the cluster's image, but run another Ceph than was detected in it:
// their nodes have pulled the image's tag before or after it moved. No restart would correct that.
// It returns the oldest version that an upgrade need not wait for, and whether the upgrade may be finished in this pass.
func followTag(ctx context.Context, c *daemon.Cluster, id *identity.Identity, running []runningVersion, st *cephv1.ClusterStatus, r *status.Report) (oldest ceph.Version, proceed bool) {
	if len(running) == 0 {
		return c.Version, true
	}
	oldest, newest := running[0].version, running[len(running)-1].version
	if r.Failed(id.Raise(ctx, c, daemon.Versions{Newest: newest})) {
		return c.Version, false
	}
	switch {
	case !allRunTheirTemplate(c, st):
	case len(running) > 1:
		names := make([]string, len(running))
		for i, v := range running {
			names[i] = v.String()
		}
		r.Degrade("ImageTagMoved", "the tag of the image %s has moved, and its daemons run Ceph %s; set spec.cephVersion.image to a tag or digest that holds only %s or a later version",
			c.Image, strings.Join(names, " and "), newest)
		return oldest, oldest.Major == c.Version.Major && newest.Major == c.Version.Major
	case newest.Compare(c.Version) != 0:
		st.Version.Version = newest.String()
		c.Event("VersionDetected", fmt.Sprintf("the daemons with the image %s now run Ceph %s, not %s", c.Image, newest, c.Version))
		r.Poll()
		return newest, false
	}
	// Finishing with mons of a newer release would shut out the OSDs of the detected one.
	return c.Version, newest.Major <= c.Version.Major
}

// allRunTheirTemplate reports whether every daemon is up with the pod that the operator gives it.
// Ceph remembers the last version of a mon that is down, which says nothing about that mon's image.
func allRunTheirTemplate(c *daemon.Cluster, st *cephv1.ClusterStatus) bool {
	for _, tier := range daemon.Tiers() {
		for _, d := range c.DeploymentsOf(tier) {
			if daemon.HandsOff(d) || daemon.Restarting(d) || !c.Serving(daemon.Name{Type: tier, ID: d.Labels[daemon.LabelDaemonID]}) {
				return false
			}
		}
	}
	return st.Rollout == nil
}
