package librados

// This file calls librbd directly, because go-ceph v0.40.0 lacks the remote-namespace calls of Ceph 20. Its rbd package
// also needs a build tag for each release of the headers.

/*
#include <errno.h>
#include <stdlib.h>
#include <rbd/librbd.h>

// Ceph 20 added these functions. They are weak symbols, so that an older librbd can be used at build time.
extern int rbd_mirror_remote_namespace_get(rados_ioctx_t, char *, size_t *) __attribute__((weak));
extern int rbd_mirror_remote_namespace_set(rados_ioctx_t, const char *) __attribute__((weak));

static int remote_namespace_get(rados_ioctx_t io, char *name, size_t *size) {
	return rbd_mirror_remote_namespace_get ? rbd_mirror_remote_namespace_get(io, name, size) : -ENOTSUP;
}

static int remote_namespace_set(rados_ioctx_t io, const char *name) {
	return rbd_mirror_remote_namespace_set ? rbd_mirror_remote_namespace_set(io, name) : -ENOTSUP;
}
*/
import "C"

import (
	"cmp"
	"errors"
	"slices"
	"strings"
	"syscall"
	"unsafe"

	"github.com/ceph/go-ceph/rados"

	cephv1 "github.com/rookery-io/rookery/api/ceph/v1"
	"github.com/rookery-io/rookery/internal/ceph"
)

const (
	// librbd fails with ERANGE if a result exceeds these limits.
	maxText  = 8192
	maxPeers = 64
)

// Each list is in the order of librbd's enum.
var (
	modes       = []string{ceph.MirrorDisabled, ceph.MirrorImage, ceph.MirrorPool, ceph.MirrorInitOnly}
	directions  = []string{ceph.PeerRxOnly, ceph.PeerTxOnly, ceph.PeerRxTx}
	imageStates = []string{"unknown", "error", "syncing", "starting_replay", "replaying", "stopping_replay", "stopped"}
)

func nameOf(names []string, value int) string {
	if value >= len(names) {
		return "unknown"
	}
	return names[value]
}

type rbd struct {
	cluster C.rados_t
	io      C.rados_ioctx_t
	context *rados.IOContext
	// texts are freed by Close.
	texts []*C.char
}

func (c conn) OpenRBD(pool, namespace string) (ceph.RBD, error) {
	io, err := c.rados.OpenIOContext(pool)
	if err != nil {
		return nil, translate(err, "")
	}
	io.SetNamespace(namespace)
	return &rbd{cluster: C.rados_t(c.rados.Cluster()), io: C.rados_ioctx_t(io.Pointer()), context: io}, nil
}

func (r *rbd) Close() {
	for _, text := range r.texts {
		C.free(unsafe.Pointer(text))
	}
	r.context.Destroy()
}

func (r *rbd) text(s string) *C.char {
	r.texts = append(r.texts, C.CString(s))
	return r.texts[len(r.texts)-1]
}

func (r *rbd) buffer() (*C.char, *C.size_t) {
	return r.text(strings.Repeat("\x00", maxText)), new(C.size_t(maxText))
}

func check(code C.int) error {
	if code < 0 {
		return &ceph.Error{Errno: syscall.Errno(-code)}
	}
	return nil
}

func (r *rbd) HasNamespace(name string) (bool, error) {
	exists := new(C.bool)
	err := check(C.rbd_namespace_exists(r.io, r.text(name), exists))
	return bool(*exists), err
}

func (r *rbd) CreateNamespace(name string) error {
	return check(C.rbd_namespace_create(r.io, r.text(name)))
}

func (r *rbd) RemoveNamespace(name string) error {
	return check(C.rbd_namespace_remove(r.io, r.text(name)))
}

func (r *rbd) MirrorMode() (string, error) {
	mode := new(C.rbd_mirror_mode_t)
	err := check(C.rbd_mirror_mode_get(r.io, mode))
	return nameOf(modes, int(*mode)), err
}

func (r *rbd) SetMirrorMode(mode string) error {
	return check(C.rbd_mirror_mode_set(r.io, C.rbd_mirror_mode_t(slices.Index(modes, mode))))
}

