// Package cluster orders the steps of a CephCluster's reconcile, and passes their results along. This file has the
// steps that come before any daemon runs, and quorum.go has the rest.
package cluster

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"time"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"sigs.k8s.io/controller-runtime/pkg/client"

	cephv1 "github.com/rookery-io/rookery/api/ceph/v1"
	"github.com/rookery-io/rookery/internal/audit"
	"github.com/rookery-io/rookery/internal/backup/schedule"
	"github.com/rookery-io/rookery/internal/ceph"
	"github.com/rookery-io/rookery/internal/daemon/ceph/config"
	"github.com/rookery-io/rookery/internal/daemon/ceph/csi"
	"github.com/rookery-io/rookery/internal/daemon/ceph/discovery"
	"github.com/rookery-io/rookery/internal/daemon/ceph/identity"
	"github.com/rookery-io/rookery/internal/daemon/ceph/mon"
	"github.com/rookery-io/rookery/internal/daemon/ceph/network"
	"github.com/rookery-io/rookery/internal/daemon/ceph/osd"
	"github.com/rookery-io/rookery/internal/daemon/ceph/recovery"
	"github.com/rookery-io/rookery/internal/daemon/ceph/scope"
	"github.com/rookery-io/rookery/internal/daemon/ceph/takeover"
	"github.com/rookery-io/rookery/internal/daemon/ceph/upgrade"
	"github.com/rookery-io/rookery/internal/daemon/ceph/version"
	"github.com/rookery-io/rookery/internal/daemon/ceph/workload"
	"github.com/rookery-io/rookery/internal/kube"
	"github.com/rookery-io/rookery/internal/kube/disks"
	"github.com/rookery-io/rookery/internal/kube/status"
)

// Ceph cannot be watched, so a reconcile runs at least this often.
const checkEvery = 10 * time.Second

// Clients are what a reconcile of a CephCluster reads and writes through.
type Clients struct {
	Kube    *kube.Client
	Ceph    *ceph.Connections
	Drivers csi.Drivers
	// Reservations has the disks that EdgeFS has reserved.
	Reservations *disks.Registry
	// DiskHealth may be nil.
	DiskHealth *discovery.HealthCache
	// Backups and Memory are nil in a dry run.
	Backups *schedule.Runner
	Memory  *Memory
}

// steps has the values that the steps of one reconcile share.
type steps struct {
	Clients
	c    scope.Cluster
	snap *scope.Snapshot
	// obj is the resource, and st is its status, which the steps fill in.
	obj *cephv1.CephCluster
	st  *cephv1.ClusterStatus
	r   *status.Report

	id       *identity.Identity
	mons     *identity.Record
	recovery *recovery.Recovery
	// upgradeChecked is true once upgrade.Advance has run.
	upgradeChecked bool
}

// Reconcile takes the cluster's next steps and fills in obj's status.
func Reconcile(ctx context.Context, clients Clients, c scope.Cluster, obj *cephv1.CephCluster, r *status.Report) {
	r.After(checkEvery)
	checks := &c.Spec.HealthCheck.DaemonHealth
	for _, interval := range []string{checks.Status.Interval, checks.Mon.Interval, checks.OSD.Interval} {
		// Validation has already parsed the interval.
		if d, _ := time.ParseDuration(interval); d > 0 {
			r.After(max(time.Second, d))
		}
	}
	clients.Memory = cmp.Or(clients.Memory, &Memory{})
	clients.Memory.inUse.Lock()
	defer clients.Memory.inUse.Unlock()
	s := &steps{Clients: clients, c: c, obj: obj, st: &obj.Status, r: r}
	err := s.run(ctx)
	s.Memory.startPause(len(s.snap.Deployments))
	if damaged := (*identity.DamagedError)(nil); errors.As(err, &damaged) {
		r.Stall("IdentityDamaged", "%v", err)
	} else {
		r.Failed(err)
	}
	if !s.upgradeChecked {
		upgrade.RepeatWait(c.Object, r)
	}
	s.Backups.Ensure(ctx, s.Kube.Live, obj, r)
}

// run is the outline of a reconcile. A step that has to wait reports why, and ends the reconcile without an error.
func (s *steps) run(ctx context.Context) (err error) {
	if s.snap, err = s.Memory.snapshots.Observe(ctx, s.Kube, s.c.Owner()); err != nil {
		return err
	}
	if ready, err := takeover.Ensure(ctx, s.Kube, s.c, s.snap, s.Drivers.Namespace, s.st, s.r); !ready {
		return err
	}
	if err := ensureAccounts(ctx, s.Kube, s.c); err != nil {
		s.r.Degrade("AccountsNotSetUp", "the toolbox's ServiceAccount or the image pull secrets may be missing: %v", err)
	}
	var ok bool
	if s.c, ok = network.Choose(ctx, s.Kube, s.c, s.snap, s.st, s.r); !ok {
		return nil
	}
	if s.c.Spec.External.Enable {
		return s.external(ctx)
	}
	discovery.Ensure(ctx, s.Kube, s.c, s.snap, s.r)
	if audit.DryRun(ctx) && s.st.Version == nil {
		s.previewNewCluster(ctx)
		return nil
	}
	if ready, err := s.ensureIdentityAndImages(ctx); !ready || err != nil {
		return err
	}
	err = errors.Join(s.publishScripts(ctx), config.EnsureOverride(ctx, s.Kube, s.c), s.id.Publish(ctx, s.Kube, s.c))
	if err != nil {
		return err
	}
	s.st.Storage = cmp.Or(s.st.Storage, &cephv1.StorageStatus{})
	s.recovery = &recovery.Recovery{Kube: s.Kube, Cluster: s.c, Snapshot: s.snap, Identity: s.id, Status: s.st}
	if exclusive, err := s.recovery.Load(ctx); err != nil {
		return err
	} else if exclusive {
		s.searchAndRecover(ctx, true, &status.Report{})
		return nil
	}
	s.mons, err = mon.Ensure(ctx, s.Kube, s.c, s.snap, s.id, s.r)
	if damaged := (*identity.DamagedError)(nil); errors.As(err, &damaged) && s.recovery.Requested() {
		s.searchAndRecover(ctx, true, &status.Report{})
		return nil
	} else if s.mons == nil || err != nil {
		return err
	}
	connected := s.runDaemons(ctx)
	if err := s.id.UpdateBackup(ctx, s.Kube, s.c, s.mons, connected); err != nil {
		s.r.Degrade("NoSpareIdentity", "the identity has no current backup outside this namespace: %v", err)
	}
	return nil
}

