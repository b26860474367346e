package pool

import (
	"context"
	"encoding/json"
	"errors"
	"math/rand/v2"
	"syscall"
	"testing"

	. "github.com/onsi/gomega"

	cephv1 "github.com/rookery-io/rookery/api/ceph/v1"
	"github.com/rookery-io/rookery/internal/ceph"
	"github.com/rookery-io/rookery/internal/daemon/ceph/owner"
)

var errInjected = errors.New("injected")

// model is a cluster with at most one pool. A call can fail before it takes effect, and a write also afterwards.
type model struct {
	ceph.Conn
	fails func() bool

	pool    *ceph.Pool
	objects []string
	record  []byte
	// mayDestroy is true while the pool is the resource's own.
	mayDestroy bool
	harm       string
}

func (m *model) MonCommand(request []byte) ([]byte, error) {
	var cmd ceph.Command
	if err := json.Unmarshal(request, &cmd); err != nil || m.fails() {
		return nil, errInjected
	}
	switch cmd.Prefix {
	case "osd stat":
		if m.pool == nil {
			return []byte(`{"epoch":2}`), nil
		}
		return []byte(`{"epoch":1}`), nil
	case "osd pool ls":
		if m.pool == nil {
			return []byte("[]"), nil
		}
		return json.Marshal([]*ceph.Pool{m.pool})
	case "config-key get":
		if m.record == nil {
			return nil, syscall.ENOENT
		}
		return m.record, nil
	case "osd pool rm":
		if !m.mayDestroy || len(m.objects) > 0 || len(m.pool.Snapshots) > 0 {
			m.harm = "destroyed a pool that must stay"
		}
		m.pool, m.mayDestroy = nil, false
	case "config-key rm":
		if m.mayDestroy {
			m.harm = "removed the record before the pool"
		}
		m.record = nil
	}
	if m.fails() {
		return nil, errInjected
	}
	return nil, nil
}

func (m *model) Objects(_ string, visit func(namespace, name string) bool) error {
	for _, name := range append([]string{"rbd_directory"}, m.objects...) {
		if m.fails() {
			return errInjected
		}
		if !visit("", name) {
			break
		}
	}
	return nil
}

// deleteOnce is one reconcile of a deleted resource. Nothing is kept from earlier reconciles, as after a restart.
func deleteOnce(ctx context.Context, m *model, obj *cephv1.CephBlockPool) (done bool) {
	client := ceph.NewClient(m)
	set := Set{
		Pool:     Pool{Client: client, Owners: owner.For(client, obj, "")},
		Members:  []Member{{Name: obj.Name, IsData: IsData}},
		Statuses: &map[string]cephv1.PoolStatus{obj.Name: obj.Status.PoolStatus},
	}
	contents, err := set.Contents(ctx)
	return err == nil && contents == "" && set.Destroy(ctx) == nil
}

// Data goes away, and someone may replace the pool, at random times. Only the resource's own pool may be destroyed,
// only while it is empty, and before its record is removed.
func TestDeletionUnderFaults(t *testing.T) {
	for seed := range uint64(300) {
		g, random := NewWithT(t), rand.New(rand.NewPCG(seed, 0))
		chance := func() bool { return random.IntN(5) == 0 }
		m := &model{fails: chance, pool: &ceph.Pool{ID: 7, Name: "p"}, objects: []string{"rbd_header.1"}, mayDestroy: true}
		obj := &cephv1.CephBlockPool{}
		obj.Name, obj.Status.PoolID = "p", 7
		switch random.IntN(4) {
		case 0: // format version 1 has no record
		case 1:
			m.record, m.mayDestroy = []byte(`{"owner":{"kind":"CephBlockPool","name":"other"},"poolID":7}`), false
		default:
			m.record = []byte(`{"owner":{"kind":"CephBlockPool","name":"p"},"poolID":7,"crushRules":["p"]}`)
		}
		if chance() {
			m.pool.Snapshots = []ceph.Named{{Name: "s"}}
		}
		for reconciles := 0; !deleteOnce(t.Context(), m, obj); reconciles++ {
			g.Expect(reconciles).To(BeNumerically("<", 1000), "seed %d does not finish", seed)
			switch random.IntN(12) {
			case 0:
				m.pool, m.objects, m.mayDestroy = &ceph.Pool{ID: 8, Name: "p"}, nil, false
			case 1, 2, 3:
				m.objects = nil
			case 4, 5:
				if m.pool != nil {
					m.pool.Snapshots = nil
				}
			}
		}
		g.Expect(m.harm).To(BeEmpty(), "seed %d", seed)
		g.Expect(m.mayDestroy).To(BeFalse(), "seed %d left the pool", seed)
		g.Expect(string(m.record)).NotTo(ContainSubstring(`"name":"p"`), "seed %d left the record", seed)
	}
}

// Otherwise the deletion would not record that data has blocked it, and would later need no confirmation.
func TestASnapshotBlocksEvenIfTheListingFails(t *testing.T) {
	p := Pool{Name: "p", Client: ceph.NewClient(&model{fails: func() bool { return true }})}
	live := &ceph.Pool{Name: "p", Snapshots: []ceph.Named{{Name: "s"}}}
	NewWithT(t).Expect(p.Contents(t.Context(), live, IsData)).To(ContainSubstring("snapshot"))
}