func (r *rbd) RemoteNamespace() (string, error) {
	name, size := r.buffer()
	err := check(C.remote_namespace_get(r.io, name, size))
	return C.GoString(name), err
}

func (r *rbd) SetRemoteNamespace(name string) error {
	return check(C.remote_namespace_set(r.io, r.text(name)))
}

func (r *rbd) ImageStates() (map[string]int, error) {
	const room = 32
	states, counts, size := make([]C.rbd_mirror_image_status_state_t, room), make([]C.int, room), new(C.size_t(room))
	code := C.rbd_mirror_image_status_summary(r.io, unsafe.SliceData(states), unsafe.SliceData(counts), size)
	if err := check(code); err != nil {
		return nil, err
	}
	found := map[string]int{}
	for i := range *size {
		found[nameOf(imageStates, int(states[i]))] += int(counts[i])
	}
	return found, nil
}

func (r *rbd) SiteName() (string, error) {
	name, size := r.buffer()
	err := check(C.rbd_mirror_site_name_get(r.cluster, name, size))
	return C.GoString(name), err
}

func (r *rbd) Peers() (found []cephv1.MirrorPeer, err error) {
	peers, count := make([]C.rbd_mirror_peer_site_t, maxPeers), new(C.int(maxPeers))
	if err := check(C.rbd_mirror_peer_site_list(r.io, unsafe.SliceData(peers), count)); err != nil {
		return nil, err
	}
	for _, p := range peers[:*count] {
		found = append(found, cephv1.MirrorPeer{
			UUID: C.GoString(p.uuid), Direction: nameOf(directions, int(p.direction)), SiteName: C.GoString(p.site_name),
			MirrorUUID: C.GoString(p.mirror_uuid), ClientName: C.GoString(p.client_name),
		})
	}
	C.rbd_mirror_peer_site_list_cleanup(unsafe.SliceData(peers), *count)
	return found, nil
}

func (r *rbd) AddPeer(site, client string) (string, error) {
	uuid, size := r.buffer()
	code := C.rbd_mirror_peer_site_add(r.io, uuid, *size, C.RBD_MIRROR_PEER_DIRECTION_RX, r.text(site), r.text(client))
	return C.GoString(uuid), check(code)
}

func (r *rbd) PeerAccess(uuid string) (access ceph.PeerAccess, err error) {
	names, namesSize := r.buffer()
	values, valuesSize := r.buffer()
	count := new(C.size_t)
	err = check(C.rbd_mirror_peer_site_get_attributes(r.io, r.text(uuid), names, namesSize, values, valuesSize, count))
	if errors.Is(err, syscall.ENOENT) {
		return access, nil
	}
	if err != nil {
		return access, err
	}
	value := strings.Split(C.GoStringN(values, maxText), "\x00")
	for i, name := range strings.Split(C.GoStringN(names, maxText), "\x00")[:*count] {
		switch name {
		case "mon_host":
			access.MonHost = value[i]
		case "key":
			access.Key = value[i]
		}
	}
	return access, nil
}

func (r *rbd) SetPeerAccess(uuid string, access ceph.PeerAccess) error {
	id, names, values := r.text(uuid), r.text("mon_host\x00key"), r.text(access.MonHost+"\x00"+access.Key)
	peers, err := r.Peers()
	err = cmp.Or(err,
		check(C.rbd_mirror_peer_site_set_attributes(r.io, id, names, values, 2)),
		check(C.rbd_mirror_peer_site_set_client_name(r.io, id, r.text(access.Client))))
	onlySends := func(p cephv1.MirrorPeer) bool { return p.UUID == uuid && p.Direction == ceph.PeerTxOnly }
	if err == nil && slices.ContainsFunc(peers, onlySends) {
		err = check(C.rbd_mirror_peer_site_set_direction(r.io, id, C.RBD_MIRROR_PEER_DIRECTION_RX_TX))
	}
	return err
}

func (r *rbd) RemovePeer(uuid string) error {
	return check(C.rbd_mirror_peer_site_remove(r.io, r.text(uuid)))
}
