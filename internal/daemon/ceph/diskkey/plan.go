package diskkey

import (
	"bytes"
	"encoding/json"
	"fmt"
	"slices"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"

	cephv1 "github.com/rookery-io/rookery/api/ceph/v1"
	"github.com/rookery-io/rookery/internal/daemon/ceph/workload"
	"github.com/rookery-io/rookery/internal/kms/request"
)

// locate says where the key of an existing OSD is: in the KMS that it returns, or in the Secret if that is zero.
// The OSD's Deployment may be nil. wanted is the KMS in the spec, which counts only if nothing else tells.
func locate(stored record, d *appsv1.Deployment, wanted request.KMS) request.KMS {
	switch {
	case stored.adopted():
		return stored.KMS
	case usesKMSForRook(d):
		return wanted
	case workload.HasRookTemplate(d):
		return request.KMS{}
	case len(stored.Value) > 0 && (wanted.Provider != request.KMIP || request.IsKey(string(stored.Value))):
		return request.KMS{}
	case len(stored.Value) == 0 && d != nil:
		return requestIn(&d.Spec.Template.Spec).KMS
	default:
		return wanted
	}
}

// usesKMSForRook reports whether a Deployment has Rook's template, with the init container that asks a KMS.
func usesKMSForRook(d *appsv1.Deployment) bool {
	return workload.HasRookTemplate(d) && slices.ContainsFunc(d.Spec.Template.Spec.InitContainers,
		func(c corev1.Container) bool {
			return workload.ContainerEnv(&c, "KMS_PROVIDER")+workload.ContainerEnv(&c, "KMIP_KMS_PROVIDER") != ""
		})
}

// TakeoverObstacle says why the OSDs of a Rook cluster could not fetch their keys after a takeover, or returns "".
func TakeoverObstacle(spec cephv1.KMSSpec, deployments []appsv1.Deployment) string {
	kms, _, err := request.ParseKMS(spec.ConnectionDetails, spec.TokenSecretName)
	for i := range deployments {
		switch d := &deployments[i]; {
		case !usesKMSForRook(d):
		case err != nil:
			return fmt.Sprintf("Deployment %s fetches its key from a KMS, and %v", d.Name, err)
		case kms.Provider == "":
			return fmt.Sprintf("Deployment %s fetches its key from a KMS; set spec.security.kms again", d.Name)
		}
	}
	return ""
}

// requestIn returns the request with which a pod fetches its key. It is zero if the pod uses no KMS.
func requestIn(pod *corev1.PodSpec) (r request.Request) {
	_ = json.Unmarshal([]byte(workload.KeyRequest(pod)), &r) // fails only if there is no request
	return r
}

// planAdoption returns the record of an existing OSD, unless the place of its key is only a guess so far. valid is true
// if the spec's KMS settings are, and ready is true if the OSD runs.
func planAdoption(stored record, d *appsv1.Deployment, wanted request.KMS, valid, ready bool) (_ record, known bool) {
	kms := locate(stored, d, wanted)
	switch {
	case stored.adopted():
		known = true
	case kms.Provider == "":
		// Rook's pod may use a KMS that the spec no longer names. A value may then be a KMIP identifier.
		known = len(stored.Value) > 0 && !usesKMSForRook(d)
	default:
		known = (valid || kms != wanted) && (ready || kms.Provider == request.KMIP && len(stored.Value) > 0)
	}
	stored.KMS = kms
	return stored, known
}

// deletedWithCluster reports whether the cleanup of a cluster deletes a Secret: a key Secret, an archived key Secret
// or the Secret of a rotation. The Secrets of an earlier cluster in the same namespace stay.
func deletedWithCluster(secret *corev1.Secret, fsid string) bool {
	return fsid != "" && recordOf(secret).FSID == fsid
}

// planNewKey returns the record for a PVC that is about to be formatted. An earlier OSD on a PVC with the same name,
// or an earlier attempt, may have left a record. If that record does not fit, it must be archived first.
func planNewKey(stored record, fsid string, wanted request.KMS, newKey string) (next record, archive bool) {
	have := locate(stored, nil, wanted)
	ours := stored.FSID == "" || stored.FSID == fsid
	// The format Job finds a KMIP key by its name, so an identifier that was valid for other settings is dropped.
	if ours && have == wanted && (wanted.Provider != "" || len(stored.Value) > 0) {
		stored.KMS = wanted
		return stored, false
	}
	next = record{KMS: wanted, Written: stored.Written}
	if wanted.Provider == "" {
		next.Value = []byte(newKey)
	}
	return next, len(stored.Value) > 0
}

// backupEntry is the backup of one key Secret.
type backupEntry struct {
	record
	// Previous is the value before the last change, in case that change was a mistake.
	Previous []byte `json:"previous,omitempty"`
}

// mustRestore reports whether a key Secret has lost its key, or is an older copy. The record is zero if the Secret is
// missing. A Secret that someone else has written with a key stays as it is.
func mustRestore(live record, backup backupEntry) bool {
	lost := len(live.Value) == 0 && (len(backup.Value) > 0 || !live.adopted()) && !live.Written.After(backup.Written)
	return backup.adopted() && (lost || (live.adopted() && live.Written.Before(backup.Written)))
}

// nextBackup returns the backup of a key Secret, given its last backup.
func nextBackup(live record, last backupEntry) backupEntry {
	if !live.adopted() || mustRestore(live, last) {
		return last
	}
	if len(last.Value) > 0 && !bytes.Equal(live.Value, last.Value) {
		return backupEntry{live, last.Value}
	}
	return backupEntry{live, last.Previous}
}
