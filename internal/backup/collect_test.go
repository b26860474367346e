package backup

import (
	"encoding/json"
	"os"
	"testing"
	"time"

	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	clientgoscheme "k8s.io/client-go/kubernetes/scheme"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/client/fake"
	"sigs.k8s.io/yaml"

	cephv1 "github.com/rookery-io/rookery/api/ceph/v1"
	bucketv1 "github.com/rookery-io/rookery/api/objectbucket/v1alpha1"
	"github.com/rookery-io/rookery/internal/ceph"
	"github.com/rookery-io/rookery/internal/daemon/ceph/identity"
)

const (
	oldFSID = "11111111-1111-4111-8111-111111111111"
	newFSID = "22222222-2222-4222-8222-222222222222"

	awaitingQuorum = "rookery.io/awaiting-first-quorum"
	newestCeph     = "rookery.io/newest-ceph"
)

func newAPI(t *testing.T, objects ...client.Object) client.WithWatch {
	t.Helper()
	scheme := runtime.NewScheme()
	builder := runtime.NewSchemeBuilder(clientgoscheme.AddToScheme, cephv1.AddToScheme, bucketv1.AddToScheme)
	NewWithT(t).Expect(builder.AddToScheme(scheme)).To(Succeed())
	return fake.NewClientBuilder().WithScheme(scheme).WithObjects(objects...).Build()
}

func named(namespace, name string) metav1.ObjectMeta {
	return metav1.ObjectMeta{Namespace: namespace, Name: name}
}

func identitySecret(fsid string, annotations map[string]string) *corev1.Secret {
	key := []byte(ceph.NewKey(ceph.Version{Major: 18}.KeyType()))
	return &corev1.Secret{
		ObjectMeta: metav1.ObjectMeta{Namespace: "ceph", Name: identity.SecretName, Annotations: annotations},
		Data:       map[string][]byte{"fsid": []byte(fsid), "mon-secret": key, "ceph-secret": key},
	}
}

func read[T client.Object](t *testing.T, api client.Client, obj T) T {
	t.Helper()
	NewWithT(t).Expect(api.Get(t.Context(), client.ObjectKeyFromObject(obj), obj)).To(Succeed())
	return obj
}

// collect backs up testdata/cluster.yaml. secret and change may be nil.
func collect(t *testing.T, secret *corev1.Secret, change func(*cephv1.CephCluster)) (*Archive, error) {
	t.Helper()
	g := NewWithT(t)
	text, err := os.ReadFile("testdata/cluster.yaml")
	g.Expect(err).NotTo(HaveOccurred())
	var manifests []*unstructured.Unstructured
	g.Expect(yaml.Unmarshal(text, &manifests)).To(Succeed())
	api := newAPI(t, objects(manifests...)...)
	if secret != nil {
		g.Expect(api.Create(t.Context(), secret)).To(Succeed())
	}
	cluster := read(t, api, &cephv1.CephCluster{ObjectMeta: named("ceph", "ceph")})
	if change != nil {
		change(cluster)
		g.Expect(api.Update(t.Context(), cluster)).To(Succeed())
	}
	return Collect(t.Context(), api, cluster, time.Now())
}

func sample(t *testing.T) *Archive {
	t.Helper()
	a, err := collect(t, identitySecret(oldFSID, map[string]string{newestCeph: "18.2.0"}), nil)
	NewWithT(t).Expect(err).NotTo(HaveOccurred())
	return a
}

func names(a *Archive) (all []string) {
	for _, obj := range a.Objects() {
		all = append(all, RefOf(obj).String())
	}
	return all
}

func TestCollectTakesTheClustersObjectsInTheOrderOfARestore(t *testing.T) {
	NewWithT(t).Expect(names(sample(t))).To(Equal([]string{
		"Namespace app", "Namespace ceph", "Namespace tenant",
		"Secret ceph/rook-ceph-mon", "Secret ceph/rook-ceph-osd-0-lockbox", "ConfigMap ceph/rook-config-override",
		"StorageClass block", "StorageClass buckets", "StorageClass group",
		"PersistentVolume bound", "PersistentVolume disk", "PersistentVolume ephemeral", "PersistentVolume released",
		"PersistentVolumeClaim app/data", "PersistentVolumeClaim ceph/set-data-0",
		"ObjectBucket obc-tenant-photos", "ObjectBucketClaim tenant/pending", "ObjectBucketClaim tenant/photos",
		"CephBlockPool ceph/pool", "CephObjectStoreUser tenant/user", "CephBucketTopic tenant/topic",
		"CephBucketNotification tenant/events", "CephCluster ceph/ceph",
	}))
}

func TestCollectStripsWhatIsTrueOnlyInTheOldCluster(t *testing.T) {
	g, a := NewWithT(t), sample(t)
	text, err := json.Marshal(a)
	g.Expect(err).NotTo(HaveOccurred())
	g.Expect(string(text)).NotTo(MatchRegexp(`-uid"|"once"|"phase"|resourceVersion|ownerReferences|finalizers`))
	g.Expect(a.Cluster.GetAnnotations()).To(Equal(map[string]string{cephv1.AnnotationProtect: "true"}))
	g.Expect(a.Secrets[0].Labels).To(HaveKey("rook_cluster"))
	g.Expect(a.Secrets[0].Annotations).To(HaveKey("rookery.io/key-generation"))
	g.Expect(a.Volumes[3].Spec.ClaimRef.UID).To(BeEquivalentTo("earlier"), "a Released volume must bind to no new PVC")
}

func TestCollectRefusesAClusterWithoutAUsableIdentity(t *testing.T) {
	for want, test := range map[string]struct {
		secret *corev1.Secret
		change func(*cephv1.CephCluster)
	}{
		"has no identity":         {},
		"awaits its first quorum": {secret: identitySecret(oldFSID, map[string]string{awaitingQuorum: "true"})},
		"awaits recovery": {
			secret: identitySecret(oldFSID, map[string]string{identity.AnnotationAwaitingRecovery: ""}),
		},
		"run `kubectl rookery recover`": {identitySecret(oldFSID, nil), func(c *cephv1.CephCluster) {
			c.Status.Recovery = &cephv1.RecoveryStatus{State: cephv1.RecoveryRunning}
		}},
		"is being wiped": {identitySecret(oldFSID, nil), func(c *cephv1.CephCluster) {
			c.Status.Cleanup = &cephv1.CleanupStatus{}
		}},
		"has no valid fsid": {secret: identitySecret("", nil)},
	} {
		t.Run(want, func(t *testing.T) {
			NewWithT(t).Expect(collect(t, test.secret, test.change)).Error().To(MatchError(ContainSubstring(want)))
		})
	}
}
