package rgw

import (
	"context"
	"slices"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	cephv1 "github.com/rookery-io/rookery/api/ceph/v1"
	"github.com/rookery-io/rookery/internal/daemon/ceph/scope"
	"github.com/rookery-io/rookery/internal/kube"
	"github.com/rookery-io/rookery/internal/kube/status"
	"github.com/rookery-io/rookery/internal/rgwadmin"
)

// publishKeys writes a Secret that belongs to a resource, and reports whether that worked.
func (a Access) publishKeys(
	ctx context.Context, obj cephv1.Resource, name string, labels map[string]string, keys rgwadmin.Keys, r *status.Report,
) bool {
	controller := metav1.NewControllerRef(obj, cephv1.GroupVersion.WithKind(kube.KindOf(obj)))
	secret := &corev1.Secret{Type: scope.SecretType, Data: map[string][]byte{
		accessKey: []byte(keys.Access), secretKey: []byte(keys.Secret), "Endpoint": []byte(Advertised(a.Store).URL()),
	}}
	secret.Namespace, secret.Name = obj.GetNamespace(), name
	secret.Labels, secret.OwnerReferences = labels, []metav1.OwnerReference{*controller}
	if g := &a.Store.Spec.Gateway; g.ServesTLS() {
		secret.Data["SSLCertSecretName"] = []byte(g.CertificateSecret())
	}
	taken, err := kube.ApplyOwn(ctx, a.Kube, secret)
	if taken {
		r.Stall("SecretTaken", "the Secret %s exists and does not belong to this resource; delete it, or give this "+
			"resource another name", name)
	}
	return !r.Failed(err) && !taken
}

// secretValue reads a key of a Secret that a field names, and adds the Secret to sources. If the key is missing, it
// returns "" and the report says why.
func (a Access) secretValue(
	ctx context.Context, namespace, field string, ref *corev1.SecretKeySelector, sources *[]cephv1.KeySource,
	r *status.Report,
) string {
	secret, found, err := a.Kube.Named.Secret(ctx, namespace, ref.Name)
	if r.Failed(err) {
		return ""
	}
	if !found || len(secret.Data[ref.Key]) == 0 {
		r.Wait("KeyMissing", "%s needs the key %s of the Secret %s; create it", field, ref.Key, ref.Name)
		return ""
	}
	source := cephv1.KeySource{
		Name: secret.Name, Namespace: secret.Namespace, UID: string(secret.UID), ResourceVersion: secret.ResourceVersion,
	}
	if !slices.Contains(*sources, source) {
		*sources = append(*sources, source)
	}
	return string(secret.Data[ref.Key])
}
