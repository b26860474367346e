package pool

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"

	"sigs.k8s.io/controller-runtime/pkg/client"

	cephv1 "github.com/rookery-io/rookery/api/ceph/v1"
	"github.com/rookery-io/rookery/internal/audit"
	"github.com/rookery-io/rookery/internal/ceph"
	"github.com/rookery-io/rookery/internal/daemon/ceph/scope"
	"github.com/rookery-io/rookery/internal/kube"
	"github.com/rookery-io/rookery/internal/kube/status"
)

// Member is one of the pools of a filesystem or a store.
type Member struct {
	Name string
	Spec *cephv1.PoolSpec
	// Field is where the resource's spec describes it.
	Field string
	Small bool
	// IsData tells users' objects from Ceph's own bookkeeping.
	IsData func(ceph.Object) bool
}

// Set is the pools of one resource.
type Set struct {
	// Pool has what the members share: all but the name, the spec and the status.
	Pool    Pool
	Members []Member
	// Statuses has each member's, by name.
	Statuses *map[string]cephv1.PoolStatus
}

func (s *Set) pool(m Member) *Pool {
	p := s.Pool
	p.Name, p.Spec, p.Small, p.Status = m.Name, m.Spec, m.Small, new((*s.Statuses)[m.Name])
	return &p
}

// Ensure keeps all of the pools at once, and reports whether each exists and is one that the spec can describe.
// The report says whether they are active.
func (s *Set) Ensure(ctx context.Context, r *status.Report) (exist bool) {
	pools, reports := make([]*Pool, len(s.Members)), make([]status.Report, len(s.Members))
	var running sync.WaitGroup
	for i, m := range s.Members {
		pools[i] = s.pool(m)
		running.Go(func() { pools[i].Ensure(ctx, &reports[i]) })
	}
	running.Wait()

	*s.Statuses, exist = map[string]cephv1.PoolStatus{}, true
	for i, p := range pools {
		(*s.Statuses)[p.Name] = *p.Status
		exist = exist && p.Status.PoolID != 0
		r.MergeAs(s.Members[i].Field, &reports[i])
	}
	return exist
}

// Holds says what is in one of the pools. It is "" only if listings prove them all empty.
func (s *Set) Holds(ctx context.Context) (string, error) {
	for _, m := range s.Members {
		p := s.pool(m)
		live, err := p.Own(ctx)
		holds := ""
		if live != nil {
			holds, err = p.Holds(ctx, live, m.IsData)
		}
		if err != nil {
			return "", err
		}
		if holds != "" {
			return fmt.Sprintf("the pool %s holds %s", m.Name, holds), nil
		}
	}
	return "", nil
}

// Destroy deletes the pools that Holds has just found empty.
func (s *Set) Destroy(ctx context.Context) error {
	return errors.Join(ceph.Together(s.Members, func(m Member) error { return s.pool(m).Destroy(ctx) })...)
}

// OwnIDs lists the ids of the members that the resource has created or adopted.
func (s *Set) OwnIDs(ctx context.Context) (ids []int64, err error) {
	for _, m := range s.Members {
		live, err := s.pool(m).Own(ctx)
		if err != nil {
			return nil, err
		}
		if live != nil {
			ids = append(ids, live.ID)
		}
	}
	return ids, nil
}

// Builtin is one of the pools with a fixed name that several resources share. A CephBlockPool may manage it.
type Builtin struct {
	Name, Application string
	// Like names a pool whose placement and size it gets if no CephBlockPool does.
	Like string
}

// Ensure creates the pool if nothing else will, and reports whether it exists. It never changes one.
func (b Builtin) Ensure(ctx context.Context, k *kube.Client, c scope.Cluster, conn *ceph.Client, r *status.Report) bool {
	live, err := conn.Pool(ctx, b.Name)
	if r.Failed(err) {
		return false
	}
	if live == nil && !b.create(ctx, k, c, conn, r) {
		return false
	}
	return (live != nil && len(live.Applications) > 0) || !r.Failed(conn.EnableApplication(ctx, b.Name, b.Application))
}

func (b Builtin) create(ctx context.Context, k *kube.Client, c scope.Cluster, conn *ceph.Client, r *status.Report) bool {
	var declared cephv1.CephBlockPoolList
	errList := k.List(ctx, &declared, client.InNamespace(c.Namespace), client.UnsafeDisableDeepCopy)
	like, errLike := conn.Pool(ctx, b.Like)
	crush, errCrush := conn.CrushMap(ctx)
	if r.Failed(cmp.Or(errList, errLike, errCrush)) {
		return false
	}
	if i := slices.IndexFunc(declared.Items, func(p cephv1.CephBlockPool) bool { return p.PoolName() == b.Name }); i >= 0 {
		r.Wait("WaitingForPool", "waiting for the CephBlockPool %s to create the pool %s", declared.Items[i].Name, b.Name)
		r.Poll()
		return false
	}
	if like == nil || like.Type != ceph.PoolReplicated || crush.RuleByID(like.Rule) == nil {
		r.Wait("WaitingForPool", "the pool %s is to be placed like the replicated pool %s, and there is none; wait for that, or create a CephBlockPool with spec.name %[1]s", b.Name, b.Like)
		r.Poll()
		return false
	}
	if r.Failed(conn.CreatePool(ctx, ceph.NewPool{Name: b.Name, Rule: crush.RuleByID(like.Rule).Name, Size: like.Size, PGs: fewPGs, MinPGs: fewPGs})) {
		return false
	}
	audit.Note(ctx, "PoolCreated", "", "created the pool %s, placed like %s", b.Name, b.Like)
	return true
}
