package diskkey

import (
	"bytes"
	"context"
	"errors"
	"maps"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"

	cephv1 "github.com/rookery-io/rookery/api/ceph/v1"
	"github.com/rookery-io/rookery/internal/audit"
	"github.com/rookery-io/rookery/internal/daemon/ceph/scope"
	"github.com/rookery-io/rookery/internal/daemon/ceph/workload"
	"github.com/rookery-io/rookery/internal/kms/request"
	"github.com/rookery-io/rookery/internal/kube"
	"github.com/rookery-io/rookery/internal/kube/job"
	"github.com/rookery-io/rookery/internal/kube/status"
)

// Keeper looks after the keys of the existing OSDs during one reconcile.
type Keeper struct {
	*Keys
	kube *kube.Client
	snap *scope.Snapshot
	jobs job.Runner
	// backup has the entries that are known to be stored.
	backup map[string]backupEntry
	// checks has the names of the check Jobs that this reconcile needs.
	checks []string
	// err is set if the key Secrets could not be read.
	err error
}

var podsWithKeys = scope.GroupPods(func(pod *corev1.Pod) bool {
	return slices.ContainsFunc(pod.Spec.Volumes, func(v corev1.Volume) bool { return v.Name == keyVolume })
})

// Maintain restores, adopts and backs up the key Secrets, and lets the OSDs follow an edit of spec.security.kms once
// their keys can be read with the new settings. Call it before the OSDs' pods are built, and call Finish afterwards.
func Maintain(ctx context.Context, k *kube.Client, c scope.Cluster, snap *scope.Snapshot, r *status.Report) *Keeper {
	m := &Keeper{Keys: newKeys(c, snap), kube: k, snap: snap, jobs: snap.JobRunner(k)}
	if m.refusal != "" {
		r.Degrade("InvalidKMS", "%s; until then, no encrypted OSD is made on PVCs, and existing OSDs keep their settings",
			m.refusal)
	} else if len(m.ignored) > 0 {
		r.Degrade("KMSSettingIgnored", "spec.security.kms.connectionDetails has unsupported settings, which have no "+
			"effect: %s; remove them", status.List(m.ignored))
	}
	encrypted := func(set cephv1.DeviceSet) bool { return set.Encrypted }
	// A config or a node's template can ask for encryption too. The format Job's pod is then the first sign of a key.
	if len(m.deployments) == 0 && !slices.ContainsFunc(c.Spec.Storage.StorageClassDeviceSets, encrypted) &&
		len(podsWithKeys.In(snap)) == 0 {
		return m
	}
	if m.secrets, m.err = listSecrets(ctx, k, c); r.Failed(m.err) {
		return m
	}
	stored, errBackup := m.loadBackup(ctx)
	failed(r, m.restore(ctx))
	accounts := map[request.KMS]bool{}
	for _, pvc := range slices.Sorted(maps.Keys(m.deployments)) {
		failed(r, m.adopt(ctx, pvc))
		accounts[m.locate(pvc)] = true
	}
	for kms := range accounts {
		r.Failed(ensureAccount(ctx, k, c, kms))
	}
	failed(r, m.storeIdentifiers(ctx))
	m.followSpec(ctx, r)
	if errBackup == nil {
		errBackup = m.updateBackup(ctx, stored)
	}
	if errBackup != nil {
		r.Degrade("NoKeyBackup", "the OSDs' encryption keys have no current backup outside this namespace: %v", errBackup)
	}
	return m
}

// failed is r.Failed, but does not report a conflict. The change that caused the conflict triggers another reconcile.
func failed(r *status.Report, err error) bool { return apierrors.IsConflict(err) || r.Failed(err) }

func (m *Keeper) record(pvc string) record { return recordOf(m.secrets[pvc]) }

// write changes a key Secret, and lets the rest of the reconcile see the change.
func (m *Keeper) write(ctx context.Context, pvc string, live *corev1.Secret, r record) error {
	secret, err := writeRecord(ctx, m.kube, m.c, pvc, live, r)
	if err == nil {
		m.secrets[pvc] = secret
	}
	return err
}

// restore writes the backup's entries to the Secrets that are missing or older, as long as their PVCs exist.
func (m *Keeper) restore(ctx context.Context) (err error) {
	for _, pvc := range slices.Sorted(maps.Keys(m.backup)) {
		if mustRestore(m.record(pvc), m.backup[pvc]) {
			err = errors.Join(err, m.restoreSecret(ctx, pvc, m.backup[pvc]))
		}
	}
	return err
}

