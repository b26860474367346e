package fakeceph

import (
	"encoding/json"
	"slices"
	"strconv"
	"strings"
	"syscall"

	"github.com/rookery-io/rookery/internal/ceph"
)

func (c *Cluster) settingReads() reads {
	return reads{
		"config dump": func(ceph.Command) ([]byte, error) {
			type entry struct{ Section, Mask, Name, Value string }
			entries := []entry{}
			for option, value := range c.config {
				section, mask, _ := strings.Cut(option.Who, "/")
				entries = append(entries, entry{section, mask, option.Name, value})
			}
			return json.Marshal(entries)
		},
		"config get": func(cmd ceph.Command) ([]byte, error) {
			value, ok := c.config[ceph.Option{Who: cmd.Who, Name: cmd.Key}]
			if !ok {
				return nil, fail(syscall.ENOENT, "unrecognized key '%s'", cmd.Key)
			}
			return []byte(value + "\n"), nil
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

func (c *Cluster) settingWrites() writes {
	return writes{
		"config set": func(cmd ceph.Command) error {
			value, err := configValue(cmd.Name, *cmd.Value)
			if err == nil {
				c.config[ceph.Option{Who: cmd.Who, Name: cmd.Name}] = value
			}
			return err
		},
		"config rm": func(cmd ceph.Command) error {
			delete(c.config, ceph.Option{Who: cmd.Who, Name: cmd.Name})
			return nil
		},
		"config-key rm":  func(cmd ceph.Command) error { delete(c.store, cmd.Key); return nil },
		"config-key set": func(cmd ceph.Command) error { c.store[cmd.Key] = *cmd.Val; return nil },
	}
}

// configValue validates and normalizes a value, as Ceph does.
func configValue(name, value string) (string, error) {
	knownPrefixes := []string{"osd_", "mon_", "auth_", "rgw_", "mgr/", "ms_", "rbd_", "log_"}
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
	case slices.ContainsFunc(knownPrefixes, func(prefix string) bool { return strings.HasPrefix(name, prefix) }):
		return value, nil
	default:
		return "", fail(syscall.EINVAL, "unrecognized config option '%s'", name)
	}
}
