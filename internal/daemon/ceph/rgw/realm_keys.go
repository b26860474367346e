package rgw

import (
	"context"
	"strings"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	cephv1 "github.com/rookery-io/rookery/api/ceph/v1"
	"github.com/rookery-io/rookery/internal/audit"
	"github.com/rookery-io/rookery/internal/daemon/ceph/scope"
	"github.com/rookery-io/rookery/internal/kube"
	"github.com/rookery-io/rookery/internal/kube/status"
	"github.com/rookery-io/rookery/internal/rgwadmin"
)

// The keys of the Secret with a realm's S3 keys.
const realmAccessKey, realmSecretKey = "access-key", "secret-key"

func realmSecret(realm string) string { return realm + "-keys" }

// realmKeys reads the keys of a realm's system user. It returns no keys if either is missing.
func realmKeys(ctx context.Context, k *kube.Client, namespace, realm string) (rgwadmin.Keys, error) {
	secret, found, err := k.Named.Secret(ctx, namespace, realmSecret(realm))
	if !found {
		return rgwadmin.Keys{}, err
	}
	text := func(key string) string { return strings.TrimSpace(string(secret.Data[key])) }
	if text(realmAccessKey) == "" || text(realmSecretKey) == "" {
		return rgwadmin.Keys{}, nil
	}
	return rgwadmin.Keys{Access: text(realmAccessKey), Secret: text(realmSecretKey)}, nil
}

// EnsureRealmKeys generates the keys of a realm that is not pulled. The Secret has no owner, because other clusters
// depend on the keys, and because a copy with an owner would be deleted there.
func EnsureRealmKeys(ctx context.Context, k *kube.Client, realm *cephv1.CephObjectRealm, r *status.Report) {
	name := realmSecret(realm.Name)
	_, found, errSecret := k.Named.Secret(ctx, realm.Namespace, name)
	keys, err := realmKeys(ctx, k, realm.Namespace, realm.Name)
	switch {
	case r.Failed(errSecret) || r.Failed(err):
	case !found && realm.Spec.Pull.Endpoint != "":
		r.Wait("SecretMissing", "waiting for the Secret %s; copy it from the cluster that created the realm", name)
	case !found:
		keys = rgwadmin.NewKeys()
		ctx := audit.As(ctx, audit.Changes, "KeysGenerated", "Secret "+name,
			"generated the keys of the realm's system user, because the Secret %s did not exist", name)
		r.Failed(client.IgnoreAlreadyExists(k.Add(ctx, &corev1.Secret{
			ObjectMeta: metav1.ObjectMeta{Namespace: realm.Namespace, Name: name}, Type: scope.SecretType,
			Data: map[string][]byte{realmAccessKey: []byte(keys.Access), realmSecretKey: []byte(keys.Secret)},
		})))
	case !usableKey.MatchString(keys.Access):
		r.Stall("BadKey", "the Secret %s is not usable; it needs the key %s, and the key %s without spaces, commas or "+
			"slashes", name, realmSecretKey, realmAccessKey)
	}
	r.ReadyMessage = "the realm's keys are in the Secret " + name + "; its first zone sets the realm up in Ceph"
}
