package owner

import (
	"context"
	"fmt"
	"slices"
	"sync"
	"time"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	cephv1 "github.com/rookery-io/rookery/api/ceph/v1"
	"github.com/rookery-io/rookery/internal/kube"
	"github.com/rookery-io/rookery/internal/kube/status"
)

// No watch announces that an owner has released a name.
const recheckConflict = 5 * time.Second

// Registry keeps two reconciles from both taking an object that has no record yet. The zero value is ready for use.
type Registry struct{ reserved sync.Map }

type reservation struct {
	fsid   string
	object Object
}

type conflict struct {
	object  Object
	message string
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
		others, err := records.otherResources(ctx, k)
		return records.conflict(o, record.Owner, others), err
	}
	for _, o := range Wanted(records.resource) {
		message, err := conflictOver(o, records.Read)
		if r.Failed(err) {
			return
		}
		if record, _ := records.Read(ctx, o); message == "" && record.Owner != records.self { // read just before
			key := reservation{fsid, o}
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
			records.conflicts = append(records.conflicts, conflict{o, message})
		}
	}
	use()
}

// Free reports whether no wanted object has another owner. Otherwise the resource is Stalled, and must change nothing.
func (r *Records) Free(report *status.Report) bool {
	for _, c := range r.conflicts {
		report.Stall("NameTaken", "%s", c.message)
		report.After(recheckConflict)
	}
	return len(r.conflicts) == 0
}

// otherResources lists the other child resources of the namespace.
func (r *Records) otherResources(ctx context.Context, k *kube.Client) (others []cephv1.Resource, err error) {
	for _, kind := range cephv1.Kinds() {
		if kind.Parent == "" || kind.CrossNamespace {
			continue
		}
		// Not waiting for the cache keeps a batch of new resources from queueing behind each other's writes.
		err := k.List(ctx, kind.List, client.InNamespace(r.resource.GetNamespace()),
			client.UnsafeDisableDeepCopy, client.DisableReadYourWritesConsistency)
		if err != nil {
			return nil, err
		}
		others = append(others, kube.Items[cephv1.Resource](kind.List)...)
	}
	return slices.DeleteFunc(others, r.self.names), nil
}
