// Package backup saves the Kubernetes objects of a Ceph cluster in an encrypted file, and restores them. The file has
// what is needed to reach the data on the OSDs, and none of that data.
package backup

import (
	"errors"
	"fmt"
	"slices"
	"time"

	corev1 "k8s.io/api/core/v1"
	storagev1 "k8s.io/api/storage/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"sigs.k8s.io/controller-runtime/pkg/client"

	cephv1 "github.com/rookery-io/rookery/api/ceph/v1"
	bucketv1 "github.com/rookery-io/rookery/api/objectbucket/v1alpha1"
	"github.com/rookery-io/rookery/internal/daemon/ceph/identity"
)

// FormatVersion is the version of the files that this release writes and reads.
const FormatVersion = 1

const (
	kindCluster     = "CephCluster"
	kindBucketClaim = "ObjectBucketClaim"
	kindSecret      = "Secret"
	kindNamespace   = "Namespace"
	kindVolume      = "PersistentVolume"
	kindClaim       = "PersistentVolumeClaim"
)

// Archive is the content of a backup file. Its objects have only the fields with which they can be created again.
type Archive struct {
	FormatVersion int       `json:"formatVersion"`
	Release       string    `json:"release"`
	Created       time.Time `json:"created"`

	Namespaces     []*corev1.Namespace             `json:"namespaces"`
	Identity       *corev1.Secret                  `json:"identity"`
	Secrets        []*corev1.Secret                `json:"secrets,omitempty"`
	ConfigMaps     []*corev1.ConfigMap             `json:"configMaps,omitempty"`
	StorageClasses []*storagev1.StorageClass       `json:"storageClasses,omitempty"`
	Volumes        []*corev1.PersistentVolume      `json:"persistentVolumes,omitempty"`
	Claims         []*corev1.PersistentVolumeClaim `json:"persistentVolumeClaims,omitempty"`
	Buckets        []*bucketv1.ObjectBucket        `json:"objectBuckets,omitempty"`
	// The resources that users write are unstructured, so that each spec comes back as it was stored. The Go types
	// would drop empty values and the fields that they do not know.
	BucketClaims []*unstructured.Unstructured `json:"objectBucketClaims,omitempty"`
	Resources    []*unstructured.Unstructured `json:"resources,omitempty"`
	Cluster      *unstructured.Unstructured   `json:"cluster"`
}

// Namespace is the namespace of the cluster.
func (a *Archive) Namespace() string { return a.Cluster.GetNamespace() }

// FSID identifies the cluster.
func (a *Archive) FSID() string { return identity.SummarizeSecret(a.Identity).FSID }

func (a *Archive) external() bool {
	enabled, _, _ := unstructured.NestedBool(a.Cluster.Object, "spec", "external", "enable")
	return enabled
}

// Objects lists the objects in the order in which a restore creates them.
func (a *Archive) Objects() []client.Object {
	return slices.Concat(objects(a.Namespaces...), objects(a.Identity), objects(a.Secrets...), objects(a.ConfigMaps...),
		objects(a.StorageClasses...), objects(a.Volumes...), objects(a.Claims...), objects(a.Buckets...),
		objects(a.BucketClaims...), objects(a.Resources...), objects(a.Cluster))
}

func objects[T client.Object](typed ...T) []client.Object {
	all := make([]client.Object, len(typed))
	for i, obj := range typed {
		all[i] = obj
	}
	return all
}

// validate refuses an archive that Collect cannot have written, such as a file that was edited by hand.
func (a *Archive) validate() error {
	if a.Cluster == nil || a.Identity == nil || a.Identity.Name != identity.SecretName {
		return errors.New("the CephCluster or its identity is missing")
	}
	if slices.Contains(a.Namespaces, nil) || slices.Contains(a.Secrets, nil) || slices.Contains(a.ConfigMaps, nil) ||
		slices.Contains(a.StorageClasses, nil) || slices.Contains(a.Volumes, nil) || slices.Contains(a.Claims, nil) ||
		slices.Contains(a.Buckets, nil) || slices.Contains(a.BucketClaims, nil) || slices.Contains(a.Resources, nil) {
		return errors.New("a list has a null entry")
	}
	for _, obj := range slices.Concat(objects(a.Identity), objects(a.Secrets...), objects(a.ConfigMaps...)) {
		if obj.GetNamespace() != a.Namespace() {
			return fmt.Errorf("%s is outside the cluster's namespace", RefOf(obj))
		}
	}
	known := []schema.GroupVersionKind{bucketv1.GroupVersion.WithKind(kindBucketClaim)}
	for _, kind := range cephv1.Kinds() {
		known = append(known, cephv1.GroupVersion.WithKind(kind.Name()))
	}
	for _, obj := range append(slices.Concat(a.BucketClaims, a.Resources), a.Cluster) {
		if !slices.Contains(known, obj.GroupVersionKind()) {
			return fmt.Errorf("%s has a kind that this release does not restore", RefOf(obj))
		}
	}
	return nil
}

// Ref names an object.
type Ref struct {
	Kind      string `json:"kind"`
	Namespace string `json:"namespace,omitempty"`
	Name      string `json:"name"`
}

// RefOf names an object of an Archive.
func RefOf(obj client.Object) Ref {
	return Ref{Kind: obj.GetObjectKind().GroupVersionKind().Kind, Namespace: obj.GetNamespace(), Name: obj.GetName()}
}

func (r Ref) String() string {
	if r.Namespace == "" {
		return r.Kind + " " + r.Name
	}
	return r.Kind + " " + r.Namespace + "/" + r.Name
}
