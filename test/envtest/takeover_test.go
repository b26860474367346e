package envtest

import (
	"fmt"
	"slices"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	policyv1 "k8s.io/api/policy/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	ktypes "k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"

	cephv1 "github.com/rookery-io/rookery/api/ceph/v1"
	"github.com/rookery-io/rookery/internal/daemon/ceph/scope"
	"github.com/rookery-io/rookery/internal/daemon/ceph/workload"
	"github.com/rookery-io/rookery/internal/kube"
	"github.com/rookery-io/rookery/internal/operator"
	"github.com/rookery-io/rookery/test/harness"
	. "github.com/rookery-io/rookery/test/kit"
)

const anyPod = "{selector: {matchLabels: {a: b}}, template: {metadata: {labels: {a: b}}, spec: {containers: [{name: " +
	"rook, image: rook}]}}}"

// asRooks gives a running cluster's objects the shape that Rook 1.20 leaves, while the operator is stopped.
func (s site) asRooks(cluster *cephv1.CephCluster, children ...cephv1.Resource) {
	GinkgoHelper()
	owner := []metav1.OwnerReference{*metav1.NewControllerRef(cluster, cephv1.GroupVersion.WithKind("CephCluster"))}
	rewrite := func(obj client.Object, change func()) {
		Eventually(func() error {
			if Read(obj).SetAnnotations(nil); obj.GetName() == "rook-ceph-osd-0" {
				obj.SetManagedFields([]metav1.ManagedFieldsEntry{{}})
			}
			change()
			return API.Update(ctx, obj, client.FieldOwner("rook"))
		}).Should(Succeed())
	}
	for _, name := range s.deployments() {
		d := s.deployment(name)
		pod := d.Spec.Template.DeepCopy()
		rewrite(d, func() { d.Labels["rook-version"], d.Labels["rook.io/operator-namespace"] = "v1.20.6", s.name })
		Eventually(func() error {
			delete(Read(d).Labels, scope.LabelChild)
			d.Spec.Template = *pod.DeepCopy()
			delete(d.Spec.Template.Labels, scope.LabelChild)
			spec := &d.Spec.Template.Spec
			spec.ServiceAccountName, spec.InitContainers = "rook-ceph-default",
				[]corev1.Container{{Name: "chown-container-data-dir", Image: image}}
			spec.Containers[0].Args = []string{"--crush-location=" + workload.EnvOf(d, "ROOK_CRUSH_LOCATION")}
			spec.Containers[0].Env = slices.DeleteFunc(spec.Containers[0].Env, func(e corev1.EnvVar) bool {
				return e.Name == "ROOK_CRUSH_LOCATION" || e.Name == workload.EnvKeyHash
			})
			return API.Update(ctx, d, client.FieldOwner("rook"))
		}).Should(Succeed())
		Eventually(func() bool { return kube.DeploymentReady(Read(d)) }).Should(BeTrue())
	}
	endpoints := s.configMap("rook-ceph-mon-endpoints")
	for _, obj := range []client.Object{s.secret("rook-ceph-mon"), endpoints, s.configMap("rook-config-override"),
		&corev1.Service{ObjectMeta: s.meta("rook-ceph-mon-a")}} {
		rewrite(obj, func() {
			if obj.SetOwnerReferences(owner); obj.GetName() != "rook-ceph-mon-a" {
				obj.SetLabels(nil)
			}
			delete(endpoints.Data, "rookery-progress")
		})
	}
	Patch(s.secret("rook-csi-rbd-provisioner"), `{"stringData":{"userID":"csi-rbd-provisioner.1"}}`)
	Expect(s.admin().RemoveConfigKey(ctx, "rookery/csi-keys")).To(Succeed())
	Expect(API.DeleteAllOf(ctx, &policyv1.PodDisruptionBudget{}, client.InNamespace(s.name))).To(Succeed())
	create(&policyv1.PodDisruptionBudget{ObjectMeta: s.meta("rook-ceph-mon-pdb")},
		"{maxUnavailable: 1, selector: {matchLabels: {app: rook-ceph-mon}}}")
	servers := s.meta("rook-ceph-mds-files")
	servers.OwnerReferences = []metav1.OwnerReference{
		{APIVersion: cephv1.GroupVersion.String(), Kind: "CephFilesystem", Name: "files", UID: "earlier"},
	}
	create(&policyv1.PodDisruptionBudget{ObjectMeta: servers},
		"{minAvailable: 1, selector: {matchLabels: {rook_file_system: files}}}")
	collector := s.meta("rook-ceph-crashcollector-n1")
	collector.Labels = map[string]string{
		"app": "rook-ceph-crashcollector", "rook_cluster": s.name, "rook-version": "v1.20.6",
	}
	create(&appsv1.Deployment{ObjectMeta: collector}, anyPod)

	status := func(obj client.Object, value string) {
		Expect(API.Status().Patch(ctx, obj, client.RawPatch(ktypes.JSONPatchType,
			[]byte(`[{"op":"replace","path":"/status","value":`+value+`}]`)))).To(Succeed())
	}
	status(cluster, fmt.Sprintf(`{"phase":"Ready","state":"Created","observedGeneration":1,
		"ceph":{"fsid":%q,"health":"HEALTH_OK"},"version":{"image":%q,"version":"20.2.4-0"},
		"cephx":{"admin":{},"mgr":{"keyCephVersion":"20.2.4-0","keyGeneration":1,"keyType":"aes256k"}},
		"conditions":[{"type":"Ready","status":"True","reason":"ClusterCreated","message":"created",
		"lastTransitionTime":"2026-01-01T00:00:00Z"}]}`, cluster.Status.Ceph.FSID, image))
	for _, child := range children {
		status(child, `{"phase":"Ready","observedGeneration":1}`)
	}
	world.With(s.name, func(w *harness.Site) { w.Stops, w.MostStopped = nil, 0 })
}

