// Package child runs the daemons of a child resource, such as a CephFilesystem. It manages their keys, restarts,
// disruption budget, Jobs and removal.
package child

import (
	"cmp"
	"context"
	"slices"
	"strings"
	"time"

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
	"github.com/rookery-io/rookery/internal/kube/job"
	"github.com/rookery-io/rookery/internal/kube/status"
)

// Spec describes the daemons that a child resource asks for.
type Spec struct {
	Owner    scope.Owner
	Settings workload.Settings
	// Names lists the daemons that should run.
	Names []scope.Name
	// Entity names a daemon's Ceph user, and Caps are that user's capabilities.
	Entity func(scope.Name) string
	Caps   ceph.Caps
	// JobsOnly is true if only Jobs use the keys, and no daemon runs.
	JobsOnly bool
}

// Set manages the daemons of one child resource during one reconcile.
type Set struct {
	Spec
	Kube     *kube.Client
	Client   *ceph.Client
	Cluster  scope.Cluster
	Snapshot *scope.Snapshot
	Builder  workload.Builder
	// Owners is nil for daemons that the CephCluster itself asks for.
	Owners *owner.Records
	// Usable is true if the resource serves clients, so that a daemon which is down only degrades the resource.
	Usable bool
	// RetryAfter is the age at which a failed Job runs again. The default is 20 seconds.
	RetryAfter time.Duration

	// keys has a key for each of Names.
	keys []Key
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
	return Set{Spec: spec, Kube: k, Client: client, Cluster: c, Snapshot: snap, Builder: builder}, err
}

// LetteredNames names a number of daemons PREFIXa, PREFIXb and so on.
func LetteredNames[N int | int32](daemonType cephv1.Component, prefix string, count N) (names []scope.Name) {
	for i := range int(count) {
		names = append(names, scope.Name{Type: daemonType, ID: prefix + scope.Letters(i)})
	}
	return names
}

// Pod builds the common part of a daemon's pod, with its key. Call EnsureKeys first.
func (s *Set) Pod(n scope.Name, labels map[string]string) *workload.Pod {
	pod := s.Builder.NewDaemonPod(n, labels)
	s.mountKey(pod, n)
	pod.RestartOnKeyChange(s.keys[slices.Index(s.Names, n)].Key)
	// Prefer different nodes, so that one node's failure does not stop both an active daemon and its standby.
	placement := s.Builder.Placement()
	if placement.PodAntiAffinity == nil && len(placement.TopologySpreadConstraints) == 0 {
		kube.Separate(&placement, n.App(), corev1.LabelHostname, false)
		if mons := &s.Cluster.Spec.Mon; mons.IsStretched() {
			kube.Separate(&placement, n.App(), mons.ZoneLabel(), false)
		}
		kube.Place(&pod.Spec, placement)
	}
	return pod
}

func (s *Set) mountKey(pod *workload.Pod, n scope.Name) {
	_, id, _ := strings.Cut(s.Entity(n), ".")
	pod.Env("ROOK_CEPH_ID", id)
	pod.MountKeyring(KeyringName(n))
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
	view := &budget.View{Client: s.Client, Seen: &seen, Wanted: daemons}
	disruptions := budget.Observe(s.Kube, s.Cluster, s.Owner, s.Snapshot, view)
	group := rollout.Group{Owner: s.Owner, Tiers: []workload.Tier{{Daemons: daemons}}, DownLevel: status.Waiting}
	if s.Usable {
		group.DownLevel = status.Degraded
	}
	blocked = cmp.Or(blockedByCluster(s.Cluster.Object), blocked)
	gate := &rollout.Gate{Client: s.Client, Seen: &seen, Budget: disruptions, BlockedBy: blocked}
	rollout.Ensure(ctx, s.Kube, s.Cluster, s.Snapshot, group, gate, r)
	disruptions.Ensure(ctx, false, r)
}

// JobPod builds the pod of a Job that runs a script with a daemon's key.
func (s *Set) JobPod(n scope.Name, script string, args ...string) *workload.Pod {
	pod := s.Builder.NewPod("job", map[string]string{scope.LabelApp: n.App() + "-job"})
	// A daemon's annotations may add a sidecar that never exits, and its resource requests may not fit on any node.
	pod.Annotations, pod.Container().Resources = nil, corev1.ResourceRequirements{}
	pod.AttachNetworks()
	kube.Place(&pod.Spec, workload.NodeRules(s.Builder.Placement()))
	pod.Run(script, args...)
	pod.Connect()
	s.mountKey(pod, n)
	return pod
}

// Jobs returns the runner for the resource's Jobs.
func (s *Set) Jobs() job.Runner {
	return s.Snapshot.JobRunner(s.Kube)
}

// RunJob takes the next step for a Job, and reports whether the Job has succeeded. The Job remains until DeleteJob, so
// that the caller can store the result first. The purpose completes the sentence "The Job runs to ...".
func (s *Set) RunJob(ctx context.Context, name, purpose string, pod *workload.Pod, r *status.Report) bool {
	name = kube.FitName(name)
	step, state, err := s.Jobs().Run(ctx, job.Spec{
		Meta: s.Owner.Meta(name, pod.Labels), Pod: pod.PodTemplateSpec, Purpose: purpose,
		InputHash: pod.Hash(), RetryAfter: cmp.Or(s.RetryAfter, 20*time.Second),
	})
	r.Failed(err)
	switch {
	case step == job.Done:
		return true
	case step.Failing():
		r.Wait("JobFailing", "Job %s fails to %s: %s", name, purpose, state.Problem.Text)
	default:
		r.Wait("JobRunning", "waiting for Job %s to %s", name, purpose)
	}
	r.After(5 * time.Second)
	return false
}

// DeleteJob deletes a Job, if it exists.
func (s *Set) DeleteJob(ctx context.Context, name string) error {
	return s.Jobs().Delete(ctx, kube.FitName(name))
}
