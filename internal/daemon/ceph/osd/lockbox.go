package osd

import (
	"context"
	"strconv"

	"k8s.io/utils/ptr"

	cephv1 "github.com/rookery-io/rookery/api/ceph/v1"
	"github.com/rookery-io/rookery/internal/ceph"
	"github.com/rookery-io/rookery/internal/daemon/ceph/child"
	"github.com/rookery-io/rookery/internal/kube"
	"github.com/rookery-io/rookery/internal/node/device"
)

const (
	lockboxSuffix           = "-lockbox"
	annotationKeyGeneration = "rookery.io/key-generation"
)

// lockboxSecret names the Secret with the cephx key that lets an encrypted OSD on LVM get its key from the mons.
// The volume's tags have that key too, but a rotation does not update the tags.
func lockboxSecret(id int) string { return "rook-ceph-osd-" + strconv.Itoa(id) + lockboxSuffix }

// keyGeneration changes when a rotation of the daemons' keys ends.
func (s *state) keyGeneration() string {
	return kube.Hash(ptr.Deref(s.c.Object.Status.Cephx, cephv1.ClusterCephxStatus{}).OSD)
}

func (o *OSD) hasLockbox() bool { return o.Layout == device.OnLVM && o.Encrypted }

func (o writeLockboxes) apply(ctx context.Context, p *provisioner) error {
	all, err := p.view.Client.Users(ctx)
	if err != nil {
		return err
	}
	users := map[string][]ceph.User{}
	for _, user := range all {
		users[user.Entity] = []ceph.User{user}
	}
	for _, osd := range o.osds {
		secret := p.c.Owner().KeyringSecret(lockboxSecret(osd.ID), users["client.osd-lockbox."+osd.UUID]...)
		kube.Annotate(secret, annotationKeyGeneration, p.keyGeneration())
		if _, err := kube.Apply(child.WritingKeyrings(ctx, "osd."+strconv.Itoa(osd.ID)), p.kube, secret); err != nil {
			return err
		}
	}
	return nil
}
