//go:build scale

package scale

import (
	"encoding/json"
	"fmt"
	"regexp"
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

const disksPerNode = 20

// The cost of one changed node is the mean of these nodes.
var changedNodes = []string{"n7", "n8", "n9"}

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

// addDisk reboots a node with one more disk, whose OSD gets an id.
func (p *process) addDisk(cluster *cephv1.CephCluster, name string, id int) cost {
	c := p.measure(func() {
		p.rig.attach(cluster.Namespace, name)
		node := Read(&corev1.Node{ObjectMeta: metav1.ObjectMeta{Name: name}})
		node.Status.NodeInfo.BootID = "second"
		Expect(API.Status().Update(ctx, node)).To(Succeed())
		awaitOSDs(cluster, id+1)
		p.settled()
	})
	Expect(c.writes()).To(HaveEach(
		MatchRegexp(`(-%s(-keyring)?|/rook-ceph-osd-%d|/jobs|/events|/storage/status|budgets/rook-ceph-osd)$`, name, id)))
	Expect(slices.DeleteFunc(c.writes(), func(r string) bool { return !strings.HasSuffix(r, "/jobs") })).To(HaveLen(2))
	return c
}

// restart measures a restarted operator that has nothing to do, and returns the new process.
func (p *process) restart() (*process, cost) {
	p.stop()
	p = p.rig.start()
	c := p.measure(func() {
		Eventually(p.rig.remote.Calls.Load).Should(BeNumerically(">", p.rig.remote.Calls.Load()))
		time.Sleep(20 * time.Second)
	})
	Expect(c.cephCalls).To(BeNumerically(">", 0))
	Expect(c.writes()).To(BeEmpty())
	return p, c
}

// upgrade gives the cluster a new image, with zones as its failure domains. It returns the number of batches of OSDs.
func (p *process) upgrade(cluster *cephv1.CephCluster) (batches int, c cost) {
	p.rig.world.With(cluster.Namespace, func(s *harness.Site) { s.Ceph.SetFailureDomain("zone") })
	AwaitReady(Create(&cephv1.CephBlockPool{
		ObjectMeta: metav1.ObjectMeta{Namespace: cluster.Namespace, Name: "zonal"},
		Spec: cephv1.BlockPoolSpec{
			PoolSpec: cephv1.PoolSpec{FailureDomain: "zone", Replicated: cephv1.ReplicatedSpec{Size: 3}},
		},
	}))
	const image = "example.invalid/ceph:20.2.5"
	c = p.measure(func() {
		Patch(cluster, `{"spec":{"cephVersion":{"image":%q},"storage":{"osdMaxUpdatesInParallel":1000}}}`, image)
		Eventually(func() string { return Read(cluster).Status.Images[cephv1.ComponentChildren].Image }).Should(Equal(image))
		AwaitReady(cluster)
	})
	// Before each batch, the operator reads the OSDs' budget once from the API server.
	restartsOSD, pending := regexp.MustCompile(`^PATCH .*/deployments/rook-ceph-osd-\d+$`), false
	for _, request := range c.requests {
		if strings.HasPrefix(request, "GET ") && strings.HasSuffix(request, "budgets/rook-ceph-osd") {
			pending = true
		} else if pending && restartsOSD.MatchString(request) {
			batches, pending = batches+1, false
		}
	}
	p.rig.world.With(cluster.Namespace, func(s *harness.Site) { Expect(s.Ceph.Violations()).To(BeEmpty()) })
	return batches, c
}

var _ = Describe("A CephCluster", Label("osds"), Ordered, ContinueOnFailure, func() {
	type costs struct {
		bringUp, scan, idle, oneNode, restart, upgrade cost
		batches                                        int
		statusKiB                                      float64
	}
	run := func(nodes int) (c costs) {
		r, osds := newRig(nodes), nodes*disksPerNode
		cluster, p := newCluster(r.site("ceph", disksPerNode)), r.start()
		c.bringUp = p.measure(func() {
			awaitOSDs(Create(cluster), osds)
			p.settled()
		})
		c.bringUp.print(osds, "bring-up")
		// Without discovery, each node is scanned every ten minutes. No such scan is due in the next phases.
		c.scan = p.measure(func() {
			Annotate(cluster, cephv1.AnnotationRescanDevices, "1")
			Eventually(Condition(cluster, "Ready")).Should(ContainAll("ScanningDisks"))
			awaitOSDs(cluster, osds)
			p.quiet()
		})
		c.scan.print(osds, "a scan of all nodes")
		c.idle = p.idle()
		c.idle.print(osds, "idle")
		for i, node := range changedNodes {
			one := p.addDisk(cluster, node, osds+i)
			one.print(osds, "one node rebooted with a new disk")
			c.oneNode.cpu += one.cpu / float64(len(changedNodes))
			c.oneNode.peakMiB = max(c.oneNode.peakMiB, one.peakMiB)
		}
		p, c.restart = p.restart()
		c.restart.print(osds, "a restart of the operator")
		c.batches, c.upgrade = p.upgrade(cluster)
		c.upgrade.print(osds, fmt.Sprintf("an upgrade in %d batches of OSDs", c.batches))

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
	It("of 1,000 OSDs", func() {
		small = run(50)
		figure("1,000 OSDs, idle: percent of a core", 100*small.idle.cpu/small.idle.seconds, 0.5)
		figure("1,000 OSDs: status KiB", small.statusKiB, 256)
	})
	It("of 10,000 OSDs", func() {
		large := run(500)
		fmt.Println("\n1,000 and 10,000 OSDs")
		compare("bring-up", small.bringUp, large.bringUp, maxMiB)
		figure("idle: percent of a core", 100*large.idle.cpu/large.idle.seconds, 3)
		figure("one node rebooted with a new disk: growth of the CPU seconds", large.oneNode.cpu/small.oneNode.cpu, 2)
		figure("peak MiB after the bring-up",
			max(large.scan.peakMiB, large.oneNode.peakMiB, large.restart.peakMiB, large.upgrade.peakMiB), maxMiB)
		// The first OSD restarts alone.
		figure(fmt.Sprintf("upgrade, in %d zones: batches of OSDs: %d and", zones, small.batches),
			float64(large.batches), zones+1)
		figure("status KiB", large.statusKiB, 256)
	})
})

var _ = It("Unrelated objects", func() {
	const count = 20_000
	r := newRig(5)
	p := r.start()
	awaitOSDs(Create(newCluster(r.site("ceph", disksPerNode))), 5*disksPerNode)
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
