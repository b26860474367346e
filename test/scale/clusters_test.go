//go:build scale

package scale

import (
	"context"
	"fmt"
	"slices"
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/cache"
	"sigs.k8s.io/controller-runtime/pkg/client"

	cephv1 "github.com/rookery-io/rookery/api/ceph/v1"
	"github.com/rookery-io/rookery/internal/kube"
	"github.com/rookery-io/rookery/test/harness"
	. "github.com/rookery-io/rookery/test/kit"
)

var _ = It("Many clusters, of which one hangs", func() {
	const (
		clusters, childrenEach = 50, 40
		// Each round edits this many children of every cluster that works, and all of the first.
		editedEach, rounds = 8, 3
	)
	r := newRig(3)
	p, seen := r.start(), must(cache.New(r.plane.Config, cache.Options{Scheme: r.plane.Scheme}))
	life, stop := context.WithCancel(ctx)
	DeferCleanup(stop)
	go func() { _ = seen.Start(life) }()
	seen.WaitForCacheSync(ctx)
	await := func(resources []cephv1.Resource) {
		for _, want := range resources {
			Eventually(func(g Gomega) {
				have := kube.Copy(want)
				g.Expect(seen.Get(ctx, client.ObjectKeyFromObject(want), have)).To(Succeed())
				g.Expect(have.Common().ObservedGeneration).To(Equal(want.GetGeneration()))
				g.Expect(have.Common().Phase).To(Equal(cephv1.PhaseReady), have.Common().Message)
			}).WithPolling(20 * time.Millisecond).Should(Succeed())
		}
	}

	var parents, children, edited []cephv1.Resource
	for i := range clusters {
		cluster := newCluster(r.site(fmt.Sprint("ceph-", i), 1))
		parents = append(parents, cluster)
		for j := range childrenEach / 2 {
			at := metav1.ObjectMeta{Namespace: cluster.Namespace, Name: fmt.Sprint("child-", j)}
			children = append(children,
				&cephv1.CephBlockPool{
					ObjectMeta: at, Spec: cephv1.BlockPoolSpec{PoolSpec: cephv1.PoolSpec{Replicated: cephv1.ReplicatedSpec{Size: 3}}},
				},
				&cephv1.CephClient{ObjectMeta: at, Spec: cephv1.ClientSpec{Caps: map[string]string{"mon": "profile rbd"}}})
		}
		if i > 0 {
			edited = append(edited, children[len(children)-editedEach:]...)
		}
	}
	bringUp := p.measure(func() {
		for _, batch := range [][]cephv1.Resource{parents, children} {
			each(len(batch), func(i int) error { return API.Create(ctx, batch[i]) })
			await(batch)
		}
		p.settled()
	})
	r.world.Stop()

	edits := 0
	edit := func(resources []cephv1.Resource) {
		edits++
		each(len(resources), func(i int) error {
			patch := `{"spec":{"quotas":{"maxObjects":%d}}}`
			if _, isClient := resources[i].(*cephv1.CephClient); isClient {
				patch = `{"spec":{"caps":{"osd":"profile rbd pool=p%d"}}}`
			}
			return API.Patch(ctx, resources[i], client.RawPatch(types.MergePatchType, fmt.Appendf(nil, patch, edits)))
		})
	}
	var healthy, hung []float64
	var worst cost
	round := func() cost {
		edit(children[:childrenEach])
		TriggerReconcile(parents[0])
		return p.measure(func() { edit(edited); await(edited) })
	}
	for range rounds {
		healthy = append(healthy, round().seconds)
		var release func()
		r.world.With(parents[0].GetNamespace(), func(s *harness.Site) { release = s.Ceph.Hang() })
		DeferCleanup(release)
		c := round()
		Expect(Read(children[0]).Common().ObservedGeneration).
			To(BeNumerically("<", children[0].GetGeneration()), "the first cluster is not hung")
		hung = append(hung, c.seconds)
		worst = cost{threads: max(worst.threads, c.threads), goroutines: max(worst.goroutines, c.goroutines),
			peakMiB: max(worst.peakMiB, c.peakMiB)}
		release()
		await(children[:childrenEach])
	}

	By("hanging for longer than a reconcile may take")
	r.world.With(parents[0].GetNamespace(), func(s *harness.Site) { DeferCleanup(s.Ceph.Hang()) })
	edit(children[:childrenEach])
	long := p.measure(func() { time.Sleep(130 * time.Second) })
	Expect(Condition(parents[0], "Ready")()).To(ContainAll("False PassTimedOut"))

	slices.Sort(healthy)
	slices.Sort(hung)
	fmt.Printf("\n%d clusters and %d children\n", clusters, len(children))
	fmt.Printf("bring-up: %.0f seconds, %.1f CPU seconds, %.0f MiB, %.0f threads, %.0f goroutines\n", bringUp.seconds,
		bringUp.cpu, bringUp.peakMiB, bringUp.threads, bringUp.goroutines)
	fmt.Printf("seconds for %d edits: %.1f, and with one cluster hung %.1f\n", len(edited), healthy, hung)
	figure("  ratio of the medians", hung[rounds/2]/healthy[rounds/2], 1.5)
	for name, c := range map[string]cost{"during the edits": worst, "over 130 seconds": long} {
		fmt.Printf("hung, %s: %.0f MiB, %.0f threads, %.0f goroutines\n", name, c.peakMiB, c.threads, c.goroutines)
	}
})
