package ceph

import (
	"context"

	"k8s.io/utils/keymutex"
	ctrl "sigs.k8s.io/controller-runtime"

	cephv1 "github.com/rookery-io/rookery/api/ceph/v1"
	"github.com/rookery-io/rookery/api/common"
	"github.com/rookery-io/rookery/internal/kube/status"
)

// reconcilers is the table from kind to reconciler. It has one row for each of cephv1.Kinds.
func reconcilers(e *Env) Table {
	return Table{
		"CephCluster":                  For(e, &clusterReconciler{e}),
		"CephBlockPool":                For(e, &blockPoolReconciler{e}),
		"CephBlockPoolRadosNamespace":  For(e, &radosNamespaceReconciler{e}),
		"CephClient":                   For(e, &clientReconciler{e}),
		"CephFilesystem":               For(e, &filesystemReconciler{e}),
		"CephFilesystemSubVolumeGroup": For(e, &subVolumeGroupReconciler{e}),
		"CephObjectRealm":              For(e, &objectRealmReconciler{e}),
		"CephObjectZoneGroup":          For(e, &zoneGroupReconciler{e}),
		"CephObjectZone":               For(e, &zoneReconciler{e}),
		"CephObjectStore":              For(e, &objectStoreReconciler{e}),
		"CephObjectStoreAccount":       For(e, &accountReconciler{e}),
		"CephObjectStoreUser":          For(e, &objectUserReconciler{e, keymutex.NewHashed(256)}),
		"CephBucketTopic":              For(e.InAllNamespaces(), &topicReconciler{e, keymutex.NewHashed(16)}),
		"CephBucketNotification":       For(e.InAllNamespaces(), &notificationReconciler{e}),
		"CephCOSIDriver":               For(e, &cosiDriverReconciler{e}),
		"CephNFS":                      For(e, &nfsReconciler{e}),
		"CephNVMeOFGateway":            For(e, &nvmeofReconciler{e}),
		"CephRBDMirror":                For(e, &rbdMirrorReconciler{e}),
		"CephFilesystemMirror":         For(e, &filesystemMirrorReconciler{e}),
	}
}

// Setup adds the reconciler of every kind to a manager.
func Setup(mgr ctrl.Manager, env *Env) error {
	env.owners.Cache = mgr.GetFieldIndexer()
	return reconcilers(env).Setup(mgr, cephv1.Kinds())
}

// DryRun validates obj and runs its kind's Converge, for `kubectl rookery plan`. It does not read the resource, add a
// finalizer or store the status, and env's clients must send no writes. It reports whether the kind is of this group.
func DryRun(ctx context.Context, env *Env, obj cephv1.Resource, r *status.Report) bool {
	return reconcilers(env).DryRun(ctx, obj, r)
}

// needsCluster reports whether a kind depends on the CephCluster of its own namespace. The resources of such a kind
// are reconciled when that cluster changes, and block its deletion.
func needsCluster(kind common.KindInfo) bool { return kind.Parent != "" && !kind.CrossNamespace }
