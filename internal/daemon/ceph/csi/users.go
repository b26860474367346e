// Package csi gives Ceph's CSI drivers what they need of a cluster: four users, its address, and a profile for each clusterID.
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
	"github.com/rookery-io/rookery/internal/ceph"
	"github.com/rookery-io/rookery/internal/daemon/ceph/keys"
	"github.com/rookery-io/rookery/internal/daemon/ceph/scope"
	"github.com/rookery-io/rookery/internal/kube"
	"github.com/rookery-io/rookery/internal/kube/status"
)

const (
	ledgerKey = "rookery/csi-keys"

	rbdProvisioner    = "csi-rbd-provisioner"
	cephFSProvisioner = "csi-cephfs-provisioner"
)

// role is one of the drivers' users.
type role struct {
	name string
	// mounts says that a mounted volume holds this user's key.
	mounts bool
	caps   ceph.Caps
}

func roles() []role {
	// The provisioners fence off the clients of a node that was lost.
	const fence = ", allow command 'osd blocklist'"
	return []role{
		{rbdProvisioner, false, ceph.Caps{"mon": "profile rbd" + fence, "mgr": "allow rw", "osd": "profile rbd"}},
		{"csi-rbd-node", true, ceph.Caps{"mon": "profile rbd", "mgr": "allow rw", "osd": "profile rbd"}},
		{cephFSProvisioner, false, ceph.Caps{"mon": "allow r" + fence, "mgr": "allow rw", "mds": "allow *", "osd": "allow rw tag cephfs metadata=*"}},
		{"csi-cephfs-node", true, ceph.Caps{"mon": "allow r", "mgr": "allow rw", "mds": "allow rw", "osd": "allow rwx tag cephfs metadata=*, allow rw tag cephfs data=*"}},
	}
}

func secretName(role string) string { return "rook-" + role }

// id is the role's user in one set. A mounted volume cannot take a new key, so each rotation makes a new set.
func (r role) id(l *ledger, set int64) string {
	if set == 1 && !l.Numbered {
		return r.name
	}
	return fmt.Sprintf("%s.%d", r.name, set)
}

func (r role) entity(l *ledger, set int64) string { return "client." + r.id(l, set) }

// ledger describes the sets of users. The mons keep it, and it is written before the users that it names.
type ledger struct {
	Key cephv1.CephxKeyStatus `json:"key"`
	// Sets lists those that may exist, with the current one last.
	Sets []int64 `json:"sets"`
	// Numbered says that the first set has its number in its names too, as Rook's may.
	Numbered bool `json:"numbered,omitempty"`
	// Replaced has, for each older set, a time by which the drivers' Secrets no longer held that set.
	Replaced map[int64]time.Time `json:"replaced,omitempty"`
}

// firstLedger goes on with the users that the drivers have, if they have any.
func firstLedger(ctx context.Context, k *kube.Client, c scope.Cluster, holder *keys.Holder) (ledger, error) {
	l, secret := ledger{Key: holder.First(c.CSIKeyType()), Sets: []int64{1}}, &corev1.Secret{}
	if found, err := k.FindLive(ctx, c.Namespace, secretName(rbdProvisioner), secret); !found {
		return l, err
	}
	l.Key.KeyType = cmp.Or(ceph.KeyTypeOf(string(secret.Data["userKey"])), l.Key.KeyType)
	if set, err := strconv.ParseInt(strings.TrimPrefix(string(secret.Data["userID"]), rbdProvisioner+"."), 10, 64); err == nil && set > 0 {
		l.Sets, l.Numbered = []int64{set}, true
	}
	return l, nil
}

// EnsureUsers keeps the drivers' users and their Secrets, and describes their keys.
func EnsureUsers(ctx context.Context, k *kube.Client, c scope.Cluster, client *ceph.Client, st *cephv1.CSIKeyStatus, r *status.Report) {
	if c.Spec.CSI.SkipUserCreation {
		*st = cephv1.CSIKeyStatus{}
		return
	}
	spec := &c.Spec.Security.Cephx
	holder := &keys.Holder{Client: client, Cluster: c.Object, Spec: spec.CSI.CephxKeySpec, Field: "spec.security.cephx.csi"}
	stored, err := ceph.LoadRecord[ledger](ctx, client, ledgerKey)
	if r.Failed(err) {
		return
	}
	l := stored
	if len(l.Sets) == 0 {
		if l, err = firstLedger(ctx, k, c, holder); r.Failed(err) {
			return
		}
	} else if next, due := holder.Next(l.Key, r); due {
		l.Key, l.Sets = next, append(l.Sets, max(l.Sets[len(l.Sets)-1]+1, next.KeyGeneration))
	}
	keyType, ok := holder.Usable(ctx, l.Key.KeyType, r)
	if !ok || (len(l.Sets) != len(stored.Sets) && r.Failed(ceph.SaveRecord(ctx, client, ledgerKey, l))) {
		return
	}

	current := l.Sets[len(l.Sets)-1]
	if r.Failed(cmp.Or(ceph.Together(roles(), func(role role) error {
		user, err := client.EnsureTypedUser(ctx, role.entity(&l, current), role.caps, keyType)
		if err == nil {
			err = publishUser(ctx, k, c, role, role.id(&l, current), user.Key)
		}
		return err
	})...)) {
		return
	}
	revokeOldest(ctx, k, c, client, &l, r)
	*st = cephv1.CSIKeyStatus{CephxKeyStatus: l.Key, PriorKeyCount: len(l.Sets) - 1}
}

func publishUser(ctx context.Context, k *kube.Client, c scope.Cluster, role role, id, key string) error {
	data := map[string][]byte{"userID": []byte(id), "userKey": []byte(key)}
	if strings.HasPrefix(role.name, "csi-cephfs-") {
		// The CephFS and NFS drivers of ceph-csi 3.12 read only these names.
		data["adminID"], data["adminKey"] = data["userID"], data["userKey"]
	}
	_, err := kube.Apply(ctx, k, &corev1.Secret{ObjectMeta: c.Owner().Meta(secretName(role.name)), Type: scope.SecretType, Data: data})
	return err
}
