package rgw

import (
	"cmp"
	"slices"
	"strings"

	"k8s.io/utils/ptr"

	cephv1 "github.com/rookery-io/rookery/api/ceph/v1"
	"github.com/rookery-io/rookery/internal/ceph"
	"github.com/rookery-io/rookery/internal/rgwadmin"
)

// Preserved reports whether a store's data stays in Ceph when its resource is deleted. That includes a store whose spec
// names no pools, because a CephObjectZone or an administrator created those.
func Preserved(store *cephv1.CephObjectStore) bool {
	return store.Spec.PreservePoolsOnDelete || keepsPools(store.ZonePools())
}

// ZonePreserved is Preserved for a zone.
func ZonePreserved(zone *cephv1.CephObjectZone) bool {
	return ptr.Deref(zone.Spec.PreservePoolsOnDelete, true) || keepsPools(zone.ZonePools())
}

func keepsPools(spec cephv1.ZonePools) bool {
	return spec.Shared.PreserveRadosNamespaceDataOnDelete || (!spec.Data.IsSet() && sharedPool(spec) == "")
}

// removalState is what a reconcile has observed of a deleted store.
type removalState struct {
	preserved, ownsRealm bool
	// gatewaysStopped is observed before the pools are listed, so no gateway has written since the listing.
	gatewaysStopped bool
	// zoneNotEmpty is true if the Job that removes the realm has found buckets or users.
	zoneNotEmpty bool
}

// removalStep is one step in the removal of a store.
type removalStep int

const (
	waitForGateways removalStep = iota
	reportNotEmpty
	removeRealm
	destroyPools
	removeGatewayUser
)

// planRemoval lists the remaining steps for a deleted store. A step runs only once the step before it is complete.
func planRemoval(s removalState) []removalStep {
	switch {
	case !s.gatewaysStopped:
		return []removalStep{waitForGateways}
	case s.preserved:
		return []removalStep{removeGatewayUser}
	case !s.ownsRealm:
		return []removalStep{destroyPools, removeGatewayUser}
	case s.zoneNotEmpty:
		return []removalStep{reportNotEmpty}
	default:
		return []removalStep{removeRealm, destroyPools, removeGatewayUser}
	}
}

// inSharedNamespace reports whether an object is in a RADOS namespace STORE.PART of a store with shared pools.
func inSharedNamespace(o ceph.Object) bool {
	builtin := []string{"users.uid", "users.keys", "users.email", "users.swift"}
	return strings.Contains(o.Namespace, ".") && !slices.Contains(builtin, o.Namespace)
}

// isData reports whether an object of a data pool is user data. Only the first part of an S3 object counts, because
// the other parts remain for hours after its deletion.
func isData(o ceph.Object) bool {
	_, name, _ := strings.Cut(o.Name, "_")
	return o.Namespace != "" || (!strings.HasPrefix(name, "_shadow_") && !strings.HasPrefix(name, "_multipart_"))
}

// metadataType returns "buckets" or "users" for an object that is a bucket or a user of a zone, and otherwise "".
func metadataType(spec cephv1.ZonePools, pool string, o ceph.Object) string {
	in := func(namespace string) bool {
		return o.Namespace == spec.Zone+".meta."+namespace || (o.Namespace == namespace && pool == ownPool(spec, "meta"))
	}
	builtIn := []string{cephv1.OperatorUser, cephv1.DashboardUser}
	switch {
	case in("root") && !strings.HasPrefix(o.Name, "."):
		return "buckets"
	case in("users.uid") && !slices.Contains(builtIn, o.Name) && !strings.HasSuffix(o.Name, ".buckets"):
		return "users"
	default:
		return ""
	}
}

// ownsUser reports whether a resource has created or adopted a store's user.
func ownsUser(obj *cephv1.CephObjectStoreUser, live *rgwadmin.User) bool {
	return live != nil && live.Owner() == obj.Namespace
}

// mayManageUser reports whether a resource may create or change a user. inSecret has the keys in the resource's
// Secret, which Rook may have created. Without a key of the user, only the store's own namespace may adopt a user
// that has no owner: for another namespace, that would be a way to get someone else's keys.
func mayManageUser(obj *cephv1.CephObjectStoreUser, live *rgwadmin.User, inSecret rgwadmin.Keys) bool {
	if live == nil || (live.Owner() == "" && slices.Contains(live.OwnKeys(), inSecret)) {
		return true
	}
	return cmp.Or(live.Owner(), obj.StoreNamespace()) == obj.Namespace
}

// losesKeys reports whether a user's keys are revoked, because the store no longer allows the resource's namespace.
func losesKeys(obj *cephv1.CephObjectStoreUser, store *cephv1.CephObjectStore, live *rgwadmin.User) bool {
	return !store.AllowsUsersIn(obj.Namespace) && obj.Status.FirstReady != nil &&
		ownsUser(obj, live) && len(live.OwnKeys()) > 0
}

// mayManageTopic reports whether a resource may create or change a topic. All namespaces share a store's topic names,
// and whoever changes a topic receives its events. A topic without an owner is adopted only from the store's own
// namespace, or by the resource in whose status Rook has recorded it.
func mayManageTopic(obj *cephv1.CephBucketTopic, live *rgwadmin.Topic) bool {
	if live == nil || (live.Options[ownerOption] == "" && obj.Status.ARN != "") {
		return true
	}
	return cmp.Or(live.Options[ownerOption], obj.Spec.ObjectStoreNamespace) == obj.Namespace
}
