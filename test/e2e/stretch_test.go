//go:build e2e

package e2e

import (
	"cmp"
	"strings"
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	cephv1 "github.com/rookery-io/rookery/api/ceph/v1"
	"github.com/rookery-io/rookery/internal/kube"
	. "github.com/rookery-io/rookery/test/kit"
)

const (
	stretchedMons = `count: 5, stretchCluster: {zones: [{name: east}, {name: west}, {name: middle, arbiter: true%s}]}`
	stretchedPool = `{replicated: {size: 4}, parameters: {pg_num: "8", pg_autoscale_mode: "off"}}`
)

func zoneOf(node string) string {
	return map[string]string{"n1": "east", "n2": "east", "n3": "west", "n4": "west", "n5": "middle"}[node]
}

func labelZones() {
	GinkgoHelper()
	for _, node := range allNodes() {
		must("kubectl", "label", "--overwrite", "node", node, corev1.LabelTopologyZone+"="+zoneOf(node))
	}
}

func stretchStatus() cephv1.StretchStatus {
	return *cmp.Or(Read(theCluster()).Status.Stretch, &cephv1.StretchStatus{})
}

// expectStretched waits for healthy stretch mode, with two mons in each data zone and the tiebreaker in the third.
func expectStretched(osds int) {
	GinkgoHelper()
	Eventually(asAdmin(`ceph mon dump -f json 2>/dev/null | jq -c '.tiebreaker_mon as $t | ` +
		`[([.mons[].crush_location[].val] | sort), (.mons[] | select(.name == $t).crush_location[])]'`)).
		WithPolling(2 * time.Second).
		Should(Equal(`[["east","east","middle","west","west"],{"key":"zone","val":"middle"}]`))
	expectHealthyWith(5, osds)
	Eventually(stretchStatus).Should(Equal(cephv1.StretchStatus{Mode: cephv1.StretchHealthy, Tiebreaker: monOn("n5")}))
}

// damageMon keeps a mon from starting again.
func damageMon(id string) {
	GinkgoHelper()
	pod := pods(client.MatchingLabels{"mon_daemon": "true", "mon": id})[0]
	must("kubectl", "-n", namespace, "exec", pod.Name, "--", "sh", "-c",
		"echo other >/var/lib/ceph/mon/ceph-"+id+"/kv_backend")
	Expect(API.Delete(ctx, &pod)).To(Succeed())
}

// breakMon damages the mon on a node, and waits until the mon has been replaced.
func breakMon(node string) {
	GinkgoHelper()
	id := monOn(node)
	Patch(theCluster(), `{"spec":{"healthCheck":{"daemonHealth":{"mon":{"timeout":"40s"}}}}}`)
	damageMon(id)
	Eventually(endpoints).ShouldNot(ContainSubstring(id + "="))
	Patch(theCluster(), `{"spec":{"healthCheck":null}}`)
}

