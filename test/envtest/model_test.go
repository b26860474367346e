package envtest

import (
	"cmp"
	"fmt"
	"maps"
	"math/rand/v2"
	"os"
	"slices"
	"strconv"
	"strings"
	"sync/atomic"
	"syscall"
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"

	cephv1 "github.com/rookery-io/rookery/api/ceph/v1"
	bucketv1 "github.com/rookery-io/rookery/api/objectbucket/v1alpha1"
	"github.com/rookery-io/rookery/internal/ceph"
	"github.com/rookery-io/rookery/internal/kube"
	"github.com/rookery-io/rookery/internal/operator"
	"github.com/rookery-io/rookery/test/harness"
	. "github.com/rookery-io/rookery/test/kit"
)

// A round starts on a new site, and ends with everything deleted.
const stepsPerRound = 250

// datum is an object that the model has written, and must find again.
type datum struct {
	poolID int64
	object ceph.Object
	owner  subject
	// filesystem and store name what the object can be reached through, if that is more than its pool.
	filesystem, store string
}

// model makes random changes to one site.
type model struct {
	site
	random   *rand.Rand
	ceph     *ceph.Client
	subjects []subject
	// data is by pool.
	data map[string]datum
	// buckets were given to OBCs, whose StorageClass retains them.
	buckets map[string]bool
	failing atomic.Bool
}

func (m *model) startOperator() {
	Expect(op.Stop()).To(Succeed())
	op = plane.StartOperator(world, nil, func(o *operator.Options) {
		o.Dial = world.Dialer(func(string) error {
			if m.failing.Load() && rand.IntN(2) == 0 {
				return &ceph.Error{Errno: syscall.EIO}
			}
			return nil
		})
	})
}

func (m *model) annotate(obj client.Object, key, value string) {
	patch := fmt.Appendf(nil, `{"metadata":{"annotations":{%q:%q}}}`, key, value)
	Expect(client.IgnoreNotFound(API.Patch(ctx, obj, client.RawPatch(types.MergePatchType, patch)))).To(Succeed())
}

func (m *model) confirm(obj cephv1.Resource) {
	if value := obj.Common().Deletion.Confirmation; value != "" {
		m.annotate(obj, cephv1.AnnotationConfirmDeletion, value)
	}
}

// step makes one random change, and returns its description.
func (m *model) step() string {
	chosen := m.subjects[m.random.IntN(len(m.subjects))]
	obj, roll := chosen.stored(m.site), m.random.IntN(1000)
	switch {
	case roll < 4:
		m.restore()
		return "restore a backup"
	case roll < 20:
		m.startOperator()
		return "restart the operator"
	case roll < 60:
		m.failing.Store(roll < 30)
		return fmt.Sprint("Ceph fails: ", roll < 30)
	case roll < 260:
		return m.write()
	case roll < 300:
		return m.erase()
	case obj == nil || roll < 520:
		spec := chosen.specs[0]
		if m.random.IntN(2) == 0 {
			spec = chosen.specs[m.random.IntN(len(chosen.specs))]
		}
		chosen.apply(m.site, spec)
		return fmt.Sprint("apply ", chosen, " ", spec)
	case roll < 680:
		policy := []metav1.DeletionPropagation{
			metav1.DeletePropagationBackground, metav1.DeletePropagationForeground, metav1.DeletePropagationOrphan,
		}[m.random.IntN(3)]
		Expect(client.IgnoreNotFound(API.Delete(ctx, obj, client.PropagationPolicy(policy)))).To(Succeed())
		return fmt.Sprint("delete ", chosen, " ", policy)
	case roll < 780 && obj.GetDeletionTimestamp() != nil:
		m.annotate(obj, cephv1.AnnotationKeepData, "true")
		return fmt.Sprint("keep the data of ", chosen)
	default:
		m.confirm(obj)
		time.Sleep(100 * time.Millisecond)
		return fmt.Sprint("confirm ", chosen, ", and wait")
	}
}

