// Package owner gives each object in Ceph one owner, and records that owner in the mons' key-value store.
//
// A record names its owner by kind and name, so that a resource which is restored from a backup owns what it owned before.
package owner

import (
	"path"
	"strings"

	"sigs.k8s.io/controller-runtime/pkg/client"

	cephv1 "github.com/rookery-io/rookery/api/ceph/v1"
)

// Type is a type of object in Ceph. Its value is part of the record's key.
type Type string

// The types.
const (
	TypePool           Type = "pool"
	TypeUser           Type = "user"
	TypeFilesystem     Type = "filesystem"
	TypeRealm          Type = "realm"
	TypeRadosNamespace Type = "rados-namespace"
	TypeSubvolumeGroup Type = "subvolume-group"
	TypeNFSCluster     Type = "nfs-cluster"
	TypeMirrorDaemons  Type = "mirror-daemons"
	TypeCSIUsers       Type = "csi-users"
)

// Object names something in Ceph.
type Object struct {
	Type Type
	Name string
}

func (o Object) String() string { return strings.ReplaceAll(string(o.Type), "-", " ") + " " + o.Name }

func (o Object) key() string { return "rookery/owners/" + string(o.Type) + "/" + o.Name }

// Pool is the pool of a name.
func Pool(name string) Object { return Object{TypePool, name} }

// User is a cephx entity.
func User(entity string) Object { return Object{TypeUser, entity} }

// FSPeerUser is the user that a source cluster writes to a filesystem as. The mgr takes no name with a second dot.
func FSPeerUser(fs string) Object {
	return User("client.fs-mirror-peer-" + strings.ReplaceAll(fs, ".", "_"))
}

// Main is the object that a resource stands for.
func Main(resource cephv1.Resource) Object {
	switch r := resource.(type) {
	case *cephv1.CephBlockPool:
		return Pool(r.PoolName())
	case *cephv1.CephClient:
		return User("client." + r.UserName())
	case *cephv1.CephBlockPoolRadosNamespace:
		return Object{TypeRadosNamespace, path.Join(r.Spec.BlockPoolName, r.RadosName())}
	case *cephv1.CephFilesystem:
		return Object{TypeFilesystem, r.Name}
	case *cephv1.CephFilesystemSubVolumeGroup:
		return Object{TypeSubvolumeGroup, r.Spec.FilesystemName + "/" + r.GroupName()}
	case *cephv1.CephObjectStore:
		return Object{TypeRealm, r.Name}
	case *cephv1.CephNFS:
		return Object{TypeNFSCluster, r.Name}
	case *cephv1.CephRBDMirror:
		return Object{TypeMirrorDaemons, "rbd"}
	case *cephv1.CephFilesystemMirror:
		return Object{TypeMirrorDaemons, "cephfs"}
	default:
		return Object{TypeCSIUsers, "all"}
	}
}

// StorePool is one of the pools that a store has for itself.
func StorePool(store, use string) string { return store + ".rgw." + use }

// StorePoolUses lists the uses of those pools, with the data pool first.
func StorePoolUses() []string {
	return []string{"buckets.data", "meta", "log", "control", "otp", "buckets.index", "buckets.non-ec"}
}

// Wanted lists every object that a resource's spec asks for, those with derived names too.
func Wanted(resource cephv1.Resource) []Object {
	objects := []Object{Main(resource)}
	switch r := resource.(type) {
	case *cephv1.CephFilesystem:
		for _, name := range r.PoolNames() {
			objects = append(objects, Pool(name))
		}
		if r.Spec.Mirroring.Enabled {
			objects = append(objects, FSPeerUser(r.Name))
		}
	case *cephv1.CephObjectStore:
		if r.Spec.DataPool.IsSet() {
			for _, use := range StorePoolUses() {
				objects = append(objects, Pool(StorePool(r.Name, use)))
			}
		}
	}
	return objects
}

// kindsThatWant has an empty list for each kind of which two resources can want one object of a type.
func kindsThatWant(t Type) []client.ObjectList {
	switch t {
	case TypePool:
		return []client.ObjectList{&cephv1.CephBlockPoolList{}, &cephv1.CephFilesystemList{}, &cephv1.CephObjectStoreList{}}
	case TypeUser:
		return []client.ObjectList{&cephv1.CephClientList{}, &cephv1.CephFilesystemList{}}
	case TypeRadosNamespace:
		return []client.ObjectList{&cephv1.CephBlockPoolRadosNamespaceList{}}
	case TypeSubvolumeGroup:
		return []client.ObjectList{&cephv1.CephFilesystemSubVolumeGroupList{}}
	case TypeMirrorDaemons:
		return []client.ObjectList{&cephv1.CephRBDMirrorList{}, &cephv1.CephFilesystemMirrorList{}}
	default:
		return nil
	}
}

// inStatus reports whether a resource's status shows that it has managed an object. It stands in for a record,
// which objects of format version 1 lack.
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
		if o.Type == TypePool {
			return r.Status.Pools[o.Name].PoolID != 0
		}
		if o.Type == TypeUser {
			return len(r.Status.Info) > 0
		}
	case *cephv1.CephObjectStore:
		if o.Type == TypePool {
			return r.Status.Pools[o.Name].PoolID != 0
		}
		return r.Status.Realm != "" || r.Status.FirstReady != nil
	}
	return resource.Common().FirstReady != nil
}
