package diskkey

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"maps"
	"slices"
	"time"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/utils/ptr"
	"sigs.k8s.io/controller-runtime/pkg/client"

	cephv1 "github.com/rookery-io/rookery/api/ceph/v1"
	"github.com/rookery-io/rookery/internal/audit"
	"github.com/rookery-io/rookery/internal/ceph"
	"github.com/rookery-io/rookery/internal/daemon/ceph/scope"
	"github.com/rookery-io/rookery/internal/daemon/ceph/workload"
	"github.com/rookery-io/rookery/internal/kms/request"
	"github.com/rookery-io/rookery/internal/kube"
	"github.com/rookery-io/rookery/internal/kube/job"
	"github.com/rookery-io/rookery/internal/kube/status"
)

const (
	// RotationApp is the app label of the rotation Jobs. It is also the name of the ConfigMap that contains the time of
	// each OSD's last rotation under the OSD's UUID, and the time at which the rotation was enabled.
	RotationApp = "rookery-key-rotation"
	keyEnabled  = "enabled"
	// labelRotation contains an OSD's UUID on the Secret that exists while the OSD's key is being rotated, and on the
	// Job. The Secret contains the seed and, unless the key is in a KMS, the old key.
	labelRotation = "rookery.io/key-rotation"

	maxFailures = 20
)

// View is what the rotation needs of the rest of the reconcile.
type View struct {
	Client *ceph.Client
	OSDs   []ceph.OSD
	// RollingOut is true while daemons are being restarted. No rotation begins then.
	RollingOut bool
}

// target is an encrypted OSD.
type target struct {
	*appsv1.Deployment
	name scope.Name
	uuid string
	// pvc is "" for an OSD on a node's disks, and kms is zero unless the key is in a KMS.
	pvc string
	kms request.KMS
}

func (t target) configKey() string { return "dm-crypt/osd/" + t.uuid + "/luks" }

// rotation is one reconcile of the key rotation.
type rotation struct {
	*Keeper
	view    View
	enabled bool
	times   *corev1.ConfigMap
	// seeds has the Secrets of the rotations that have begun, by the OSD's UUID.
	seeds  map[string]*corev1.Secret
	places places
}

// Finish takes the next steps of spec.security.keyRotation, and deletes the Jobs that are no longer needed.
// It takes the stored status, and returns the new status.
func (m *Keeper) Finish(
	ctx context.Context, view View, last *cephv1.KeyRotationStatus, r *status.Report,
) *cephv1.KeyRotationStatus {
	for _, name := range m.unusedChecks(view.RollingOut) {
		r.Failed(m.jobs.Delete(ctx, name))
	}
	failed(r, m.keepCopies(ctx, view))
	spec := m.c.Spec.Security.KeyRotation
	schedule, invalid := parseSchedule(spec.Schedule, m.now)
	if spec.Enabled && invalid != nil {
		r.Degrade("InvalidSchedule", "no encryption key is rotated, because spec.security.keyRotation.schedule is not "+
			"valid: %v; use cron syntax, such as \"0 3 * * 0\" or \"@weekly\"", invalid)
	}
	ro := &rotation{Keeper: m, view: view, enabled: spec.Enabled && invalid == nil}
	if !ro.enabled && !slices.Contains(m.snap.ConfigMaps, RotationApp) {
		return nil
	}
	targets := ro.targets()
	if m.err != nil || failed(r, ro.observe(ctx)) || failed(r, ro.removeLeftovers(ctx, targets)) {
		return last
	}

	st := &cephv1.KeyRotationStatus{}
	for _, t := range targets {
		rotated, problem, err := ro.timeOf(t.uuid), "", error(nil)
		r.Failed(ro.replaceStalePod(ctx, t, rotated))
		if !rotated.IsZero() && (st.LastRotation == nil || rotated.After(st.LastRotation.Time)) {
			st.LastRotation = &metav1.Time{Time: rotated}
		}
		if seed := ro.seeds[t.uuid]; seed != nil {
			st.Pending++
			problem, err = ro.advance(ctx, t, seed, lastProblem(last, t))
		} else if !ro.enabled {
			continue
		} else if due := dueAt(schedule, rotated, ro.since(t)); !t.kms.CanRotate() {
			problem = cannotRotate(t.kms)
		} else if !due.After(m.now) {
			st.Pending++
			problem, err = ro.begin(ctx, t)
		} else if st.NextRotation == nil || due.Before(st.NextRotation.Time) {
			st.NextRotation = &metav1.Time{Time: due}
		}
		if failed(r, err); problem != "" && len(st.Failures) < maxFailures {
			st.Failures = append(st.Failures, cephv1.KeyRotationFailure{OSD: t.name.String(), Message: problem})
		}
	}
	if len(st.Failures) > 0 {
		r.Degrade("DiskKeyNotRotated", "the encryption key of %s is not rotated: %s; status.keyRotation lists the OSDs "+
			"with such a problem", st.Failures[0].OSD, st.Failures[0].Message)
	}
	return st
}

