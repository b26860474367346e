package envtest

import (
	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"

	cephv1 "github.com/rookery-io/rookery/api/ceph/v1"
	"github.com/rookery-io/rookery/internal/ceph"
	. "github.com/rookery-io/rookery/test/kit"
)

func (s site) poolSize(name string) int64 {
	GinkgoHelper()
	pool, err := s.admin().Pool(ctx, name)
	Expect(pool, err).NotTo(BeNil())
	return pool.Size
}

func expectTaken(obj cephv1.Resource, by ...string) {
	GinkgoHelper()
	Eventually(Condition(obj, "Stalled")).Should(ContainAll(append(by, "True NameTaken")...))
}

// consumer is a new site with an external CephCluster that has the admin key of this site's cluster.
func (s site) consumer() (site, *cephv1.CephCluster) {
	GinkgoHelper()
	other, identity := newSite(), s.secret("rook-ceph-mon").Data
	Create(&corev1.Secret{ObjectMeta: other.meta("rook-ceph-mon"), Data: map[string][]byte{
		"fsid": identity["fsid"], "admin-secret": identity["ceph-secret"],
	}})
	Create(&corev1.ConfigMap{ObjectMeta: other.meta("rook-ceph-mon-endpoints"), Data: map[string]string{
		"data": s.configMap("rook-ceph-mon-endpoints").Data["data"],
	}})
	external := create(&cephv1.CephCluster{ObjectMeta: other.meta("external")}, "{external: {enable: true}}")
	AwaitReady(external)
	return other, external
}

