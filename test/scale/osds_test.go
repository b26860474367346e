//go:build scale

package scale

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	cephv1 "github.com/rookery-io/rookery/api/ceph/v1"
	"github.com/rookery-io/rookery/test/harness"
	. "github.com/rookery-io/rookery/test/kit"
)

const disksPerNode = 10

func awaitOSDs(cluster *cephv1.CephCluster, count int) {
	GinkgoHelper()
	Eventually(Condition(cluster, "Ready")).Should(ContainAll("True", fmt.Sprintf(" %d OSDs", count)))
}

// settled waits for the crash collectors, which follow a cluster that is Ready, and for the OSDs' disruption budget to
// allow an eviction.
func (p *process) settled() {
	time.Sleep(12 * time.Second)
	p.quiet()
}

// restart measures a restarted operator that has nothing to do, and returns the new process.
func (p *process) restart() (*process, cost) {
	p.stop()
	p = p.rig.start()
	c := p.measure(func() { time.Sleep(20 * time.Second) })
	Expect(c.cephCalls).To(BeNumerically(">", 0))
	Expect(c.writes()).To(BeEmpty())
	return p, c
}

var _ = Describe("A CephCluster", Ordered, ContinueOnFailure, func() {
	type costs struct {
		bringUp, idle, oneNode, restart cost
		statusKiB                       float64
	}
	run := func(nodes int) (c costs) {
		r, osds := newRig(nodes), nodes*disksPerNode
		cluster, p := newCluster(r.site("ceph", disksPerNode)), r.start()
		c.bringUp = p.measure(func() {
			awaitOSDs(Create(cluster), osds)
			p.settled()
		})
		c.idle = p.idle()

		By("rebooting a node with one more disk")
		c.oneNode = p.measure(func() {
			r.attach("ceph", "n7")
			node := Read(&corev1.Node{ObjectMeta: metav1.ObjectMeta{Name: "n7"}})
			node.Status.NodeInfo.BootID = "second"
			Expect(API.Status().Update(ctx, node)).To(Succeed())
			awaitOSDs(cluster, osds+1)
			p.settled()
		})
		Expect(c.oneNode.writes()).To(HaveEach(
			MatchRegexp(`(-n7(-keyring)?|/rook-ceph-osd-%d|/jobs|/events|/storage/status|budgets/rook-ceph-osd)$`, osds)))
		Expect(slices.DeleteFunc(c.oneNode.writes(), func(r string) bool { return !strings.HasSuffix(r, "/jobs") })).
			To(HaveLen(2))
		p, c.restart = p.restart()

		By("losing a fifth of the OSDs to one cause, and the last to another")
		r.world.With("ceph", func(s *harness.Site) {
			for id := range osds / 5 {
				s.Crash[fmt.Sprint("rook-ceph-osd-", id)] = corev1.ContainerStateTerminated{ExitCode: 1, Message: "out of memory"}
			}
			s.Crash[fmt.Sprint("rook-ceph-osd-", osds)] = corev1.ContainerStateTerminated{
				ExitCode: 1, Message: "input/output error",
			}
		})
		Eventually(Condition(cluster, "Degraded")).Should(ContainAll(
			fmt.Sprintf("and %d more are not running: out of memory", osds/5-10),
			fmt.Sprintf("osd.%d is not running: input/output error", osds)))
		c.statusKiB = float64(len(must(json.Marshal(cluster.Status)))) / 1024
		p.stop()
		return c
	}

	var small costs
	It("of 100 OSDs", func() { small = run(10) })
	It("of 1,000 OSDs", func() {
		large := run(100)
		fmt.Println("\n100 and 1,000 OSDs")
		compare("bring-up", small.bringUp, large.bringUp)
		compare("idle", small.idle, large.idle)
		compare("one node rebooted with a new disk", small.oneNode, large.oneNode)
		fmt.Printf("  writes: %d and %d\n", len(small.oneNode.writes()), len(large.oneNode.writes()))
		compare("a restart of the operator", small.restart, large.restart)
		figure(fmt.Sprintf("status KiB: %.0f and", small.statusKiB), large.statusKiB, 256)
		Expect(large.statusKiB).To(BeNumerically("<", 256))
	})
})

var _ = It("Unrelated objects", func() {
	const count = 20_000
	r := newRig(10)
	p := r.start()
	awaitOSDs(Create(newCluster(r.site("ceph", disksPerNode))), 10*disksPerNode)
	p.settled()
	// Nothing is to run these pods.
	r.world.Stop()
	p, without := p.restart()

	Create(&corev1.Namespace{ObjectMeta: metav1.ObjectMeta{Name: "apps"}})
	text := strings.Repeat("x", 2048)
	during := p.measure(func() {
		each(count, func(i int) error {
			at := metav1.ObjectMeta{
				Namespace: []string{"apps", "ceph", harness.Namespace, "apps"}[i%4], Name: fmt.Sprint("other-", i),
			}
			switch i % 3 {
			case 0:
				return API.Create(ctx, &corev1.Pod{ObjectMeta: at, Spec: corev1.PodSpec{
					Containers: []corev1.Container{{Name: "c", Image: "example.invalid/app:1", Args: []string{text}}},
				}})
			case 1:
				return API.Create(ctx, &corev1.Secret{ObjectMeta: at, StringData: map[string]string{"text": text}})
			default:
				return API.Create(ctx, &corev1.ConfigMap{ObjectMeta: at, Data: map[string]string{"text": text}})
			}
		})
	})
	Expect(during.requests).To(BeEmpty())
	_, with := p.restart()
	fmt.Println("\n20,000 unrelated Pods, Secrets and ConfigMaps, beside 100 OSDs")
	figure(fmt.Sprintf("peak MiB while they are made: %.1f to %.1f; percent", without.peakMiB, during.peakMiB),
		100*(during.peakMiB/without.peakMiB-1), 10)
	figure(fmt.Sprintf("peak MiB after a restart: %.1f to %.1f; percent", without.peakMiB, with.peakMiB),
		100*(with.peakMiB/without.peakMiB-1), 10)
})