func stretchCluster() {
	osds := 4
	degraded := Condition(theCluster(), "Degraded")
	AfterEach(func() {
		// A spec that fails leaves its fault in place.
		lab("unsplit")
		for _, node := range allNodes() {
			lab("join", node[1:])
			must("kubectl", "uncordon", node)
		}
		expectWrites()
	})

	It("starts with a mon on a PVC in the arbiter zone, and two replicas in each data zone", func() {
		SetDefaultEventuallyTimeout(5 * time.Minute)
		keepOperatorHome()
		labelZones()
		for _, volume := range []string{"first", "second", "third"} {
			onNode("n5", "mkdir -p /var/lib/"+volume)
			localVolume(volume, "arbiter", "Filesystem", "/var/lib/"+volume, "n5")
		}
		apply(theCluster(), `spec: {cephVersion: {image: %q}, dataDirHostPath: /var/lib/rook, %s, mon: {`+stretchedMons+`},
			mgr: {count: 2}, disruptionManagement: {managePodBudgets: true}, crashCollector: {disable: true},
			storage: {useAllNodes: true, useAllDevices: true}}`,
			image, labConfig, ", volumeClaimTemplate: {spec: {storageClassName: arbiter}}")
		for _, obj := range []cephv1.Resource{theCluster(), apply(journal(), "spec: "+stretchedPool), Create(writerUser())} {
			AwaitReady(obj)
		}
		startWriters()
		startToolbox(namespace)
		expectStretched(osds)
		Expect(Outcomes(theCluster())).To(HaveKeyWithValue("n5", HavePrefix("Skipped")))
		Expect(must("kubectl", "-n", namespace, "get", "pvc", "-oname")).To(HaveSuffix("/rook-ceph-mon-" + monOn("n5")))
		for _, pool := range []string{"journal", ".mgr"} {
			Expect(hostsOfPGs(pool)).To(HaveEach(ConsistOf("n1", "n2", "n3", "n4")), pool)
		}
		// A pod without a controller would block the drains.
		must("kubectl", "-n", namespace, "delete", "pod", "toolbox", "--now")
		mgrs := pods(client.MatchingLabels{"app": "rook-ceph-mgr"})
		Expect(zoneOf(mgrs[0].Spec.NodeName)).NotTo(Equal(zoneOf(mgrs[1].Spec.NodeName)))

		small := apply(&cephv1.CephBlockPool{ObjectMeta: named("small")}, "spec: {replicated: {size: 3}}")
		Eventually(Condition(small, "Stalled")).Should(ContainAll("True NotStretched", "replicated.size to 4"))
		deleteAndWait(small)
	})

	It("serves from one zone while the other is cut off, and recovers", func() {
		lab("cut", "3")
		lab("cut", "4")
		Eventually(degraded).Should(ContainAll("is in degraded stretch mode", "zone west"))
		Expect(stretchStatus()).
			To(And(HaveField("Mode", cephv1.StretchDegraded), HaveField("ZonesDown", ConsistOf("west"))))
		expectWriting("n1", "n2")
		lab("join", "3")
		lab("join", "4")
		expectStretched(osds)
	})

	It("serves from both zones while the arbiter is cut off", func() {
		lab("cut", "5")
		Eventually(degraded).Should(ContainAll("healthy stretch mode", "zone middle"))
		expectWriting("n1", "n2", "n3", "n4")
		lab("join", "5")
		expectStretched(osds)
	})

	It("serves from one zone, and replaces no mon, while the data zones cannot reach each other", func() {
		before := endpoints()
		for _, pair := range []string{"1 3", "1 4", "2 3", "2 4"} {
			lab(append([]string{"split"}, strings.Fields(pair)...)...)
		}
		Eventually(stretchStatus).Should(And(HaveField("Mode", cephv1.StretchDegraded), HaveField("ZonesDown", HaveLen(1))))
		serving := map[string][]string{"east": {"n3", "n4"}, "west": {"n1", "n2"}}[stretchStatus().ZonesDown[0]]
		AddReportEntry("nodes that serve", serving)
		expectWriting(serving...)
		Patch(theCluster(), `{"spec":{"healthCheck":{"daemonHealth":{"mon":{"timeout":"1s"}}}}}`)
		Eventually(degraded).Should(ContainSubstring("will not be replaced while its zone"))
		Consistently(endpoints, 15*time.Second).Should(Equal(before))
		Patch(theCluster(), `{"spec":{"healthCheck":null}}`)
		Eventually(degraded).Should(ContainSubstring("stretch mode"))
		lab("unsplit")
		expectStretched(osds)
		Expect(endpoints()).To(Equal(before))
	})

	It("replaces a failed mon in its own zone, and a failed tiebreaker by a new tiebreaker", func() {
		breakMon("n3")
		expectStretched(osds)
		breakMon("n5")
		expectStretched(osds)
	})

	It("adds OSDs, and restarts every daemon with all placement groups active", func() {
		addDisk("n2", 2)
		addDisk("n4", 2)
		Annotate(theCluster(), cephv1.AnnotationRescanDevices, "1")
		osds += 2
		expectStretched(osds)
		runs := daemonRuns()
		Patch(theCluster(), `{"spec":{"annotations":{"all":{"example.com/round":"2"}}}}`)
		Eventually(func() string {
			down := map[string]bool{}
			for _, pod := range pods(client.MatchingLabels{"app": "rook-ceph-osd"}) {
				if !kube.PodReady(&pod) {
					down[pod.Labels["failure-domain"]] = true
				}
			}
			Expect(len(down)).To(BeNumerically("<=", 1), "hosts with a stopped OSD")
			Expect(stretchStatus()).
				To(And(HaveField("Mode", Not(Equal(cephv1.StretchDegraded))), HaveField("ZonesDown", BeEmpty())))
			return Condition(theCluster(), "Ready")()
		}).Should(HavePrefix("True"))
		for uid := range daemonRuns() {
			Expect(runs).NotTo(HaveKey(uid))
		}
	})

	It("lets one node of a zone be drained, but not both", func() {
		expectStretched(osds)
		Expect(drain("n3", "3m")).To(Succeed())
		Expect(drain("n4", "20s")).To(MatchError(ContainAll("rook-ceph-osd", "rook-ceph-mon", "disruption budget")))
		expectWriting(allNodes()...)
		must("kubectl", "uncordon", "n3", "n4")
		expectStretched(osds)
	})

	It("changes nothing when the spec contradicts stretch mode", func() {
		runs := daemonRuns()
		Patch(theCluster(), `{"spec":{"mon":{"stretchCluster":{"failureDomainLabel":"topology.kubernetes.io/region"}}}}`)
		Eventually(Condition(theCluster(), "Stalled")).Should(ContainAll("True StretchModeFixed", "no region"))
		Consistently(daemonRuns, 10*time.Second).Should(Equal(runs))
		Patch(theCluster(), `{"spec":{"mon":{"stretchCluster":{"failureDomainLabel":null}}}}`)
		expectStretched(osds)
	})

	It("gets its quorum and a tiebreaker back from one mon of a data zone", func() {
		survivor := monOn("n1")
		for _, node := range []string{"n3", "n4", "n5"} {
			damageMon(monOn(node))
		}
		Eventually(Condition(theCluster(), "Ready")).Should(HavePrefix("False NoQuorum"))
		Annotate(theCluster(), cephv1.AnnotationRestoreQuorum, survivor)
		expectStretched(osds)
	})
}
