package diskkey

import (
	"context"
	"errors"
	"fmt"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/rookery-io/rookery/internal/audit"
	"github.com/rookery-io/rookery/internal/daemon/ceph/workload"
	"github.com/rookery-io/rookery/internal/kube"
)

const (
	// LabelCopy contains an OSD's UUID on the Secret with a copy of the key that the mons keep for that OSD. Without the
	// copy, the OSD's data would be lost with the mons' stores.
	LabelCopy = "rookery.io/key-of-osd"
	// CopyKey is the entry of that Secret.
	CopyKey = "disk-key"
)

// CopyName names the Secret with the copy for an OSD.
func CopyName(uuid string) string { return "rookery-disk-key-" + uuid }

// keepCopies copies the keys of the encrypted OSDs on the nodes' disks, and deletes the copies for purged OSDs.
func (m *Keeper) keepCopies(ctx context.Context, view View) error {
	var list corev1.SecretList
	if err := m.kube.List(ctx, &list, client.InNamespace(m.c.Namespace), client.HasLabels{LabelCopy}); err != nil {
		return fmt.Errorf("list the copies of the OSDs' encryption keys: %w", err)
	}
	var err error
	current, registered := map[string]bool{}, map[string]bool{}
	for i := 0; i < len(view.OSDs) && len(list.Items) > 0; i++ {
		registered[view.OSDs[i].UUID] = true
	}
	for _, secret := range kube.Items[*corev1.Secret](&list) {
		uuid := secret.Labels[LabelCopy]
		// A copy that was restored from a backup has no owner. It may be out of date, or belong to another cluster.
		current[uuid] = metav1.IsControlledBy(secret, m.c.Object)
		if current[uuid] && !registered[uuid] {
			err = errors.Join(err, m.kube.Remove(audit.Record(ctx), secret))
		}
	}
	for _, d := range encryptedOSDs(m.snap) {
		if t := (target{uuid: workload.OSDUUID(d)}); d.Labels[labelOSDPVC] == "" && !current[t.uuid] {
			key, errRead := view.Client.ConfigKey(ctx, t.configKey())
			err = errors.Join(err, errRead, m.copyKey(ctx, t, string(key)))
		}
	}
	return err
}

func (m *Keeper) copyKey(ctx context.Context, t target, key string) error {
	if key == "" {
		return nil
	}
	_, err := kube.Apply(audit.Record(ctx), m.kube, &corev1.Secret{
		ObjectMeta: m.c.Owner().Meta(CopyName(t.uuid), map[string]string{LabelCopy: t.uuid}),
		Data:       map[string][]byte{CopyKey: []byte(key)},
	})
	return err
}
