package fakeceph

import (
	"cmp"
	"encoding/json"
	"maps"
	"slices"
	"strings"
	"syscall"

	cephv1 "github.com/rookery-io/rookery/api/ceph/v1"
	"github.com/rookery-io/rookery/internal/ceph"
)

func releaseName(major int) string {
	return map[int]string{18: "reef", 19: "squid", 20: "tentacle", 21: "umbrella"}[major]
}

func (c *Cluster) quorum() (ids []string) {
	for _, id := range slices.Sorted(maps.Keys(c.mons)) {
		if c.mons[id] {
			ids = append(ids, id)
		}
	}
	return ids
}

func (c *Cluster) hasQuorum() bool { return 2*len(c.quorum()) > len(c.mons) }

// changeMons applies a change, and records a lost quorum. It moves to a new release once all mons run that release.
func (c *Cluster) changeMons(what string, change func()) {
	had, before := c.hasQuorum(), len(c.mons)
	change()
	// A cluster with a single mon cannot restart that mon and keep its quorum.
	if had && !c.hasQuorum() && max(before, len(c.mons)) > 1 {
		c.harms = append(c.harms, what+" broke the quorum")
	}
	if len(c.quorum()) < len(c.mons) {
		return
	}
	oldest := c.versions["mon."+c.quorum()[0]]
	for _, id := range c.quorum() {
		if v := c.versions["mon."+id]; v.Compare(oldest) < 0 {
			oldest = v
		}
	}
	c.monMap.Release, c.monMap.ReleaseName = oldest.Major, releaseName(oldest.Major)
	if oldest.KeyType() == cephv1.KeyTypeAES256K && c.monMap.AllowedCiphers == nil {
		old := ceph.Cipher{Name: cephv1.KeyTypeAES}
		c.monMap.AllowedCiphers = []ceph.Cipher{old, {Name: cephv1.KeyTypeAES256K}}
		c.monMap.PreferredCipher, c.monMap.ServiceCipher = old, old
	}
}

// setMon starts or stops a mon. A new mon joins if there is a quorum. A mon that was removed cannot join again.
// Nor can a mon without a location join in stretch mode.
func (c *Cluster) setMon(id, location string, up bool) {
	c.locations[id] = cmp.Or(location, c.locations[id])
	mayJoin := c.hasQuorum() && !slices.Contains(c.formerMons, id) && (location != "" || !c.monMap.StretchMode)
	if _, member := c.mons[id]; member || (up && mayJoin) {
		c.changeMons("stopping mon."+id, func() { c.mons[id] = up })
	}
}

// KeepOnlyMon does what the restore Job does to a stopped mon's store.
func (c *Cluster) KeepOnlyMon(id string) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if len(c.quorum()) > 0 {
		c.harms = append(c.harms, "the mon map was rewritten while a mon ran")
	}
	others := slices.DeleteFunc(slices.Collect(maps.Keys(c.mons)), func(other string) bool { return other == id })
	c.formerMons = append(c.formerMons, others...)
	c.mons = map[string]bool{id: false}
}

func (c *Cluster) monReads() reads {
	return reads{
		"mon dump": func(ceph.Command) ([]byte, error) {
			m := c.monMap
			for _, id := range slices.Sorted(maps.Keys(c.mons)) {
				entry := ceph.MonEntry{Name: id}
				if bucketType, name, found := strings.Cut(c.locations[id], "="); found {
					entry.Location = ceph.MonLocation{{Type: bucketType, Bucket: name}}
				}
				m.Mons = append(m.Mons, entry)
			}
			return json.Marshal(m)
		},
		"mon ok-to-stop": func(cmd ceph.Command) ([]byte, error) {
			left := slices.DeleteFunc(c.quorum(), func(id string) bool { return slices.Contains(cmd.IDs, id) })
			if 2*len(left) <= len(c.mons) {
				return nil, fail(syscall.EBUSY, "not enough monitors would be available")
			}
			return nil, nil
		},
	}
}

func (c *Cluster) monWrites() writes {
	unmute := func(cmd ceph.Command) error {
		c.mutes = slices.DeleteFunc(c.mutes, func(m ceph.Mute) bool { return m.Code == cmd.Code })
		return nil
	}
	return writes{
		"health unmute": unmute,
		"health mute": func(cmd ceph.Command) error {
			_ = unmute(cmd)
			c.mutes = append(c.mutes, ceph.Mute{Code: cmd.Code})
			return nil
		},
		"mon rm": func(cmd ceph.Command) error {
			if cmd.Name == c.monMap.Tiebreaker {
				return fail(syscall.EINVAL, "you cannot remove stretch mode's tiebreaker monitor")
			}
			c.formerMons = append(c.formerMons, cmd.Name)
			c.changeMons("removing mon."+cmd.Name, func() { delete(c.mons, cmd.Name) })
			return nil
		},
		"mon set": func(cmd ceph.Command) error {
			var ciphers []ceph.Cipher
			for name := range strings.SplitSeq(*cmd.Value, ",") {
				ciphers = append(ciphers, ceph.Cipher{Name: cephv1.KeyType(name)})
			}
			switch use := ceph.CipherUse(cmd.Name); {
			case c.monMap.AllowedCiphers == nil:
				return fail(syscall.EINVAL, "command not known")
			case use == ceph.CiphersAllowed:
				c.monMap.AllowedCiphers = ciphers
			case use == ceph.CipherPreferred:
				c.monMap.PreferredCipher = ciphers[0]
			default:
				c.monMap.ServiceCipher = ciphers[0]
			}
			return nil
		},
	}
}