var _ = It("takes a cluster over from Rook in place, once nothing blocks the takeover", func() {
	s, cluster := readySite(func(spec *cephv1.ClusterSpec) { spec.DisruptionManagement.ManagePodBudgets = true })
	pool, store, files := s.pool("pool", threeCopies()), s.store(""), s.filesystem("activeCount: 1")
	AwaitReady(pool)
	AwaitReady(files)
	AwaitReady(store)
	obc := s.claim("claim", s.bucketClass("Delete", nil), "bucketName: photos")
	AwaitReady(obc)
	identity, mons, osds, formatted, keys := s.secret("rook-ceph-mon").Data,
		s.configMap("rook-ceph-mon-endpoints").Data["data"], s.osds(), s.formatted(), s.secret("claim").Data

	Expect(op.Stop()).To(Succeed())
	record := recordOf(obc)
	s.asRooks(cluster, pool, files, store, obc)
	for _, obj := range []client.Object{obc, record, s.secret("claim"), s.configMap("claim")} {
		Patch(obj, `{"metadata":{"finalizers":["objectbucket.io/finalizer"],"labels":{"app.kubernetes.io/managed-by":null}}}`)
	}
	Create(&corev1.ConfigMap{
		ObjectMeta: s.meta(operator.SettingsConfigMap), Data: map[string]string{"ROOK_LOG_LEVEL": "DEBUG"},
	})
	settings := &corev1.ConfigMap{
		ObjectMeta: metav1.ObjectMeta{Namespace: harness.Namespace, Name: operator.SettingsConfigMap},
	}
	DeferCleanup(func() {
		Expect(client.IgnoreNotFound(API.Delete(ctx, settings))).To(Succeed())
		restartOperator(nil)
	})
	rook := create(&appsv1.Deployment{ObjectMeta: s.meta("rook-ceph-operator")}, anyPod)
	Patch(s.deployment("rook-ceph-osd-1"), `{"metadata":{"labels":{"osd-store":"seastore"}}}`)
	cephWrites := s.fake().Writes()
	restartOperator(nil)

	Eventually(Condition(cluster, "Stalled")).
		Should(ContainAll("True TakeoverBlocked", "scale deployment rook-ceph-operator",
			"rook-ceph-osd-1 runs an OSD with the store seastore"))
	Eventually(Condition(pool, "Ready")).Should(ContainAll("False WaitingForCluster"))
	Expect(op.Requests(s.name)).To(HaveEach(Or(HavePrefix("GET "), HaveSuffix("/status"))))
	Expect(s.fake().Writes()).To(Equal(cephWrites))

	Patch(rook, `{"spec":{"replicas":0}}`)
	Patch(s.deployment("rook-ceph-osd-1"), `{"metadata":{"labels":{"osd-store":"bluestore"}}}`)
	awaitTakeover(cluster)
	for _, obj := range []cephv1.Resource{pool, files, store, obc} {
		AwaitReady(obj)
	}
	Expect(s.stops()[7:]).To(ConsistOf("rook-ceph-mds-files-a", "rook-ceph-mds-files-b", "rook-ceph-rgw-s3-a"))
	Expect(s.stops()[:7]).To(HaveExactElements("rook-ceph-mon-a", "rook-ceph-mon-b", "rook-ceph-mon-c", "rook-ceph-mgr-a",
		"rook-ceph-osd-0", "rook-ceph-osd-1", "rook-ceph-osd-2"))
	Expect(s.state().MostStopped).To(BeNumerically("<=", 2), "only a gateway and a metadata server may stop together")
	Expect(s.fake().Violations()).To(BeEmpty())
	Expect(s.secret("rook-ceph-mon")).To(And(HaveField("Data", identity), HaveField("OwnerReferences", BeEmpty())))
	Expect(s.configMap("rook-ceph-mon-endpoints").Data["data"]).To(Equal(mons))
	Expect(s.osds()).To(Equal(osds))
	Expect(s.formatted()).To(Equal(formatted))
	Expect(s.secret("rook-csi-rbd-node").Data["userID"]).To(BeEquivalentTo("csi-rbd-node.1"))
	for _, name := range s.deployments() {
		Expect(s.deployment(name).Spec.Template.Spec).
			To(And(HaveField("ServiceAccountName", ""), HaveField("InitContainers", BeEmpty())), name)
	}
	Expect(Read(settings).Data).To(Equal(map[string]string{"ROOK_LOG_LEVEL": "DEBUG", "ROOKERY_CSI_NAMESPACE": s.name}))
	for _, name := range []string{"rook-ceph-mon-pdb", "rook-ceph-mds-files"} {
		Expect(Read(&policyv1.PodDisruptionBudget{ObjectMeta: s.meta(name)}).Spec).
			To(And(HaveField("MinAvailable", BeNil()), HaveField("UnhealthyPodEvictionPolicy", Not(BeNil()))))
	}
	Expect(s.deployments()).NotTo(ContainElement("rook-ceph-crashcollector-n1"))
	Expect(s.secret("claim")).To(And(HaveField("Data", keys), HaveField("Finalizers", BeEmpty())))
	deleted(obc)
	Eventually(Exists(record)).Should(BeFalse())
})

