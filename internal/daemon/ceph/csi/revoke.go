package csi

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	corev1 "k8s.io/api/core/v1"
	storagev1 "k8s.io/api/storage/v1"
	"k8s.io/apimachinery/pkg/util/sets"
	"k8s.io/utils/ptr"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/rookery-io/rookery/internal/audit"
	"github.com/rookery-io/rookery/internal/ceph"
	"github.com/rookery-io/rookery/internal/daemon/ceph/scope"
	"github.com/rookery-io/rookery/internal/kube"
	"github.com/rookery-io/rookery/internal/kube/status"
)

// revokeOldest removes the oldest set of users if the spec does not keep it and no volume is mounted with it.
// The drivers' Secrets must already hold the current set.
func revokeOldest(ctx context.Context, k *kube.Client, c scope.Cluster, client *ceph.Client, l *ledger, r *status.Report) {
	keep := c.Spec.Security.Cephx.CSI.KeepPriorKeyCountMax
	if k.Preview != nil || (l.noteReplaced(time.Now()) && r.Failed(ceph.SaveRecord(ctx, client, ledgerKey, l))) || len(l.Sets) <= int(keep)+1 {
		return
	}
	oldest := l.Sets[0]
	if use := useOf(ctx, k, c, client, l, oldest); use != "" {
		r.Degrade("OldKeysInUse", "the CSI keys of set %d stay valid, because %s; they are revoked once every volume has been mounted again, as by draining each node",
			oldest, use)
		return
	}
	if r.Failed(cmp.Or(ceph.Together(roles(), func(role role) error { return client.RemoveUser(ctx, role.entity(l, oldest)) })...)) {
		return
	}
	l.Sets = l.Sets[1:]
	delete(l.Replaced, oldest)
	if !r.Failed(ceph.SaveRecord(ctx, client, ledgerKey, l)) {
		audit.Note(ctx, "KeysRevoked", "", "removed the CSI users of set %d, as no volume uses them and spec.security.cephx.csi.keepPriorKeyCountMax is %d", oldest, keep)
		r.Poll()
	}
}

// noteReplaced gives a time to each older set that has none, and reports whether there was such a set.
func (l *ledger) noteReplaced(now time.Time) (changed bool) {
	for _, set := range l.Sets[:len(l.Sets)-1] {
		if _, noted := l.Replaced[set]; !noted {
			if l.Replaced == nil {
				l.Replaced = map[int64]time.Time{}
			}
			l.Replaced[set], changed = now, true
		}
	}
	return changed
}

// useOf says why a set may still be in use, or is "". Both sources are needed: the mons do not see a node that is cut off,
// and Kubernetes has no VolumeAttachments for a driver with attachRequired: false, or for another Kubernetes cluster.
func useOf(ctx context.Context, k *kube.Client, c scope.Cluster, client *ceph.Client, l *ledger, set int64) string {
	sessions, err := client.Sessions(ctx)
	if err != nil {
		return fmt.Sprintf("the mons' clients cannot be listed (%v)", err)
	}
	addresses := sets.New[string]()
	for _, session := range sessions {
		if slices.ContainsFunc(roles(), func(role role) bool { return role.mounts && role.entity(l, set) == session.Entity }) {
			addresses.Insert(session.Host())
		}
	}
	if len(addresses) > 0 {
		return "clients use them from " + status.List(sets.List(addresses))
	}
	volumes, err := attachedBefore(ctx, k.Live, c.Namespace, l.Replaced[set])
	if err != nil {
		return fmt.Sprintf("the attached volumes cannot be listed (%v)", err)
	}
	if len(volumes) > 0 {
		return "these PersistentVolumes were attached before the rotation: " + status.List(volumes)
	}
	return ""
}

// attachedBefore lists the volumes of a cluster that have been attached to a node since before a time.
func attachedBefore(ctx context.Context, reader client.Reader, namespace string, before time.Time) (names []string, err error) {
	var attachments storagev1.VolumeAttachmentList
	var volumes corev1.PersistentVolumeList
	if err := errors.Join(reader.List(ctx, &attachments), reader.List(ctx, &volumes)); err != nil {
		return nil, err
	}
	attached := sets.New[string]()
	for i := range attachments.Items {
		if a := &attachments.Items[i]; a.CreationTimestamp.Time.Before(before) {
			attached.Insert(ptr.Deref(a.Spec.Source.PersistentVolumeName, ""))
		}
	}
	for i := range volumes.Items {
		v := &volumes.Items[i]
		// The kernel's NFS client has no cephx key.
		if csi := v.Spec.CSI; attached.Has(v.Name) && csi != nil && InCluster(csi, namespace) && !strings.HasSuffix(csi.Driver, "nfs.csi.ceph.com") {
			names = append(names, v.Name)
		}
	}
	slices.Sort(names)
	return names, nil
}