func (m *Keeper) restoreSecret(ctx context.Context, pvc string, entry backupEntry) error {
	if found, err := m.kube.Find(ctx, m.c.Namespace, pvc, &corev1.PersistentVolumeClaim{}); !found {
		return err
	}
	live, err := findSecret(ctx, m.kube, m.c, pvc)
	if err != nil || !mustRestore(recordOf(live), entry) {
		return err
	}
	if value := recordOf(live).Value; len(value) > 0 && !bytes.Equal(value, entry.Value) {
		if err := archiveSecret(ctx, m.kube, m.c, live); err != nil {
			return err
		}
	}
	subject := "Secret " + request.KeyName(pvc)
	return m.write(audit.As(ctx, audit.Changes, "DiskKeyRestored", subject, "restored %s from its backup in Secret %s, "+
		"because it was missing or older", subject, backupKey(m.c)), pvc, live, entry.record)
}

// adopt records where an OSD's key is, if Rook or an administrator has stored the key.
func (m *Keeper) adopt(ctx context.Context, pvc string) error {
	if m.record(pvc).adopted() {
		return nil
	}
	live, err := findSecret(ctx, m.kube, m.c, pvc)
	if err != nil {
		return err
	}
	stored, d := recordOf(live), m.deployments[pvc]
	next, known := planAdoption(stored, d, m.wanted, m.refusal == "", kube.DeploymentReady(d))
	if !known {
		return nil
	}
	if !stored.adopted() {
		next = next.at(m.c, m.now)
	}
	subject := "Secret " + request.KeyName(pvc)
	return m.write(audit.As(ctx, audit.Changes, "DiskKeyAdopted", subject,
		"recorded in %s where the encryption key of PVC %s is, so that it outlives the CephCluster", subject, pvc),
		pvc, live, next)
}

// storeIdentifiers stores the KMIP identifiers that pods have reported. Rook can find a key only by its identifier.
func (m *Keeper) storeIdentifiers(ctx context.Context) (err error) {
	for _, pod := range m.snap.Pods {
		pvc := pod.Labels[labelOSDPVC]
		for _, c := range pod.Status.InitContainerStatuses {
			if c.Name != workload.KeyFetcherName || c.State.Terminated == nil {
				continue
			}
			id, reported := strings.CutPrefix(c.State.Terminated.Message, request.IDMessage)
			if !reported || m.secrets[pvc] == nil || len(m.secrets[pvc].Data[dataKey]) > 0 {
				continue
			}
			if stored := m.record(pvc); stored.KMS == requestIn(&pod.Spec).KMS {
				stored.Value = []byte(id)
				err = errors.Join(err, m.write(audit.Record(ctx), pvc, m.secrets[pvc], stored.at(m.c, m.now)))
			}
		}
	}
	return err
}

// followSpec gives the OSDs the KMS settings in the spec, and reports the OSDs that cannot get them.
func (m *Keeper) followSpec(ctx context.Context, r *status.Report) {
	var lost, elsewhere, outdated []string
	for _, pvc := range slices.Sorted(maps.Keys(m.deployments)) {
		switch stored, kms := m.record(pvc), m.locate(pvc); {
		case m.isLost(pvc):
			lost = append(lost, request.KeyName(pvc))
		case m.refusal != "" || kms == m.wanted:
		case kms.Provider != m.wanted.Provider:
			elsewhere = append(elsewhere, pvc)
		case stored.adopted():
			outdated = append(outdated, pvc)
		}
	}
	if len(lost) > 0 {
		r.Degrade("DiskKeyMissing", "these Secrets are missing or have no key %s, so their OSDs cannot start again: %s; "+
			"restore them from your backup, or replace the OSDs while they still run", dataKey, status.List(lost))
	}
	if len(elsewhere) > 0 {
		r.Degrade("DiskKeysElsewhere", "the encryption keys of these PVCs are not where spec.security.kms says: %s; keys "+
			"are never moved, so keep their Secrets, and any earlier KMS with its credentials, until you have replaced "+
			"these OSDs", status.List(elsewhere))
	}
	if len(outdated) == 0 {
		return
	}
	outdated = outdated[:min(len(outdated), maxChecked)]
	r.Failed(ensureAccount(ctx, m.kube, m.c, m.wanted))
	passed, problem, err := m.check(ctx, settingsCheck, m.wanted, outdated)
	if r.Failed(err); problem != "" {
		r.Degrade("KMSEditRefused", "the existing OSDs keep their earlier KMS settings, because their keys cannot be "+
			"read with those in spec.security.kms: %s", problem)
	} else if !passed {
		r.Wait("CheckingKMS", "checking that the OSDs' keys can be read with the settings in spec.security.kms")
	}
	for i := 0; passed && i < len(outdated); i++ {
		pvc := outdated[i]
		stored, subject := m.record(pvc), "Secret "+request.KeyName(pvc)
		stored.KMS = m.wanted
		failed(r, m.write(audit.As(ctx, audit.Changes, "KMSSettingsChanged", subject,
			"recorded the new KMS settings in %s, because the key can be read with them", subject),
			pvc, m.secrets[pvc], stored.at(m.c, m.now)))
	}
}

// isLost reports whether the key of a PVC belongs in its Secret, and is not there.
func (m *Keeper) isLost(pvc string) bool {
	return m.locate(pvc).Provider == "" && len(m.record(pvc).Value) == 0
}
