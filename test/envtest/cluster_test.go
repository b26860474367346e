package envtest

import (
	"encoding/json"
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	cephv1 "github.com/rookery-io/rookery/api/ceph/v1"
	"github.com/rookery-io/rookery/internal/ceph"
	"github.com/rookery-io/rookery/test/harness"
	. "github.com/rookery-io/rookery/test/kit"
)

func monNodes(s site) (nodes []string) {
	for _, id := range []string{"a", "b", "c"} {
		nodes = append(nodes, s.deployment("rook-ceph-mon-" + id).Spec.Template.Spec.NodeSelector[corev1.LabelHostname])
	}
	return nodes
}

var _ = Describe("A CephCluster", func() {
	It("becomes mons on distinct nodes, a mgr and OSDs, and is then idle", func() {
		s, cluster := readySite()
		Expect(s.deployments()).To(ConsistOf("rook-ceph-mon-a", "rook-ceph-mon-b", "rook-ceph-mon-c", "rook-ceph-mgr-a",
			"rook-ceph-osd-0", "rook-ceph-osd-1", "rook-ceph-osd-2"))
		Expect(monNodes(s)).To(ConsistOf("n1", "n2", "n3"))
		Expect(s.secret("rook-ceph-mon").Data).To(HaveKeyWithValue("fsid", BeEquivalentTo(cluster.Status.Ceph.FSID)))
		Expect(s.configMap("rook-ceph-mon-endpoints").Data["data"]).
			To(MatchRegexp(`^a=[\d.]+:6789,b=[\d.]+:6789,c=[\d.]+:6789$`))
		Expect(s.configMap("rook-crush-config").Data).To(Equal(map[string]string{"initialCrushMapCreated": "1"}))
		Expect(s.secret("rook-ceph-config").Data["first_mons"]).
			To(BeEmpty(), "a mon without a store may no longer start a quorum")
		Expect(cluster.Generation).To(BeEquivalentTo(1))
		Expect(cluster.Status).To(And(
			HaveField("Phase", cephv1.PhaseReady), HaveField("State", cephv1.StateCreated),
			HaveField("Ceph.Health", "HEALTH_OK"),
			HaveField("Ceph.Capacity.BytesTotal", BeEquivalentTo(3<<34)), HaveField("Version.Version", "20.2.4-0"),
			HaveField("Storage.DeviceClasses", ConsistOf(cephv1.DeviceClass{Name: "hdd"}))))
		status, err := json.Marshal(cluster.Status)
		Expect(err).NotTo(HaveOccurred())
		Expect(append(s.events(), string(status))).NotTo(ContainElement(MatchRegexp(KeyPattern)))

		var jobs batchv1.JobList
		Expect(API.List(ctx, &jobs, client.InNamespace(s.name))).To(Succeed())
		Expect(jobs.Items).To(BeEmpty())

		By("writing nothing, and reading only the cache, in later reconciles, in a later process too")
		time.Sleep(500 * time.Millisecond)
		writes := s.fake().Writes()
		restartOperator(nil)
		Eventually(s.fake().Connections).Should(Equal(1))
		TriggerReconcile(cluster)
		list := "GET /api/v1/namespaces/" + s.name
		Consistently(func() []string { return op.Requests(s.name) }, 2*time.Second).
			ShouldNot(ContainElement(Not(BeElementOf(list+"/configmaps", list+"/serviceaccounts"))),
				"only the watches on the override and on the toolbox's account may list")
		Expect(s.fake().Writes()).To(Equal(writes))
		Expect(s.state().VersionRuns).To(Equal(1))
	})

	DescribeTable("names an image that it cannot use, and goes on once that is corrected", func(bad, reason, text string) {
		s := newSite()
		cluster := s.cluster(func(c *cephv1.ClusterSpec) { c.CephVersion.Image = bad })
		Eventually(Condition(cluster, "Stalled")).Should(ContainAll("True "+reason, bad, text))
		Expect(cluster.Status.Phase).To(Equal(cephv1.PhaseFailure))
		Expect(s.deployments()).To(BeEmpty())
		Patch(cluster, `{"spec":{"cephVersion":{"image":%q}}}`, image)
		AwaitReady(cluster)
	},
		Entry("not to be pulled", harness.ImageMissing, "ImageUnavailable", "cannot be pulled"),
		Entry("not Ceph", harness.ImageNotCeph, "NotACephImage", "command not found"),
		Entry("too old", "example.invalid/ceph:17.2.8", "UnsupportedVersion", "allowUnsupported"),
	)

	It("runs an unsupported version when allowed, without examining the image twice", func() {
		s := newSite()
		cluster := s.cluster(func(c *cephv1.ClusterSpec) { c.CephVersion.Image = "example.invalid/ceph:21.1.0" })
		Eventually(Condition(cluster, "Stalled")).Should(ContainAll("UnsupportedVersion"))
		Patch(cluster, `{"spec":{"cephVersion":{"allowUnsupported":true}}}`)
		AwaitReady(cluster)
		Expect(s.state().VersionRuns).To(Equal(1))
	})

	It("says why the mons have no nodes, and obeys the zones", func() {
		s := newSite()
		cluster := s.cluster(func(c *cephv1.ClusterSpec) { c.Mon.Count = 5 })
		Eventually(Condition(cluster, "Ready")).
			Should(ContainAll("False MonsUnschedulable", "0/3 nodes", "allowMultiplePerNode"))
		Expect(s.deployments()).To(BeEmpty())
		Patch(cluster, `{"spec":{"mon":{"count":1,"zones":[{"name":"z3"}]}}}`)
		AwaitReady(cluster)
		Expect(s.deployment("rook-ceph-mon-a").Spec.Template.Spec.NodeSelector).
			To(HaveKeyWithValue(corev1.LabelHostname, "n3"))
	})

	It("is Stalled by another cluster's mon store", func() {
		s := newSite()
		s.crash("rook-ceph-mon-b", 65,
			"node n2 has a mon store at /var/lib/rook/mon-b/data with fsid 1, and this cluster's fsid is 2")
		Eventually(Condition(s.cluster(), "Stalled")).
			Should(ContainAll("True ForeignMonStore", "node n2", "/var/lib/rook/mon-b/data", "not touched"))
	})

	It("never overwrites the administrator's ceph.conf, and mounts it in every daemon", func() {
		s := newSite()
		own := Create(&corev1.ConfigMap{
			ObjectMeta: s.meta("rook-config-override"), Data: map[string]string{"config": "[global]\nx = 1\n"},
		})
		AwaitReady(s.cluster())
		Expect(s.configMap(own.Name).ResourceVersion).To(Equal(own.ResourceVersion))
		for _, name := range s.deployments() {
			Expect(s.deployment(name).Spec.Template.Spec.Volumes).To(ContainElement(HaveField("Name", own.Name)), name)
		}
	})

	It("adds its CRUSH root once, and loses nothing when the record is lost", func() {
		s, cluster := readySite(func(c *cephv1.ClusterSpec) { c.Storage.Config = cephv1.OSDConfig{"crushRoot": "fast"} })
		admin := s.admin()
		Expect(admin.AddBucket(ctx, "by-hand", "rack")).To(Succeed())
		before, err := admin.CrushMap(ctx)
		Expect(err).NotTo(HaveOccurred())
		Expect(before.CountFailureDomains(ceph.Placement{Root: "fast", FailureDomain: "zone"})).To(Equal(3))
		Expect(admin.Config(ctx)).To(HaveKeyWithValue(ceph.Option{Who: "global", Name: "osd_pool_default_crush_rule"}, "1"))

		record := s.configMap("rook-crush-config")
		Expect(API.Delete(ctx, record)).To(Succeed())
		Eventually(Exists(record)).Should(BeTrue())
		AwaitReady(cluster)
		Expect(admin.CrushMap(ctx)).To(Equal(before))
	})

	It("keeps the Service on the active mgr, switches modules and removes a surplus mgr", func() {
		s, cluster := readySite(func(c *cephv1.ClusterSpec) {
			c.Mgr = cephv1.MgrSpec{Count: 2, Modules: []cephv1.MgrModule{{Name: "stats", Enabled: true}, {Name: "iostat"}}}
		})
		admin := s.admin()
		behindService := func() (ids []string) {
			var pods corev1.PodList
			selector := Read(&corev1.Service{ObjectMeta: s.meta("rook-ceph-mgr")}).Spec.Selector
			Expect(API.List(ctx, &pods, client.InNamespace(s.name), client.MatchingLabels(selector))).To(Succeed())
			for _, pod := range pods.Items {
				ids = append(ids, pod.Labels["mgr"])
			}
			return ids
		}
		m, err := admin.MgrMap(ctx)
		Expect(err).NotTo(HaveOccurred())
		Expect(m.Enabled).To(ConsistOf("stats", "prometheus"))
		Eventually(behindService).Should(ConsistOf(m.Active))
		mend := s.crash("rook-ceph-mgr-"+m.Active, 1, "killed")
		Eventually(behindService).Should(ConsistOf(m.Standbys[0].Name))
		Eventually(Condition(cluster, "Degraded")).Should(ContainAll("mgr."+m.Active, "killed"))
		Expect(cluster.Status.Phase).To(Equal(cephv1.PhaseReady))
		mend()

		Patch(cluster, `{"spec":{"mgr":{"count":1,"modules":[{"name":"statz","enabled":true}]}}}`)
		Eventually(Condition(cluster, "Stalled")).Should(ContainAll("ModuleRefused", "statz"))
		Eventually(s.deployments).ShouldNot(ContainElement("rook-ceph-mgr-b"))
		Expect(s.stops()).To(BeEmpty())
	})

	It("reports a lost quorum, and recovers with it", func() {
		s, cluster := readySite()
		mendA, mendB := s.crash("rook-ceph-mon-a", 1, "disk full"), s.crash("rook-ceph-mon-b", 1, "disk full")
		Eventually(Condition(cluster, "Ready")).Should(ContainAll("False NoQuorum"))
		Expect(cluster.Status.Ceph.Health).To(Equal("HEALTH_ERR"))
		mendA()
		mendB()
		AwaitReady(cluster)
	})

	It("names the fields that it ignores", func() {
		_, cluster := readySite()
		Patch(cluster, `{"spec":{"mon":{"preferredCount":5}}}`)
		AwaitReady(cluster)
		Expect(Condition(cluster, "FieldsIgnored")()).To(ContainAll("True", "spec.mon.preferredCount", "use mon.count"))
	})

	Describe("identity", func() {
		It("is restored from its backup, and is never generated again once the backup is lost too", func() {
			s, cluster := readySite()
			secret := s.secret("rook-ceph-mon")
			Expect(API.Delete(ctx, secret)).To(Succeed())
			Eventually(Condition(cluster, "Degraded")).Should(ContainAll("IdentityDeleted"))
			Patch(secret.DeepCopy(), `{"metadata":{"finalizers":null}}`)
			Eventually(Exists(secret)).Should(BeTrue())
			Expect(s.secret(secret.Name).Data).To(Equal(secret.Data))

			Expect(op.Stop()).To(Succeed())
			Expect(API.Delete(ctx, &s.identityBackups()[0])).To(Succeed())
			Expect(API.Delete(ctx, secret)).To(Succeed())
			Patch(secret.DeepCopy(), `{"metadata":{"finalizers":null}}`)
			restartOperator(nil)
			Eventually(Condition(cluster, "Stalled")).Should(ContainAll("IdentityDamaged", "restore it"))
			Expect(Exists(secret)()).To(BeFalse())

			Create(&corev1.Secret{ObjectMeta: s.meta(secret.Name), Data: secret.Data})
			TriggerReconcile(cluster)
			AwaitReady(cluster)
		})

		It("gets back lost endpoints and a lost Service, with the same addresses", func() {
			s, _ := readySite()
			endpoints, service := s.configMap("rook-ceph-mon-endpoints"),
				Read(&corev1.Service{ObjectMeta: s.meta("rook-ceph-mon-b")})
			Expect(API.Delete(ctx, service)).To(Succeed())
			Eventually(Exists(service)).Should(BeTrue())
			Expect(Read(service.DeepCopy()).Spec.ClusterIP).To(Equal(service.Spec.ClusterIP))

			Expect(API.Delete(ctx, endpoints)).To(Succeed())
			Patch(endpoints.DeepCopy(), `{"metadata":{"finalizers":null}}`)
			Eventually(Exists(endpoints)).Should(BeTrue())
			Expect(s.configMap(endpoints.Name).Data).To(Equal(endpoints.Data))
		})
	})

	It("waits for its dependants when deleted, keeps its data, and comes back", func() {
		s, cluster := readySite()
		pool, user := s.pool("kept", threeCopies()), s.client("app")
		AwaitReady(pool)
		AwaitReady(user)
		fsid, endpoints, nodes := cluster.Status.Ceph.FSID, s.configMap("rook-ceph-mon-endpoints").Data, monNodes(s)

		Expect(API.Delete(ctx, cluster)).To(Succeed())
		Eventually(Condition(cluster, "DeletionIsBlocked")).Should(ContainAll("True", "CephBlockPool kept", "CephClient app"))
		Expect(cluster.Status.Phase).To(Equal(cephv1.PhaseDeleting))
		Patch(pool, `{"metadata":{"annotations":{"rookery.io/keep-data":"true"}}}`)
		Expect(API.Delete(ctx, pool)).To(Succeed())
		Expect(API.Delete(ctx, user)).To(Succeed())
		Eventually(s.deployments).Should(BeEmpty())
		Eventually(s.fake().Connections).Should(BeZero())
		Expect(s.secret("rook-ceph-mon").Finalizers).To(BeEmpty())

		again := s.cluster()
		AwaitReady(again)
		Expect(again.Status.Ceph.FSID).To(Equal(fsid))
		Expect(s.configMap("rook-ceph-mon-endpoints").Data).To(Equal(endpoints))
		Expect(monNodes(s)).To(Equal(nodes))
		Expect(s.formatted()).To(HaveLen(3))
		Expect(s.deployments()).To(HaveLen(7))
		Expect(s.admin().Pool(ctx, "kept")).To(HaveField("ID", pool.Status.PoolID))
	})
})
