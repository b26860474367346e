//go:build scale

package scale

import (
	"cmp"
	"fmt"
	"math/rand/v2"
	"os"
	"regexp"
	"slices"
	"strconv"
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"

	cephv1 "github.com/rookery-io/rookery/api/ceph/v1"
	"github.com/rookery-io/rookery/internal/kube"
	"github.com/rookery-io/rookery/test/harness"
	. "github.com/rookery-io/rookery/test/kit"
)

// soak makes random edits and faults in one cluster.
type soak struct {
	*rig
	cluster *cephv1.CephCluster
	random  *rand.Rand
	steps   int
	// children has the child resources that exist. A new resource always has a new name.
	children []cephv1.Resource
}

const soakChildren, soakOSDs = 40, 12

func (s *soak) site(use func(*harness.Site)) { s.world.With(s.cluster.Namespace, use) }

func (s *soak) addChild() {
	name := at(s.cluster.Namespace, fmt.Sprint("child-", s.steps, "-", len(s.children)))
	pool, user := &cephv1.CephBlockPool{ObjectMeta: name}, &cephv1.CephClient{ObjectMeta: name}
	pool.Spec.Replicated.Size, user.Spec.Caps = 3, map[string]string{"mon": "profile rbd"}
	child := []cephv1.Resource{pool, user, newUser(name, "s3"), newClaim(name, "s3")}[s.random.IntN(4)]
	s.children = append(s.children, Create(child))
}

func (s *soak) replaceChild() {
	Expect(API.Delete(ctx, s.children[0])).To(Succeed())
	s.children = s.children[1:]
	s.addChild()
}

func (s *soak) editChild() {
	child := s.children[s.random.IntN(len(s.children))]
	patch := map[string]string{
		"CephBlockPool":       `{"spec":{"quotas":{"maxObjects":%d}}}`,
		"CephClient":          `{"spec":{"caps":{"osd":"profile rbd pool=p%d"}}}`,
		"CephObjectStoreUser": `{"spec":{"quotas":{"maxBuckets":%d}}}`,
		"ObjectBucketClaim":   `{"spec":{"additionalConfig":{"maxObjects":"%d"}}}`,
	}[kube.KindOf(child)]
	Expect(API.Patch(ctx, child, client.RawPatch(types.MergePatchType, fmt.Appendf(nil, patch, s.steps)))).To(Succeed())
}

// crash stops some daemons for a while.
func (s *soak) crash(length time.Duration, deployments ...string) {
	for _, name := range deployments {
		s.site(func(site *harness.Site) { site.Crash[name] = corev1.ContainerStateTerminated{ExitCode: 1} })
	}
	time.Sleep(length)
	s.site(func(site *harness.Site) { clear(site.Crash) })
}

func (s *soak) step() {
	s.steps++
	osd := fmt.Sprint("rook-ceph-osd-", s.random.IntN(soakOSDs))
	switch n := s.random.IntN(100); {
	case n < 40:
		s.editChild()
	case n < 75:
		s.replaceChild()
	case n < 83:
		Patch(s.cluster, `{"spec":{"cephConfig":{"osd":{"osd_max_scrubs":"%d"}}}}`, s.steps)
	case n < 85:
		Patch(s.cluster, `{"spec":{"annotations":{"all":{"example.com/rolled":"%d"}}}}`, s.steps)
	case n < 89:
		deployment := &appsv1.Deployment{ObjectMeta: at(s.cluster.Namespace, osd)}
		Expect(client.IgnoreNotFound(API.Delete(ctx, deployment))).To(Succeed())
	case n < 92:
		node := Read(&corev1.Node{ObjectMeta: at("", s.nodes[s.random.IntN(len(s.nodes))])})
		node.Status.NodeInfo.BootID = strconv.Itoa(s.steps)
		Expect(API.Status().Update(ctx, node)).To(Succeed())
	case n < 96:
		s.crash(2*time.Second, osd)
	case n < 98:
		// The quorum is lost, and with it the operator's connection.
		s.crash(3*time.Second, "rook-ceph-mon-a", "rook-ceph-mon-b")
	default:
		var release func()
		s.site(func(site *harness.Site) { release = site.Ceph.Hang() })
		s.editChild()
		time.Sleep(3 * time.Second)
		release()
	}
}

// usage waits until all resources are Ready, and returns what the operator uses then, in the order of usageNames.
func (s *soak) usage(p *process) []float64 {
	for _, obj := range append(slices.Clip(s.children), s.cluster) {
		AwaitReady(obj)
	}
	p.quiet()
	heap := regexp.MustCompile(`# HeapAlloc = (\d+)`).FindSubmatch(must(p.profile("heap?gc=1&debug=1")))[1]
	connections := 0
	s.site(func(site *harness.Site) { connections = site.Ceph.Connections() })
	return []float64{
		must(strconv.ParseFloat(string(heap), 64)) / (1 << 20), float64(must(p.proc.NewStatus()).RssAnon) / (1 << 20),
		must(p.goroutines()), float64(must(p.proc.Stat()).NumThreads), float64(connections),
	}
}

var usageNames = []string{"heap MiB", "anonymous MiB", "goroutines", "threads", "Ceph connections"}

var _ = It("A soak", Label("soak"), func() {
	const checkpoints = 20
	length := must(time.ParseDuration(cmp.Or(os.Getenv("SOAK_TIME"), "1h")))
	s := &soak{rig: newRig(3), random: rand.New(rand.NewPCG(uint64(GinkgoRandomSeed()), 0))}
	p := s.start("-no-heap-profile")
	s.cluster = Create(newCluster(s.rig.site("ceph", soakOSDs/3)))
	awaitOSDs(s.cluster, soakOSDs)
	newStore("ceph", "s3")
	for range soakChildren {
		s.addChild()
	}
	series, began := make([][]float64, len(usageNames)), time.Now()
	for i := range time.Duration(checkpoints) {
		for time.Since(began) < (i+1)*length/checkpoints {
			s.step()
			time.Sleep(time.Second)
		}
		usage := s.usage(p)
		fmt.Printf("after %s and %d steps: %.1f\n", time.Since(began).Round(time.Second), s.steps, usage)
		for j, value := range usage {
			series[j] = append(series[j], value)
		}
	}
	// The first quarter fills the caches whose entries expire after some minutes.
	for j, name := range usageNames {
		median := func(quarter int) float64 {
			const size = checkpoints / 4
			return slices.Sorted(slices.Values(series[j][quarter*size:][:size]))[size/2]
		}
		figure(fmt.Sprintf("%s, second and last quarter: %.1f and %.1f; percent", name, median(1), median(3)),
			100*(median(3)/median(1)-1), 5)
	}
})
