package luks

import (
	"slices"
	"testing"

	. "github.com/onsi/gomega"
)

func everySlots() (all []slots) {
	for first := range otherKey + 1 {
		for second := range otherKey + 1 {
			all = append(all, slots{first, second})
		}
	}
	return all
}

func TestAddKeepsTheOldKeyAndUnknownPassphrases(t *testing.T) {
	g := NewWithT(t)
	for _, s := range everySlots() {
		kill, add, err := planAdd(s)
		if !slices.Contains(s[:], oldKey) || slices.Contains(s[:], otherKey) {
			g.Expect(err).To(HaveOccurred(), "%v", s)
			g.Expect([]int{kill, add}).To(HaveEach(none))
			continue
		}
		g.Expect(err).NotTo(HaveOccurred(), "%v", s)
		if kill != none {
			s[kill] = empty
		}
		if add != none {
			g.Expect(s[add]).To(Equal(empty))
			s[add] = newKey
		}
		g.Expect(s[:]).To(ConsistOf(oldKey, newKey))
	}
}

func TestRemoveLeavesOnlyTheNewKey(t *testing.T) {
	g := NewWithT(t)
	for _, s := range everySlots() {
		kill, err := planRemove(s)
		if !slices.Contains(s[:], newKey) {
			g.Expect(err).To(HaveOccurred(), "%v", s)
			continue
		}
		if kill != none {
			s[kill] = empty
		}
		g.Expect(s[:]).To(ConsistOf(empty, newKey))
	}
}

func TestDevicesOf(t *testing.T) {
	g := NewWithT(t)
	const tags = "ceph.osd_fsid=u,ceph.block_uuid=B,ceph.db_uuid=D,ceph.wal_uuid=0a-1b,ceph.type="
	block, db := volume{"B", "/dev/mapper/b", tags + "block"}, volume{"D", "/dev/mapper/d", tags + "db"}
	other := volume{"X", "/dev/mapper/x", "ceph.osd_fsid=other,ceph.type=block"}

	g.Expect(devicesOf([]volume{db, other, block}, "u")).
		To(Equal([]string{"/dev/mapper/b", "/dev/mapper/d", "/dev/disk/by-partuuid/0a-1b"}))
	g.Expect(devicesOf([]volume{other, block}, "other")).To(Equal([]string{"/dev/mapper/x"}))
	g.Expect(devicesOf([]volume{block}, "u")).To(HaveLen(3), "a missing volume must not be left out")
	for _, volumes := range [][]volume{{db, other}, {block, block}} {
		_, err := devicesOf(volumes, "u")
		g.Expect(err).To(MatchError(ContainSubstring("block volumes")))
	}
}
