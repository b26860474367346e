//go:build scale

package scale

import (
	"fmt"
	"regexp"
	"strconv"
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	storagev1 "k8s.io/api/storage/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	cephv1 "github.com/rookery-io/rookery/api/ceph/v1"
	bucketv1 "github.com/rookery-io/rookery/api/objectbucket/v1alpha1"
	"github.com/rookery-io/rookery/internal/kube"
	"github.com/rookery-io/rookery/test/harness"
	. "github.com/rookery-io/rookery/test/kit"
)

func at(namespace, name string) metav1.ObjectMeta {
	return metav1.ObjectMeta{Namespace: namespace, Name: name}
}

// newStore creates a store, and a StorageClass with the same name for its buckets.
func newStore(namespace, name string) (*cephv1.CephObjectStore, *storagev1.StorageClass) {
	store := &cephv1.CephObjectStore{ObjectMeta: at(namespace, name)}
	store.Spec.MetadataPool.Replicated.Size, store.Spec.DataPool.Replicated.Size, store.Spec.Gateway.Port = 3, 3, 8080
	AwaitReady(Create(store))
	return store, Create(&storagev1.StorageClass{
		ObjectMeta: at("", name), Provisioner: namespace + ".ceph.rook.io/bucket",
		Parameters: map[string]string{"objectStoreName": name, "objectStoreNamespace": namespace},
	})
}

func newClaim(at metav1.ObjectMeta, class string) *bucketv1.ObjectBucketClaim {
	obc := &bucketv1.ObjectBucketClaim{ObjectMeta: at}
	obc.Spec.StorageClassName, obc.Spec.BucketName = class, at.Name
	return obc
}

func newUser(at metav1.ObjectMeta, store string) *cephv1.CephObjectStoreUser {
	user := &cephv1.CephObjectStoreUser{ObjectMeta: at}
	user.Spec.Store = store
	return user
}

// reconciles counts the reconciles of OBCs and users so far.
func reconciles(metricsAddress string) (count float64) {
	line := regexp.MustCompile(
		`controller_runtime_reconcile_total\{controller="(?:objectbucketclaim|cephobjectstoreuser)",.*} (.*)`)
	for _, match := range line.FindAllSubmatch(must(download("http://"+metricsAddress+"/metrics")), -1) {
		count += must(strconv.ParseFloat(string(match[1]), 64))
	}
	return count
}

var _ = It("10,000 OBCs and users", Label("buckets"), func() {
	// There are as many OBCs as users. The first few of each are in a second store.
	const pairs, inSmallStore = 5000, 5
	r, metrics := newRig(3), must(harness.FreeAddress(ctx))
	// Without a resync, every reconcile is caused by a change.
	p := r.start("-resync", "24h", "-metrics", metrics)
	AwaitReady(Create(newCluster(r.site("ceph", 1))))
	small, _ := newStore("ceph", "small")
	_, class := newStore("ceph", "large")
	r.world.Stop()
	settle := func() {
		count := func() float64 { return reconciles(metrics) }
		Eventually(func(g Gomega) { g.Consistently(count, "4s", "1s").Should(Equal(count())) }).Should(Succeed())
	}
	created := p.measure(func() {
		each(2*pairs, func(i int) error {
			store, name := "large", at("ceph", fmt.Sprint("tenant-", i/2))
			if i/2 < inSmallStore {
				store = "small"
			}
			return API.Create(ctx, []client.Object{newClaim(name, store), newUser(name, store)}[i%2])
		})
		settle()
	})
	for _, list := range []client.ObjectList{&bucketv1.ObjectBucketClaimList{}, &cephv1.CephObjectStoreUserList{}} {
		Expect(API.List(ctx, list)).To(Succeed())
		Expect(kube.Items[cephv1.Resource](list)).
			To(And(HaveLen(pairs), HaveEach(HaveField("Common().FirstReady", Not(BeNil())))))
	}
	fmt.Printf("\n%d OBCs and %[1]d users: %.0f seconds, %.1f CPU seconds, %.0f MiB\n",
		pairs, created.seconds, created.cpu, created.peakMiB)

	// A resource's own writes, such as those of its Secret, can wake it again.
	const reconcilesEach = 3
	wakes := func(change string, affected float64, do func()) {
		before := reconciles(metrics)
		c := p.measure(func() { do(); time.Sleep(time.Second); settle() })
		woken := reconciles(metrics) - before
		figure(fmt.Sprintf("  %s: %.2f CPU seconds; reconciles", change, c.cpu), woken, affected*reconcilesEach)
		Expect(woken).To(BeNumerically(">=", affected), change)
	}
	one := at("ceph", "tenant-100")
	keys := Create(&corev1.Secret{ObjectMeta: at("ceph", "keys"), StringData: map[string]string{"id": "A", "key": "b"}})
	wakes("one OBC", 1, func() { Patch(newClaim(one, ""), `{"spec":{"additionalConfig":{"maxObjects":"5"}}}`) })
	wakes("one user", 1, func() {
		Patch(newUser(one, ""), `{"spec":{"keys":[{"accessKeyRef":{"name":"keys","key":"id"},`+
			`"secretKeyRef":{"name":"keys","key":"key"}}]}}`)
	})
	wakes("a Secret that one user names", 1, func() { Patch(keys, `{"stringData":{"key":"c"}}`) })
	wakes("the small store", 2*inSmallStore, func() { TriggerReconcile(small) })
	wakes("the StorageClass of bound OBCs", 0, func() { Annotate(class, "example.com/note", "edited") })
	Create(newClaim(at("ceph", "early"), "late"))
	settle()
	wakes("the StorageClass that one OBC waits for", 1, func() {
		class.ObjectMeta = at("", "late")
		Create(class)
	})

	p.stop()
	p = r.start()
	time.Sleep(time.Minute)
	idle := p.measure(func() { time.Sleep(time.Minute) })
	fmt.Printf("  idle, with the check for drift: %.1f percent of a core, %.0f MiB\n",
		100*idle.cpu/idle.seconds, idle.peakMiB)
})
