// Package schedule uploads a CephCluster's backups to S3, as spec.backup asks.
package schedule

import (
	"cmp"
	"context"
	"sync"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"

	cephv1 "github.com/rookery-io/rookery/api/ceph/v1"
	"github.com/rookery-io/rookery/internal/audit"
	"github.com/rookery-io/rookery/internal/backup"
	"github.com/rookery-io/rookery/internal/kube"
	"github.com/rookery-io/rookery/internal/kube/status"
)

const (
	attemptTimeout = 5 * time.Minute
	// The delay after a failure doubles from firstRetry to lastRetry.
	firstRetry = 30 * time.Second
	lastRetry  = 15 * time.Minute
)

// Runner runs each backup in a goroutine, and keeps the outcome for a later reconcile. If the operator stops before
// the status has that outcome, the backup is still due and runs again.
type Runner struct {
	now     func() time.Time
	timeout time.Duration

	mutex       sync.Mutex
	byNamespace map[string]*attempts
}

// NewRunner returns a Runner for all clusters.
func NewRunner() *Runner {
	return &Runner{now: time.Now, timeout: attemptTimeout, byNamespace: map[string]*attempts{}}
}

// attempts is the state of one cluster's backups with one set of recipients and S3 settings.
type attempts struct {
	cluster  types.UID
	settings string

	// running delivers the outcome of the attempt in progress. It is nil if there is none.
	running chan outcome
	cancel  context.CancelFunc

	success outcome
	// failure is the error of the last attempt, or nil.
	failure error
	delay   time.Duration
	retryAt time.Time
}

type outcome struct {
	started time.Time
	object  string
	err     error
}

// Ensure starts a backup that is due, and fills in status.backup. It never waits. api must not be a cache.
func (s *Runner) Ensure(ctx context.Context, api client.Reader, cluster *cephv1.CephCluster, r *status.Report) {
	if s == nil || audit.DryRun(ctx) {
		return
	}
	s.mutex.Lock()
	defer s.mutex.Unlock()
	a, spec, now := s.attemptsOf(cluster), cluster.Spec.Backup, s.now()
	if spec == nil {
		cluster.Status.Backup = nil
		return
	}
	a.receive(ctx, spec, now)

	st := cmp.Or(cluster.Status.Backup, &cephv1.BackupStatus{})
	cluster.Status.Backup = st
	// The success is written in every reconcile, because an earlier write of the status may have failed.
	if a.success.object != "" {
		st.LastSuccess, st.Object, st.SettingsHash = new(metav1.NewTime(a.success.started)), a.success.object, a.settings
	}
	due, err := nextDue(spec, st, a.settings, now)
	if r.Failed(err) {
		return
	}
	st.NextDue = metav1.NewTime(due)
	if a.failure != nil {
		r.Degrade("BackupFailed", "the backup to the bucket %s failed and is retried: %v", spec.S3.Bucket, a.failure)
	}
	hasData := cluster.Status.FirstQuorum != nil && cluster.Status.Recovery == nil
	if hasData && a.running == nil && !now.Before(due) && !now.Before(a.retryAt) {
		ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), s.timeout)
		running, cluster := make(chan outcome, 1), cluster.DeepCopy()
		a.running, a.cancel = running, cancel
		go func() {
			defer cancel()
			object, err := run(ctx, api, cluster, now)
			running <- outcome{started: now.Truncate(time.Second), object: object, err: err}
		}()
	}
}

// attemptsOf cancels and forgets the attempts for an earlier CephCluster or earlier settings. It returns nil for a
// cluster without spec.backup.
func (s *Runner) attemptsOf(cluster *cephv1.CephCluster) *attempts {
	spec, settings := cluster.Spec.Backup, ""
	if spec != nil {
		settings = kube.Hash(cephv1.BackupSpec{Recipients: spec.Recipients, S3: spec.S3})
	}
	if a := s.byNamespace[cluster.Namespace]; a != nil && a.cluster == cluster.UID && a.settings == settings {
		return a
	} else if a != nil && a.running != nil {
		a.cancel()
	}
	delete(s.byNamespace, cluster.Namespace)
	if spec != nil {
		s.byNamespace[cluster.Namespace] = &attempts{cluster: cluster.UID, settings: settings}
	}
	return s.byNamespace[cluster.Namespace]
}

// receive takes the outcome of an attempt that has ended.
func (a *attempts) receive(ctx context.Context, spec *cephv1.BackupSpec, now time.Time) {
	select {
	case ended := <-a.running:
		a.running, a.failure = nil, ended.err
		if ended.err != nil {
			a.delay = min(max(2*a.delay, firstRetry), lastRetry)
			a.retryAt = now.Add(a.delay)
			return
		}
		a.success, a.delay = ended, 0
		audit.Note(ctx, "BackupUploaded", "bucket "+spec.S3.Bucket,
			"uploaded the backup %s to the bucket %s, because a backup was due", ended.object, spec.S3.Bucket)
	default:
	}
}

// nextDue follows the schedule once there is a backup with the current settings. Until then a backup is due at once,
// and the time stays the same so that an alert can tell how late that backup is.
func nextDue(spec *cephv1.BackupSpec, st *cephv1.BackupStatus, settings string, now time.Time) (time.Time, error) {
	switch {
	case st.LastSuccess != nil && st.SettingsHash == settings:
		return spec.NextAfter(st.LastSuccess.Time)
	case !st.NextDue.IsZero() && st.NextDue.Time.Before(now):
		return st.NextDue.Time, nil
	default:
		return now.Truncate(time.Second), nil
	}
}

// run makes one backup, and returns the name of its object.
func run(ctx context.Context, api client.Reader, cluster *cephv1.CephCluster, now time.Time) (string, error) {
	spec := cluster.Spec.Backup
	recipients, err := backup.ParseRecipients(spec.Recipients)
	if err != nil {
		return "", err
	}
	destination, err := openBucket(ctx, api, cluster.Namespace, spec.S3)
	if err != nil {
		return "", err
	}
	archive, err := backup.Collect(ctx, api, cluster, now)
	if err != nil {
		return "", err
	}
	file, err := backup.Seal(archive, recipients...)
	if err != nil {
		return "", err
	}
	object := spec.S3.Prefix + cluster.Namespace + "-" + archive.Created.Format("20060102T150405Z") + ".json.gz.age"
	return object, destination.put(ctx, object, file)
}
