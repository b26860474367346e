//go:build scale

package scale

import (
	"bytes"
	"fmt"
	"strings"
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	storagev1 "k8s.io/api/storage/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/yaml"

	cephv1 "github.com/rookery-io/rookery/api/ceph/v1"
	bucketv1 "github.com/rookery-io/rookery/api/objectbucket/v1alpha1"
	"github.com/rookery-io/rookery/internal/ceph"
	"github.com/rookery-io/rookery/internal/kube/disks"
	"github.com/rookery-io/rookery/test/harness"
	. "github.com/rookery-io/rookery/test/kit"
)

func resource[T cephv1.Resource](obj T, namespace, name, spec string) T {
	GinkgoHelper()
	Expect(yaml.UnmarshalStrict(fmt.Appendf(nil, "{metadata: {namespace: %s, name: %s}, spec: %s}", namespace, name, spec),
		obj)).To(Succeed())
	return Create(obj)
}

var _ = It("A cluster of the last release, with Jobs in flight, "+
	"is taken over with no restart", Label("release"), func() {
	const (
		namespace = "released"
		pool      = "{replicated: {size: 3}}"
		store     = "{metadataPool: " + pool + ", dataPool: " + pool + ", gateway: {port: 8080}}"
	)
	SetDefaultEventuallyTimeout(time.Minute)
	r := newRig(3)
	old := r.startProgram("released-manager")
	site := func() (state harness.Site) {
		r.world.With(namespace, func(s *harness.Site) { state = *s })
		return state
	}
	cluster := Create(newCluster(r.site(namespace, 1)))
	class := Create(&storagev1.StorageClass{
		ObjectMeta: metav1.ObjectMeta{Name: "buckets"}, Provisioner: namespace + ".ceph.rook.io/bucket",
		Parameters: map[string]string{"objectStoreName": "s3"},
	})
	children := []cephv1.Resource{
		resource(&bucketv1.ObjectBucketClaim{}, namespace, "photos",
			"{storageClassName: "+class.Name+", generateBucketName: photos}"),
		resource(&cephv1.CephObjectStoreUser{}, namespace, "alice", "{store: s3}"),
		resource(&cephv1.CephObjectStore{}, namespace, "s3", store),
		resource(&cephv1.CephFilesystemSubVolumeGroup{}, namespace, "team", "{filesystemName: files}"),
		resource(&cephv1.CephFilesystem{}, namespace, "files", "{metadataPool: "+pool+", dataPools: ["+pool+
			"], metadataServer: {activeCount: 1}}"),
		resource(&cephv1.CephNFS{}, namespace, "share", "{server: {active: 1}}"),
		resource(&cephv1.CephRBDMirror{}, namespace, "mirror", "{count: 1}"),
		resource(&cephv1.CephFilesystemMirror{}, namespace, "mirror", "{}"),
		resource(&cephv1.CephClient{}, namespace, "app", "{caps: {mon: allow r}}"),
		resource(&cephv1.CephBlockPool{}, namespace, "images", pool),
	}
	resource(&cephv1.CephBlockPool{}, namespace, "nfs", "{name: .nfs, replicated: {size: 3}}")
	for _, obj := range append(children, cluster) {
		AwaitReady(obj)
	}

	r.world.With(namespace, func(s *harness.Site) { s.JobsRun = true })
	r.attach(namespace, "n1")
	Annotate(cluster, cephv1.AnnotationRescanDevices, "1")
	late := resource(&cephv1.CephObjectStore{}, namespace, "late", store)
	jobs := func() (uids []types.UID) {
		var list batchv1.JobList
		Expect(API.List(ctx, &list, client.InNamespace(namespace))).To(Succeed())
		for _, job := range list.Items {
			if job.Annotations[disks.AnnotationFormats] == "true" || job.Name == "rook-ceph-rgw-late-realm" {
				uids = append(uids, job.UID)
			}
		}
		return uids
	}
	Eventually(jobs).Should(HaveLen(2))
	old.stop()
	secrets := func() map[string]map[string][]byte {
		var list corev1.SecretList
		Expect(API.List(ctx, &list, client.InNamespace(namespace))).To(Succeed())
		data := map[string]map[string][]byte{}
		for _, secret := range list.Items {
			data[secret.Name] = secret.Data
		}
		return data
	}
	inFlight, keys := jobs(), secrets()

	r.start().quiet()
	Expect(jobs()).To(ConsistOf(inFlight))
	r.world.With(namespace, func(s *harness.Site) { s.JobsRun = false })
	Eventually(func() []string { return site().Formatted }).Should(HaveLen(4))
	for _, obj := range append(children, cluster, late) {
		AwaitReady(obj)
	}
	Expect(site().Stops).To(BeEmpty())
	now := secrets()
	Expect(now).NotTo(HaveKey("rook-ceph-osd-bootstrap-keyring"))
	delete(keys, "rook-ceph-osd-bootstrap-keyring")
	// A mgr's key has gained one cap, which kubectl rookery plan needs.
	for name, data := range now {
		if strings.HasPrefix(name, "rook-ceph-mgr-") {
			data["keyring"] = bytes.Replace(data["keyring"], []byte("\tcaps mgr = \"allow r\"\n"), nil, 1)
		}
	}
	for name, data := range keys {
		for key, value := range data {
			Expect(bytes.Equal(now[name][key], value)).To(BeTrue(), "%s of the Secret %s has changed", key, name)
		}
	}

	By("owning what the last release has made")
	for _, obj := range append(children, late) {
		Expect(API.Delete(ctx, obj)).To(Succeed())
		Eventually(Exists(obj)).Should(BeFalse(), obj.GetName())
	}
	conn := must(site().Ceph.Dial(string(keys["rook-ceph-mon"]["ceph-secret"]), nil))
	admin := ceph.NewClient(conn)
	DeferCleanup(admin.Close)
	Expect(admin.Pools(ctx)).To(ConsistOf(HaveField("Name", ".nfs"), HaveField("Name", ".rgw.root")))
	Expect(admin.CrushMap(ctx)).To(HaveField("Rules", Not(ContainElement(HaveField("Name", "images")))))
})
