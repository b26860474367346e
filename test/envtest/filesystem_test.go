package envtest

import (
	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	policyv1 "k8s.io/api/policy/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	cephv1 "github.com/rookery-io/rookery/api/ceph/v1"
	"github.com/rookery-io/rookery/internal/ceph"
	"github.com/rookery-io/rookery/internal/daemon/ceph/mds"
	. "github.com/rookery-io/rookery/test/kit"
)

const copies = "{replicated: {size: 3}}"

func (s site) filesystem(server string) *cephv1.CephFilesystem {
	return create(&cephv1.CephFilesystem{ObjectMeta: s.meta("files")},
		"{metadataPool: %s, dataPools: [%[1]s], metadataServer: {%s}}", copies, server)
}

func (s site) fsMap() *ceph.Filesystem {
	GinkgoHelper()
	m, err := s.admin().FSMap(ctx)
	Expect(err).NotTo(HaveOccurred())
	if entry := m.Find("files"); entry != nil {
		return &entry.Map
	}
	return nil
}

var _ = Describe("A CephFilesystem", func() {
	It("follows its count of ranks, keeps a budget, adds pools, and never drops one", func() {
		s, _ := readySite(func(c *cephv1.ClusterSpec) { c.DisruptionManagement.ManagePodBudgets = true })
		fs := s.filesystem("activeCount: 2, activeStandby: true, resources: {limits: {memory: 4Gi}}")
		AwaitReady(fs)
		Eventually(s.fsMap).Should(And(HaveField("In", HaveLen(2)), HaveField("Daemons", HaveLen(4))))
		Expect(s.deployment("rook-ceph-mds-files-d").Spec.Template.Spec.Containers[0].Args).
			To(ContainElement("--default-mds-cache-memory-limit=2147483648"))
		Expect(Read(&policyv1.PodDisruptionBudget{ObjectMeta: s.meta("rook-ceph-mds-files")}).Spec.MaxUnavailable.IntValue()).
			To(Equal(1))
		s.expectIdle(fs)

		Patch(fs, `{"spec":{"metadataServer":{"activeCount":1},"dataPools":[{"replicated":{"size":3}},{"name":"more",`+
			`"replicated":{"size":2}}]}}`)
		AwaitReady(fs)
		Expect(s.deployments()).NotTo(ContainElement("rook-ceph-mds-files-c"))
		Expect(s.keyTypes()).To(And(HaveKey("mds.files-b"), Not(HaveKey("mds.files-c"))))

		Patch(fs, `{"spec":{"dataPools":[{"replicated":{"size":3}}]}}`)
		Eventually(Condition(fs, "Degraded")).Should(ContainAll("UnlistedDataPools"))
		Patch(fs, `{"spec":{"dataPools":[{"name":"renamed","replicated":{"size":3}}]}}`)
		Eventually(Condition(fs, "Stalled")).Should(ContainAll("True PoolsFixed"))
		Expect(s.fsMap().DataPools).To(HaveLen(2))
		Expect(s.admin().Pool(ctx, "files-renamed")).To(BeNil())
	})

	It("is not created with an erasure-coded first data pool", func() {
		s, _ := readySite()
		fs := create(&cephv1.CephFilesystem{ObjectMeta: s.meta("files")},
			"{metadataPool: %s, dataPools: [{erasureCoded: {dataChunks: 2, codingChunks: 1}}], metadataServer: "+
				"{activeCount: 1}}", copies)
		Eventually(Condition(fs, "Stalled")).Should(ContainAll("True ErasureCodedFirstPool"))
		Expect(s.admin().Pool(ctx, "files-data0")).To(BeNil())
		deleted(fs)
	})

	It("is upgraded after the OSDs and with one rank, by operators that are each "+
		"stopped after one write", Label("crash"), func() {
		s, cluster := readySite(func(c *cephv1.ClusterSpec) { c.CephVersion.Image = "example.invalid/ceph:20.2.3" })
		fs := s.filesystem("activeCount: 2, activeStandby: true")
		AwaitReady(fs)
		Eventually(s.fsMap).Should(HaveField("Daemons", HaveLen(4)))

		Patch(cluster, `{"spec":{"cephVersion":{"image":"example.invalid/ceph:20.2.3-1"}}}`)
		Eventually(func() string { return Read(cluster).Status.Images[cephv1.ComponentOSD].Image }).Should(HaveSuffix("-1"))
		stopAfterEachWrite(15, func() bool {
			return len(s.stops()) == 11 && s.fsMap().Count(ceph.MDSStandbyReplay) == 2 && isReady(fs)()
		})
		Expect(s.stops()[7:]).To(HaveEach(HavePrefix("rook-ceph-mds-")))
		Expect(s.fsMap().In).To(HaveLen(2))
		Expect(s.state().MostStopped).To(Equal(1))
		Expect(s.fake().Violations()).To(BeEmpty())
	})

	It("has its deletion blocked by its groups and its files, blocks the deletion of its cluster, and is destroyed only "+
		"once empty and confirmed", func() {
		s, cluster := readySite()
		fs := s.filesystem("activeCount: 1")
		group := create(&cephv1.CephFilesystemSubVolumeGroup{ObjectMeta: s.meta("team")},
			"{filesystemName: files, quota: 1Ki}")
		AwaitReady(group)
		rival := create(&cephv1.CephFilesystemSubVolumeGroup{ObjectMeta: s.meta("rival")},
			"{filesystemName: files, name: team}")
		Eventually(Condition(rival, "Stalled")).Should(ContainAll("True NameTaken"))
		deleted(rival)
		Expect(s.admin().Group(ctx, mds.GroupOf(group))).To(HaveField("Quota", BeEquivalentTo("1024")))
		s.expectIdle(group)

		Expect(s.fake().SetSubvolumes(mds.GroupOf(group), ceph.Named{Name: "vol"})).To(Succeed())
		Expect(s.fake().SetObjects("files-data0", ceph.Object{Name: "10000000000.00000000"})).To(Succeed())
		for _, obj := range []client.Object{cluster, fs, group} {
			Expect(API.Delete(ctx, obj)).To(Succeed())
		}
		Eventually(Condition(group, "DeletionIsBlocked")).Should(ContainAll("True GroupNotEmpty"))
		Eventually(Condition(fs, "DeletionIsBlocked")).Should(ContainAll("CephFilesystemSubVolumeGroup team"))
		Eventually(Condition(cluster, "DeletionIsBlocked")).Should(ContainAll("CephFilesystem files"))
		Expect(s.fake().SetSubvolumes(mds.GroupOf(group))).To(Succeed())
		Annotate(group, cephv1.AnnotationConfirmDeletion, Confirmation(group))
		Eventually(Condition(fs, "DeletionIsBlocked")).Should(ContainAll("True FilesystemNotEmpty"))
		Expect(s.fsMap().IsAvailable()).To(BeTrue())

		Expect(s.fake().SetObjects("files-data0")).To(Succeed())
		admin := s.admin()
		Annotate(fs, cephv1.AnnotationConfirmDeletion, Confirmation(fs))
		Eventually(Exists(fs)).Should(BeFalse())
		Expect(admin.Pool(ctx, "files-metadata")).To(BeNil())
		Expect(s.fake().Violations()).NotTo(ContainElement(ContainSubstring("hangs")))
	})
})

var _ = Describe("A CephNFS", func() {
	It("has a Service for each server, and removes a surplus server from the grace database", func() {
		s, _ := readySite()
		AwaitReady(create(&cephv1.CephBlockPool{ObjectMeta: s.meta("nfs")}, "{name: .nfs, replicated: {size: 3}}"))
		nfs := create(&cephv1.CephNFS{ObjectMeta: s.meta("share")}, "{server: {active: 2}}")
		AwaitReady(nfs)
		service := Read(&corev1.Service{ObjectMeta: s.meta("rook-ceph-nfs-share-b")})
		s.expectIdle(nfs)
		Patch(nfs, `{"spec":{"server":{"active":1}}}`)
		AwaitReady(nfs)
		Expect(Exists(service)()).To(BeFalse())
		Expect(op.Requests(s.name)).To(ContainElement(HaveSuffix("jobs/rook-ceph-nfs-share-b-leave")))
		Expect(s.keyTypes()).To(And(HaveKey("client.nfs-ganesha.share.a"), Not(HaveKey("client.nfs-ganesha.share.b"))))
	})
})
