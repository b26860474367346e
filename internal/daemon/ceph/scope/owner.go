package scope

import (
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"

	cephv1 "github.com/rookery-io/rookery/api/ceph/v1"
	"github.com/rookery-io/rookery/internal/ceph"
	"github.com/rookery-io/rookery/internal/kube"
)

// Owner is the resource that a group of daemons and their objects belong to: the CephCluster, or a child resource.
type Owner struct {
	Object cephv1.Resource
	// ChildType is the daemon type of a child resource. It is empty for the CephCluster's mons, mgrs and OSDs.
	ChildType cephv1.Component
	// NameLabel is the label that contains the resource's name, if a namespace can have several such resources.
	NameLabel string
}

// IsChild reports whether the daemons are other than the CephCluster's mons, mgrs and OSDs.
func (o Owner) IsChild() bool { return o.ChildType != "" }

// DaemonTypes lists the owner's daemon types, in the order in which they are restarted.
func (o Owner) DaemonTypes() []cephv1.Component {
	if o.IsChild() {
		return []cephv1.Component{o.ChildType}
	}
	return CoreTypes()
}

// GroupName is the name of an object that covers all daemons of a child resource, such as a Service.
func (o Owner) GroupName() string {
	app := Name{Type: o.ChildType}.App()
	if o.NameLabel == "" {
		return app
	}
	return app + "-" + o.Object.GetName()
}

// Selector returns the labels that every object of the owner has.
func (o Owner) Selector() map[string]string {
	labels := map[string]string{LabelCluster: o.Object.GetNamespace()}
	if o.IsChild() {
		labels[LabelChild] = string(o.ChildType)
	}
	if o.NameLabel != "" {
		labels[o.NameLabel] = o.Object.GetName()
	}
	return labels
}

// Meta is the metadata of an object that Kubernetes deletes together with the owner.
func (o Owner) Meta(name string, labels ...map[string]string) metav1.ObjectMeta {
	return metav1.ObjectMeta{
		Name: name, Namespace: o.Object.GetNamespace(), Labels: kube.Merge(append(labels, o.Selector())...),
		OwnerReferences: []metav1.OwnerReference{*metav1.NewControllerRef(o.Object, o.kind())},
	}
}

// DaemonLabels returns the labels of a daemon's pod and Service.
func (o Owner) DaemonLabels(n Name) map[string]string {
	plural, _ := meta.UnsafeGuessKindToResource(o.kind())
	return kube.Merge(o.Selector(), map[string]string{
		LabelApp: n.App(), LabelDaemonID: n.ID, LabelDaemonType: string(n.Type), string(n.Type): n.ID,
		"app.kubernetes.io/name":       "ceph-" + string(n.Type),
		"app.kubernetes.io/instance":   n.ID,
		"app.kubernetes.io/component":  plural.GroupResource().String(),
		"app.kubernetes.io/part-of":    kube.FitName(o.Object.GetName()),
		"app.kubernetes.io/created-by": kube.ManagedBy,
	})
}

// KeyringSecret builds a Secret with the keyring of some Ceph users.
func (o Owner) KeyringSecret(name string, users ...ceph.User) *corev1.Secret {
	data := map[string][]byte{"keyring": ceph.Keyring(users...)}
	return &corev1.Secret{ObjectMeta: o.Meta(name), Type: SecretType, Data: data}
}

func (o Owner) kind() schema.GroupVersionKind {
	return cephv1.GroupVersion.WithKind(kube.KindOf(o.Object))
}
