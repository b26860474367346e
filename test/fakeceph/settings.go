package fakeceph

import (
	"encoding/json"
	"maps"
	"slices"
	"strconv"
	"strings"
	"syscall"

	cephv1 "github.com/rookery-io/rookery/api/ceph/v1"
	"github.com/rookery-io/rookery/internal/ceph"
)

func (c *Cluster) settingReads() map[string]func(ceph.Command) ([]byte, error) {
	return map[string]func(ceph.Command) ([]byte, error){
		"auth get": func(cmd ceph.Command) ([]byte, error) {
			user, ok := c.users[cmd.Entity]
			if !ok {
				return nil, fail(syscall.ENOENT, "failed to find %s in keyring", cmd.Entity)
			}
			return json.Marshal([]ceph.User{user})
		},
		"config dump": func(ceph.Command) ([]byte, error) {
			type entry struct{ Section, Mask, Name, Value string }
			entries := []entry{}
			for option, value := range c.config {
				section, mask, _ := strings.Cut(option.Who, "/")
				entries = append(entries, entry{section, mask, option.Name, value})
			}
			return json.Marshal(entries)
		},
		"config-key get": func(cmd ceph.Command) ([]byte, error) {
			value, ok := c.store[cmd.Key]
			if !ok {
				return nil, fail(syscall.ENOENT, "no such key")
			}
			return []byte(value), nil
		},
	}
}

func (c *Cluster) settingWrites() map[string]func(ceph.Command) error {
	return map[string]func(ceph.Command) error{
		"auth get-or-create": func(cmd ceph.Command) error {
			caps, err := parseCaps(cmd.Caps)
			if user, exists := c.users[cmd.Entity]; exists && !maps.Equal(user.Caps, caps) {
				return fail(syscall.EINVAL, "key for %s exists but its caps do not match", cmd.Entity)
			} else if !exists && err == nil {
				c.users[cmd.Entity] = ceph.User{Entity: cmd.Entity, Key: ceph.NewKey(cephv1.KeyTypeAES256K), Caps: caps}
			}
			return err
		},
		"auth caps": func(cmd ceph.Command) error {
			caps, err := parseCaps(cmd.Caps)
			if err == nil {
				c.users[cmd.Entity] = ceph.User{Entity: cmd.Entity, Key: c.users[cmd.Entity].Key, Caps: caps}
			}
			return err
		},
		"auth rm": func(cmd ceph.Command) error { delete(c.users, cmd.Entity); return nil },
		"config set": func(cmd ceph.Command) error {
			value, err := configValue(cmd.Name, *cmd.Value)
			if err == nil {
				c.config[ceph.Option{Who: cmd.Who, Name: cmd.Name}] = value
			}
			return err
		},
		"config rm":      func(cmd ceph.Command) error { delete(c.config, ceph.Option{Who: cmd.Who, Name: cmd.Name}); return nil },
		"config-key set": func(cmd ceph.Command) error { c.store[cmd.Key] = *cmd.Val; return nil },
	}
}

func parseCaps(args []string) (ceph.Caps, error) {
	caps := ceph.Caps{}
	for pair := range slices.Chunk(args, 2) {
		if !strings.HasPrefix(pair[1], "allow ") && !strings.HasPrefix(pair[1], "profile ") {
			return nil, fail(syscall.EINVAL, "%s capability parse failed, stopped at '%s'", pair[0], pair[1])
		}
		caps[pair[0]] = pair[1]
	}
	return caps, nil
}

// configValue checks a value and respells it, as Ceph does.
func configValue(name, value string) (string, error) {
	switch {
	case name == "osd_memory_target" || name == "osd_max_scrubs":
		digits, giga := strings.CutSuffix(value, "G")
		n, err := strconv.ParseInt(digits, 10, 64)
		if err != nil {
			return "", fail(syscall.EINVAL, "error parsing value: '%s'", value)
		}
		if giga {
			n <<= 30
		}
		return strconv.FormatInt(n, 10), nil
	case slices.ContainsFunc([]string{"osd_", "mon_", "auth_", "rgw_", "mgr/"}, func(prefix string) bool { return strings.HasPrefix(name, prefix) }):
		return value, nil
	default:
		return "", fail(syscall.EINVAL, "unrecognized config option '%s'", name)
	}
}
