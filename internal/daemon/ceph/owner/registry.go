package owner

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"sync"
	"time"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	cephv1 "github.com/rookery-io/rookery/api/ceph/v1"
	"github.com/rookery-io/rookery/internal/ceph"
	"github.com/rookery-io/rookery/internal/kube"
	"github.com/rookery-io/rookery/internal/kube/status"
)

// No watch announces that an owner has given a name up.
const recheckConflict = 5 * time.Second

// Registry keeps two passes from both taking an object that has no record yet. The zero value is ready for use.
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
		return "", fmt.Errorf("read the namespace %s, whose UID identifies this Kubernetes cluster: %w", metav1.NamespaceSystem, err)
	}
	return string(system.UID) + "/" + cluster.Namespace, nil
}

// Open finds the owner of each object that a resource wants, and calls use. If it cannot, the report says why.
func (g *Registry) Open(ctx context.Context, k *kube.Client, conn *ceph.Client, cluster *cephv1.CephCluster, resource cephv1.Resource, r *status.Report, use func(*Records)) {
	consumer, err := Consumer(ctx, k, cluster)
	if r.Failed(err) {
		return
	}
	records := For(conn, resource, consumer)
	for _, o := range Wanted(resource) {
		message, err := records.conflictOver(ctx, k, o)
		if r.Failed(err) {
			return
		}
		if record, _ := records.Read(ctx, o); message == "" && record.Owner != records.self { // read just before
			key := reservation{cluster.Status.Ceph.FSID, o}
			if _, busy := g.reserved.LoadOrStore(key, true); busy {
				r.Wait("Retrying", "another resource is taking the %s", o)
				r.Poll()
				return
			}
			defer g.reserved.Delete(key)
			// The pass that had the reservation before may have written a record.
			if _, err = records.load(ctx, o); err == nil {
				message, err = records.conflictOver(ctx, k, o)
			}
		}
		if r.Failed(err) {
			return
		}
		if message != "" {
			records.conflicts = append(records.conflicts, conflict{o, message})
		}
	}
	use(records)
}

// Free reports whether no wanted object belongs to something else. Otherwise the resource is Stalled, and must change nothing.
func (r *Records) Free(report *status.Report) bool {
	for _, c := range r.conflicts {
		report.Stall("NameTaken", "%s", c.message)
		report.After(recheckConflict)
	}
	return len(r.conflicts) == 0
}

// conflictOver says who else has an object, and what to do about that. It is "" if the resource may have the object.
func (r *Records) conflictOver(ctx context.Context, k *kube.Client, o Object) (string, error) {
	record, err := r.Read(ctx, o)
	recorded := record.Owner
	if err != nil || recorded == r.self {
		return "", err
	}
	const rename = "give this resource's object another name, or delete one of the two resources"
	adopt := fmt.Sprintf("to take the %s over, annotate this resource with %s=true", o, cephv1.AnnotationAdopt)
	belongs := fmt.Sprintf("the %s belongs to the %s %s", o, recorded.Kind, recorded.Name)
	neighbours, err := r.neighbours(ctx, k, o.Type)
	if err != nil {
		return "", err
	}
	switch adopts := cephv1.IsSet(r.resource, cephv1.AnnotationAdopt); {
	case recorded == Name{}:
	case recorded.Consumer == "" && r.self.Consumer != "":
		return belongs + " of the CephCluster that runs this Ceph cluster; choose another name", nil
	case recorded.Consumer != r.self.Consumer:
		if !adopts {
			return fmt.Sprintf("%s of the external CephCluster %s; choose another name or, if that resource is gone, %s", belongs, recorded.Consumer, adopt), nil
		}
	case slices.ContainsFunc(neighbours, func(n cephv1.Resource) bool { return kube.KindOf(n) == recorded.Kind && n.GetName() == recorded.Name }):
		return belongs + "; " + rename, nil
	case !adopts:
		return fmt.Sprintf("%s, which no longer exists; create that resource again or, %s", belongs, adopt), nil
	}

	first := r.resource
	for _, other := range neighbours {
		if slices.Contains(Wanted(other), o) && comparePriority(other, first, o) < 0 {
			first = other
		}
	}
	if first != r.resource && (recorded == Name{} || cephv1.IsSet(first, cephv1.AnnotationAdopt)) {
		return fmt.Sprintf("the %s belongs to the %s %s; %s", o, kube.KindOf(first), first.GetName(), rename), nil
	}
	return "", nil
}

// neighbours lists the other resources of the namespace that can want objects of a type.
func (r *Records) neighbours(ctx context.Context, k *kube.Client, t Type) (others []cephv1.Resource, err error) {
	for _, list := range kindsThatWant(t) {
		// Not waiting for the cache keeps a batch of new resources from queueing behind each other's writes.
		if err := k.List(ctx, list, client.InNamespace(r.resource.GetNamespace()), client.UnsafeDisableDeepCopy, client.DisableReadYourWritesConsistency); err != nil {
			return nil, err
		}
		others = append(others, kube.Items[cephv1.Resource](list)...)
	}
	return slices.DeleteFunc(others, func(other cephv1.Resource) bool {
		return other.GetName() == r.self.Name && kube.KindOf(other) == r.self.Kind
	}), nil
}

// comparePriority orders two resources that want an object without a record: first the resource that has managed the
// object, then a resource that has been Ready, then the older resource.
func comparePriority(a, b cephv1.Resource, o Object) int {
	rank := func(r cephv1.Resource) int {
		return slices.Index([]bool{inStatus(r, o) && r.Common().FirstReady != nil, inStatus(r, o), r.Common().FirstReady != nil, true}, true)
	}
	return cmp.Or(rank(a)-rank(b), a.GetCreationTimestamp().Compare(b.GetCreationTimestamp().Time),
		cmp.Compare(a.GetName(), b.GetName()), cmp.Compare(kube.KindOf(a), kube.KindOf(b)))
}
