package identity

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/rookery-io/rookery/internal/audit"
	"github.com/rookery-io/rookery/internal/daemon/ceph/scope"
	"github.com/rookery-io/rookery/internal/kube"
)

const keySpare = "identity.json"

// spare is the copy of the identity that outlives the cluster's namespace.
type spare struct {
	Secret      map[string][]byte `json:"secret"`
	Annotations map[string]string `json:"annotations"`
	Endpoints   map[string]string `json:"endpoints"`
}

// SpareKey locates the copy. Another dataDirHostPath means other mon stores, and so another cluster.
func SpareKey(c scope.Cluster) client.ObjectKey {
	key := client.ObjectKey{Namespace: c.Operator.Namespace, Name: "rookery-identity-" + c.Namespace + "-" + kube.Hash(c.HostPath())[:8]}
	if key.Namespace == c.Namespace {
		key.Namespace = metav1.NamespaceSystem
	}
	return key
}

// loadSpare reads the copy; nil if there is none.
func loadSpare(ctx context.Context, k *kube.Client, c scope.Cluster) (copied *spare, id *Identity, err error) {
	key := SpareKey(c)
	stored, found, err := k.Named.Secret(ctx, key.Namespace, key.Name)
	if !found {
		return nil, nil, err
	}
	return parseSpare(c, stored)
}

func parseSpare(c scope.Cluster, stored *corev1.Secret) (*spare, *Identity, error) {
	copied, secret := &spare{}, &corev1.Secret{ObjectMeta: c.UnownedMeta(SecretName), Type: scope.SecretType}
	err := json.Unmarshal(stored.Data[keySpare], copied)
	secret.Data, secret.Annotations, secret.Finalizers = copied.Secret, copied.Annotations, []string{protection}
	id, errParse := parse(secret)
	if errors.Join(err, errParse) != nil {
		return nil, nil, &DamagedError{fmt.Sprintf("the copy of this cluster's identity in the Secret %s cannot be read; restore the Secret %s and the ConfigMap %s from a backup",
			SpareKey(c), SecretName, EndpointsConfigMap)}
	}
	return copied, id, nil
}

// KeepSpare keeps the copy current. Other keys or another fsid replace those of the copy only once the mons have accepted them.
// A cluster that has had no quorum has nothing to lose.
func (id *Identity) KeepSpare(ctx context.Context, k *kube.Client, c scope.Cluster, record *Record, accepted bool) error {
	if id.New {
		return nil
	}
	current := &spare{Secret: id.secret.Data, Endpoints: record.object.Data, Annotations: map[string]string{
		annotationNewest: id.secret.Annotations[annotationNewest], annotationOldest: id.secret.Annotations[annotationOldest],
	}}
	copied, former, err := loadSpare(ctx, k, c)
	damaged := &DamagedError{}
	switch {
	case errors.As(err, &damaged):
	case err != nil:
		return err
	case copied == nil:
	case kube.Hash(copied) == kube.Hash(current):
		return nil
	case !accepted && (former.FSID != id.FSID || former.AdminKey != id.AdminKey || former.MonKey != id.MonKey):
		return nil
	case former.FSID != id.FSID:
		// The disks of the earlier cluster may still exist.
		if err := writeSpare(ctx, k, c, "-"+former.FSID[:8], copied); err != nil {
			return err
		}
	}
	return writeSpare(ctx, k, c, "", current)
}

func writeSpare(ctx context.Context, k *kube.Client, c scope.Cluster, suffix string, content *spare) error {
	text, err := json.Marshal(content)
	if err != nil {
		return err
	}
	key := SpareKey(c)
	return k.ApplyUncached(ctx, &corev1.Secret{
		ObjectMeta: metav1.ObjectMeta{Namespace: key.Namespace, Name: key.Name + suffix, Labels: map[string]string{"rookery.io/identity-of": c.Namespace}},
		Data:       map[string][]byte{keySpare: text},
	})
}

// Recover puts the Secret and the ConfigMap back from the copy, if the copy is this cluster's and they are gone or older.
// The id is nil if the Secret is gone.
func Recover(ctx context.Context, k *kube.Client, c scope.Cluster, id *Identity) (*Identity, error) {
	endpoints := &corev1.ConfigMap{}
	recorded, err := k.FindLive(ctx, c.Namespace, EndpointsConfigMap, endpoints)
	if err != nil {
		return id, err
	}
	if id != nil && (recorded || id.New) {
		// A copy that cannot be read holds no cluster up. KeepSpare reports or replaces it.
		if copied, former, _ := loadSpare(ctx, k, c); copied == nil || former.FSID != id.FSID {
			return id, nil
		} else if recorded {
			return id, id.catchUp(ctx, k, c, endpoints, copied, former)
		}
	}
	key, stored := SpareKey(c), &corev1.Secret{}
	if err := k.Live.Get(ctx, key, stored); err != nil {
		return id, client.IgnoreNotFound(err)
	}
	copied, former, err := parseSpare(c, stored)
	if err != nil {
		return nil, err
	}
	if st := c.Object.Status.Ceph; (id != nil && id.FSID != former.FSID) || (id == nil && st != nil && st.FSID != "" && st.FSID != former.FSID) {
		return id, nil
	}
	if !recorded {
		endpoints = &corev1.ConfigMap{ObjectMeta: c.UnownedMeta(EndpointsConfigMap), Data: copied.Endpoints}
		if err := k.Add(ctx, endpoints); err != nil {
			return nil, err
		}
	}
	if id == nil {
		if id, err = former, k.Add(ctx, former.secret); err != nil {
			return nil, err
		}
	}
	audit.Note(ctx, "IdentityRecovered", "", "took the identity of the cluster %s from its copy in the Secret %s", id.FSID, key)
	return id, id.catchUp(ctx, k, c, endpoints, copied, former)
}

// Forget deletes the identity of a cluster whose data is gone. The Secret goes last, as it shows that there is work to do.
func Forget(ctx context.Context, k *kube.Client, c scope.Cluster) error {
	key := SpareKey(c)
	err := k.Delete(ctx, &corev1.Secret{ObjectMeta: metav1.ObjectMeta{Namespace: key.Namespace, Name: key.Name}}, client.DisableReadYourWritesConsistency)
	if err = errors.Join(client.IgnoreNotFound(err), Release(ctx, k, c.Namespace)); err != nil {
		return err
	}
	if err := k.RemoveNamed(ctx, c.Namespace, EndpointsConfigMap, &corev1.ConfigMap{}); err != nil {
		return err
	}
	return k.RemoveNamed(ctx, c.Namespace, SecretName, &corev1.Secret{})
}
