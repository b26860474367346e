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
	"github.com/rookery-io/rookery/internal/ceph"
	"github.com/rookery-io/rookery/internal/daemon/ceph/budget"
	"github.com/rookery-io/rookery/internal/daemon/ceph/daemon"
	"github.com/rookery-io/rookery/internal/daemon/ceph/rollout"
	"github.com/rookery-io/rookery/internal/kube"
	"github.com/rookery-io/rookery/internal/kube/status"
)

// The keyring Secrets are the record of which daemons have a user in Ceph.
const (
	annotationEntity     = "rookery.io/entity"
	annotationGeneration = "rookery.io/key-generation"
)

// Set is one pass's view of a resource's daemons.
type Set struct {
	// Cluster is narrowed to the resource.
	*daemon.Cluster
	Client *ceph.Client
	// Names lists the daemons that should run.
	Names  []daemon.Name
	Entity func(daemon.Name) string
	Caps   ceph.Caps

	keys map[daemon.Name]string
}

// Lettered names a number of daemons PREFIXa, PREFIXb and so on.
func Lettered(c *daemon.Cluster, prefix string, count int32) []daemon.Name {
	names := make([]daemon.Name, count)
	for i := range names {
		names[i] = daemon.Name{Type: c.Child.Type, ID: prefix + daemon.Letters(i)}
	}
	return names
}

func keyringName(n daemon.Name) string { return n.Object() + "-keyring" }

// EnsureKeys gives each daemon a user and a keyring, and reports whether that worked.
// Keys follow those of the cluster's own daemons. One is replaced at a time, when its daemon can restart straight away.
func (s *Set) EnsureKeys(ctx context.Context, st *cephv1.DaemonCephxStatus, r *status.Report) bool {
	want := cmp.Or(s.Object.Status.Cephx, &cephv1.ClusterCephxStatus{}).Mgr
	users, generations := make([]ceph.User, len(s.Names)), make([]int64, len(s.Names))
	if r.Failed(cmp.Or(ceph.Together(s.Names, func(n daemon.Name) (err error) {
		i, secret := slices.Index(s.Names, n), &corev1.Secret{}
		if _, err := s.Kube.Find(ctx, s.Namespace(), keyringName(n), secret); err != nil {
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

	due, atRest := -1, s.hold() == "" && !cephv1.IsSet(s.Object, cephv1.AnnotationPauseRollout)
	for i, n := range s.Names {
		d := s.Deployment(n.Object())
		atRest = atRest && s.Serving(n) && !daemon.HandsOff(d) && !daemon.Restarting(d) && daemon.EnvOf(d, daemon.EnvKeyDigest) == kube.Hash(users[i].Key)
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

	s.keys = map[daemon.Name]string{}
	for i, n := range s.Names {
		secret := s.KeyringSecret(keyringName(n), users[i])
		secret.Labels[daemon.LabelDaemonID] = n.ID
		secret.Annotations = map[string]string{annotationEntity: users[i].Entity, annotationGeneration: strconv.FormatInt(generations[i], 10)}
		if _, err := kube.Apply(ctx, s.Kube, secret); r.Failed(err) {
			return false
		}
		s.keys[n] = users[i].Key
	}
	return true
}

// Pod starts a daemon's pod, with its key. Call EnsureKeys first.
func (s *Set) Pod(n daemon.Name, labels map[string]string) *daemon.Pod {
	pod := s.NewDaemon(n, labels)
	s.giveKey(pod, n)
	pod.NoteKey(s.keys[n])
	// So that a standby does not share the fate of the one that it stands by for.
	if placement := s.Placement(n.Type); placement.PodAntiAffinity == nil && len(placement.TopologySpreadConstraints) == 0 {
		kube.Separate(&placement, n.App(), corev1.LabelHostname, false)
		kube.Place(&pod.Spec, placement)
	}
	return pod
}

func (s *Set) giveKey(pod *daemon.Pod, n daemon.Name) {
	_, id, _ := strings.Cut(s.Entity(n), ".")
	pod.Env("ROOK_CEPH_ID", id)
	pod.Keyring(keyringName(n))
}

// Daemon wraps a daemon's pod.
func (s *Set) Daemon(n daemon.Name, pod *daemon.Pod) daemon.Daemon {
	deployment := s.NewDeployment(n, pod, daemon.LabelDaemonID, string(n.Type), s.Child.Label)
	// Ceph is not asked about most of these, and a pod that is not ready serves no one.
	return daemon.Daemon{Name: n, Desired: deployment, Seen: daemon.PresenceOf(slices.ContainsFunc(s.PodsOf(n.Type, n.ID), kube.PodReady))}
}

// hold says why the cluster's own daemons come first, or is "".
func (s *Set) hold() string {
	if st := &s.Object.Status; st.Rollout != nil || st.ObservedGeneration != s.Object.Generation {
		return "the CephCluster restarts its own daemons first"
	}
	return ""
}

// Run keeps the Deployments and the budget. While hold is set, no running daemon is restarted.
func (s *Set) Run(ctx context.Context, daemons []daemon.Daemon, hold string, r *status.Report) {
	seen, err := s.Client.Status(ctx)
	if r.Failed(err) {
		return
	}
	disruptions := budget.Observe(s.Cluster, &budget.View{Client: s.Client, Seen: &seen})
	rollout.Ensure(ctx, s.Cluster, daemons, &rollout.Gate{Client: s.Client, Seen: &seen, Budget: disruptions, Hold: cmp.Or(s.hold(), hold)}, r)
	disruptions.Ensure(ctx, false, r)
}

// AllServing reports whether every daemon's pod is ready.
func (s *Set) AllServing() bool {
	return !slices.ContainsFunc(s.Names, func(n daemon.Name) bool { return !s.Serving(n) })
}
