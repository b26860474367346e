package identity

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/rookery-io/rookery/internal/daemon/ceph/daemon"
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
func SpareKey(c *daemon.Cluster) client.ObjectKey {
	key := client.ObjectKey{Namespace: c.OperatorNamespace, Name: "rookery-identity-" + c.Namespace() + "-" + kube.Hash(c.HostPath())[:8]}
	if key.Namespace == c.Namespace() {
		key.Namespace = metav1.NamespaceSystem
	}
	return key
}

// KeepSpare keeps the copy current. A cluster that has had no quorum has nothing to lose.
func (id *Identity) KeepSpare(ctx context.Context, c *daemon.Cluster, record *Record) error {
	if id.New {
		return nil
	}
	text, err := json.Marshal(spare{Secret: id.secret.Data, Endpoints: record.object.Data, Annotations: map[string]string{
		annotationNewest: id.secret.Annotations[annotationNewest], annotationOldest: id.secret.Annotations[annotationOldest],
	}})
	if err != nil {
		return err
	}
	key := SpareKey(c)
	if live, found, err := c.Kube.Named.Secret(ctx, key.Namespace, key.Name); err != nil || (found && string(live.Data[keySpare]) == string(text)) {
		return err
	}
	return c.Kube.ApplyUncached(ctx, &corev1.Secret{
		ObjectMeta: metav1.ObjectMeta{Namespace: key.Namespace, Name: key.Name, Labels: map[string]string{"rookery.io/identity-of": c.Namespace()}},
		Data:       map[string][]byte{keySpare: text},
	})
}

// Recover puts the Secret and the ConfigMap back from the copy, if they are gone and it is this cluster's.
// The id is nil if the Secret is gone.
func Recover(ctx context.Context, c *daemon.Cluster, id *Identity) (*Identity, error) {
	recorded, err := c.Kube.FindLive(ctx, c.Namespace(), EndpointsConfigMap, &corev1.ConfigMap{})
	if err != nil || (id != nil && (recorded || id.New)) {
		return id, err
	}
	key, stored, copied := SpareKey(c), &corev1.Secret{}, spare{}
	if err := c.Kube.Live.Get(ctx, key, stored); err != nil {
		return id, client.IgnoreNotFound(err)
	}
	secret := &corev1.Secret{ObjectMeta: c.Kept(SecretName), Type: daemon.SecretType}
	err = json.Unmarshal(stored.Data[keySpare], &copied)
	secret.Data, secret.Annotations, secret.Finalizers = copied.Secret, copied.Annotations, []string{protection}
	former, errParse := parse(secret)
	if errors.Join(err, errParse) != nil {
		return nil, &DamagedError{fmt.Sprintf("the copy of this cluster's identity in the Secret %s cannot be read; restore the Secret %s and the ConfigMap %s from a backup",
			key, SecretName, EndpointsConfigMap)}
	}
	if st := c.Object.Status.Ceph; (id != nil && id.FSID != former.FSID) || (id == nil && st != nil && st.FSID != "" && st.FSID != former.FSID) {
		return id, nil
	}

	if !recorded {
		if err := c.Kube.Add(ctx, &corev1.ConfigMap{ObjectMeta: c.Kept(EndpointsConfigMap), Data: copied.Endpoints}); err != nil {
			return nil, err
		}
	}
	if id == nil {
		if id, err = former, c.Kube.Add(ctx, secret); err != nil {
			return nil, err
		}
	}
	c.Event("IdentityRecovered", fmt.Sprintf("took the identity of the cluster %s from its copy in the Secret %s", id.FSID, key))
	return id, nil
}

// Forget deletes the identity of a cluster whose data is gone. The Secret goes last, as it shows that there is work to do.
func Forget(ctx context.Context, c *daemon.Cluster) error {
	key := SpareKey(c)
	err := c.Kube.Delete(ctx, &corev1.Secret{ObjectMeta: metav1.ObjectMeta{Namespace: key.Namespace, Name: key.Name}}, client.DisableReadYourWritesConsistency)
	if err = errors.Join(client.IgnoreNotFound(err), Release(ctx, c.Kube, c.Namespace())); err != nil {
		return err
	}
	if err := c.Kube.RemoveNamed(ctx, c.Namespace(), EndpointsConfigMap, &corev1.ConfigMap{}); err != nil {
		return err
	}
	return c.Kube.RemoveNamed(ctx, c.Namespace(), SecretName, &corev1.Secret{})
}
