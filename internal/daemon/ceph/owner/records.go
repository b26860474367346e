package owner

import (
	"context"
	"fmt"
	"slices"
	"sync"

	cephv1 "github.com/rookery-io/rookery/api/ceph/v1"
	"github.com/rookery-io/rookery/internal/audit"
	"github.com/rookery-io/rookery/internal/ceph"
	"github.com/rookery-io/rookery/internal/kube"
)

// Name identifies an owner.
type Name struct {
	Kind string `json:"kind"`
	Name string `json:"name"`
	// Consumer is empty in the CephCluster that runs Ceph. For an external CephCluster, it is the UID of the
	// namespace kube-system, a slash, and the CephCluster's namespace.
	Consumer string `json:"consumer,omitempty"`
}

// Record is what is stored of one object.
type Record struct {
	Owner Name `json:"owner"`
	// PoolID tells a pool from a later pool of the same name.
	PoolID int64 `json:"poolID,omitempty"`
	// CrushRules and ErasureCodeProfiles were created for a pool, and are deleted with that pool.
	CrushRules          []string `json:"crushRules,omitempty"`
	ErasureCodeProfiles []string `json:"erasureCodeProfiles,omitempty"`
	// Pools has every pool that a realm's zone has named, and RecordPools the pools for its user and bucket metadata.
	Pools       []string `json:"pools,omitempty"`
	RecordPools []string `json:"recordPools,omitempty"`
}

// Records reads and writes the records for one resource during one reconcile. It is safe for concurrent use.
type Records struct {
	candidate
	client *ceph.Client
	// conflicts has a message for each wanted object that belongs to something else. It does not change after Open.
	conflicts map[Object]string

	mu     sync.Mutex
	stored map[Object]Record
}

// For returns access to the records without a check for conflicts. A child resource also needs Registry.Open.
func For(client *ceph.Client, resource cephv1.Resource, consumer string) *Records {
	return &Records{
		candidate: candidate{resource, Name{Kind: kube.KindOf(resource), Name: resource.GetName(), Consumer: consumer}},
		client:    client, stored: map[Object]Record{}, conflicts: map[Object]string{},
	}
}

// Read returns an object's record, whoever owns the object. Without a record, the owner is empty.
func (r *Records) Read(ctx context.Context, o Object) (Record, error) {
	r.mu.Lock()
	record, known := r.stored[o]
	r.mu.Unlock()
	if known {
		return record, nil
	}
	return r.load(ctx, o)
}

func (r *Records) load(ctx context.Context, o Object) (Record, error) {
	record, err := ceph.LoadRecord[Record](ctx, r.client, o.key())
	if err == nil {
		r.remember(o, record)
	}
	return record, err
}

func (r *Records) remember(o Object, record Record) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.stored[o] = record
}

// Taken reports whether a wanted object belongs to something else.
func (r *Records) Taken(o Object) bool { return r.conflicts[o] != "" }

// Owned returns the record of an object that the resource has created or adopted, and otherwise nil.
// Nothing may be destroyed without that record.
func (r *Records) Owned(ctx context.Context, o Object) (*Record, error) {
	record, err := r.Read(ctx, o)
	if err != nil || !r.owns(o, record.Owner, r.Taken(o)) {
		return nil, err
	}
	record.Owner = r.self
	return &record, nil
}

// Set records the resource as the owner of an object that it has created or adopted, and applies changes to the record.
func (r *Records) Set(ctx context.Context, o Object, changes ...func(*Record)) error {
	before, err := r.Read(ctx, o)
	if err != nil {
		return err
	}
	record := before
	record.Owner = r.self
	for _, change := range changes {
		change(&record)
	}
	if kube.Hash(record) == kube.Hash(before) {
		return nil
	}
	if err := ceph.SaveRecord(audit.Record(ctx), r.client, o.key(), record); err != nil {
		return fmt.Errorf("record the owner of the %s: %w", o, err)
	}
	r.remember(o, record)
	return nil
}

// Remove deletes the resource's own record of an object, so that another resource may have the name.
func (r *Records) Remove(ctx context.Context, o Object) error {
	record, err := r.Read(ctx, o)
	if err != nil || record.Owner != r.self {
		return err
	}
	if err := r.client.Forget(audit.Record(ctx), o.key()); err != nil {
		return fmt.Errorf("remove the record of the %s: %w", o, err)
	}
	r.remember(o, Record{})
	return nil
}

// RemoveUser removes a cephx entity and its record, if the resource owns that entity.
func (r *Records) RemoveUser(ctx context.Context, user Object) error {
	if record, err := r.Owned(ctx, user); record == nil {
		return err
	}
	if err := r.client.RemoveUser(ctx, user.Name); err != nil {
		return err
	}
	return r.Remove(ctx, user)
}

// Union returns a new sorted list of all the names, without duplicates.
func Union(names []string, more ...string) []string {
	return slices.Compact(slices.Sorted(slices.Values(slices.Concat(names, more))))
}
