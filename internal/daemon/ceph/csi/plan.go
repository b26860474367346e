package csi

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	corev1 "k8s.io/api/core/v1"
	storagev1 "k8s.io/api/storage/v1"
	"k8s.io/apimachinery/pkg/util/sets"
	"k8s.io/utils/ptr"

	"github.com/rookery-io/rookery/internal/audit"
	"github.com/rookery-io/rookery/internal/ceph"
	"github.com/rookery-io/rookery/internal/kube/status"
	"github.com/rookery-io/rookery/internal/plan"
)

// usage is the evidence of which keys are in use. Both sources are needed: the mons do not see a node that is cut off,
// and Kubernetes has no VolumeAttachments for a driver with attachRequired: false, or for another Kubernetes cluster.
type usage struct {
	// unknown says why the evidence could not be read.
	unknown     string
	namespace   string
	sessions    []ceph.Session
	attachments []storagev1.VolumeAttachment
	volumes     []corev1.PersistentVolume
}

// operation stores the record or, if store is nil, removes Ceph users.
type operation struct {
	store       *userSets
	removeUsers []string
}

// surplus lists the sets beyond the current set and the keep sets before it, oldest first.
func (s *userSets) surplus(keep int) []int64 { return s.Sets[:max(0, len(s.Sets)-1-keep)] }

// planRevocation records when each older set was replaced, and revokes the oldest surplus set if nothing uses it.
func planRevocation(record userSets, keep int, seen *usage, now time.Time) (p plan.Plan[operation]) {
	replaced := map[int64]time.Time{}
	for _, set := range record.surplus(0) {
		replaced[set] = now
	}
	maps.Copy(replaced, record.Replaced)
	p.Sequences = make([][]plan.Step[operation], 1)
	if len(replaced) > len(record.Replaced) {
		record.Replaced = replaced
		p.Then(operation{store: new(record)}, audit.Action{})
	}
	for _, set := range record.surplus(keep) {
		p.Later = append(p.Later, audit.New(audit.Deletes, "KeysRevoked", fmt.Sprint("CSI users of set ", set),
			"removed the CSI users of set %d, because no volume uses them and "+
				"spec.security.cephx.csi.keepPriorKeyCountMax is %d", set, keep))
	}
	if len(p.Later) == 0 {
		return p
	}

	oldest := record.Sets[0]
	if why := seen.whyInUse(&record, oldest); why != "" {
		p.Degrade("OldKeysInUse", "the CSI keys of set %d stay valid, because %s; "+
			"mount every volume again, for example by draining each node, and the keys will be revoked", oldest, why)
		return p
	}
	var users []string
	for _, role := range roles() {
		users = append(users, record.entity(role, oldest))
	}
	p.Then(operation{removeUsers: users}, p.Later[0])
	p.Later, record.Sets, record.Replaced = p.Later[1:], record.Sets[1:], maps.Clone(replaced)
	delete(record.Replaced, oldest)
	p.Then(operation{store: &record}, audit.Action{})
	p.Poll()
	return p
}

// whyInUse says why a set may still be in use, or returns "".
func (u *usage) whyInUse(record *userSets, set int64) string {
	hosts, attachedEarlier, volumes := sets.New[string](), sets.New[string](), sets.New[string]()
	for _, session := range u.sessions {
		if slices.ContainsFunc(roles(), func(r role) bool { return r.mounts && record.entity(r, set) == session.Entity }) {
			hosts.Insert(session.Host())
		}
	}
	for i := range u.attachments {
		if a := &u.attachments[i]; a.CreationTimestamp.Time.Before(record.Replaced[set]) {
			attachedEarlier.Insert(ptr.Deref(a.Spec.Source.PersistentVolumeName, ""))
		}
	}
	for i := range u.volumes {
		name, source := u.volumes[i].Name, u.volumes[i].Spec.CSI
		// The kernel's NFS client has no cephx key.
		usesKey := source != nil && InCluster(source, u.namespace) && !strings.HasSuffix(source.Driver, "nfs.csi.ceph.com")
		if usesKey && attachedEarlier.Has(name) {
			volumes.Insert(name)
		}
	}
	switch {
	case len(hosts) > 0:
		return "clients use them from " + status.List(sets.List(hosts))
	case len(volumes) > 0:
		return "these PersistentVolumes were attached before the rotation: " + status.List(sets.List(volumes))
	default:
		return u.unknown
	}
}

// InCluster reports whether a volume is stored in the cluster of a namespace. Such a volume has the namespace as its
// clusterID, or names a Secret in that namespace.
func InCluster(volume *corev1.CSIPersistentVolumeSource, namespace string) bool {
	return strings.HasSuffix(volume.Driver, ".csi.ceph.com") && (volume.VolumeAttributes["clusterID"] == namespace ||
		slices.ContainsFunc(SecretsOf(volume), func(ref corev1.SecretReference) bool { return ref.Namespace == namespace }))
}

// SecretsOf lists the Secrets that a volume names.
func SecretsOf(volume *corev1.CSIPersistentVolumeSource) (refs []corev1.SecretReference) {
	for _, ref := range []*corev1.SecretReference{
		volume.NodeStageSecretRef, volume.NodePublishSecretRef, volume.NodeExpandSecretRef,
		volume.ControllerPublishSecretRef, volume.ControllerExpandSecretRef,
	} {
		if ref != nil {
			refs = append(refs, *ref)
		}
	}
	return refs
}
