// Package owner gives each object in Ceph one owner, and records that owner in the mons' key-value store.
//
// A record names its owner by kind and name, so a resource that is restored from a backup still owns its objects.
package owner

import (
	"path"
	"strings"

	cephv1 "github.com/rookery-io/rookery/api/ceph/v1"
	"github.com/rookery-io/rookery/internal/kube"
)

const typePool, typeUser = "pool", "user"

// Object names something in Ceph. Both fields are part of its record's key.
type Object struct {
	Type string
	Name string
}

func (o Object) String() string { return strings.ReplaceAll(o.Type, "-", " ") + " " + o.Name }

func (o Object) key() string { return "rookery/owners/" + o.Type + "/" + o.Name }

// Pool is the pool with a name.
func Pool(name string) Object { return Object{typePool, name} }

// User is a cephx entity.
func User(entity string) Object { return Object{typeUser, entity} }

// Zone is the zone of a CephObjectZone, or the realm and the zone that a store has to itself. Format version 1 has
// only the second, which gives the type its name.
func Zone(name string) Object { return Object{"realm", name} }

// FSPeerUser is the user with which a source cluster writes to a filesystem. The mgr rejects names with a second dot.
func FSPeerUser(fs string) Object {
	return User("client.fs-mirror-peer-" + strings.ReplaceAll(fs, ".", "_"))
}

// Main is the object that a resource represents. By default it is named after the resource's kind and name, so a new
// kind needs no case here.
func Main(resource cephv1.Resource) Object {
	switch r := resource.(type) {
	case *cephv1.CephBlockPool:
		return Pool(r.PoolName())
	case *cephv1.CephClient:
		return User("client." + r.UserName())
	case *cephv1.CephBlockPoolRadosNamespace:
		return Object{"rados-namespace", path.Join(r.Spec.BlockPoolName, r.RadosName())}
	case *cephv1.CephFilesystem:
		return Object{"filesystem", r.Name}
	case *cephv1.CephFilesystemSubVolumeGroup:
		return Object{"subvolume-group", r.Spec.FilesystemName + "/" + r.GroupName()}
	case *cephv1.CephObjectStore:
		if r.ZoneName() != "" {
			return Object{"gateways", r.Name}
		}
		return Zone(r.Name)
	case *cephv1.CephObjectZone:
		return Zone(r.Name)
	case *cephv1.CephNFS:
		return Object{"nfs-cluster", r.Name}
	case *cephv1.CephRBDMirror:
		return Object{"mirror-daemons", "rbd"}
	case *cephv1.CephFilesystemMirror:
		return Object{"mirror-daemons", "cephfs"}
	case *cephv1.CephCluster:
		return Object{"csi-users", "all"}
	default:
		return Object{strings.ToLower(kube.KindOf(r)), r.GetName()}
	}
}

// StorePool names one of the own pools of a store or a zone.
func StorePool(store, use string) string { return store + ".rgw." + use }

// StorePoolUses lists the uses of those pools, with the data pool first.
func StorePoolUses() []string {
	return []string{"buckets.data", "meta", "log", "control", "otp", "buckets.index", "buckets.non-ec"}
}

// Wanted lists every object that a resource's spec asks for, including those with derived names. A kind with pools
// names them in a method PoolNames.
func Wanted(resource cephv1.Resource) []Object {
	objects := []Object{Main(resource)}
	if r, ok := resource.(interface{ PoolNames() []string }); ok {
		for _, name := range r.PoolNames() {
			objects = append(objects, Pool(name))
		}
	}
	switch r := resource.(type) {
	case *cephv1.CephFilesystem:
		if r.Spec.Mirroring.Enabled {
			objects = append(objects, FSPeerUser(r.Name))
		}
	case interface{ ZonePools() cephv1.ZonePools }:
		if spec := r.ZonePools(); spec.Data.IsSet() {
			for _, use := range StorePoolUses() {
				objects = append(objects, Pool(StorePool(spec.Zone, use)))
			}
		}
	}
	return objects
}
