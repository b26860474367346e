// Package csi gives Ceph's CSI drivers what they need for a cluster: four Ceph users, the mons' addresses, and a
// ClientProfile for each clusterID.
package csi

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	corev1 "k8s.io/api/core/v1"
	storagev1 "k8s.io/api/storage/v1"

	cephv1 "github.com/rookery-io/rookery/api/ceph/v1"
	"github.com/rookery-io/rookery/internal/audit"
	"github.com/rookery-io/rookery/internal/ceph"
	"github.com/rookery-io/rookery/internal/daemon/ceph/child"
	"github.com/rookery-io/rookery/internal/daemon/ceph/keys"
	"github.com/rookery-io/rookery/internal/daemon/ceph/owner"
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
	clientKey := &keys.ClientKey{Client: client, Cluster: c.Object, Spec: spec, Field: "spec.security.cephx.csi"}
	record, err := ceph.LoadRecord[userSets](ctx, client, recordKey)
	if r.Failed(err) {
		return
	}
	stored, writing := len(record.Sets), child.WritingKeyrings(ctx, "the CSI drivers")
	if stored == 0 {
		if record, err = firstRecord(ctx, k, c.Namespace, clientKey.First(c.CSIKeyType())); r.Failed(err) {
			return
		}
	} else if next, due := clientKey.Next(record.Key, r); due {
		record.Key, record.Sets = next, append(record.Sets, max(record.current()+1, next.KeyGeneration))
		writing = audit.As(ctx, audit.Changes, "KeysRotated", "the CSI drivers",
			"switched the CSI drivers to the users of set %d, because %s asks for new keys", record.current(), clientKey.Field)
	}
	keyType, ok := clientKey.AllowType(ctx, record.Key.KeyType, r)
	if !ok || (len(record.Sets) != stored && r.Failed(ceph.SaveRecord(writing, client, recordKey, record))) {
		return
	}
	if r.Failed(cmp.Or(ceph.Concurrently(roles(), func(role role) error {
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

// revokeOldest removes the oldest set of users if the spec does not keep it and no volume is mounted with it.
// The drivers' Secrets must already contain the current set.
func revokeOldest(
	ctx context.Context, k *kube.Client, c scope.Cluster, client *ceph.Client, record *userSets, r *status.Report,
) {
	// The snapshot's time would be too early: it is from before the Secrets were written.
	now, keep := time.Now(), int(c.Spec.Security.Cephx.CSI.KeepPriorKeyCountMax)
	var seen usage
	if len(record.surplus(keep)) > 0 {
		seen = observeUsage(ctx, k, client, c.Namespace, record)
	}
	p := planRevocation(*record, keep, &seen, now)
	p.Run(ctx, r, func(ctx context.Context, op operation) error {
		if op.store == nil {
			return cmp.Or(ceph.Concurrently(op.removeUsers, func(user string) error { return client.RemoveUser(ctx, user) })...)
		}
		*record = *op.store
		return ceph.SaveRecord(ctx, client, recordKey, record)
	})
}

// observeUsage reads the evidence about the oldest set. Volumes are not cached, so it lists them only if no session
// shows that the set is in use.
func observeUsage(ctx context.Context, k *kube.Client, client *ceph.Client, namespace string, record *userSets) usage {
	sessions, err := client.Sessions(ctx)
	if err != nil {
		return usage{unknown: fmt.Sprintf("the mons' clients cannot be listed (%v)", err)}
	}
	if seen := (usage{sessions: sessions}); seen.whyInUse(record, record.Sets[0]) != "" {
		return seen
	}
	var attachments storagev1.VolumeAttachmentList
	var volumes corev1.PersistentVolumeList
	if err := errors.Join(k.Live.List(ctx, &attachments), k.Live.List(ctx, &volumes)); err != nil {
		return usage{unknown: fmt.Sprintf("the attached volumes cannot be listed (%v)", err)}
	}
	return usage{namespace: namespace, sessions: sessions, attachments: attachments.Items, volumes: volumes.Items}
}

// EnsureExternalUsers is EnsureUsers for an external cluster. It never changes users that were not created for this
// CephCluster, because other Kubernetes clusters mount volumes with their keys.
func EnsureExternalUsers(
	ctx context.Context, k *kube.Client, c scope.Cluster, client *ceph.Client, st *cephv1.CSIKeyStatus, r *status.Report,
) {
	consumer, err := owner.Consumer(ctx, k, c.Object)
	if r.Failed(err) {
		return
	}
	owners, object := owner.For(client, c.Object, consumer), owner.Main(c.Object)
	ownership, errOwner := owners.Read(ctx, object)
	record, errSets := ceph.LoadRecord[userSets](ctx, client, recordKey)
	users, errUsers := client.Users(ctx)
	if r.Failed(cmp.Or(errOwner, errSets, errUsers)) {
		return
	}
	isProvisioner := func(u ceph.User) bool { return strings.HasPrefix(u.Entity, "client."+rbdProvisioner) }
	ours := ownership.Owner.Consumer == consumer || cephv1.IsSet(c.Object, cephv1.AnnotationAdopt)
	if c.Spec.CSI.SkipUserCreation || ours || !slices.ContainsFunc(users, isProvisioner) {
		if c.Spec.CSI.SkipUserCreation || !r.Failed(owners.Set(ctx, object)) {
			EnsureUsers(ctx, k, c, client, st, r)
		}
		return
	}

	if len(record.Sets) == 0 {
		record = newestSet(users)
	}
	for _, role := range roles() {
		entity := record.entity(role, record.current())
		if i := slices.IndexFunc(users, func(u ceph.User) bool { return u.Entity == entity }); i >= 0 {
			r.Failed(publishUser(ctx, k, c, role, users[i]))
		} else {
			r.Degrade("CSIUserMissing", "the external cluster has no user %s; "+
				"create it there, or import the drivers' Secrets", entity)
		}
	}
	*st = cephv1.CSIKeyStatus{CephxKeyStatus: record.Key, PriorKeyCount: len(record.Sets) - 1}
	if c.Spec.Security.Cephx.CSI.Generation() > max(1, record.Key.KeyGeneration) {
		r.Degrade("KeysNotRotated", "the CSI users were not created for this CephCluster, so their keys are not "+
			"rotated; rotate them where they were created or, if nothing else uses them, "+
			"annotate this CephCluster with %s=true", cephv1.AnnotationAdopt)
	}
}

// newestSet describes the newest users that another operator has created.
func newestSet(users []ceph.User) userSets {
	record := userSets{Sets: []int64{1}}
	for _, u := range users {
		if set := setNumber(strings.TrimPrefix(u.Entity, "client.")); set >= record.Sets[0] {
			record.Sets[0], record.Numbered = set, true
		}
	}
	return record
}