func lastProblem(last *cephv1.KeyRotationStatus, t target) string {
	for _, failure := range ptr.Deref(last, cephv1.KeyRotationStatus{}).Failures {
		if failure.OSD == t.name.String() {
			return failure.Message
		}
	}
	return ""
}

// targets lists the OSDs whose keys the operator rotates.
func (ro *rotation) targets() (all []target) {
	for _, d := range encryptedOSDs(ro.snap) {
		t := target{
			Deployment: d, name: scope.NameFromLabels(d.Labels), uuid: workload.OSDUUID(d), pvc: d.Labels[labelOSDPVC],
		}
		if t.pvc != "" {
			t.kms = ro.locate(t.pvc)
		}
		if t.uuid != "" && (t.pvc != "" || workload.EnvOf(d, "ROOK_CV_MODE") == "lvm") {
			all = append(all, t)
		}
	}
	return all
}

// observe reads the rotations and their Jobs, and records when the rotation was enabled.
func (ro *rotation) observe(ctx context.Context) error {
	var seeds corev1.SecretList
	if err := ro.kube.List(ctx, &seeds, client.InNamespace(ro.c.Namespace), client.HasLabels{labelRotation}); err != nil {
		return fmt.Errorf("list the Secrets of the key rotations: %w", err)
	}
	ro.seeds = map[string]*corev1.Secret{}
	for _, seed := range kube.Items[*corev1.Secret](&seeds) {
		if recordOf(seed).FSID == ro.c.FSID {
			ro.seeds[seed.Labels[labelRotation]] = seed
		}
	}
	for i := range ro.snap.Jobs {
		if j := &ro.snap.Jobs[i]; j.Labels[labelRotation] != "" {
			// A Job that cannot start must not block the other OSDs.
			state := ro.jobs.Observe(ctx, j.Name)
			if !state.Finished() && state.Problem.Cause == kube.NoCause && ro.onReadyNode(state) {
				ro.places = append(ro.places, jobNode(state))
			}
		}
	}

	ro.times = &corev1.ConfigMap{}
	found, err := ro.kube.FindLive(ctx, ro.c.Namespace, RotationApp, ro.times)
	if err == nil && !found {
		ro.times = &corev1.ConfigMap{ObjectMeta: ro.c.Owner().Meta(RotationApp)}
		ro.times.Data = map[string]string{keyEnabled: ro.now.UTC().Format(time.RFC3339)}
		return ro.kube.Add(audit.Record(ctx), ro.times)
	}
	if err != nil || ro.enabled != ro.timeOf(keyEnabled).IsZero() {
		return err
	}
	return ro.setTime(ctx, keyEnabled, ro.enabled)
}

// atWork reports whether a Job should be left to finish. A Job on a failed node is deleted, because its pod would keep
// a portable OSD's PVCs from moving.
func (ro *rotation) atWork(s job.State) bool { return s.Started(ro.now) && ro.onReadyNode(s) }

func (ro *rotation) onReadyNode(s job.State) bool {
	node := ro.snap.Node(jobNode(s))
	return node != nil && kube.NodeReady(node)
}

