package rgw

import (
	"context"
	"errors"

	corev1 "k8s.io/api/core/v1"

	cephv1 "github.com/rookery-io/rookery/api/ceph/v1"
	"github.com/rookery-io/rookery/internal/audit"
	"github.com/rookery-io/rookery/internal/daemon/ceph/owner"
	"github.com/rookery-io/rookery/internal/daemon/ceph/scope"
	"github.com/rookery-io/rookery/internal/kube"
	"github.com/rookery-io/rookery/internal/kube/status"
	"github.com/rookery-io/rookery/internal/rgwadmin"
)

// The keys of the Secrets that contain S3 keys.
const accessKey, secretKey = "AccessKey", "SecretKey"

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

func (s *Store) request() Request {
	request := newRequest(s.spec)
	request.Default = s.store.Spec.DefaultRealm
	return request
}

// ensureRealm runs the Job whenever its input has changed.
func (s *Store) ensureRealm(ctx context.Context, keys rgwadmin.Keys, pools []int64, r *status.Report) {
	hash := kube.Hash([]string{kube.Hash(s.request()), kube.Hash(keys), kube.Hash(pools), s.Cluster.FSID})
	if s.store.Status.Realm == hash {
		r.Failed(errors.Join(s.recordPools(ctx), s.DeleteJob(ctx, s.realmJob())))
		return
	}
	pod := s.jobPod(s.request(), "realm.py", "ensure")
	pod.RestartOnKeyChange(hash)
	pod.EnvFromSecret("ROOKERY_ACCESS_KEY", operatorSecret(s.store), accessKey)
	pod.EnvFromSecret("ROOKERY_SECRET_KEY", operatorSecret(s.store), secretKey)
	if done := s.RunJob(ctx, s.realmJob(), "set up the store's realm", pod, r); !done && !audit.DryRun(ctx) {
		return
	}
	if !r.Failed(s.recordPools(ctx)) {
		s.store.Status.Realm = hash
		audit.Note(ctx, "RealmReady", "realm "+s.store.Name,
			"set up the realm, the zone group and the zone %s, to match the spec", s.store.Name)
	}
}

// removeRealm runs the Job that removes the realm, and reports whether the Job has succeeded.
func (s *Store) removeRealm(ctx context.Context, r *status.Report) bool {
	// The Job needs the gateways' keyring, which a foreground deletion has removed.
	if r.Failed(s.Owners.Set(ctx, owner.Main(s.store))) || !s.EnsureKeys(ctx, &s.store.Status.Cephx, r) {
		return false
	}
	// If the deletion is blocked later, the realm is set up again before a gateway starts.
	s.store.Status.Realm = ""
	return s.RunJob(ctx, s.realmJob(), "remove the store's realm", s.jobPod(s.request(), "realm.py", "remove"), r)
}