// write tries the resources that can store data in a random order.
func (m *model) write() string {
	for _, i := range m.random.Perm(len(m.subjects)) {
		switch chosen := m.subjects[i]; chosen.empty.(type) {
		case *cephv1.CephBlockPool, *cephv1.CephFilesystem, *cephv1.CephObjectStore, *bucketv1.ObjectBucketClaim:
			if pool := m.writeThrough(chosen); pool != "" {
				return fmt.Sprint("write to the pool ", pool, " through ", chosen)
			}
		}
	}
	return "write nothing"
}

// writeThrough puts an object into an empty pool of a resource that is Ready and not being deleted, as that resource's
// clients would.
// It returns the pool's name, or "" if it has written nothing.
func (m *model) writeThrough(chosen subject) string {
	obj := chosen.stored(m.site)
	if obj == nil || obj.GetDeletionTimestamp() != nil || obj.Common().Phase != cephv1.PhaseReady ||
		obj.Common().ObservedGeneration != obj.GetGeneration() {
		return ""
	}
	d, pool := datum{owner: chosen, object: ceph.Object{Name: "data"}}, ""
	switch obj := obj.(type) {
	case *cephv1.CephBlockPool:
		pool = obj.PoolName()
	case *cephv1.CephFilesystem:
		pool, d.filesystem = obj.PoolNames()[1], obj.Name
	case *cephv1.CephObjectStore:
		pool, d.store, d.object.Namespace = obj.Name+".rgw.meta", obj.Name, "root"
		if !obj.Spec.DataPool.IsSet() {
			pool, d.object.Namespace, d.owner.copies = "shared", obj.Name+".meta.root", 3
		}
	case *bucketv1.ObjectBucketClaim:
		pool, d.store, d.object = "s3.rgw.meta", "s3", ceph.Object{Namespace: "root", Name: "bucket"}
		store, ok := (subject{empty: &cephv1.CephObjectStore{}, name: "s3"}).stored(m.site).(*cephv1.CephObjectStore)
		if _, written := m.data[pool]; !ok || written || store.DeletionTimestamp != nil ||
			store.Status.Phase != cephv1.PhaseReady ||
			store.Status.ObservedGeneration != store.Generation || !store.Spec.DataPool.IsSet() {
			return ""
		}
		d.owner.copies, m.buckets[obj.Status.BucketName] = 3, true
	}
	live, err := m.ceph.Pool(ctx, pool)
	Expect(err).NotTo(HaveOccurred())
	if _, written := m.data[pool]; live == nil || written {
		return ""
	}
	d.poolID = live.ID
	m.data[pool] = d
	Expect(m.fake().SetObjects(pool, d.object)).To(Succeed())
	return pool
}

func (m *model) erase() string {
	pools := slices.Sorted(maps.Keys(m.data))
	if len(pools) == 0 {
		return "erase nothing"
	}
	pool := pools[m.random.IntN(len(pools))]
	Expect(m.fake().SetObjects(pool)).To(Succeed())
	if delete(m.data, pool); pool == "s3.rgw.meta" {
		clear(m.buckets)
	}
	return "erase the pool " + pool
}

// restore loses the namespace's objects and creates them again in any order, while the operator runs.
func (m *model) restore() {
	Expect(op.Stop()).To(Succeed())
	backup := m.backUp()
	m.lose()
	m.startOperator()
	m.random.Shuffle(len(backup), func(i, j int) { backup[i], backup[j] = backup[j], backup[i] })
	restore(backup...)
	AwaitReady(&cephv1.CephCluster{ObjectMeta: m.meta("ceph")})
	m.ceph = m.admin()
}

func (m *model) expectData() {
	for name, d := range m.data {
		Expect(m.ceph.Pool(ctx, name)).
			To(And(Not(BeNil()), HaveField("ID", d.poolID)), "the pool %s, with data of the %s", name, d.owner)
		if live, _ := m.ceph.Pool(ctx, name); live.Type == ceph.PoolReplicated {
			Expect(live.Size).To(Equal(d.owner.copies), "the size of the pool %s, with data of the %s", name, d.owner)
		}
		if d.filesystem != "" {
			filesystems, err := m.ceph.FSMap(ctx)
			Expect(filesystems.Find(d.filesystem), err).NotTo(BeNil(), "the filesystem %s", d.filesystem)
		}
		if d.store != "" {
			world.With(m.name, func(w *harness.Site) { Expect(w.Gateways).To(HaveKey(d.store)) })
		}
	}
	for bucket := range m.buckets {
		world.With(m.name, func(w *harness.Site) { Expect(w.Gateways["s3"].HasBucket(bucket)).To(BeTrue(), bucket) })
	}
}