// takeOver runs a change while the cluster is Rook's, and then starts the operator.
func (s site) takeOver(cluster *cephv1.CephCluster, change func(), children ...cephv1.Resource) {
	GinkgoHelper()
	Expect(op.Stop()).To(Succeed())
	DeferCleanup(func() {
		settings := &corev1.ConfigMap{
			ObjectMeta: metav1.ObjectMeta{Namespace: harness.Namespace, Name: operator.SettingsConfigMap},
		}
		Expect(client.IgnoreNotFound(API.Delete(ctx, settings))).To(Succeed())
		restartOperator(nil)
	})
	s.asRooks(cluster, children...)
	change()
	restartOperator(nil)
}

var _ = Describe("A takeover", func() {
	rotateOSDKeys := func(s site) {
		GinkgoHelper()
		for _, o := range s.osds() {
			Expect(s.admin().RotateKey(ctx, o.Name(), "")).NotTo(BeEmpty())
		}
	}

	DescribeTable("restarts an OSD only once its disk has the key that Rook rotated", func(skipChecks bool) {
		s, cluster := readySite(func(spec *cephv1.ClusterSpec) { spec.SkipUpgradeChecks = skipChecks })
		s.takeOver(cluster, func() {
			rotateOSDKeys(s)
			s.fake().SetOSDsUnresponsive(true)
		})
		Eventually(Condition(cluster, "Reconciling")).
			Should(ContainAll("osd.0 is next to be restarted", "key could not be written"))
		Expect(workload.HasRookTemplate(s.deployment("rook-ceph-osd-0"))).To(BeTrue())

		s.fake().SetOSDsUnresponsive(false)
		AwaitReady(cluster)
		Expect(s.stops()).To(ContainElements("rook-ceph-osd-0", "rook-ceph-osd-1", "rook-ceph-osd-2"))
		Expect(s.fake().Violations()).To(BeEmpty())
	}, Entry("with Ceph's checks", false), Entry("with skipUpgradeChecks", true))

	It("leaves an OSD that is down with Rook's pod, which fetches its key", func() {
		s, cluster := readySite()
		var mend func()
		s.takeOver(cluster, func() {
			rotateOSDKeys(s)
			mend = s.crash("rook-ceph-osd-1", 1, "no disk")
			Eventually(func() int { return s.osds()[1].Up }).Should(BeZero())
		})
		Eventually(s.stops).Should(ContainElement("rook-ceph-mgr-a"))
		Expect(workload.HasRookTemplate(s.deployment("rook-ceph-osd-1"))).To(BeTrue())
		Eventually(Condition(cluster, "Reconciling")).Should(ContainAll("osd.1 is down, and keeps Rook's pod"))

		s.fake().FetchKeyAtNextStart("osd.1")
		mend()
		AwaitReady(cluster)
		Expect(workload.HasRookTemplate(s.deployment("rook-ceph-osd-1"))).To(BeFalse())
		Expect(s.fake().Violations()).To(BeEmpty())
	})

	It("replaces Rook's pod for an OSD that is down once its Deployment is deleted", func() {
		s, cluster := readySite()
		var mend func()
		s.takeOver(cluster, func() {
			mend = s.crash("rook-ceph-osd-1", 1, "no disk")
			Eventually(func() int { return s.osds()[1].Up }).Should(BeZero())
		})
		Eventually(Condition(cluster, "Reconciling")).Should(ContainAll("delete the Deployment rook-ceph-osd-1"))
		Expect(API.Delete(ctx, s.deployment("rook-ceph-osd-1"))).To(Succeed())
		mend()
		AwaitReady(cluster)
		Expect(workload.HasRookTemplate(s.deployment("rook-ceph-osd-1"))).To(BeFalse())
		Expect(s.fake().Violations()).To(BeEmpty())
	})

	It("waits for Rook to finish rotating the admin key", func() {
		s, cluster := readySite()
		rotator := &corev1.Secret{ObjectMeta: s.meta("rook-ceph-admin-rotator-keyring")}
		s.takeOver(cluster, func() { Create(rotator) })
		Eventually(Condition(cluster, "Stalled")).Should(ContainAll("True TakeoverBlocked", "rotating the admin key"))
		Expect(API.Delete(ctx, rotator)).To(Succeed())
		TriggerReconcile(cluster)
		AwaitReady(cluster)
	})

	It("keeps the host name under which NFS clients reclaim their state", func() {
		s, cluster := readySite()
		AwaitReady(create(&cephv1.CephBlockPool{ObjectMeta: s.meta("nfs")}, "{name: .nfs, replicated: {size: 3}}"))
		nfs := create(&cephv1.CephNFS{ObjectMeta: s.meta("share")}, "{server: {active: 1}}")
		AwaitReady(nfs)
		server := s.deployment("rook-ceph-nfs-share-a")
		Expect(server.Spec.Template.Spec.Hostname).To(Equal("share-a"))
		s.takeOver(cluster, func() { Patch(server, `{"spec":{"template":{"spec":{"hostname":"%s-share"}}}}`, s.name) }, nfs)
		Eventually(func() bool { return workload.HasRookTemplate(Read(server)) }).Should(BeFalse())
		AwaitReady(nfs)
		Expect(Read(server).Spec.Template.Spec.Hostname).To(Equal(s.name + "-share"))
	})
})

// awaitTakeover is AwaitReady with the time for a reload of the operator and a restart of every daemon.
func awaitTakeover(cluster *cephv1.CephCluster) {
	GinkgoHelper()
	Eventually(Condition(cluster, "Ready"), "90s").Should(HavePrefix("True"))
}
