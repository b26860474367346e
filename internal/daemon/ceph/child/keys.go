package child

import (
	"cmp"
	"context"
	"slices"
	"strconv"

	corev1 "k8s.io/api/core/v1"

	cephv1 "github.com/rookery-io/rookery/api/ceph/v1"
	"github.com/rookery-io/rookery/internal/audit"
	"github.com/rookery-io/rookery/internal/ceph"
	"github.com/rookery-io/rookery/internal/daemon/ceph/scope"
	"github.com/rookery-io/rookery/internal/kube"
	"github.com/rookery-io/rookery/internal/kube/status"
)

// The keyring Secrets record which daemons have a user in Ceph, and the generation of each key.
const (
	annotationEntity     = "rookery.io/entity"
	annotationGeneration = "rookery.io/key-generation"
)

// KeyringName names the Secret with a daemon's keyring.
func KeyringName(n scope.Name) string { return n.Deployment() + "-keyring" }

// WritingKeyrings returns a context for the action that creates or corrects Ceph users and their keyring Secrets.
func WritingKeyrings(ctx context.Context, subject string) context.Context {
	return audit.As(ctx, audit.Changes, "KeyringUpdated", subject,
		"wrote the Ceph credentials of %s, because a user or keyring Secret was missing or out of date", subject)
}

// Ensure creates the Ceph user or corrects its caps. It reads the key from Ceph, and its generation from a Secret.
func (k *Key) Ensure(ctx context.Context, api *kube.Client, client *ceph.Client, c scope.Cluster, secret string) error {
	live := &corev1.Secret{}
	if _, err := api.Find(ctx, c.Namespace, secret, live); err != nil {
		return err
	}
	// A key with no recorded generation counts as current.
	recorded, _ := strconv.ParseInt(live.Annotations[annotationGeneration], 10, 64)
	user, err := client.EnsureUser(ctx, k.Entity, k.Caps)
	k.User, k.Generation = user, cmp.Or(recorded, clusterKeys(c).KeyGeneration)
	return err
}

// Rotation describes the action of Rotate.
func (k *Key) Rotation() audit.Action {
	return audit.New(audit.Changes, "KeysRotated", k.Entity,
		"replaced the key of %s, because the keys of the CephCluster's daemons were rotated", k.Entity)
}

// Rotate replaces the key in Ceph.
func (k *Key) Rotate(ctx context.Context, client *ceph.Client, c scope.Cluster) error {
	key, err := client.RotateKey(ctx, k.Entity, clusterKeys(c).KeyType)
	if err == nil {
		k.Key, k.Generation = key, clusterKeys(c).KeyGeneration
	}
	return err
}

// Secret builds the keyring Secret.
func (k *Key) Secret(owner scope.Owner, name string) *corev1.Secret {
	secret := owner.KeyringSecret(name, k.User)
	kube.Annotate(secret, annotationGeneration, strconv.FormatInt(k.Generation, 10))
	return secret
}

// EnsureKeys gives each daemon a Ceph user and a keyring Secret, and reports whether that worked.
// After the CephCluster has rotated its daemons' keys, EnsureKeys replaces these keys too, one at a time.
func (s *Set) EnsureKeys(ctx context.Context, st *cephv1.DaemonCephxStatus, r *status.Report) bool {
	ctx = WritingKeyrings(ctx, s.Owner.GroupName())
	keys := make([]Key, len(s.Names))
	if r.Failed(cmp.Or(ceph.Concurrently(s.Names, func(n scope.Name) error {
		key := &keys[slices.Index(s.Names, n)]
		key.Entity, key.Caps = s.Entity(n), s.Caps
		return key.Ensure(ctx, s.Kube, s.Client, s.Cluster, KeyringName(n))
	})...)) {
		return false
	}

	outdated, now := planRotation(s.Cluster, s.Snapshot, s.Names, keys)
	if s.JobsOnly {
		// A Job that fails with the old key runs again.
		now = true
	}
	switch {
	case len(outdated) == 0:
		st.Daemon = clusterKeys(s.Cluster)
	case !now:
		r.Degrade("RotatingKeys", "the key of %s will be replaced once all daemons of this resource are up "+
			"and nothing blocks their restart", keys[outdated[0]].Entity)
		r.Poll()
	default:
		key := &keys[outdated[0]]
		ctx, outdated = audit.With(ctx, key.Rotation()), outdated[1:]
		if r.Failed(key.Rotate(ctx, s.Client, s.Cluster)) {
			return false
		}
	}
	for _, i := range outdated {
		audit.Expect(ctx, keys[i].Rotation(), audit.New(audit.Restarts, "DaemonRestarted", s.Names[i].String(),
			"restarting %s, because its key was replaced", s.Names[i]))
	}

	s.keys = keys
	for i, n := range s.Names {
		secret := keys[i].Secret(s.Owner, KeyringName(n))
		secret.Labels[scope.LabelDaemonID], secret.Annotations[annotationEntity] = n.ID, keys[i].Entity
		if _, err := kube.Apply(ctx, s.Kube, secret); r.Failed(err) {
			return false
		}
	}
	return true
}