// ensureIdentityAndImages sets s.id, and adds the FSID and the images to s.c. A new identity is created only once the
// image has been accepted.
func (s *steps) ensureIdentityAndImages(ctx context.Context) (ready bool, err error) {
	if s.id, err = identity.Load(ctx, s.Kube, s.c.Namespace); err != nil {
		return false, err
	}
	if s.id, err = identity.Recover(ctx, s.Kube, s.c, s.id); err != nil {
		return false, err
	}
	images, ok := version.Ensure(ctx, s.Kube, s.c, s.snap, cmp.Or(s.id, &identity.Identity{}).Versions, s.st, s.r)
	if !ok {
		return false, nil
	}
	if s.c = s.c.With("", images); s.id == nil {
		if s.id, err = identity.Create(ctx, s.Kube, s.c, s.snap); err != nil {
			return false, err
		}
	}
	s.st.Ceph = cmp.Or(s.st.Ceph, &cephv1.CephStatus{})
	s.st.Ceph.FSID = s.id.FSID
	if images, err = upgrade.Observe(ctx, s.Kube, s.c, s.snap, s.id, s.st); err != nil {
		return false, err
	}
	s.c = s.c.With(s.id.FSID, images)
	if s.id.SecretIsBeingDeleted() {
		s.r.Degrade("IdentityDeleted", "Secret %s is marked for deletion and will be deleted with this CephCluster; "+
			"keep the backup in Secret %s, which you need to access the data again",
			identity.SecretName, identity.BackupKey(s.c))
	}
	return true, nil
}

// previewNewCluster tells a dry run about the daemons and disks of a cluster that has not started yet.
func (s *steps) previewNewCluster(ctx context.Context) {
	for _, daemons := range []string{status.Count(s.c.Spec.MonCount(), "mon"), status.Count(s.c.Spec.MgrCount(), "mgr")} {
		audit.Expect(ctx, audit.New(audit.Starts, "DaemonCreated", daemons, "starting %s for a new cluster", daemons))
	}
	audit.Expect(ctx, audit.New(audit.Unknown, "NewCluster", "the cluster",
		"the plan does not list the other objects and the Ceph settings of a new cluster"))
	osd.Search(ctx, s.Kube, s.c, s.snap, s.Reservations, &cephv1.StorageStatus{}, s.r)
}

// publishScripts creates the newest revision of the scripts, and deletes the revisions that no pod needs any more.
func (s *steps) publishScripts(ctx context.Context) error {
	ctx = audit.Record(ctx)
	_, err := kube.Apply(ctx, s.Kube, workload.Scripts(s.c))
	for _, name := range workload.UnusedScripts(s.snap) {
		err = errors.Join(err, s.Kube.RemoveNamed(ctx, s.c.Namespace, name, &corev1.ConfigMap{}))
	}
	return err
}

// toolboxAccount is the ServiceAccount of Rook's toolbox. Rook's users add their image pull secrets to it.
const toolboxAccount = "rook-ceph-default"

// ensureAccounts creates the toolbox's ServiceAccount if it is missing, and copies its image pull secrets to the
// ServiceAccount "default", which the cluster's pods use. In the pod templates, a changed list of secrets would
// restart every daemon.
func ensureAccounts(ctx context.Context, k *kube.Client, c scope.Cluster) error {
	toolbox, found, err := k.Named.ServiceAccount(ctx, c.Namespace, toolboxAccount)
	if err != nil {
		return err
	}
	if !found {
		account := &corev1.ServiceAccount{ObjectMeta: c.Owner().Meta(toolboxAccount)}
		err := k.Create(ctx, account, client.FieldOwner(kube.FieldManager), client.DisableReadYourWritesConsistency)
		if apierrors.HasStatusCause(err, corev1.NamespaceTerminatingCause) {
			return nil
		}
		return client.IgnoreAlreadyExists(err)
	}
	if len(toolbox.ImagePullSecrets) == 0 {
		return nil
	}
	account, found, err := k.Named.ServiceAccount(ctx, c.Namespace, "default")
	if !found {
		return err
	}
	before := account.DeepCopy()
	for _, secret := range toolbox.ImagePullSecrets {
		if !slices.Contains(account.ImagePullSecrets, secret) {
			account.ImagePullSecrets = append(account.ImagePullSecrets, secret)
		}
	}
	if len(account.ImagePullSecrets) == len(before.ImagePullSecrets) {
		return nil
	}
	ctx = audit.As(ctx, audit.Changes, "Updated", "ServiceAccount default",
		"added the image pull secrets of ServiceAccount %s to ServiceAccount default, which the pods use", toolboxAccount)
	return k.Patch(ctx, account, client.MergeFromWithOptions(before, client.MergeFromWithOptimisticLock{}),
		client.FieldOwner(kube.FieldManager), client.DisableReadYourWritesConsistency)
}