// timeOf returns a time in the ConfigMap. A missing or unreadable time is zero.
func (ro *rotation) timeOf(key string) time.Time {
	t, _ := time.Parse(time.RFC3339, ro.times.Data[key])
	return t
}

// setTime stores the current time under a key, or removes the key.
func (ro *rotation) setTime(ctx context.Context, key string, set bool) error {
	return ro.kube.Edit(audit.Record(ctx), ro.times, func() {
		ro.times.Data = kube.Merge(ro.times.Data, map[string]string{key: ro.now.UTC().Format(time.RFC3339)})
		if !set {
			delete(ro.times.Data, key)
		}
	})
}

func (ro *rotation) since(t target) time.Time {
	return slices.MaxFunc([]time.Time{ro.timeOf(keyEnabled), t.CreationTimestamp.Time}, time.Time.Compare)
}

// removeLeftovers deletes the Jobs of rotations that have ended, and what is stored for OSDs that Ceph no longer has.
func (ro *rotation) removeLeftovers(ctx context.Context, targets []target) (err error) {
	inCeph, running := map[string]bool{keyEnabled: true}, map[string]bool{}
	for _, o := range ro.view.OSDs {
		inCeph[o.UUID] = true
	}
	for _, t := range targets {
		inCeph[t.uuid], running[t.uuid] = true, true
	}
	for i := range ro.snap.Jobs {
		j := &ro.snap.Jobs[i]
		if uuid := j.Labels[labelRotation]; uuid != "" && (ro.seeds[uuid] == nil || !running[uuid]) &&
			!ro.atWork(ro.jobs.Observe(ctx, j.Name)) {
			err = errors.Join(err, ro.jobs.Delete(ctx, j.Name))
		}
	}
	for uuid, seed := range ro.seeds {
		if !inCeph[uuid] {
			err = errors.Join(err, ro.kube.Remove(audit.Record(ctx), seed))
		}
	}
	for _, uuid := range slices.Collect(maps.Keys(ro.times.Data)) {
		if !inCeph[uuid] {
			err = errors.Join(err, ro.setTime(ctx, uuid, false))
		}
	}
	return err
}

// begin stores the seed of a new rotation and starts its first Job, if there is room for that Job.
func (ro *rotation) begin(ctx context.Context, t target) (problem string, err error) {
	unrecorded := t.pvc != "" && !ro.record(t.pvc).adopted()
	if ro.view.RollingOut || !ro.snap.Serving(t.name) || workload.HasRookTemplate(t.Deployment) ||
		workload.DoNotReconcile(t.Deployment) || unrecorded || !new(slices.Clone(ro.places)).take(ro.nodeOf(t.Deployment)) {
		return "", nil
	}
	seed := &corev1.Secret{
		// The Secret has no owner: without its seed, an interrupted rotation leaves an unknown passphrase on the devices.
		ObjectMeta: ro.c.UnownedMeta(RotationApp + "-" + t.uuid), Type: scope.SecretType, Immutable: new(true),
		Data: map[string][]byte{request.SeedFile: []byte(rand.Text() + rand.Text())},
	}
	seed.Labels[labelRotation] = t.uuid
	kube.Annotate(seed, annotationRecord, toJSON(record{}.at(ro.c, ro.now)))
	if t.kms.Provider == "" {
		old, err := ro.storedKey(ctx, t)
		if err != nil {
			return "", err
		} else if old == "" {
			return "the stored key is missing", nil
		}
		seed.Data[request.OldKeyFile] = []byte(old)
	}
	if err := ro.kube.Add(audit.As(ctx, audit.Changes, "RotatingDiskKey", t.name.String(),
		"began to rotate the encryption key of %s, because it is due", t.name), seed); err != nil {
		return "", client.IgnoreAlreadyExists(err)
	}
	return ro.advance(ctx, t, seed, "")
}

