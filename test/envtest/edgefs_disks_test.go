package envtest

import (
	"slices"
	"strings"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	batchv1 "k8s.io/api/batch/v1"

	"github.com/rookery-io/rookery/internal/daemon/edgefs/members"
	"github.com/rookery-io/rookery/internal/kube"
	"github.com/rookery-io/rookery/internal/kube/disks"
	"github.com/rookery-io/rookery/internal/node/device"
	"github.com/rookery-io/rookery/test/harness"
	. "github.com/rookery-io/rookery/test/kit"
)

var _ = Describe("EdgeFS's disks", Label("edgefs"), func() {
	const raw = `storage: {useAllNodes: true, useAllDevices: true}`
	// used leaves each node as a Cluster would: a partitioned disk, and the device file that names it.
	used := func(s site) {
		world.With(s.name, func(w *harness.Site) {
			w.Files = map[string]map[string]string{}
			for node := range w.Disks {
				w.Disks[node][0].Signatures, w.Disks[node][0].Partitions = []string{"gpt"}, []string{"sdb1"}
				w.Disks[node] = append(w.Disks[node], disk(node, "sdb1"))
				w.Files[node] = map[string]string{
					"/var/lib/edgefs/.etc/ccow/rt-rd.json": `{"devices":[{"name":"ata-` + node + `sdb"}]}`,
				}
			}
		})
	}
	wipes := func(s site) []string {
		return slices.DeleteFunc(s.started(), func(name string) bool { return !strings.Contains(name, "zap") })
	}

	It("are wiped once, by Jobs, and not again for a new pod or a lost record (fault 7)", func() {
		s := edgeSite()
		used(s)
		cluster := s.edge(`devicesResurrectMode: restoreZap, ` + raw)
		AwaitReady(cluster)
		Expect(wipes(s)).To(ConsistOf("rook-edgefs-zap-n1", "rook-edgefs-zap-n2", "rook-edgefs-zap-n3"))
		Expect(s.target(0).Spec.InitContainers).To(BeEmpty())
		Expect(op.Stop()).To(Succeed())
		for _, obj := range []client.Object{s.configMap(members.RecordName), s.configMap("edgefs-config"), s.targetSet()} {
			Expect(API.Delete(ctx, obj)).To(Succeed())
		}
		restartOperator(nil)
		Eventually(Condition(cluster, "Stalled")).Should(ContainAll("True LayoutLost"))
		Expect(wipes(s)).To(HaveLen(3))
	})

	It("are not wiped or forgotten by a mode that is set on a running Cluster (fault 8)", func() {
		s, cluster := readyEdge(raw)
		before := s.nesetup()
		Patch(cluster, `{"spec":{"devicesResurrectMode":"restoreZapWait"}}`)
		Eventually(Condition(cluster, "Degraded")).Should(ContainAll("True ResurrectIgnored"))
		Expect(s.nesetup()).To(Equal(before))
		Expect(s.started()).To(BeEmpty())
	})

	It("are restored under the domain device, with a count of daemons, and later updates work (fault 8)", func() {
		s := edgeSite()
		used(s)
		cluster := s.edge(`devicesResurrectMode: "RESTORE:2", failureDomain: device, ` + raw)
		AwaitReady(cluster)
		Expect(s.nesetup()["n1"]).To(And(HaveField("Rtrd.Devices", BeEmpty()), HaveField("RtrdSlaves", HaveLen(2))))
		Patch(cluster, `{"spec":{"devicesResurrectMode":null,"edgefsImageName":"example.invalid/edgefs:2"}}`)
		AwaitReady(cluster)
		Expect(s.target(0).Spec.Containers).To(And(HaveLen(5), HaveEach(HaveField("Image", "example.invalid/edgefs:2"))))
		Expect(wipes(s)).To(BeEmpty())
	})

	It("are wiped nowhere while an old device file names a disk that Ceph now has", func() {
		s := edgeSite()
		used(s)
		world.With(s.name, func(w *harness.Site) {
			w.Disks["n2"][1].Label = &device.Label{FSID: "f", ID: "3", Complete: true}
		})
		cluster := s.edge(`devicesResurrectMode: restoreZapWait, sysRepCount: 1, storage: {useAllDevices: true, %s}`,
			threeNodes)
		Eventually(Condition(cluster, "Stalled")).Should(ContainAll("True NodeRefused", "node n2", "osd.3"))
		Consistently(func() []string { return wipes(s) }).Should(BeEmpty())
		listNodes(cluster, "n1")
		AwaitReady(cluster)
		Expect(wipes(s)).To(ConsistOf("rook-edgefs-zap-n1"))
		Expect(s.target(0).Spec.Containers[0]).
			To(And(HaveField("Args", ConsistOf("wait")), HaveField("LivenessProbe", BeNil())))
	})

	It("go to one Cluster only, and to another once they are wiped (fault 19)", func() {
		s, first := readyEdge(raw)
		other := edgeSite()
		mirror := func() {
			for node, devices := range s.state().Disks {
				world.With(other.name, func(w *harness.Site) { w.Disks[node] = slices.Clone(devices) })
			}
		}
		mirror()
		second := other.edge(raw)
		Eventually(Condition(second, "Degraded")).
			Should(ContainAll("a reservation of the EdgeFS Cluster of namespace " + s.name))
		Expect(other.labelled()).To(BeEmpty())
		deleteEdge(second)
		Expect(op.Stop()).To(Succeed())
		Patch(first, `{"metadata":{"finalizers":null}}`)
		deleteEdge(first)
		restartOperator(nil)
		Eventually(s.reservations).Should(And(HaveLen(3), HaveEach(HavePrefix("rookery-left-disks"))))
		AwaitReady(other.edge(raw))
		Expect(s.reservations()).To(BeEmpty())
	})

	It("are kept from Ceph while they look blank, and so are their partitions after the Cluster is deleted", func() {
		s, edge := readyEdge(raw)
		s.attach("n1", s.linked("n1", "sdc"))
		cluster := s.cluster()
		AwaitReady(cluster)
		Expect(Outcomes(cluster)).
			To(HaveKeyWithValue("n2 /dev/sdb", ContainAll("Refused", "EdgeFS Cluster of namespace "+s.name)))
		used(s)
		deleteEdge(edge)
		// Ceph's last scan found the disks blank, and wiped disks look blank too.
		TriggerReconcile(cluster)
		Eventually(func() map[string]string { return Outcomes(cluster) }).
			Should(HaveKeyWithValue("n2 /dev/sdb1", ContainAll("Refused", "left on its data", "rookery-left-disks")))
		AwaitReady(cluster)
		Expect(s.formatted()).To(ConsistOf("n1 /dev/sdc"))
	})

	It("are not taken when Ceph has formatted them since they were scanned", func() {
		s := edgeSite()
		// The world neither runs nor deletes a Job in a namespace that has never been a site.
		elsewhere := Create(&corev1.Namespace{ObjectMeta: metav1.ObjectMeta{GenerateName: "jobs-"}})
		formatting := Create(&batchv1.Job{ObjectMeta: metav1.ObjectMeta{
			Namespace: elsewhere.Name, Name: s.name, Labels: map[string]string{kube.LabelManagedBy: kube.ManagedBy},
			Annotations: map[string]string{disks.AnnotationNode: "n2", disks.AnnotationFormats: "true"},
		}, Spec: batchv1.JobSpec{Template: corev1.PodTemplateSpec{Spec: corev1.PodSpec{
			RestartPolicy: corev1.RestartPolicyNever, Containers: []corev1.Container{{Name: "a", Image: "a"}},
		}}}})
		cluster := s.edge(`sysRepCount: 1, storage: {useAllDevices: true, nodes: [{name: n1}, {name: n2}]}`)
		Eventually(Condition(cluster, "Ready")).
			Should(ContainAll("formatting disks there", "n1 (waiting for the other nodes' scans)"))
		world.With(s.name, func(w *harness.Site) {
			w.Disks["n1"][0].Label = &device.Label{FSID: "f", ID: "0", Complete: true}
		})
		Expect(API.Delete(ctx, formatting, client.PropagationPolicy(metav1.DeletePropagationBackground))).To(Succeed())
		Eventually(Condition(cluster, "Stalled")).Should(ContainAll("node n1", "osd.0"))
		Expect(s.nesetup()).To(BeEmpty())
		By("releasing the refused node's reservation")
		Eventually(s.reservations).ShouldNot(ContainElement(And(HavePrefix("rookery-disks"), ContainSubstring("-n1"))))
	})
})
