package csi

import (
	"cmp"
	"context"
	"slices"
	"strings"

	cephv1 "github.com/rookery-io/rookery/api/ceph/v1"
	"github.com/rookery-io/rookery/internal/ceph"
	"github.com/rookery-io/rookery/internal/daemon/ceph/owner"
	"github.com/rookery-io/rookery/internal/daemon/ceph/scope"
	"github.com/rookery-io/rookery/internal/kube"
	"github.com/rookery-io/rookery/internal/kube/status"
)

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
