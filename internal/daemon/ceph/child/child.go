// Package child runs the daemons of a child resource, such as a CephFilesystem. It manages their keys, restarts,
// disruption budget, Jobs and removal.
package child

import (
	"cmp"
	"context"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"

	cephv1 "github.com/rookery-io/rookery/api/ceph/v1"
	"github.com/rookery-io/rookery/internal/audit"
	"github.com/rookery-io/rookery/internal/ceph"
	"github.com/rookery-io/rookery/internal/daemon/ceph/budget"
	"github.com/rookery-io/rookery/internal/daemon/ceph/owner"
	"github.com/rookery-io/rookery/internal/daemon/ceph/rollout"
	"github.com/rookery-io/rookery/internal/daemon/ceph/scope"
	"github.com/rookery-io/rookery/internal/daemon/ceph/workload"
	"github.com/rookery-io/rookery/internal/kube"
	"github.com/rookery-io/rookery/internal/kube/status"
)

// Spec describes the daemons that a child resource asks for.
type Spec struct {
	Owner    scope.Owner
	Settings workload.Settings
}

// Set manages the daemons of one child resource during one reconcile.
type Set struct {
	Kube     *kube.Client
	Client   *ceph.Client
	Cluster  scope.Cluster
	Owner    scope.Owner
	Snapshot *scope.Snapshot
	Builder  workload.Builder
	// Owners is nil for daemons that the CephCluster itself asks for.
	Owners *owner.Records
	// Usable is true if the resource serves clients, so that a daemon which is down only degrades the resource.
	Usable bool
	// Names lists the daemons that should run.
	Names []scope.Name
	// Entity names a daemon's Ceph user, and Caps are that user's capabilities.
	Entity func(scope.Name) string
	Caps   ceph.Caps

	keys map[scope.Name]string
}

// Observe reads a resource's workloads. The daemons get the image that the cluster's status assigns to child resources.
func Observe(ctx context.Context, k *kube.Client, client *ceph.Client, c scope.Cluster, spec Spec) (Set, error) {
	image := c.Object.Status.Images[cephv1.ComponentChildren]
	c = c.With(c.Object.Status.Ceph.FSID, scope.Images{
		Target: image.Image, ByType: map[cephv1.Component]cephv1.ImageVersion{spec.Owner.ChildType: image},
	})
	snap, err := scope.Observe(ctx, k, spec.Owner)
	// After an operator upgrade, a CephCluster that is Stalled does not create the newest revision of the scripts.
	if scripts := workload.Scripts(c); err == nil && !slices.Contains(snap.ConfigMaps, scripts.Name) {
		_, err = kube.Apply(audit.Record(ctx), k, scripts)
	}
	builder := workload.ForChild(c, spec.Owner, spec.Settings)
	return Set{Kube: k, Client: client, Cluster: c, Owner: spec.Owner, Snapshot: snap, Builder: builder}, err
}

// Lettered names a number of daemons PREFIXa, PREFIXb and so on.
func (s *Set) Lettered(prefix string, count int32) []scope.Name {
	names := make([]scope.Name, count)
	for i := range names {
		names[i] = scope.Name{Type: s.Owner.ChildType, ID: prefix + scope.Letters(i)}
	}
	return names
}

// Pod builds the common part of a daemon's pod, with its key. Call EnsureKeys first.
func (s *Set) Pod(n scope.Name, labels map[string]string) *workload.Pod {
	pod := s.Builder.NewDaemonPod(n, labels)
	s.mountKey(pod, n)
	pod.RestartOnKeyChange(s.keys[n])
	// Prefer different nodes, so that one node's failure does not stop both an active daemon and its standby.
	placement := s.Builder.Placement()
	if placement.PodAntiAffinity == nil && len(placement.TopologySpreadConstraints) == 0 {
		kube.Separate(&placement, n.App(), corev1.LabelHostname, false)
		kube.Place(&pod.Spec, placement)
	}
	return pod
}

func (s *Set) mountKey(pod *workload.Pod, n scope.Name) {
	_, id, _ := strings.Cut(s.Entity(n), ".")
	pod.Env("ROOK_CEPH_ID", id)
	pod.MountKeyring(keyringName(n))
}

// Daemon describes a daemon and its Deployment for Run.
func (s *Set) Daemon(n scope.Name, pod *workload.Pod) workload.Daemon {
	deployment := pod.Deployment(n, s.Snapshot, scope.LabelDaemonID, string(n.Type), s.Owner.NameLabel)
	// Ceph does not track most of these daemons, so the pod's readiness says whether a daemon is up.
	ready := slices.ContainsFunc(s.Snapshot.PodsOf(n), kube.PodReady)
	return workload.Daemon{Name: n, Desired: deployment, InCeph: workload.StateOf(ready)}
}

// Run applies the Deployments and the disruption budget. If blocked gives a reason, no running daemon is restarted.
func (s *Set) Run(ctx context.Context, daemons []workload.Daemon, blocked string, r *status.Report) {
	seen, err := s.Client.Status(ctx)
	if r.Failed(err) {
		return
	}
	disruptions := budget.Observe(s.Kube, s.Cluster, s.Owner, s.Snapshot, &budget.View{Client: s.Client, Seen: &seen})
	group := rollout.Group{Owner: s.Owner, Tiers: []workload.Tier{{Daemons: daemons}}, DownLevel: status.Waiting}
	if s.Usable {
		group.DownLevel = status.Degraded
	}
	blocked = cmp.Or(blockedByCluster(s.Cluster.Object), blocked)
	gate := &rollout.Gate{Client: s.Client, Seen: &seen, Budget: disruptions, Hold: blocked}
	rollout.Ensure(ctx, s.Kube, s.Cluster, s.Snapshot, group, gate, r)
	disruptions.Ensure(ctx, false, r)
}

// AllServing reports whether every daemon's pod is ready.
func (s *Set) AllServing() bool {
	return !slices.ContainsFunc(s.Names, func(n scope.Name) bool { return !s.Snapshot.Serving(n) })
}
