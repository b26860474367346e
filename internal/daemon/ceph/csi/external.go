package csi

import (
	"cmp"
	"context"
	"slices"
	"strconv"
	"strings"

	cephv1 "github.com/rookery-io/rookery/api/ceph/v1"
	"github.com/rookery-io/rookery/internal/ceph"
	"github.com/rookery-io/rookery/internal/daemon/ceph/owner"
	"github.com/rookery-io/rookery/internal/daemon/ceph/scope"
	"github.com/rookery-io/rookery/internal/kube"
	"github.com/rookery-io/rookery/internal/kube/status"
)

// EnsureExternalUsers is EnsureUsers for an external cluster. Users that it has not created are only read: the cluster
// that runs Ceph, and other Kubernetes clusters, mount volumes with their keys.
func EnsureExternalUsers(ctx context.Context, k *kube.Client, c scope.Cluster, client *ceph.Client, st *cephv1.CSIKeyStatus, r *status.Report) {
	consumer, err := owner.Consumer(ctx, k, c.Object)
	if r.Failed(err) {
		return
	}
	owners, object := owner.For(client, c.Object, consumer), owner.Main(c.Object)
	record, errRecord := owners.Read(ctx, object)
	l, errLedger := ceph.LoadRecord[ledger](ctx, client, ledgerKey)
	users, errUsers := client.Users(ctx)
	if r.Failed(cmp.Or(errRecord, errLedger, errUsers)) {
		return
	}
	exist := slices.ContainsFunc(users, func(u ceph.User) bool { return strings.HasPrefix(u.Entity, "client."+rbdProvisioner) })
	if c.Spec.CSI.SkipUserCreation || !exist || record.Owner.Consumer == consumer || cephv1.IsSet(c.Object, cephv1.AnnotationAdopt) {
		if c.Spec.CSI.SkipUserCreation || !r.Failed(owners.Set(ctx, object)) {
			EnsureUsers(ctx, k, c, client, st, r)
		}
		return
	}

	if len(l.Sets) == 0 {
		l = newestSet(users)
	}
	current := l.Sets[len(l.Sets)-1]
	for _, role := range roles() {
		if i := slices.IndexFunc(users, func(u ceph.User) bool { return u.Entity == role.entity(&l, current) }); i < 0 {
			r.Degrade("CSIUserMissing", "the external cluster has no user %s; create it there, or import the drivers' Secrets", role.entity(&l, current))
		} else {
			r.Failed(publishUser(ctx, k, c, role, role.id(&l, current), users[i].Key))
		}
	}
	*st = cephv1.CSIKeyStatus{CephxKeyStatus: l.Key, PriorKeyCount: len(l.Sets) - 1}
	if c.Spec.Security.Cephx.CSI.Generation() > max(1, l.Key.KeyGeneration) {
		r.Degrade("KeysNotRotated", "the CSI users were not created for this CephCluster, so it does not rotate their keys; "+
			"rotate them where they were created or, if nothing else uses them, annotate this CephCluster with %s=true", cephv1.AnnotationAdopt)
	}
}

// newestSet describes users that another operator has made.
func newestSet(users []ceph.User) ledger {
	l := ledger{Sets: []int64{1}}
	for _, u := range users {
		if set, err := strconv.ParseInt(strings.TrimPrefix(u.Entity, "client."+rbdProvisioner+"."), 10, 64); err == nil && set >= l.Sets[0] {
			l.Sets[0], l.Numbered = set, true
		}
	}
	return l
}
