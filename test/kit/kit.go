// Package kit contains the Ginkgo helpers that the envtest and end-to-end suites share.
package kit

import (
	"cmp"
	"context"
	"fmt"
	"reflect"
	"strings"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	"github.com/onsi/gomega/types"
	corev1 "k8s.io/api/core/v1"
	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/api/meta"
	"k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"
	ktypes "k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"

	cephv1 "github.com/rookery-io/rookery/api/ceph/v1"
	csiv1 "github.com/rookery-io/rookery/internal/daemon/ceph/csi/v1"
	"github.com/rookery-io/rookery/internal/kube"
)

// KeyPattern matches a cephx key.
const KeyPattern = `A[Qg][A-D][A-Za-z0-9+/]{35,}=`

// API is an administrator's client, which each suite sets.
var API client.Client

// Create creates an object and returns it.
func Create[T client.Object](obj T) T {
	GinkgoHelper()
	Expect(API.Create(context.Background(), obj)).To(Succeed())
	return obj
}

// Read refreshes an object and returns it.
func Read[T client.Object](obj T) T {
	GinkgoHelper()
	key := client.ObjectKeyFromObject(obj)
	// Decoding would keep the map entries and fields that have since been removed.
	reflect.ValueOf(obj).Elem().SetZero()
	Expect(API.Get(context.Background(), key, obj)).To(Succeed())
	return obj
}

// Patch sends a merge patch.
func Patch(obj client.Object, format string, args ...any) {
	GinkgoHelper()
	patch := client.RawPatch(ktypes.MergePatchType, fmt.Appendf(nil, format, args...))
	Expect(API.Patch(context.Background(), obj, patch)).To(Succeed())
}

// Exists returns a function for Eventually that reports whether the object exists.
func Exists(obj client.Object) func() bool {
	return func() bool {
		return !apierrors.IsNotFound(API.Get(context.Background(), client.ObjectKeyFromObject(obj), kube.Copy(obj)))
	}
}

// TriggerReconcile makes the operator reconcile an object now, instead of at the next interval.
func TriggerReconcile(obj client.Object) {
	GinkgoHelper()
	Patch(obj, `{"metadata":{"annotations":{"example.com/poke":%q}}}`, Read(obj).GetResourceVersion())
}

// Condition renders a condition of the current generation as "Status Reason: message".
func Condition(obj cephv1.Resource, conditionType string) func() string {
	return func() string {
		c := meta.FindStatusCondition(Read(obj).Common().Conditions, conditionType)
		if c == nil || c.ObservedGeneration != obj.GetGeneration() {
			return ""
		}
		return fmt.Sprintf("%s %s: %s", c.Status, c.Reason, c.Message)
	}
}

// ContainAll matches a text that contains all of the parts.
func ContainAll(parts ...string) types.GomegaMatcher {
	matchers := make([]types.GomegaMatcher, len(parts))
	for i, part := range parts {
		matchers[i] = ContainSubstring(part)
	}
	return And(matchers...)
}

// AwaitReady waits until the current generation is Ready.
func AwaitReady(obj cephv1.Resource) {
	GinkgoHelper()
	Eventually(Condition(obj, "Ready")).Should(HavePrefix("True"))
}

// Confirmation waits until a deletion needs confirmation, and returns the annotation value that confirms it.
func Confirmation(obj cephv1.Resource) string {
	GinkgoHelper()
	Eventually(Condition(obj, "DeletionIsBlocked")).Should(ContainAll("True ConfirmationNeeded"))
	value := obj.Common().Deletion.Confirmation
	Expect(obj.Common().Message).To(ContainSubstring(cephv1.AnnotationConfirmDeletion + "=" + value))
	return value
}

// Annotate sets an annotation.
func Annotate(obj client.Object, key, value string) {
	GinkgoHelper()
	Patch(obj, `{"metadata":{"annotations":{%q:%q}}}`, key, value)
}

// CSIVolume returns a PersistentVolume like those that Ceph's CSI driver creates.
func CSIVolume(namespace, pool, secret string) *corev1.PersistentVolume {
	spec := corev1.PersistentVolumeSpec{
		Capacity:    corev1.ResourceList{corev1.ResourceStorage: resource.MustParse("1Gi")},
		AccessModes: []corev1.PersistentVolumeAccessMode{corev1.ReadWriteOnce},
		PersistentVolumeSource: corev1.PersistentVolumeSource{CSI: &corev1.CSIPersistentVolumeSource{
			Driver: "rook-ceph.rbd.csi.ceph.com", VolumeHandle: "1",
			VolumeAttributes:   map[string]string{"clusterID": namespace, "pool": pool},
			NodeStageSecretRef: &corev1.SecretReference{Namespace: namespace, Name: secret},
		}},
	}
	return &corev1.PersistentVolume{ObjectMeta: metav1.ObjectMeta{Name: "pv-" + namespace}, Spec: spec}
}

// Outcomes maps "node" and "node device" to "State: message", from a cluster's status.
func Outcomes(cluster *cephv1.CephCluster) map[string]string {
	all := map[string]string{}
	for _, node := range cmp.Or(Read(cluster).Status.Storage, &cephv1.StorageStatus{}).Nodes {
		all[node.Name] = fmt.Sprintf("%s: %s", node.State, node.Message)
		for _, d := range node.Devices {
			all[node.Name+" "+d.Name] = fmt.Sprintf("%s: %s", d.State, d.Message)
		}
	}
	return all
}

// CSICRDs returns placeholders for the CRDs of ceph-csi-operator.
func CSICRDs() []*apiextensionsv1.CustomResourceDefinition {
	return []*apiextensionsv1.CustomResourceDefinition{
		PlaceholderCRD(csiv1.GroupVersion, "CephConnection"),
		PlaceholderCRD(csiv1.GroupVersion, "ClientProfile"),
		PlaceholderCRD(csiv1.GroupVersion, "Driver"),
	}
}

// PlaceholderCRD returns a placeholder CRD for another project's kind. It accepts any spec.
func PlaceholderCRD(version schema.GroupVersion, kind string) *apiextensionsv1.CustomResourceDefinition {
	plural := strings.ToLower(kind) + "s"
	return &apiextensionsv1.CustomResourceDefinition{
		ObjectMeta: metav1.ObjectMeta{Name: plural + "." + version.Group},
		Spec: apiextensionsv1.CustomResourceDefinitionSpec{
			Group: version.Group, Scope: apiextensionsv1.NamespaceScoped,
			Names: apiextensionsv1.CustomResourceDefinitionNames{Kind: kind, Plural: plural},
			Versions: []apiextensionsv1.CustomResourceDefinitionVersion{{
				Name: version.Version, Served: true, Storage: true,
				Schema: &apiextensionsv1.CustomResourceValidation{
					OpenAPIV3Schema: &apiextensionsv1.JSONSchemaProps{Type: "object", XPreserveUnknownFields: new(true)},
				},
			}},
		},
	}
}