var _ = Describe("An object in Ceph", func() {
	const twoCopies = "replicated: {size: 2}"

	It("has one owner, whatever kind derives its name", func() {
		s, _ := readySite()
		fs, store := s.filesystem("activeCount: 1"), s.store("")
		AwaitReady(fs)
		AwaitReady(store)
		// The fake Ceph mirrors no filesystem, so the test makes the peer's user.
		Patch(fs, `{"spec":{"mirroring":{"enabled":true}}}`)
		Expect(s.admin().EnsureUser(ctx, "client.fs-mirror-peer-files", ceph.Caps{"mon": "allow r"})).Error().
			NotTo(HaveOccurred())

		second := create(&cephv1.CephFilesystem{ObjectMeta: s.meta("second")},
			"{preservePoolNames: true, metadataPool: {%s}, dataPools: [{name: files-data0, %[1]s}], metadataServer: "+
				"{activeCount: 1}}", twoCopies)
		pool := create(&cephv1.CephBlockPool{ObjectMeta: s.meta("s3.rgw.log")}, "{application: rgw, %s}", twoCopies)
		peer := s.client("fs-mirror-peer-files")
		expectTaken(second, "pool files-data0", "CephFilesystem files")
		expectTaken(pool, "CephObjectStore s3")
		expectTaken(peer, "CephFilesystem files")
		Expect(s.admin().Pool(ctx, "second-metadata")).To(BeNil())
		Expect(Exists(&corev1.Secret{ObjectMeta: s.meta(peer.KeySecretName())})()).To(BeFalse())

		deleted(second, pool, peer)
		Expect([]int64{s.poolSize("files-data0"), s.poolSize("s3.rgw.log")}).To(HaveEach(BeEquivalentTo(3)))
		Expect(s.keyTypes()).To(HaveKey("client.fs-mirror-peer-files"))
	})

	It("keeps its owner while that resource is gone, until another resource is told to adopt it", func() {
		s, _ := readySite()
		first := s.client("first", func(c *cephv1.ClientSpec) { c.Name = "app" })
		AwaitReady(first)
		Annotate(first, cephv1.AnnotationKeepData, "true")
		deleted(first)
		second := s.client("second", func(c *cephv1.ClientSpec) { c.Name = "app" })
		expectTaken(second, "CephClient first, which no longer exists", cephv1.AnnotationAdopt)
		Annotate(second, cephv1.AnnotationAdopt, "true")
		AwaitReady(second)
	})

	It("is not removed with a filesystem that only has a similar name", func() {
		s, _ := readySite()
		fs, user := s.filesystem("activeCount: 1"), s.client("fs-mirror-peer-files")
		AwaitReady(fs)
		AwaitReady(user)
		deleted(fs)
		Expect(s.keyTypes()).To(HaveKey("client.fs-mirror-peer-files"))
	})

	It("is removed without its CRUSH rule, if the rule was made by hand", func() {
		s, _ := readySite()
		Expect(s.admin().CreateReplicatedRule(ctx, "theirs", ceph.Placement{Root: "default", FailureDomain: "host"})).
			To(Succeed())
		theirs, ours := s.pool("theirs", threeCopies()), s.pool("ours", threeCopies())
		AwaitReady(theirs)
		AwaitReady(ours)
		deleted(theirs, ours)
		Expect(s.admin().CrushMap(ctx)).
			To(HaveField("Rules", ConsistOf(HaveField("Name", "replicated_rule"), HaveField("Name", "theirs"))))
	})

	It("can be a configuration section, which also applies to names with its prefix", func() {
		s, cluster := readySite()
		store := s.store("")
		Patch(store, `{"spec":{"gateway":{"rgwConfig":{"rgw_max_chunk_size":"1"}}}}`)
		AwaitReady(store)
		longer := create(&cephv1.CephObjectStore{ObjectMeta: s.meta("s3-a")},
			"{metadataPool: %s, dataPool: %[1]s, gateway: {port: 8080}}", copies)
		expectTaken(longer, "rgwConfig of the CephObjectStore s3")

		Patch(store, `{"spec":{"gateway":{"rgwConfig":null}}}`)
		TriggerReconcile(longer)
		AwaitReady(longer)
		Patch(store, `{"spec":{"gateway":{"rgwConfig":{"rgw_max_chunk_size":"1"}}}}`)
		expectTaken(store, "CephObjectStore s3-a")

		Patch(cluster, `{"spec":{"cephConfig":{"client.rgw.s3.a.a":{"rgw_max_chunk_size":"2"}}}}`)
		Patch(store, `{"spec":{"gateway":{"rgwConfig":null}}}`)
		Patch(longer, `{"spec":{"gateway":{"rgwConfig":{"rgw_max_chunk_size":"3"}}}}`)
		expectTaken(longer, "the CephCluster sets the option")
	})

	It("of the cluster that runs Ceph is not changed by an external CephCluster, nor when that is deleted", func() {
		s, _ := readySite(func(c *cephv1.ClusterSpec) { c.Security.Cephx.CSI.KeepPriorKeyCountMax = 1 })
		AwaitReady(s.pool("volumes", threeCopies()))
		cluster := &cephv1.CephCluster{ObjectMeta: s.meta("ceph")}
		Patch(cluster, `{"spec":{"security":{"cephx":{"csi":{"keyRotationPolicy":"KeyGeneration","keyGeneration":2}}}}}`)
		Eventually(s.keyTypes).Should(HaveKey("client.csi-rbd-node.2"))
		AwaitReady(cluster)
		users := s.keyTypes()

		other, external := s.consumer()
		Eventually(Exists(&corev1.Secret{ObjectMeta: other.meta("rook-csi-rbd-node")})).Should(BeTrue())
		Expect(other.secret("rook-csi-rbd-node").Data).To(Equal(s.secret("rook-csi-rbd-node").Data))
		pool := create(&cephv1.CephBlockPool{ObjectMeta: other.meta("volumes")}, "{%s}", twoCopies)
		expectTaken(pool, "CephCluster that runs this Ceph cluster")
		deleted(pool, external)
		Expect(s.poolSize("volumes")).To(BeEquivalentTo(3))
		Expect(s.keyTypes()).To(Equal(users))
	})
})