// advance takes the next step of a rotation. Between a failed Job and its next result, the problem stays lastProblem.
func (ro *rotation) advance(ctx context.Context, t target, seed *corev1.Secret, lastProblem string) (string, error) {
	p := progress{
		inKMS: t.kms.Provider != "", old: string(seed.Data[request.OldKeyFile]), seed: string(seed.Data[request.SeedFile]),
	}
	var err error
	if !p.inKMS {
		if p.stored, err = ro.storedKey(ctx, t); err != nil {
			return lastProblem, err
		}
		if t.pvc == "" {
			// The old key is removed from the disk only once the copy has the new key.
			if err := ro.copyKey(ctx, t, p.stored); err != nil {
				return lastProblem, err
			}
		}
		p.backedUp = t.pvc == "" || string(ro.backup[t.pvc].Value) == p.stored
	}
	command, obstacle := p.command()
	if errors.Is(obstacle, errKeyChanged) {
		return "", ro.kube.Remove(audit.As(ctx, audit.Changes, "DiskKeyRotationAbandoned", t.name.String(),
			"gave up the rotation of the encryption key of %s, because %v", t.name, obstacle), seed)
	} else if obstacle != nil {
		return obstacle.Error(), nil //nolint:nilerr // it goes into the status, and a retry would not help
	}

	node := ro.nodeOf(t.Deployment)
	want := rotationJob(ro.c, t, seed, command, node)
	have := ro.jobs.Observe(ctx, want.Meta.Name)
	step := job.Next(want, have, ro.now)
	// While the rotation is disabled, only the removal of an old key goes on. Stopping is safe at any point.
	paused := (!ro.enabled && command != request.RemoveKey) || workload.DoNotReconcile(t.Deployment)
	switch {
	case step == job.Done && command == request.AddKey:
		return "", ro.storeKey(ctx, t, request.NextKey(p.old, p.seed))
	case step == job.Done:
		return "", ro.end(ctx, t, seed)
	case have.Phase != job.Missing && !ro.atWork(have) && (paused || jobNode(have) != node):
		return "", ro.jobs.Delete(ctx, want.Meta.Name)
	case paused:
		return "", nil
	case step == job.Create && !ro.places.take(node):
		return lastProblem, nil
	case step.Failing():
		lastProblem = have.Problem.Text
	}
	return lastProblem, ro.jobs.Take(ctx, step, want, have)
}

// storedKey reads the key of an OSD from its Secret or from the mons.
func (ro *rotation) storedKey(ctx context.Context, t target) (string, error) {
	if t.pvc != "" {
		return string(ro.record(t.pvc).Value), nil
	}
	key, err := ro.view.Client.ConfigKey(ctx, t.configKey())
	return string(key), err
}

func (ro *rotation) storeKey(ctx context.Context, t target, key string) error {
	ctx = audit.As(ctx, audit.Changes, "DiskKeyStored", t.name.String(),
		"stored the new encryption key of %s, because it now opens every device of the OSD", t.name)
	if t.pvc == "" {
		return ro.view.Client.SetConfigKey(ctx, t.configKey(), []byte(key))
	}
	stored := ro.record(t.pvc)
	stored.Value = []byte(key)
	return ro.write(ctx, t.pvc, ro.secrets[t.pvc], stored.at(ro.c, ro.now))
}

// end records a rotation, and then deletes its seed. The next reconcile deletes the Job.
func (ro *rotation) end(ctx context.Context, t target, seed *corev1.Secret) error {
	// The stored time is this rotation's if an earlier reconcile got as far as recording the rotation.
	if began := recordOf(seed).Written; ro.timeOf(t.uuid).Before(began) {
		if err := ro.setTime(ctx, t.uuid, true); err != nil {
			return err
		}
	}
	return ro.kube.Remove(audit.As(ctx, audit.Changes, "DiskKeyRotated", t.name.String(),
		"rotated the encryption key of %s; the old key no longer opens its devices", t.name), seed)
}

func (ro *rotation) replaceStalePod(ctx context.Context, t target, rotated time.Time) (err error) {
	for _, pod := range ro.snap.PodsOf(t.name) {
		if hasStaleKey(pod, rotated) && !workload.DoNotReconcile(t.Deployment) {
			err = cmp.Or(err, ro.kube.Remove(audit.As(ctx, audit.Restarts, "DaemonRestarted", t.name.String(),
				"deleted the failing pod of %s, because it fetched its encryption key before the last rotation", t.name), pod))
		}
	}
	return err
}
