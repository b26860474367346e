package envtest

import (
	"errors"
	"fmt"
	"net/http"
	"strings"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"sigs.k8s.io/yaml"

	cephv1 "github.com/rookery-io/rookery/api/ceph/v1"
	bucketv1 "github.com/rookery-io/rookery/api/objectbucket/v1alpha1"
	"github.com/rookery-io/rookery/internal/operator"
	"github.com/rookery-io/rookery/internal/rgwadmin"
	. "github.com/rookery-io/rookery/test/kit"
)

var _ = Describe("Input from users' reports", func() {
	It("makes a pool under osd_pool_default_pgp_num", func() {
		s, _ := readySite(func(c *cephv1.ClusterSpec) {
			c.CephConfig = map[string]map[string]string{"global": {"osd_pool_default_pgp_num": "64"}}
		})
		AwaitReady(s.pool("p", threeCopies()))
	})

	It("says that the autoscaler skips a pool with a device class beside a pool without", func() {
		s, _ := readySite()
		builtin := create(&cephv1.CephBlockPool{ObjectMeta: s.meta("mgr")},
			"{name: .mgr, enableCrushUpdates: true, replicated: {size: 3}}")
		AwaitReady(builtin)
		pool := create(&cephv1.CephBlockPool{ObjectMeta: s.meta("p")}, "{deviceClass: hdd, replicated: {size: 3}}")
		Eventually(Condition(pool, "Degraded")).Should(ContainAll("True AutoscalerStopped", "none: .mgr;"))
		Patch(builtin, `{"spec":{"deviceClass":"hdd"}}`)
		AwaitReady(builtin)
		TriggerReconcile(pool)
		Eventually(Condition(pool, "Degraded")).ShouldNot(HavePrefix("True"))
	})

	It("leaves a quota that was set by hand on an OBC's user, and undoes a quota that was removed from the OBC", func() {
		s, _ := readySite()
		AwaitReady(s.store(""))
		obc := s.claim("c", s.bucketClass("Delete", nil), "bucketName: photos, additionalConfig: {bucketMaxObjects: 5}")
		AwaitReady(obc)
		id := recordOf(obc).Spec.AdditionalState.Text(bucketv1.StateUser)
		user, err := s.gateway().User(ctx, id)
		Expect(user, err).To(HaveField("BucketQuota", rgwadmin.NewQuota(-1, 5)))
		user.Quota, user.MaxBuckets = rgwadmin.NewQuota(1000, -1), 3
		Expect(s.gateway().SaveUser(ctx, user)).To(Succeed())
		Patch(obc, `{"spec":{"additionalConfig":null}}`)
		AwaitReady(obc)
		Expect(s.gateway().User(ctx, id)).
			To(And(HaveField("Quota", user.Quota), HaveField("MaxBuckets", int32(3)), HaveField("BucketQuota.Enabled", false)))
	})

	It("refuses a quantity that cannot be decoded, in the CRD and in the webhook", func() {
		s := newSite()
		awaitWebhooks()
		class := s.bucketClass("Delete", nil)
		for _, size := range []string{"1e-999999999", "1e1.5", "1e99"} {
			for kind, spec := range map[schema.GroupVersionKind]string{
				cephv1.GroupVersion.WithKind("CephObjectStoreUser"):          "{store: s3, quotas: {maxSize: '%s'}}",
				cephv1.GroupVersion.WithKind("CephFilesystemSubVolumeGroup"): "{filesystemName: files, quota: '%s'}",
				bucketv1.GroupVersion.WithKind("ObjectBucketClaim"): "{storageClassName: " + class.Name +
					", bucketName: photos, additionalConfig: {maxSize: '%s'}}",
			} {
				obj := &unstructured.Unstructured{}
				Expect(yaml.Unmarshal(fmt.Appendf(nil, "{metadata: {name: x, namespace: %s}, spec: %s}", s.name,
					fmt.Sprintf(spec, size)), &obj.Object)).To(Succeed())
				obj.SetGroupVersionKind(kind)
				Expect(API.Create(ctx, obj)).
					To(MatchError(Or(ContainSubstring("maxSize"), ContainSubstring("spec.quota"))), kind.Kind+" "+size)
			}
		}
	})
})

var _ = Describe("A restart", func() {
	It("of a mon keeps the quorum, whatever skipUpgradeChecks says", func() {
		s, cluster := readySite(func(c *cephv1.ClusterSpec) { c.SkipUpgradeChecks = true })
		s.crash("rook-ceph-mon-c", 1, "down")
		Eventually(Condition(cluster, "Degraded")).Should(ContainAll("mon.c"))
		Patch(cluster, `{"spec":{"annotations":{"mon":{"example.com/restart":"1"}}}}`)
		Eventually(Condition(cluster, "Ready")).Should(ContainAll("mon.a is next to be restarted"))
		Expect(s.fake().Violations()).To(BeEmpty())
	})

	It("is not blocked by a PVC that cannot be created", func() {
		s, cluster := readySite()
		restartOperator(func(req *http.Request) (*http.Response, error) {
			if req.Method == http.MethodPost && strings.HasSuffix(req.URL.Path, "/persistentvolumeclaims") {
				return nil, errors.New("exceeded quota")
			}
			return nil, nil
		})
		DeferCleanup(func() { op.SetFault(nil) })
		Patch(cluster, `{"spec":{"annotations":{"all":{"example.com/restart":"1"}},
			"storage":{"storageClassDeviceSets":[{"name":"set","count":1,
			"volumeClaimTemplates":[{"spec":{"resources":{"requests":{"storage":"10Gi"}}}}]}]}}}`)
		Eventually(s.stops, "60s").Should(HaveLen(7))
		Expect(Condition(cluster, "Ready")()).To(ContainAll("exceeded quota"))
	})

	It("gives a metadata server that is down no new image while two ranks run the old image", func() {
		const old = "example.invalid/ceph:20.2.3"
		s, cluster := readySite(func(c *cephv1.ClusterSpec) { c.CephVersion.Image = old })
		fs := s.filesystem("activeCount: 2")
		AwaitReady(fs)
		s.crash("rook-ceph-mds-files-d", 1, "down")
		Eventually(Condition(fs, "Degraded")).Should(ContainAll("mds.files-d"))
		restartOperator(nil, func(o *operator.Options) {
			o.Dial = world.Dialer(func(request string) error {
				if strings.Contains(request, "max_mds") {
					return errors.New("not yet")
				}
				return nil
			})
		})
		Patch(cluster, `{"spec":{"cephVersion":{"image":%q}}}`, old+"-1")
		Eventually(Condition(fs, "Ready"), "60s").Should(ContainAll("not yet"))
		Consistently(func() string { return s.deployment("rook-ceph-mds-files-d").Spec.Template.Spec.Containers[0].Image }).
			Should(Equal(old))
	})
})
