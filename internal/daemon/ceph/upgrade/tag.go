package upgrade

import (
	"context"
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
	"github.com/rookery-io/rookery/internal/kube"
	"github.com/rookery-io/rookery/internal/kube/status"
)

// runningVersion is a version of Ceph, with the number of daemons in each tier that run it.
type runningVersion struct {
	version ceph.Version
	counts  map[cephv1.Component]int
}

func (v runningVersion) String() string {
	var daemons []string
	for _, tier := range scope.CoreTypes() {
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
	for _, tier := range scope.CoreTypes() {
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
func followTag(ctx context.Context, k *kube.Client, c scope.Cluster, snap *scope.Snapshot, id *identity.Identity, running []runningVersion, st *cephv1.ClusterStatus, r *status.Report) (oldest ceph.Version, proceed bool) {
	if len(running) == 0 {
		return c.Images.Version, true
	}
	oldest, newest := running[0].version, running[len(running)-1].version
	if r.Failed(id.Raise(ctx, k, identity.Versions{Newest: newest})) {
		return c.Images.Version, false
	}
	switch {
	case !allRunTheirTemplate(snap, st):
	case len(running) > 1:
		names := make([]string, len(running))
		for i, v := range running {
			names[i] = v.String()
		}
		r.Degrade("ImageTagMoved", "the tag of the image %s has moved, and its daemons run Ceph %s; set spec.cephVersion.image to a tag or digest that holds only %s or a later version",
			c.Images.Target, strings.Join(names, " and "), newest)
		return oldest, oldest.Major == c.Images.Version.Major && newest.Major == c.Images.Version.Major
	case newest.Compare(c.Images.Version) != 0:
		st.Version.Version = newest.String()
		audit.Note(ctx, "VersionDetected", "", "the daemons with the image %s now run Ceph %s, not %s", c.Images.Target, newest, c.Images.Version)
		r.Poll()
		return newest, false
	}
	// Finishing with mons of a newer release would shut out the OSDs of the detected one.
	return c.Images.Version, newest.Major <= c.Images.Version.Major
}

// allRunTheirTemplate reports whether every daemon is up with the pod that the operator gives it.
// Ceph remembers the last version of a mon that is down, which says nothing about that mon's image.
func allRunTheirTemplate(snap *scope.Snapshot, st *cephv1.ClusterStatus) bool {
	for _, tier := range scope.CoreTypes() {
		for _, d := range snap.DeploymentsOf(tier) {
			if workload.DoNotReconcile(d) || workload.Restarting(d) || !snap.Serving(scope.Name{Type: tier, ID: d.Labels[scope.LabelDaemonID]}) {
				return false
			}
		}
	}
	return st.Rollout == nil
}
