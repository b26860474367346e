package pool

import (
	"cmp"
	"context"
	"errors"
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
	// Field is the path of Spec in the resource.
	Field string
	Small bool
	// IsData reports whether an object is user data.
	IsData func(ceph.Object) bool
}

// Set is the pools of one resource.
type Set struct {
	// Pool has what the members share: everything except the name, the spec and the status.
	Pool    Pool
	Members []Member
	// Statuses has each member's status, by name.
	Statuses *map[string]cephv1.PoolStatus
}

func (s *Set) pool(m Member) *Pool {
	p := s.Pool
	p.Name, p.Spec, p.Small, p.Status = m.Name, m.Spec, m.Small, new((*s.Statuses)[m.Name])
	return &p
}

// Ensure creates or updates the pools concurrently, and reports whether all exist and fit the spec.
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

// Contents describes the user data in the pools. It returns "" only if listings show none in any of them.
func (s *Set) Contents(ctx context.Context) (contents string, err error) {
	for _, m := range s.Members {
		p := s.pool(m)
		live, err := p.Own(ctx)
		if live != nil {
			contents, err = p.Contents(ctx, live, m.IsData)
		}
		if contents != "" || err != nil {
			return contents, err
		}
	}
	return "", nil
}

// Destroy deletes the pools that Holds has found empty in the same reconcile.
func (s *Set) Destroy(ctx context.Context) error {
	return errors.Join(ceph.Concurrently(s.Members, func(m Member) error { return s.pool(m).Destroy(ctx) })...)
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

// Builtin is a pool with a fixed name that several resources share. A CephBlockPool may manage it.
type Builtin struct {
	Name, Application string
	// Like names the pool whose placement and size are copied, if no CephBlockPool manages the built-in pool.
	Like string
}

// Ensure creates the pool if nothing else will, and reports whether it exists. It never changes an existing pool.
func (b Builtin) Ensure(ctx context.Context, k *kube.Client, c scope.Cluster, cc *ceph.Client, r *status.Report) bool {
	live, err := cc.Pool(ctx, b.Name)
	if r.Failed(err) {
		return false
	}
	if live == nil {
		if ctx = audit.With(ctx, b.creation()); !b.create(ctx, k, c, cc, r) {
			return false
		}
	}
	return (live != nil && len(live.Applications) > 0) || !r.Failed(cc.EnableApplication(ctx, b.Name, b.Application))
}

// Expect tells a dry run that a later reconcile will create the pool, if it is missing.
func (b Builtin) Expect(ctx context.Context, cc *ceph.Client) error {
	if !audit.DryRun(ctx) {
		return nil
	}
	live, err := cc.Pool(ctx, b.Name)
	if live == nil && err == nil {
		audit.Expect(ctx, b.creation())
	}
	return err
}

func (b Builtin) creation() audit.Action {
	return audit.New(audit.Changes, "PoolCreated", "pool "+b.Name,
		"created the pool %s, placed like %s, because it did not exist", b.Name, b.Like)
}

func (b Builtin) create(ctx context.Context, k *kube.Client, c scope.Cluster, cc *ceph.Client, r *status.Report) bool {
	var declared cephv1.CephBlockPoolList
	errList := k.List(ctx, &declared, client.InNamespace(c.Namespace), client.UnsafeDisableDeepCopy)
	like, errLike := cc.Pool(ctx, b.Like)
	crush, errCrush := cc.CrushMap(ctx)
	if r.Failed(cmp.Or(errList, errLike, errCrush)) {
		return false
	}
	declares := func(p cephv1.CephBlockPool) bool { return p.PoolName() == b.Name }
	switch i := slices.IndexFunc(declared.Items, declares); {
	case i >= 0:
		r.Wait("WaitingForPool", "waiting for the CephBlockPool %s to create the pool %s", declared.Items[i].Name, b.Name)
	case like == nil || like.Type != ceph.PoolReplicated || crush.RuleByID(like.Rule) == nil:
		r.Wait("WaitingForPool", "the pool %s is to be placed like the replicated pool %s, which does not exist; wait "+
			"for that pool, or create a CephBlockPool with spec.name %[1]s", b.Name, b.Like)
	default:
		rule := crush.RuleByID(like.Rule).Name
		request := ceph.PoolRequest{Name: b.Name, Rule: rule, Size: like.Size, PGs: fewPGs, MinPGs: fewPGs}
		return !r.Failed(cc.CreatePool(ctx, request))
	}
	r.Poll()
	return false
}
