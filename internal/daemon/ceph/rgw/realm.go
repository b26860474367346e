package rgw

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"

	cephv1 "github.com/rookery-io/rookery/api/ceph/v1"
	"github.com/rookery-io/rookery/internal/audit"
	"github.com/rookery-io/rookery/internal/daemon/ceph/owner"
	"github.com/rookery-io/rookery/internal/daemon/ceph/scope"
	"github.com/rookery-io/rookery/internal/daemon/ceph/workload"
	"github.com/rookery-io/rookery/internal/kube"
	"github.com/rookery-io/rookery/internal/kube/status"
	"github.com/rookery-io/rookery/internal/rgwadmin"
)

// EnvRealm is the environment variable with the input of realm.py.
const EnvRealm = "ROOKERY_REQUEST"

// The keys of the Secrets that contain S3 keys.
const accessKey, secretKey = "AccessKey", "SecretKey"

// Realm is the input of realm.py.
type Realm struct {
	Name             string      `json:"name"`
	Operator         string      `json:"operator"`
	Default          bool        `json:"defaultRealm"`
	SharedPool       string      `json:"sharedPool"`
	DefaultPlacement string      `json:"defaultPlacement"`
	Placements       []Placement `json:"placements"`
}

// Placement says where buckets go. Each location is POOL or POOL:NAMESPACE.
type Placement struct {
	Name    string            `json:"name"`
	Index   string            `json:"index"`
	Extra   string            `json:"extra"`
	Classes map[string]string `json:"classes"`
}

func newRealm(store *cephv1.CephObjectStore) Realm {
	const standard = "STANDARD"
	shared := &store.Spec.SharedPools
	in := func(pool string, parts ...string) string {
		return pool + ":" + store.Name + "." + strings.Join(parts, ".")
	}
	realm := Realm{
		Name: store.Name, Operator: cephv1.OperatorUser, Default: store.Spec.DefaultRealm,
		SharedPool: sharedPool(&store.Spec), DefaultPlacement: cephv1.DefaultPlacement,
	}

	base := Placement{
		Name: cephv1.DefaultPlacement, Index: ownPool(store, "buckets.index"), Extra: ownPool(store, "buckets.non-ec"),
		Classes: map[string]string{standard: ownPool(store, "buckets.data")},
	}
	if realm.SharedPool != "" {
		base.Index, base.Extra = in(realm.SharedPool, "buckets.index"), in(realm.SharedPool, "buckets.non-ec")
		base.Classes[standard] = in(cmp.Or(shared.DataPoolName, defaultPlacement(&store.Spec).DataPoolName), "buckets.data")
	}
	for _, p := range shared.PoolPlacements {
		placement := Placement{
			Name: p.Name, Index: in(p.MetadataPoolName, p.Name, "index"),
			Extra:   in(cmp.Or(p.DataNonECPoolName, p.MetadataPoolName), p.Name, "data.non-ec"),
			Classes: map[string]string{standard: in(p.DataPoolName, p.Name, "data")},
		}
		for _, class := range p.StorageClasses {
			placement.Classes[class.Name] = in(class.DataPoolName, class.Name)
		}
		if p.Default {
			realm.DefaultPlacement = p.Name
		}
		realm.Placements = append(realm.Placements, placement)
	}
	// Every zone has the default placement, and a client may name it, so its pools must be managed too.
	if !slices.ContainsFunc(realm.Placements, func(p Placement) bool { return p.Name == base.Name }) {
		realm.Placements = append(realm.Placements, base)
	}
	return realm
}

func operatorSecret(store *cephv1.CephObjectStore) string { return serviceName(store) + "-operator" }

func keysIn(secret *corev1.Secret) rgwadmin.Keys {
	return rgwadmin.Keys{Access: string(secret.Data[accessKey]), Secret: string(secret.Data[secretKey])}
}

// ensureOperatorKeys returns the keys of the operator's own user. It replaces keys that are lost.
func (s *Store) ensureOperatorKeys(ctx context.Context) (rgwadmin.Keys, error) {
	live := &corev1.Secret{}
	if _, err := s.Kube.FindLive(ctx, s.Cluster.Namespace, operatorSecret(s.store), live); err != nil {
		return rgwadmin.Keys{}, err
	}
	keys := keysIn(live)
	if keys.Access == "" || keys.Secret == "" {
		keys = rgwadmin.NewKeys()
	}
	_, err := kube.Apply(ctx, s.Kube, &corev1.Secret{
		ObjectMeta: s.Owner.Meta(operatorSecret(s.store)), Type: scope.SecretType,
		Data: map[string][]byte{accessKey: []byte(keys.Access), secretKey: []byte(keys.Secret)},
	})
	return keys, err
}

func (s *Store) realmJob() string { return kube.FitName(serviceName(s.store) + "-realm") }

func (s *Store) realmPod(verb string) *workload.Pod {
	request, _ := json.Marshal(newRealm(s.store)) //nolint:errchkjson // plain strings
	pod := s.JobPod(s.Names[0], "realm.py", verb)
	pod.Env(EnvRealm, string(request))
	return pod
}

// ensureRealm runs the Job whenever its input has changed.
func (s *Store) ensureRealm(ctx context.Context, keys rgwadmin.Keys, pools []int64, r *status.Report) {
	hash := kube.Hash([]string{kube.Hash(newRealm(s.store)), kube.Hash(keys), kube.Hash(pools), s.Cluster.FSID})
	if s.store.Status.Realm == hash {
		r.Failed(errors.Join(s.recordRealm(ctx), s.DeleteJob(ctx, s.realmJob())))
		return
	}
	pod := s.realmPod("ensure")
	pod.RestartOnKeyChange(hash)
	pod.EnvFromSecret("ROOKERY_ACCESS_KEY", operatorSecret(s.store), accessKey)
	pod.EnvFromSecret("ROOKERY_SECRET_KEY", operatorSecret(s.store), secretKey)
	if done := s.RunJob(ctx, s.realmJob(), "set up the store's realm", pod, r); !done && !audit.DryRun(ctx) {
		return
	}
	if !r.Failed(s.recordRealm(ctx)) {
		s.store.Status.Realm = hash
		audit.Note(ctx, "RealmReady", "realm "+s.store.Name,
			"set up the realm, the zone group and the zone %s, to match the spec", s.store.Name)
	}
}

// recordRealm stores the pools of a zone that matches the spec. A pool that is removed from the spec stays in the
// record, because it stays in the zone.
func (s *Store) recordRealm(ctx context.Context) error {
	return s.Owners.Set(ctx, owner.Main(s.store), func(record *owner.Record) {
		record.Pools = owner.Union(record.Pools, slices.Concat(s.OwnPools(), BorrowedPools(s.store))...)
		record.RecordPools = owner.Union(record.RecordPools, metadataPool(s.store))
	})
}

// ExitNotEmpty is the exit code of `realm.py remove` if the zone has buckets or users. Nothing is removed then.
const ExitNotEmpty = 66

// removeRealm runs the Job that removes the realm, and reports whether the Job has succeeded.
func (s *Store) removeRealm(ctx context.Context, r *status.Report) bool {
	// The Job needs the gateways' keyring, which a foreground deletion has removed.
	if r.Failed(s.Owners.Set(ctx, owner.Main(s.store))) || !s.EnsureKeys(ctx, &s.store.Status.Cephx, r) {
		return false
	}
	// If the deletion is blocked later, the realm is set up again before a gateway starts.
	s.store.Status.Realm = ""
	return s.RunJob(ctx, s.realmJob(), "remove the store's realm", s.realmPod("remove"), r)
}
