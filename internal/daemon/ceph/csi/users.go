// Package csi gives Ceph's CSI drivers what they need for a cluster: four Ceph users, the mons' addresses, and a
// ClientProfile for each clusterID.
package csi

import (
	"cmp"
	"context"
	"fmt"
	"strconv"
	"strings"
	"time"

	corev1 "k8s.io/api/core/v1"

	cephv1 "github.com/rookery-io/rookery/api/ceph/v1"
	"github.com/rookery-io/rookery/internal/audit"
	"github.com/rookery-io/rookery/internal/ceph"
	"github.com/rookery-io/rookery/internal/daemon/ceph/child"
	"github.com/rookery-io/rookery/internal/daemon/ceph/keys"
	"github.com/rookery-io/rookery/internal/daemon/ceph/scope"
	"github.com/rookery-io/rookery/internal/kube"
	"github.com/rookery-io/rookery/internal/kube/status"
)

const (
	recordKey = "rookery/csi-keys"

	rbdProvisioner    = "csi-rbd-provisioner"
	cephFSProvisioner = "csi-cephfs-provisioner"
)

// role is one of the drivers' users.
type role struct {
	name string
	// mounts is true if a volume uses this user's key for as long as it is mounted.
	mounts bool
	caps   ceph.Caps
}

func roles() []role {
	// The provisioners blocklist the clients of a node that has failed.
	const fence = ", allow command 'osd blocklist'"
	return []role{
		{rbdProvisioner, false, ceph.Caps{"mon": "profile rbd" + fence, "mgr": "allow rw", "osd": "profile rbd"}},
		{"csi-rbd-node", true, ceph.Caps{"mon": "profile rbd", "mgr": "allow rw", "osd": "profile rbd"}},
		{cephFSProvisioner, false, ceph.Caps{
			"mon": "allow r" + fence, "mgr": "allow rw", "mds": "allow *", "osd": "allow rw tag cephfs metadata=*",
		}},
		{"csi-cephfs-node", true, ceph.Caps{
			"mon": "allow r", "mgr": "allow rw", "mds": "allow rw",
			"osd": "allow rwx tag cephfs metadata=*, allow rw tag cephfs data=*",
		}},
	}
}

func secretName(role string) string { return "rook-" + role }

// userSets is the record of the sets of users. A mounted volume cannot switch to a new key, so each rotation creates
// a new set. The record is stored in a config-key, before the users that it names are created.
type userSets struct {
	Key cephv1.CephxKeyStatus `json:"key"`
	// Sets lists the sets that may exist, with the current set last.
	Sets []int64 `json:"sets"`
	// Numbered is true if the users of set 1 have the number in their names too, as Rook's users may.
	Numbered bool `json:"numbered,omitempty"`
	// Replaced has, for each older set, a time by which the drivers' Secrets no longer contained that set.
	Replaced map[int64]time.Time `json:"replaced,omitempty"`
}

func (s *userSets) current() int64 { return s.Sets[len(s.Sets)-1] }

func (s *userSets) entity(r role, set int64) string {
	if set == 1 && !s.Numbered {
		return "client." + r.name
	}
	return fmt.Sprintf("client.%s.%d", r.name, set)
}

// setNumber returns the number in the ID of an RBD provisioner, or 0 if the ID has no number.
func setNumber(id string) int64 {
	set, _ := strconv.ParseInt(strings.TrimPrefix(id, rbdProvisioner+"."), 10, 64)
	return set
}

// firstRecord adopts the users in the drivers' Secrets, if those exist.
func firstRecord(ctx context.Context, k *kube.Client, namespace string, key cephv1.CephxKeyStatus) (userSets, error) {
	record, secret := userSets{Key: key, Sets: []int64{1}}, &corev1.Secret{}
	if found, err := k.FindLive(ctx, namespace, secretName(rbdProvisioner), secret); !found {
		return record, err
	}
	record.Key.KeyType = cmp.Or(ceph.KeyTypeOf(string(secret.Data["userKey"])), key.KeyType)
	if set := setNumber(string(secret.Data["userID"])); set > 0 {
		record.Sets, record.Numbered = []int64{set}, true
	}
	return record, nil
}

// EnsureUsers creates the drivers' Ceph users and their Secrets, rotates their keys, and describes the keys in st.
func EnsureUsers(
	ctx context.Context, k *kube.Client, c scope.Cluster, client *ceph.Client, st *cephv1.CSIKeyStatus, r *status.Report,
) {
	if c.Spec.CSI.SkipUserCreation {
		*st = cephv1.CSIKeyStatus{}
		return
	}
	spec := c.Spec.Security.Cephx.CSI.CephxKeySpec
	holder := &keys.Holder{Client: client, Cluster: c.Object, Spec: spec, Field: "spec.security.cephx.csi"}
	record, err := ceph.LoadRecord[userSets](ctx, client, recordKey)
	if r.Failed(err) {
		return
	}
	stored, writing := len(record.Sets), child.WritingKeyrings(ctx, "the CSI drivers")
	if stored == 0 {
		if record, err = firstRecord(ctx, k, c.Namespace, holder.First(c.CSIKeyType())); r.Failed(err) {
			return
		}
	} else if next, due := holder.Next(record.Key, r); due {
		record.Key, record.Sets = next, append(record.Sets, max(record.current()+1, next.KeyGeneration))
		writing = audit.As(ctx, audit.Changes, "KeysRotated", "the CSI drivers",
			"switched the CSI drivers to the users of set %d, because %s asks for new keys", record.current(), holder.Field)
	}
	keyType, ok := holder.Usable(ctx, record.Key.KeyType, r)
	if !ok || (len(record.Sets) != stored && r.Failed(ceph.SaveRecord(writing, client, recordKey, record))) {
		return
	}
	if r.Failed(cmp.Or(ceph.Together(roles(), func(role role) error {
		user, err := client.EnsureTypedUser(writing, record.entity(role, record.current()), role.caps, keyType)
		if err == nil {
			err = publishUser(writing, k, c, role, user)
		}
		return err
	})...)) {
		return
	}
	revokeOldest(ctx, k, c, client, &record, r)
	*st = cephv1.CSIKeyStatus{CephxKeyStatus: record.Key, PriorKeyCount: len(record.Sets) - 1}
}

func publishUser(ctx context.Context, k *kube.Client, c scope.Cluster, role role, user ceph.User) error {
	data := map[string][]byte{"userID": []byte(strings.TrimPrefix(user.Entity, "client.")), "userKey": []byte(user.Key)}
	if strings.HasPrefix(role.name, "csi-cephfs-") {
		// The CephFS and NFS drivers of ceph-csi 3.12 read only these names.
		data["adminID"], data["adminKey"] = data["userID"], data["userKey"]
	}
	meta := c.Owner().Meta(secretName(role.name))
	_, err := kube.Apply(ctx, k, &corev1.Secret{ObjectMeta: meta, Type: scope.SecretType, Data: data})
	return err
}
