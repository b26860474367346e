package owner

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"sync"
	"time"

	"github.com/go-logr/logr"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	cephv1 "github.com/rookery-io/rookery/api/ceph/v1"
	"github.com/rookery-io/rookery/api/common"
	"github.com/rookery-io/rookery/internal/audit"
	"github.com/rookery-io/rookery/internal/ceph"
	"github.com/rookery-io/rookery/internal/kube"
	"github.com/rookery-io/rookery/internal/kube/status"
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
	if err := r.client.RemoveConfigKey(audit.Record(ctx), o.key()); err != nil {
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

const (
	// No watch announces that an owner has released a name.
	recheckConflict = 5 * time.Second
	// wantedIndex is the cache's index of child resources by the objects that they want.
	wantedIndex = "wanted"
)

// Registry keeps two reconciles from both taking an object that has no record yet. The zero value is ready for use.
type Registry struct {
	// Cache, if set, gets wantedIndex. Without the index, each search for rivals reads every child resource.
	Cache client.FieldIndexer

	first   sync.Once
	indexed bool
	// reserved has the fsid and key of each object that a reconcile is taking.
	reserved sync.Map
}

// Consumer is the value for Name.Consumer.
func Consumer(ctx context.Context, k *kube.Client, cluster *cephv1.CephCluster) (string, error) {
	if !cluster.Spec.External.Enable {
		return "", nil
	}
	var system corev1.Namespace
	if err := k.Live.Get(ctx, client.ObjectKey{Name: metav1.NamespaceSystem}, &system); err != nil {
		return "", fmt.Errorf("read the namespace kube-system, whose UID identifies this Kubernetes cluster: %w", err)
	}
	return string(system.UID) + "/" + cluster.Namespace, nil
}

// Open finds the conflicts over the objects that a resource wants, and calls use. If it cannot, the report says why.
func (g *Registry) Open(
	ctx context.Context, k *kube.Client, fsid string, records *Records, r *status.Report, use func(),
) {
	conflictOver := func(o Object, read func(context.Context, Object) (Record, error)) (string, error) {
		record, err := read(ctx, o)
		if err != nil || record.Owner == records.self {
			return "", err
		}
		rivals, err := g.rivals(ctx, k, records.resource.GetNamespace(), o, record.Owner)
		return records.conflict(o, record.Owner, slices.DeleteFunc(rivals, records.self.names)), err
	}
	for _, o := range Wanted(records.resource) {
		message, err := conflictOver(o, records.Read)
		if r.Failed(err) {
			return
		}
		if record, _ := records.Read(ctx, o); message == "" && record.Owner != records.self { // read just before
			key := fsid + o.key()
			if _, busy := g.reserved.LoadOrStore(key, true); busy {
				r.Wait("Retrying", "another resource is taking the %s", o)
				r.Poll()
				return
			}
			defer g.reserved.Delete(key)
			// The reconcile that had the reservation before may have written a record.
			if message, err = conflictOver(o, records.load); r.Failed(err) {
				return
			}
		}
		if message != "" {
			records.conflicts[o] = message
		}
	}
	use()
}

// Free reports whether no wanted object has another owner. Otherwise the resource is Stalled, and must change nothing.
func (r *Records) Free(report *status.Report) bool {
	for _, message := range slices.Sorted(maps.Values(r.conflicts)) {
		report.Stall("NameTaken", "%s", message)
		report.After(recheckConflict)
	}
	return len(r.conflicts) == 0
}

// rivals lists at least the resources of a namespace that want an object, and the recorded owner if it exists.
func (g *Registry) rivals(
	ctx context.Context, k *kube.Client, namespace string, o Object, recorded Name,
) (found []cephv1.Resource, err error) {
	// The index is added at first use, so that it starts no watch before the controllers do.
	g.first.Do(func() { g.indexed = g.Cache != nil && addIndex(ctx, g.Cache) })
	for _, kind := range childKinds() {
		// Not waiting for the cache keeps a batch of new resources from queueing behind each other's writes.
		options := []client.ListOption{
			client.InNamespace(namespace), client.UnsafeDisableDeepCopy, client.DisableReadYourWritesConsistency,
		}
		// The recorded owner may no longer want the object, so all resources of its kind are listed.
		if g.indexed && kind.Name() != recorded.Kind {
			options = append(options, client.MatchingFields{wantedIndex: o.key()})
		}
		if err := k.List(ctx, kind.List, options...); err != nil {
			return nil, err
		}
		found = append(found, kube.Items[cephv1.Resource](kind.List)...)
	}
	return found, nil
}

func childKinds() []common.KindInfo {
	return slices.DeleteFunc(cephv1.Kinds(), func(k common.KindInfo) bool { return k.Parent == "" || k.CrossNamespace })
}

func addIndex(ctx context.Context, cache client.FieldIndexer) bool {
	wantedKeys := func(obj client.Object) (keys []string) {
		for _, o := range Wanted(obj.(cephv1.Resource)) { //nolint:forcetypeassert // only resources are indexed
			keys = append(keys, o.key())
		}
		return keys
	}
	for _, kind := range childKinds() {
		if err := cache.IndexField(ctx, kind.Object, wantedIndex, wantedKeys); err != nil {
			logr.FromContextOrDiscard(ctx).Error(err, "cannot index the cache; new resources are reconciled more slowly")
			return false
		}
	}
	return true
}
