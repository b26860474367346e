package cluster

import (
	"sync"
	"sync/atomic"
	"time"

	"github.com/rookery-io/rookery/internal/ceph"
	"github.com/rookery-io/rookery/internal/daemon/ceph/agent"
	"github.com/rookery-io/rookery/internal/daemon/ceph/osd"
	"github.com/rookery-io/rookery/internal/daemon/ceph/scope"
	"github.com/rookery-io/rookery/internal/kube/memo"
)

// Each reconcile looks at every daemon, and a larger cluster also has more changes. Without a pause in proportion to
// its size, a cluster's CPU time would grow with the square of its size.
const pausePerDeployment = 300 * time.Microsecond

// Memory has results of a cluster's earlier reconciles. It only saves work: an empty Memory gives the same decisions.
type Memory struct {
	// inUse is locked during a reconcile.
	inUse     sync.Mutex
	notBefore atomic.Int64

	snapshots scope.Memory
	domains   memo.Value[domainsInput, map[int]string]
	osds      osd.Memory
	agents    agent.Memory
}

// domainsInput relies on the Ceph client, which returns the same pointer until a map changes.
type domainsInput struct {
	crush *ceph.CrushMap
	pools string
}

// Pause is the time until the cluster's next reconcile may start.
func (m *Memory) Pause() time.Duration { return time.Until(time.Unix(0, m.notBefore.Load())) }

func (m *Memory) startPause(deployments int) {
	m.notBefore.Store(time.Now().Add(time.Duration(deployments) * pausePerDeployment).UnixNano())
}

// Memories has the Memory of each namespace. The zero value is ready for use.
type Memories struct{ byNamespace sync.Map }

// Of returns a namespace's Memory.
func (all *Memories) Of(namespace string) *Memory {
	m, _ := all.byNamespace.LoadOrStore(namespace, &Memory{})
	return m.(*Memory) //nolint:forcetypeassert // stored above
}

// Drop releases a namespace's Memory.
func (all *Memories) Drop(namespace string) { all.byNamespace.Delete(namespace) }
