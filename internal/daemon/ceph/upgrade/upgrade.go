// Package upgrade gives a new image to the mons, the mgrs, the OSDs and the daemons of child resources, in that order.
//
// status.images records the image of each daemon type. A reconcile builds pods only from the stored status, so no
// daemon runs an image that is not recorded, even if the operator stops at any point.
package upgrade

import (
	"context"
	"maps"

	cephv1 "github.com/rookery-io/rookery/api/ceph/v1"
	"github.com/rookery-io/rookery/internal/audit"
	"github.com/rookery-io/rookery/internal/ceph"
	"github.com/rookery-io/rookery/internal/daemon/ceph/identity"
	"github.com/rookery-io/rookery/internal/daemon/ceph/scope"
	"github.com/rookery-io/rookery/internal/kube"
	"github.com/rookery-io/rookery/internal/kube/status"
)

// View is what Ceph reports about an upgrade.
type View struct {
	Client *ceph.Client
	Health ceph.Health
	Mons   *ceph.MonMap
	OSDs   *ceph.OSDMap
	// Versions counts the running daemons by type and version.
	Versions map[string]map[string]int
}

// Observe returns the cluster's images, with the image that each daemon type gets in this reconcile.
func Observe(
	ctx context.Context, k *kube.Client, c scope.Cluster, snap *scope.Snapshot, id *identity.Identity,
	st *cephv1.ClusterStatus,
) (scope.Images, error) {
	images := c.Images
	images.ByType = imagesByType(st, snap, id.New)
	if audit.DryRun(ctx) {
		// A plan shows the whole upgrade at once.
		for daemonType := range images.ByType {
			images.ByType[daemonType] = *st.Version
		}
	}
	st.Images = maps.Clone(images.ByType)
	return images,
		id.RaiseVersions(audit.Record(ctx), k, identity.Versions{Newest: versionOf(st.Images[cephv1.ComponentMon])})
}

// Advance takes the next step of an upgrade. The view is nil if there is no quorum.
// It reports whether all daemons have the target image and run a single version of Ceph.
func Advance(
	ctx context.Context, k *kube.Client, c scope.Cluster, snap *scope.Snapshot, id *identity.Identity, view *View,
	st *cephv1.ClusterStatus, r *status.Report,
) (done bool) {
	p := &planner{c: c, snap: snap, view: view, st: st}
	done = p.decide()
	return p.Run(ctx, r, func(ctx context.Context, op operation) error {
		switch {
		case op.requireOSDRelease != "":
			return view.Client.RequireOSDRelease(ctx, op.requireOSDRelease)
		case op.raise != identity.Versions{}:
			return id.RaiseVersions(ctx, k, op.raise)
		case op.giveImageTo != "":
			st.Images[op.giveImageTo] = *st.Version
		case op.version != "":
			st.Version.Version = op.version
		}
		audit.Note(ctx, op.note.Reason, op.note.Subject, "%s", op.note.Message)
		return nil
	}) && done
}