// unsettled lists the resources that are not Ready, and that wait for neither a person nor another resource.
func (m *model) unsettled() (busy []string) {
	waitsForOthers := []string{
		"WaitingForPool", "WaitingForFilesystem", "NoStore", "WaitingForStore", "ObjectHasDependents", "GatewayNotAnswering",
		"JobFailing",
	}
	for _, obj := range m.list(resourceLists()...) {
		st := obj.(cephv1.Resource).Common()
		ready := meta.FindStatusCondition(st.Conditions, "Ready")
		settled := ready != nil && ready.ObservedGeneration == obj.GetGeneration() && (ready.Status == metav1.ConditionTrue ||
			meta.IsStatusConditionTrue(st.Conditions, "Stalled") || st.Deletion.HeldData ||
			slices.Contains(waitsForOthers, ready.Reason))
		if !settled {
			busy = append(busy, fmt.Sprintf("%s %s: %s", kube.KindOf(obj), obj.GetName(), st.Message))
		}
	}
	return busy
}

// finish expects the resources to settle, and then to be deleted once they contain no data and each deletion is
// confirmed.
func (m *model) finish() {
	m.failing.Store(false)
	m.startOperator()
	Eventually(m.unsettled, "90s", "500ms").Should(BeEmpty())
	m.expectData()
	for len(m.data) > 0 {
		m.erase()
	}
	Eventually(func() (left []string) {
		for _, chosen := range m.subjects {
			obj := chosen.stored(m.site)
			if obj == nil {
				continue
			}
			left = append(left, fmt.Sprint(chosen, ": ", obj.Common().Message))
			Expect(client.IgnoreNotFound(API.Delete(ctx, obj))).To(Succeed())
			m.confirm(obj)
			// A spec that Ceph has refused, and what an earlier resource has left, need a person.
			if blocked := meta.FindStatusCondition(obj.Common().Conditions, "DeletionIsBlocked"); blocked != nil &&
				blocked.Reason != "ObjectHasDependents" &&
				(meta.IsStatusConditionTrue(obj.Common().Conditions, "Stalled") ||
					strings.Contains(blocked.Message, "pools that the spec does not list") ||
					blocked.Reason == "WaitingForFilesystem" || blocked.Reason == "WaitingForStore") {
				m.annotate(obj, cephv1.AnnotationKeepData, "true")
			}
		}
		return left
	}, "120s", "500ms").Should(BeEmpty())
	Expect(m.formatted()).To(HaveLen(3))
	Expect(m.state().Wiped).To(BeEmpty())
}

func numberFromEnv(name string, fallback uint64) uint64 {
	n, err := strconv.ParseUint(cmp.Or(os.Getenv(name), fmt.Sprint(fallback)), 10, 64)
	if err != nil {
		panic(name + " must be a number")
	}
	return n
}

// A seed fixes the random choices. What the operator has done by each step still depends on timing.
var _ = Describe("Random changes", Label("model"), func() {
	first := numberFromEnv("MODEL_SEED", 1)
	for seed := first; seed < first+max(1, numberFromEnv("MODEL_STEPS", stepsPerRound)/stepsPerRound); seed++ {
		It(fmt.Sprint("lose no data, and converge, with the seed ", seed), func() {
			s, _ := readySite()
			m := &model{
				site: s, random: rand.New(rand.NewPCG(seed, 0)), ceph: s.admin(),
				subjects: subjects(s.bucketClass("Retain", nil).Name),
				data:     map[string]datum{}, buckets: map[string]bool{},
			}
			DeferCleanup(func() { restartOperator(nil) })
			m.startOperator()
			writes := 0
			for i := range stepsPerRound {
				did := m.step()
				GinkgoWriter.Println(i, did)
				if strings.HasPrefix(did, "write to") {
					writes++
				}
				m.expectData()
			}
			AddReportEntry("pools written to", writes)
			m.finish()
		})
	}
})
