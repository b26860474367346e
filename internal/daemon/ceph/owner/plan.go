package owner

import (
	"cmp"
	"fmt"
	"slices"

	cephv1 "github.com/rookery-io/rookery/api/ceph/v1"
	"github.com/rookery-io/rookery/internal/kube"
)

// candidate is a resource that wants objects in Ceph.
type candidate struct {
	resource cephv1.Resource
	self     Name
}

// conflict says who else has an object, and what to do about that. It returns "" if the resource may have the object.
// recorded is the owner in the object's record, and others has the other resources that may have a right to it.
func (c candidate) conflict(o Object, recorded Name, others []cephv1.Resource) string {
	const rename = "give this resource's object another name, or delete one of the two resources"
	adopt := fmt.Sprintf("to take the %s over, annotate this resource with %s=true", o, cephv1.AnnotationAdopt)
	belongs := fmt.Sprintf("the %s belongs to the %s %s", o, recorded.Kind, recorded.Name)
	switch adopts := cephv1.IsSet(c.resource, cephv1.AnnotationAdopt); {
	case recorded == c.self:
		return ""
	case recorded == Name{}:
	case recorded.Consumer == "" && c.self.Consumer != "":
		return belongs + " of the CephCluster that runs this Ceph cluster; choose another name"
	case recorded.Consumer != c.self.Consumer:
		if !adopts {
			return fmt.Sprintf("%s of the external CephCluster %s; choose another name or, if that resource is gone, %s",
				belongs, recorded.Consumer, adopt)
		}
	case c.succeeds(recorded) && slices.ContainsFunc(others, c.servesThisZone):
		return ""
	case c.succeeds(recorded) && slices.ContainsFunc(others, recorded.names):
		return belongs + "; to turn that store into a multisite store, set its spec.zone.name to " + c.self.Name
	case slices.ContainsFunc(others, recorded.names):
		return belongs + "; " + rename
	case !adopts:
		return fmt.Sprintf("%s, which no longer exists; create that resource again or, %s", belongs, adopt)
	}

	first := c.resource
	for _, other := range others {
		if slices.Contains(Wanted(other), o) && comparePriority(other, first, o) < 0 {
			first = other
		}
	}
	if first != c.resource && (recorded == Name{} || cephv1.IsSet(first, cephv1.AnnotationAdopt)) {
		return fmt.Sprintf("the %s belongs to the %s %s; %s", o, kube.KindOf(first), first.GetName(), rename)
	}
	return ""
}

// succeeds reports whether the resource is a zone, and the recorded owner is the store with the same name.
func (c candidate) succeeds(recorded Name) bool {
	return c.self.Kind == "CephObjectZone" && recorded.Kind == "CephObjectStore" && recorded.Name == c.self.Name
}

func (c candidate) servesThisZone(other cephv1.Resource) bool {
	store, ok := other.(*cephv1.CephObjectStore)
	return ok && store.Name == c.self.Name && store.ZoneName() == c.self.Name
}

// owns reports whether the resource has created or adopted an object. taken is true if conflict has found a conflict.
func (c candidate) owns(o Object, recorded Name, taken bool) bool {
	return recorded == c.self || (recorded == Name{} && !taken && inStatus(c.resource, o))
}

func (n Name) names(resource cephv1.Resource) bool {
	return n.Kind == kube.KindOf(resource) && n.Name == resource.GetName()
}

// comparePriority orders two resources that want an object without a record: first the resource that has managed the
// object, then a resource that has been Ready, then the older resource.
func comparePriority(a, b cephv1.Resource, o Object) int {
	rank := func(r cephv1.Resource) int {
		managed, wasReady := inStatus(r, o), r.Common().FirstReady != nil
		return slices.Index([]bool{managed && wasReady, managed, wasReady, true}, true)
	}
	return cmp.Or(rank(a)-rank(b), a.GetCreationTimestamp().Compare(b.GetCreationTimestamp().Time),
		cmp.Compare(a.GetName(), b.GetName()), cmp.Compare(kube.KindOf(a), kube.KindOf(b)))
}

// inStatus reports whether a resource's status shows that it has managed an object. It replaces the record, which
// objects of format version 1 lack. A kind that is newer than that format needs no case here.
func inStatus(resource cephv1.Resource, o Object) bool {
	switch r := resource.(type) {
	case *cephv1.CephBlockPool:
		return r.Status.PoolID != 0
	case *cephv1.CephClient:
		return r.Status.Entity == o.Name
	case *cephv1.CephBlockPoolRadosNamespace:
		return r.Status.Info != nil
	case *cephv1.CephFilesystemSubVolumeGroup:
		return len(r.Status.Info) > 0
	case *cephv1.CephFilesystem:
		if o.Type == typePool {
			return r.Status.Pools[o.Name].PoolID != 0
		}
		if o.Type == typeUser {
			return len(r.Status.Info) > 0
		}
	case *cephv1.CephObjectStore:
		if o.Type == typePool {
			return r.Status.Pools[o.Name].PoolID != 0
		}
		return o == Main(r) && (r.Status.Realm != "" || r.Status.FirstReady != nil)
	}
	return o == Main(resource) && resource.Common().FirstReady != nil
}
