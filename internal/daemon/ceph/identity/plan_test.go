package identity

import (
	"encoding/base64"
	"encoding/binary"
	"maps"
	"math/rand/v2"
	"net/netip"
	"testing"

	. "github.com/onsi/gomega"

	"github.com/rookery-io/rookery/internal/ceph"
	"github.com/rookery-io/rookery/internal/daemon/ceph/scope"
)

// at is a cluster's identity after some key rotations and mon failovers.
func at(fsid string, rotations, failovers int) stored {
	raw := make([]byte, 28)
	binary.LittleEndian.PutUint32(raw[2:], uint32(rotations))
	key, record := base64.StdEncoding.EncodeToString(raw), &Record{}
	for i := range 3 {
		record.Mons = append(record.Mons, Mon{ID: scope.Letters(failovers + i), IP: netip.IPv6Loopback(), OnPVC: true})
	}
	record.deriveFields()
	endpoints, _ := record.render("rook-ceph")
	return stored{&Identity{FSID: fsid, MonKey: key, AdminKey: key}, endpoints}
}

func TestANewIdentityIsRefusedAfterAnEarlierOne(t *testing.T) {
	g := NewWithT(t)
	g.Expect(refuseNewIdentity(false, 0, "")).To(Succeed())
	for _, err := range []error{
		refuseNewIdentity(true, 0, ""), refuseNewIdentity(false, 1, ""), refuseNewIdentity(false, 0, "fsid"),
	} {
		g.Expect(err).To(BeAssignableToTypeOf(&DamagedError{}))
	}
}

func TestPlanRecovery(t *testing.T) {
	backup, beforeQuorum := at("x", 1, 1), at("x", 1, 1)
	beforeQuorum.id.New = true
	for name, c := range map[string]struct {
		live       stored
		statusFSID string
		want       stored
	}{
		"current":                     {at("x", 1, 1), "x", stored{}},
		"newer than the backup":       {at("x", 2, 2), "x", stored{}},
		"missing":                     {stored{}, "", backup},
		"missing, of another cluster": {stored{}, "y", stored{}},
		"another cluster":             {stored{id: at("y", 0, 0).id}, "x", stored{}},
		"older keys":                  {at("x", 0, 2), "x", stored{id: backup.id}},
		"older mons":                  {at("x", 2, 0), "x", stored{endpoints: backup.endpoints}},
		"before the first quorum":     {beforeQuorum, "x", stored{id: backup.id}},
	} {
		NewWithT(t).Expect(planRecovery(c.live, backup, c.statusFSID)).To(Equal(c.want), name)
	}
}

func TestVersionsNeverFall(t *testing.T) {
	v := func(major int) ceph.Version { return ceph.Version{Major: major} }
	NewWithT(t).Expect(Versions{v(18), v(20)}.raisedTo(Versions{v(19), v(19)})).To(Equal(Versions{v(19), v(20)}))
}

func TestPlanBackup(t *testing.T) {
	live := at("x", 1, 0).id
	for name, c := range map[string]struct {
		live, backup *Identity
		accepted     bool
		want         [2]bool
	}{
		"before the first quorum":   {&Identity{New: true}, nil, true, [2]bool{}},
		"no backup":                 {live, nil, false, [2]bool{true}},
		"the same keys":             {live, live, false, [2]bool{true}},
		"other keys, not accepted":  {live, at("x", 0, 0).id, false, [2]bool{}},
		"other keys, accepted":      {live, at("x", 0, 0).id, true, [2]bool{true}},
		"other fsid, not accepted":  {live, at("y", 1, 0).id, false, [2]bool{}},
		"other fsid, archive first": {live, at("y", 1, 0).id, true, [2]bool{true, true}},
	} {
		write, archive := planBackup(c.live, c.backup, c.accepted)
		NewWithT(t).Expect([2]bool{write, archive}).To(Equal(c.want), name)
	}
}

func TestAWipeKeepsTheBackupOfAnotherCluster(t *testing.T) {
	g := NewWithT(t)
	g.Expect(mayDeleteBackup(&Identity{FSID: "x"}, "x")).To(BeTrue())
	g.Expect(mayDeleteBackup(nil, "x")).To(BeTrue())
	g.Expect(mayDeleteBackup(&Identity{FSID: "y"}, "x")).To(BeFalse())
}

// The cluster changes while its objects are deleted or replaced by old copies, and the operator dies after any write.
func TestAnOlderIdentityNeverReplacesANewerIdentity(t *testing.T) {
	for seed := range uint64(100) {
		random, history := rand.New(rand.NewPCG(seed, 0)), []stored{at("x", 0, 0)}
		live, backup, rotations, failovers := history[0], history[0], 0, 0
		same := func(a, b stored) bool { return a.id != nil && *a.id == *b.id && maps.Equal(a.endpoints, b.endpoints) }
		for round := range 100 {
			faults, newest := round < 98, history[len(history)-1]
			switch old, event := history[random.IntN(len(history))], random.IntN(10); {
			case !faults:
			case event < 4 && same(live, newest):
				rotations, failovers = rotations+event%2, failovers+1-event%2
				live = at("x", rotations, failovers)
				history = append(history, live)
			case !same(backup, newest):
				// Nothing can bring back a change that is lost before its backup is written.
			case event == 4:
				live.id = []*Identity{nil, old.id}[random.IntN(2)]
			case event == 5:
				live.endpoints = []map[string]string{nil, old.endpoints}[random.IntN(2)]
			}
			killed := func() bool { return faults && random.IntN(4) == 0 }
			write := planRecovery(live, backup, "")
			if write.endpoints != nil && !killed() {
				live.endpoints, write.endpoints = write.endpoints, nil
			}
			if write.endpoints != nil || killed() {
				continue
			}
			if write.id != nil {
				live.id = write.id
			}
			if !same(live, history[len(history)-1]) {
				t.Fatalf("seed %d, round %d: the identity is out of date: %+v, %v", seed, round, live.id, live.endpoints)
			}
			if writeBackup, _ := planBackup(live.id, backup.id, random.IntN(2) == 0); writeBackup && !killed() {
				backup = live
			}
		}
	}
}
