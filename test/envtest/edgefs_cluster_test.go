package envtest

import (
	"net/http"
	"strings"
	"sync/atomic"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	rbacv1 "k8s.io/api/rbac/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"

	cephv1 "github.com/rookery-io/rookery/api/ceph/v1"
	"github.com/rookery-io/rookery/api/common"
	edgefsv1 "github.com/rookery-io/rookery/api/edgefs/v1"
	"github.com/rookery-io/rookery/internal/daemon/edgefs/layout"
	"github.com/rookery-io/rookery/internal/daemon/edgefs/members"
	"github.com/rookery-io/rookery/internal/kube"
	"github.com/rookery-io/rookery/internal/kube/disks"
	"github.com/rookery-io/rookery/internal/operator"
	"github.com/rookery-io/rookery/test/harness"
	. "github.com/rookery-io/rookery/test/kit"
)

var _ = Describe("An EdgeFS Cluster", Label("edgefs"), func() {
	It("comes up on raw disks as the images expect, is then idle, and fixes drift", func() {
		s, cluster := readyEdge(`storage: {useAllNodes: true, useAllDevices: true}`)
		Expect(cluster.Status.State).To(Equal(edgefsv1.StateCreated))
		Expect(s.labelled()).To(ConsistOf("n1", "n2", "n3"))
		Expect(s.nesetup()).
			To(And(HaveLen(3), HaveKeyWithValue("n2", HaveField("Rtrd.Devices", ConsistOf(HaveField("Name", "ata-n2sdb"))))))
		Expect(s.target(0).Spec.Containers).To(And(
			HaveExactElements(HaveField("Name", "daemon"), HaveField("Name", "corosync"), HaveField("Name", "auditd")),
			HaveEach(And(HaveField("SecurityContext.Privileged", HaveValue(BeTrue())),
				HaveField("ImagePullPolicy", corev1.PullIfNotPresent)))))
		Expect(Read(&corev1.Service{ObjectMeta: s.meta(layout.TargetName)}).Spec).
			To(And(HaveField("ClusterIP", "None"), HaveField("PublishNotReadyAddresses", true)))
		Expect(Read(&rbacv1.RoleBinding{ObjectMeta: s.meta("rookery-edgefs-cluster")}).Subjects).
			To(ConsistOf(HaveField("Name", "rook-edgefs-cluster")))
		s.expectIdle(cluster)

		before := s.nesetup()
		for _, obj := range []client.Object{
			&corev1.Service{ObjectMeta: s.meta("rook-edgefs-restapi")},
			&appsv1.Deployment{ObjectMeta: s.meta("rook-edgefs-mgr")},
			&corev1.ConfigMap{ObjectMeta: s.meta("edgefs-config")},
			&corev1.ServiceAccount{ObjectMeta: s.meta("rook-edgefs-cluster")},
			&corev1.ConfigMap{ObjectMeta: s.meta(members.RecordName)},
		} {
			Expect(API.Delete(ctx, obj)).To(Succeed())
			Eventually(Exists(obj)).Should(BeTrue(), "fault 5")
		}
		Patch(&corev1.Node{ObjectMeta: metav1.ObjectMeta{Name: "n1"}}, `{"metadata":{"labels":{%q:null}}}`, s.name)
		Eventually(s.labelled).Should(HaveLen(3))
		Expect(s.nesetup()).To(Equal(before))
		Expect(s.started()).To(BeEmpty())
	})

	It("is built by operators that each die after one write, "+
		"with an edit made meanwhile (fault 4)", Label("crash"), func() {
		s := edgeSite()
		Expect(op.Stop()).To(Succeed())
		DeferCleanup(func() { restartOperator(nil) })
		cluster := s.edge(`storage: {useAllDevices: true, nodes: [{name: n1}]}, sysRepCount: 1`)
		for round := 0; !strings.HasPrefix(Condition(cluster, "Ready")(), "True"); round++ {
			Expect(round).To(BeNumerically("<", 80))
			if round == 8 {
				Patch(cluster, `{"spec":{"trlogProcessingInterval":5}}`)
			}
			var writes atomic.Int32
			restartOperator(func(req *http.Request) (*http.Response, error) {
				if req.Method != http.MethodGet && harness.IsWork(req) && !strings.Contains(req.URL.Path, "webhook") &&
					writes.Add(1) > 1 {
					return nil, errAway
				}
				return nil, nil
			})
			Eventually(func() bool { return writes.Load() > 1 || strings.HasPrefix(Condition(cluster, "Ready")(), "True") }).
				Should(BeTrue())
		}
		Expect(s.nesetup()["n1"].Ccow.Trlog.Interval).To(BeEquivalentTo(5))
		Expect(s.started()).
			To(Equal([]string{"rook-edgefs-discover-n1", "rook-edgefs-discover-n1", "host-prepare-n1", targetName(0)}))
	})

	It("is Stalled as the second in its namespace, and its deletion leaves the first alone (fault 4)", func() {
		s, _ := readyEdge(`storage: {useAllNodes: true}`)
		awaitWebhooks()
		second := &edgefsv1.Cluster{ObjectMeta: s.meta("second"), Spec: edgefsv1.ClusterSpec{
			DataDirHostPath: "/var/lib/b", Storage: edgefsv1.StorageSpec{UseAllNodes: true},
		}}
		Expect(API.Create(ctx, second)).To(MatchError(ContainSubstring("already contains the Cluster edge")))
		restartOperator(nil, func(o *operator.Options) { o.WebhookAddress = "0" })
		Eventually(Condition(Create(second), "Stalled")).Should(ContainAll("True SecondCluster"))
		deleteEdge(second)
		Expect(s.labelled()).To(HaveLen(3))
	})

	It("recovers from a first spec that cannot work, finalizer and services included (fault 5)", func() {
		s := edgeSite()
		cluster, nfs := s.edge(`storage: {nodes: [{name: n1}]}`),
			create(&edgefsv1.NFS{ObjectMeta: s.meta("a")}, `{instances: 1}`)
		Eventually(Condition(cluster, "Stalled")).Should(ContainAll("True NotEnoughFailureDomains", "3 copies", "1 host"))
		Expect(s.started()).To(BeEmpty())
		Patch(cluster, `{"spec":{"sysRepCount":1,"dataDirHostPath":"/var/lib/other"}}`)
		AwaitReady(nfs)
		Expect(Read(cluster).Finalizers).To(ConsistOf("cluster.edgefs.rook.io"))

		By("keeping the targets from a later setting that they cannot meet")
		s.forgetStarts()
		Patch(cluster, `{"spec":{"sysRepCount":2}}`)
		Eventually(Condition(cluster, "Stalled")).Should(ContainAll("True NotEnoughFailureDomains"))
		Expect(s.nesetup()["n1"].Ccow.Tenant.ReplicationCount).To(BeEquivalentTo(1))
		Expect(s.started()).To(BeEmpty())
		listNodes(cluster, "n1", "n2")
		AwaitReady(cluster)
		Expect(s.nesetup()).To(HaveEach(HaveField("Ccow.Tenant.ReplicationCount", BeEquivalentTo(2))))
	})

	It("reports a label that it cannot set, and removes all labels after a restart of the operator (fault 6)", func() {
		s, undo := edgeSite(), refuse("/nodes/n2")
		cluster := s.edge(`storage: {useAllNodes: true}`)
		Eventually(Condition(cluster, "Ready")).Should(ContainAll("False Error", "label node n2"))
		undo()
		AwaitReady(cluster)
		Expect(op.Stop()).To(Succeed())
		Expect(API.Delete(ctx, cluster)).To(Succeed())
		restartOperator(nil)
		Eventually(Exists(cluster)).Should(BeFalse())
		Expect(s.labelled()).To(BeEmpty())
	})

	It("keeps its key-value disks through updates, and through the loss of its record (fault 9)", func() {
		s, cluster := readyEdge(`sysRepCount: 1, failureDomain: device,
  storage: {directories: [{path: /media}], config: {useRtkvsBackend: kvssd},
    nodes: [{name: n1, devices: [{name: sdb}]}]}`)
		before := s.nesetup()["n1"].Rtkvs
		Expect(before.Devices).To(ConsistOf(And(HaveField("Path", disks.ByID+"ata-n1sdb"), HaveField("Journal", "/media"))))
		Expect(API.Delete(ctx, s.configMap(members.RecordName))).To(Succeed())
		Patch(cluster, `{"spec":{"noIP4Frag":true}}`)
		AwaitReady(cluster)
		Expect(s.nesetup()["n1"]).To(And(HaveField("Rtkvs", before), HaveField("Ccowd.Network.NoFrag", 1)))
	})

	It("runs on PVCs, with its clients beside the first target (fault 10)", func() {
		s, cluster := readyEdge(`dataVolumeSize: 10Gi, sysRepCount: 2, storage: {%s}`, threeNodes)
		Expect(s.targetSet().Spec.VolumeClaimTemplates).To(ConsistOf(HaveField("Name", "edgefs-datadir")))
		Expect(s.deployment("rook-edgefs-mgr").Spec.Template.Spec).To(And(
			HaveField("Volumes", ConsistOf(HaveField("PersistentVolumeClaim.ClaimName", "edgefs-datadir-"+targetName(0)))),
			HaveField("Affinity.PodAffinity.RequiredDuringSchedulingIgnoredDuringExecution", HaveLen(1))))
		s.expectIdle(cluster)
		listNodes(cluster, s.target(0).Spec.NodeName, s.target(2).Spec.NodeName)
		Eventually(Condition(cluster, "Stalled")).Should(ContainAll("True RemovalRefused", "only the node of "+targetName(2)))
	})

	It("does not count a node whose layout fails, and adds it once that is fixed (fault 12)", func() {
		s, cluster := readyEdge(`sysRepCount: 2, storage: {useAllDevices: true, nodes: [{name: n1}, {name: n2}]}`)
		world.With(s.name, func(w *harness.Site) { w.Disks["n3"][0].Links = nil })
		listNodes(cluster, "n1", "n2", "n3")
		Eventually(Condition(cluster, "Stalled")).
			Should(ContainAll("True NodeRefused", "node n3", "/dev/sdb", "no link under /dev/disk/by-id"))
		Expect(*s.targetSet().Spec.Replicas).To(BeEquivalentTo(2))
		Expect(s.labelled()).To(HaveLen(2))
		s.attach("n3", s.linked("n3", "sdc"))
		Annotate(cluster, common.AnnotationRescanDevices, "1")
		AwaitReady(cluster)
		Expect(s.nesetup()["n1"].ClusterNodes).To(HaveLen(3))
		Expect(s.started()).
			To(And(ContainElement(targetName(2)), Not(ContainElement(BeElementOf(targetName(0), targetName(1))))))
	})

	It("takes a node by its hostname label, and keys it by its name (fault 13)", func() {
		Patch(extraNode("n7.example.com"), `{"metadata":{"labels":{"kubernetes.io/hostname":"seven"}}}`)
		s, _ := readyEdge(`sysRepCount: 1, storage: {nodes: [{name: seven}]}`)
		Expect(s.nesetup()).To(HaveKey("n7.example.com"))
		Expect(s.labelled()).To(ConsistOf("n7.example.com"))
	})

	It("mounts the directories that it started with, and refuses another backend or data directory (fault 14)", func() {
		s, cluster := readyEdge(`storage: {useAllNodes: true, directories: [{path: /a/d}, {path: /b/d/}]}`)
		Expect(s.nesetup()["n1"].Rtlfs.Devices).
			To(HaveExactElements(HaveField("Name", "d"), And(HaveField("Name", "d-1"), HaveField("Path", "/b/d"))))
		Expect(s.target(0).Spec.Containers[0].VolumeMounts).
			To(ContainElements(HaveField("MountPath", "/a/d"), HaveField("MountPath", "/b/d")))
		Expect(s.target(0).Spec.Containers[0].SecurityContext.Privileged).To(BeNil())
		Patch(cluster, `{"spec":{"storage":{"directories":[{"path":"/c"}],"config":{"sync":"0"}}}}`)
		Eventually(Condition(cluster, "Degraded")).
			Should(ContainAll("True StorageFixed", "/a/d, /b/d", "no effect on n1, n2, n3"))
		Expect(s.started()).To(BeEmpty())
		awaitWebhooks()
		for patch, why := range map[string]string{
			`{"dataDirHostPath":"/x"}`: "spec.dataDirHostPath", `{"storage":{"directories":null}}`: "data is in rtlfs",
		} {
			Expect(API.Patch(ctx, cluster, client.RawPatch(types.MergePatchType, []byte(`{"spec":`+patch+`}`)))).
				To(MatchError(ContainSubstring(why)))
		}
	})

	It("reports a host that cannot be prepared, and prepares each only once (fault 15)", func() {
		s := edgeSite()
		mend := s.crash("host-prepare-n2", 1, "sysctl: permission denied")
		cluster := s.edge(`storage: {%s}`, threeNodes)
		Eventually(Condition(cluster, "Stalled")).
			Should(ContainAll("True NodeRefused", "host-prepare-n2", "permission denied", "skipHostPrepare"))
		Expect(s.labelled()).To(BeEmpty())
		mend()
		Patch(cluster, `{"spec":{"annotations":{"prepare":{"a":"b"}}}}`)
		AwaitReady(cluster)
		s.forgetStarts()
		Patch(cluster, `{"spec":{"edgefsImageName":"example.invalid/edgefs:2"}}`)
		AwaitReady(cluster)
		Expect(s.started()).To(HaveEach(HavePrefix(layout.TargetName)))
	})

	It("keeps one target to a node, lets a component's annotation win, "+
		"and follows the privilege setting (fault 18)", func() {
		s, cluster := readyEdge(`annotations: {all: {a: all, b: all}, target: {a: target}, mgr: {c: mgr}},
				storage: {useAllNodes: true},
  network: {provider: multus, selectors: {server: "ns/fast@net1", broker: "slow@net2"}},
  placement: {all: {podAntiAffinity: {requiredDuringSchedulingIgnoredDuringExecution: [{topologyKey: rack,
    labelSelector: {matchLabels: {app: db}}}]}}}`)
		pod := s.target(0)
		Expect(pod.Spec.Affinity.PodAntiAffinity.RequiredDuringSchedulingIgnoredDuringExecution).
			To(ConsistOf(HaveField("TopologyKey", "rack"), HaveField("TopologyKey", corev1.LabelHostname)))
		Expect(pod.Annotations).To(And(HaveKeyWithValue("a", "target"), HaveKeyWithValue("b", "all"), Not(HaveKey("c")),
			HaveKeyWithValue("k8s.v1.cni.cncf.io/networks", "ns/fast@net1, slow@net2")))
		Expect(s.nesetup()["n1"].Ccow.Network.Broker).To(Equal("net2"))
		s.expectIdle(cluster)
		settings := Create(&corev1.ConfigMap{ObjectMeta: site{harness.Namespace}.meta(operator.SettingsConfigMap),
			Data: map[string]string{"ROOK_HOSTPATH_REQUIRES_PRIVILEGED": "true"}})
		DeferCleanup(API.Delete, ctx, settings)
		Eventually(func() *bool { return s.targetSet().Spec.Template.Spec.Containers[0].SecurityContext.Privileged }).
			Should(HaveValue(BeTrue()))
	})

	It("removes a middle member only when that is confirmed and safe", func() {
		s, cluster := readyEdge(`sysRepCount: 2, storage: {useAllDevices: true, %s}`, threeNodes)
		first, middle, last := s.target(0), s.target(1).Spec.NodeName, s.target(2).Spec.NodeName
		listNodes(cluster, first.Spec.NodeName)
		Eventually(Condition(cluster, "Stalled")).Should(ContainAll("True RemovalRefused", "2 copies"))
		Annotate(cluster, edgefsv1.AnnotationConfirmRemoval, middle)
		mend := s.crash(targetName(0), 1, "down")
		Eventually(func() bool { return kube.PodReady(s.target(0)) }).Should(BeFalse())
		listNodes(cluster, first.Spec.NodeName, last)
		confirmRemoval(cluster, middle)
		Eventually(Condition(cluster, "Ready")).Should(ContainAll("leaves once the target on node " + first.Spec.NodeName))
		Expect(s.labelled()).To(HaveLen(3))
		mend()
		AwaitReady(cluster)
		Expect(s.labelled()).To(ConsistOf(first.Spec.NodeName, last))
		Expect(s.nesetup()).To(And(HaveLen(2), Not(HaveKey(middle))))
		Expect(s.target(0).UID).To(Equal(first.UID))
		Expect(s.target(1).Spec.NodeName).To(Equal(last))

		By("asking again for a later membership of that node")
		listNodes(cluster, "n1", "n2", "n3")
		AwaitReady(cluster)
		listNodes(cluster, first.Spec.NodeName, last)
		Eventually(Condition(cluster, "Stalled")).Should(ContainAll("True RemovalUnconfirmed"))
	})

	It("runs without Ceph's CRDs, and Ceph runs without EdgeFS's CRDs", func() {
		for group, obj := range map[string]common.Resource{
			"edgefs": &edgefsv1.NFS{Spec: edgefsv1.NFSSpec{Instances: 1}},
			"ceph":   &cephv1.CephClient{Spec: cephv1.ClientSpec{Caps: map[string]string{"mon": "allow r"}}},
		} {
			bare, err := harness.StartPlane(ctx)
			Expect(err).NotTo(HaveOccurred())
			DeferCleanup(bare.Stop)
			DeferCleanup(bare.StartOperator(nil, nil).Stop)
			Expect(bare.InstallGroup(group)).To(Succeed())
			obj.SetNamespace("default")
			obj.SetName("a")
			Expect(bare.Client.Create(ctx, obj)).To(Succeed())
			Eventually(func() (string, error) {
				err := bare.Client.Get(ctx, client.ObjectKeyFromObject(obj), obj)
				return obj.Common().Message, err
			}).Should(ContainSubstring("Cluster in the namespace default"))
		}
	})
})
