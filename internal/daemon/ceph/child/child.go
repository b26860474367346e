// Package child runs the daemons of a cluster's child resources: their keys, their restarts, their budget and their removal.
package child

import (
	"cmp"
	"context"
	"slices"
	"strconv"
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

// The keyring Secrets are the record of which daemons have a user in Ceph.
const (
	annotationEntity     = "rookery.io/entity"
	annotationGeneration = "rookery.io/key-generation"
)

// Spec describes the daemons that a child resource asks for.
type Spec struct {
	Owner    scope.Owner
	Settings workload.Settings
}

// Set is the daemons of one child resource, during one reconcile.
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
	Names  []scope.Name
	Entity func(scope.Name) string
	Caps   ceph.Caps

	keys map[scope.Name]string
}

// Observe reads a resource's workloads. Its daemons get the image that the cluster's status assigns to child resources.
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

func keyringName(n scope.Name) string { return n.Deployment() + "-keyring" }

// EnsureKeys gives each daemon a user and a keyring, and reports whether that worked.
// Keys follow those of the cluster's own daemons. One is replaced at a time, when its daemon can restart straight away.
func (s *Set) EnsureKeys(ctx context.Context, st *cephv1.DaemonCephxStatus, r *status.Report) bool {
	want := cmp.Or(s.Cluster.Object.Status.Cephx, &cephv1.ClusterCephxStatus{}).Mgr
	users, generations := make([]ceph.User, len(s.Names)), make([]int64, len(s.Names))
	if r.Failed(cmp.Or(ceph.Together(s.Names, func(n scope.Name) (err error) {
		i, secret := slices.Index(s.Names, n), &corev1.Secret{}
		if _, err := s.Kube.Find(ctx, s.Cluster.Namespace, keyringName(n), secret); err != nil {
			return err
		}
		// A key with no record counts as current.
		generations[i], _ = strconv.ParseInt(secret.Annotations[annotationGeneration], 10, 64)
		generations[i] = cmp.Or(generations[i], want.KeyGeneration)
		users[i], err = s.Client.EnsureUser(ctx, s.Entity(n), s.Caps)
		return err
	})...)) {
		return false
	}

	due, atRest := -1, s.hold() == "" && !cephv1.IsSet(s.Cluster.Object, cephv1.AnnotationPauseRollout)
	for i, n := range s.Names {
		d := s.Snapshot.DeploymentOf(n)
		atRest = atRest && s.Snapshot.Serving(n) && !workload.DoNotReconcile(d) && !workload.Restarting(d) && workload.EnvOf(d, workload.EnvKeyHash) == kube.Hash(users[i].Key)
		if want.KeyType != "" && (generations[i] < want.KeyGeneration || ceph.KeyTypeOf(users[i].Key) != want.KeyType) {
			due = i
		}
	}
	switch {
	case due < 0:
		st.Daemon = want
	case !atRest:
		r.Degrade("RotatingKeys", "the key of %s is replaced once all of this resource's daemons are up and may be restarted", users[due].Entity)
		r.Poll()
	default:
		key, err := s.Client.RotateKey(ctx, users[due].Entity, want.KeyType)
		if r.Failed(err) {
			return false
		}
		users[due].Key, generations[due] = key, want.KeyGeneration
	}

	s.keys = map[scope.Name]string{}
	for i, n := range s.Names {
		secret := s.Owner.KeyringSecret(keyringName(n), users[i])
		secret.Labels[scope.LabelDaemonID] = n.ID
		secret.Annotations = map[string]string{annotationEntity: users[i].Entity, annotationGeneration: strconv.FormatInt(generations[i], 10)}
		if _, err := kube.Apply(ctx, s.Kube, secret); r.Failed(err) {
			return false
		}
		s.keys[n] = users[i].Key
	}
	return true
}

// Pod starts a daemon's pod, with its key. Call EnsureKeys first.
func (s *Set) Pod(n scope.Name, labels map[string]string) *workload.Pod {
	pod := s.Builder.NewDaemonPod(n, labels)
	s.giveKey(pod, n)
	pod.RestartOnKeyChange(s.keys[n])
	// So that a standby does not share the fate of the one that it stands by for.
	if placement := s.Builder.Placement(); placement.PodAntiAffinity == nil && len(placement.TopologySpreadConstraints) == 0 {
		kube.Separate(&placement, n.App(), corev1.LabelHostname, false)
		kube.Place(&pod.Spec, placement)
	}
	return pod
}

func (s *Set) giveKey(pod *workload.Pod, n scope.Name) {
	_, id, _ := strings.Cut(s.Entity(n), ".")
	pod.Env("ROOK_CEPH_ID", id)
	pod.MountKeyring(keyringName(n))
}

// Daemon wraps a daemon's pod.
func (s *Set) Daemon(n scope.Name, pod *workload.Pod) workload.Daemon {
	deployment := pod.Deployment(n, s.Snapshot, scope.LabelDaemonID, string(n.Type), s.Owner.NameLabel)
	// Ceph is not asked about most of these, and a pod that is not ready serves no one.
	return workload.Daemon{Name: n, Desired: deployment, InCeph: workload.StateOf(slices.ContainsFunc(s.Snapshot.PodsOf(n), kube.PodReady))}
}

// hold says why the cluster's own daemons come first, or is "".
func (s *Set) hold() string {
	if st := &s.Cluster.Object.Status; st.Rollout != nil || st.ObservedGeneration != s.Cluster.Object.Generation {
		return "the CephCluster restarts its own daemons first"
	}
	return ""
}

// Run keeps the Deployments and the budget. While hold is set, no running daemon is restarted.
func (s *Set) Run(ctx context.Context, daemons []workload.Daemon, hold string, r *status.Report) {
	seen, err := s.Client.Status(ctx)
	if r.Failed(err) {
		return
	}
	disruptions := budget.Observe(s.Kube, s.Cluster, s.Owner, s.Snapshot, &budget.View{Client: s.Client, Seen: &seen})
	group := rollout.Group{Owner: s.Owner, Daemons: daemons, DownLevel: status.Waiting}
	if s.Usable {
		group.DownLevel = status.Degraded
	}
	rollout.Ensure(ctx, s.Kube, s.Cluster, s.Snapshot, group, &rollout.Gate{Client: s.Client, Seen: &seen, Budget: disruptions, Hold: cmp.Or(s.hold(), hold)}, r)
	disruptions.Ensure(ctx, false, r)
}

// AllServing reports whether every daemon's pod is ready.
func (s *Set) AllServing() bool {
	return !slices.ContainsFunc(s.Names, func(n scope.Name) bool { return !s.Snapshot.Serving(n) })
}
