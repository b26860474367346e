package csi

import (
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"time"

	corev1 "k8s.io/api/core/v1"
	storagev1 "k8s.io/api/storage/v1"

	"github.com/rookery-io/rookery/internal/ceph"
)

var start = time.Date(2026, time.January, 1, 0, 0, 0, 0, time.UTC)

func attach(u *usage, name, driver, clusterID string, at time.Time) {
	var volume corev1.PersistentVolume
	var attachment storagev1.VolumeAttachment
	volume.Name, attachment.Spec.Source.PersistentVolumeName, attachment.CreationTimestamp.Time = name, &name, at
	volume.Spec.CSI = &corev1.CSIPersistentVolumeSource{
		Driver: driver + ".csi.ceph.com", VolumeAttributes: map[string]string{"clusterID": clusterID},
	}
	u.volumes, u.attachments = append(u.volumes, volume), append(u.attachments, attachment)
}

func TestPlanRevocation(t *testing.T) {
	session := func(entity string) func(*usage) {
		return func(u *usage) { u.sessions = []ceph.Session{{Entity: entity}} }
	}
	volume := func(driver, clusterID string, after time.Duration) func(*usage) {
		return func(u *usage) { attach(u, "pv", driver, clusterID, start.Add(after)) }
	}
	for name, tt := range map[string]struct {
		keep    int
		see     func(*usage)
		revoked bool
	}{
		"unused":                   {0, func(*usage) {}, true},
		"kept by the spec":         {1, func(*usage) {}, false},
		"usage unknown":            {0, func(u *usage) { u.unknown = "no answer" }, false},
		"a node's session":         {0, session("client.csi-rbd-node"), false},
		"a provisioner's session":  {0, session("client.csi-rbd-provisioner"), true},
		"a session of the new set": {0, session("client.csi-rbd-node.2"), true},
		"attached before":          {0, volume("rbd", "ceph", -time.Hour), false},
		"attached after":           {0, volume("rbd", "ceph", time.Hour), true},
		"another cluster's volume": {0, volume("rbd", "other", -time.Hour), true},
		"an NFS volume":            {0, volume("nfs", "ceph", -time.Hour), true},
	} {
		seen := usage{namespace: "ceph"}
		tt.see(&seen)
		record := userSets{Sets: []int64{1, 2}, Replaced: map[int64]time.Time{1: start}}
		steps := planRevocation(record, tt.keep, &seen, start.Add(24*time.Hour)).Sequences[0]
		if (len(steps) > 0) != tt.revoked {
			t.Errorf("%s: got %+v", name, steps)
		} else if tt.revoked && !slices.Contains(steps[0].Op.removeUsers, "client.csi-cephfs-node") {
			t.Errorf("%s: removes %v", name, steps[0].Op.removeUsers)
		}
	}
}

// A set must stay valid while a volume is mounted with it, and must stay in the record while it has a user.
func TestRevocationWithFaults(t *testing.T) {
	type mount struct {
		set int64
		at  time.Time
	}
	for seed := range uint64(50) {
		random, record, keep := rand.New(rand.NewPCG(seed, 0)), userSets{Sets: []int64{1}}, int(seed%2)
		// exists has the sets whose users are in Ceph. Volume 0 has only a session, and volume 1 only an attachment.
		exists, mounts := map[int64]bool{1: true}, []mount{{1, start}, {1, start}}
		for step := range 200 {
			now := start.Add(time.Duration(step+1) * time.Minute)
			switch event := random.IntN(6); {
			case event == 0 && step < 60:
				record.Sets = append(record.Sets, record.current()+1)
				exists[record.current()] = true
			case event == 1:
				mounts[random.IntN(2)] = mount{record.current(), now}
			default:
				seen := usage{namespace: "ceph", sessions: []ceph.Session{{Entity: record.entity(roles()[1], mounts[0].set)}}}
				attach(&seen, "pv", "rbd", "ceph", mounts[1].at)
				for _, s := range planRevocation(record, keep, &seen, now).Sequences[0] {
					if random.IntN(4) == 0 {
						break
					}
					if s.Op.store != nil {
						record = *s.Op.store
					} else {
						delete(exists, max(1, setNumber(strings.TrimPrefix(s.Op.removeUsers[0], "client."))))
					}
				}
			}
			if !exists[mounts[0].set] || !exists[mounts[1].set] || !exists[record.current()] {
				t.Fatalf("seed %d, step %d: a set in use was revoked", seed, step)
			}
			for set := range exists {
				if !slices.Contains(record.Sets, set) {
					t.Fatalf("seed %d, step %d: set %d is valid but not recorded", seed, step, set)
				}
			}
		}
		if len(exists) != keep+1 {
			t.Errorf("seed %d: the sets %v are left", seed, exists)
		}
	}
}
