// Package luks replaces the passphrase of an OSD's LUKS devices in two steps. Add lets both keys open every device.
// Once the new key is stored, Remove removes the old key. Each step may be interrupted and repeated.
package luks

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"regexp"
	"strconv"
	"strings"
)

// cryptsetup exits with this code if a key opens no slot.
const wrongKey = 2

// activeSlot matches the key slots 0 and 1 in the dump of a LUKS2 or a LUKS1 header.
var activeSlot = regexp.MustCompile(`(?m)^(?:  ([01]): luks2|Key Slot ([01]): ENABLED)`)

// Add makes the new key open every device, beside the old key. It changes nothing unless every device has room.
func Add(ctx context.Context, devices []string, old, next string) error {
	var commands []command
	for _, device := range devices {
		s, err := inspect(ctx, device, old, next)
		if err != nil {
			return err
		}
		kill, add, err := planAdd(s)
		if err != nil {
			return fmt.Errorf("%s: %w", device, err)
		}
		if kill != none {
			commands = append(commands, killSlot(device, kill, old))
		}
		if add != none {
			// The key is random and long, so a costly derivation would add no safety. It would need memory at each start.
			commands = append(commands, cryptsetup([]string{old, next}, "luksAddKey", "--key-slot", strconv.Itoa(add),
				"--pbkdf", "pbkdf2", "--pbkdf-force-iterations", "1000", device, "/dev/fd/4"), testSlot(device, add, next))
		}
	}
	return runAll(ctx, commands)
}

// Remove removes the old key from every device. It changes nothing unless the new key opens every device.
func Remove(ctx context.Context, devices []string, next string) error {
	var commands []command
	for _, device := range devices {
		s, err := inspect(ctx, device, "", next)
		if err != nil {
			return err
		}
		kill, err := planRemove(s)
		if err != nil {
			return fmt.Errorf("%s: %w", device, err)
		}
		if kill != none {
			commands = append(commands, killSlot(device, kill, next))
		}
	}
	return runAll(ctx, commands)
}

// inspect finds out which key opens which slot. old is "" if it is not known.
func inspect(ctx context.Context, device, old, next string) (s slots, err error) {
	dump, err := cryptsetup(nil, "luksDump", device).run(ctx)
	if err != nil {
		return s, err
	}
	for _, match := range activeSlot.FindAllStringSubmatch(string(dump), -1) {
		slot, _ := strconv.Atoi(match[1] + match[2]) // the pattern admits only a digit
		s[slot] = otherKey
		for kind, key := range []string{oldKey: old, newKey: next} {
			if key == "" || s[slot] != otherKey {
				continue
			}
			_, err := testSlot(device, slot, key).run(ctx)
			if exit := (*exec.ExitError)(nil); err == nil {
				s[slot] = content(kind)
			} else if !errors.As(err, &exit) || exit.ExitCode() != wrongKey {
				return s, err
			}
		}
	}
	return s, nil
}

// lvmConfig keeps LVM from reading the node's Ceph volumes, which can hang, and from needing udev or files of its own.
const lvmConfig = `devices { global_filter = ["r|^/dev/rbd|", "r|^/dev/nbd|"] obtain_device_list_from_udev = 0 ` +
	`external_device_info_source = "none" use_devicesfile = 0 hints = "none" scan_lvs = 0 }`

// LogicalVolumes lists the devices of an OSD that has ceph-volume's LVM format.
func LogicalVolumes(ctx context.Context, osdUUID string) ([]string, error) {
	output, err := command{args: []string{
		"lvs", "--config", lvmConfig, "--readonly", "--reportformat", "json", "--options", "lv_uuid,lv_dm_path,lv_tags",
	}}.run(ctx)
	if err != nil {
		return nil, err
	}
	var listing struct{ Report []struct{ LV []volume } }
	if err := json.Unmarshal(output, &listing); err != nil {
		return nil, fmt.Errorf("the output of lvs cannot be read: %w", err)
	}
	var volumes []volume
	for _, report := range listing.Report {
		volumes = append(volumes, report.LV...)
	}
	return devicesOf(volumes, osdUUID)
}

// command is a program to run. It reads its keys from pipes, from /dev/fd/3 on.
type command struct{ args, keys []string }

func cryptsetup(keys []string, action string, args ...string) command {
	all := []string{"cryptsetup", action}
	if len(keys) > 0 {
		all = append(all, "--key-file", "/dev/fd/3")
	}
	return command{append(all, args...), keys}
}

// testSlot succeeds if a key opens a slot. With a token, such as that of a TPM, it would succeed for any key.
func testSlot(device string, slot int, key string) command {
	return cryptsetup([]string{key}, "open", "--test-passphrase", "--disable-external-tokens",
		"--key-slot", strconv.Itoa(slot), device)
}

// killSlot empties a slot. cryptsetup refuses unless the remaining key opens another slot.
func killSlot(device string, slot int, remaining string) command {
	return cryptsetup([]string{remaining}, "luksKillSlot", device, strconv.Itoa(slot))
}

func (c command) run(ctx context.Context) ([]byte, error) {
	var stderr bytes.Buffer
	process := exec.CommandContext(ctx, c.args[0], c.args[1:]...) //nolint:gosec // cryptsetup or lvs, without a shell
	process.Stderr = &stderr
	for _, key := range c.keys {
		r, w, err := os.Pipe()
		if err != nil {
			return nil, err
		}
		defer r.Close() //nolint:errcheck // only read
		// A key fits into the pipe's buffer.
		_, err = w.WriteString(key)
		if err := errors.Join(err, w.Close()); err != nil {
			return nil, err
		}
		process.ExtraFiles = append(process.ExtraFiles, r)
	}
	output, err := process.Output()
	if err != nil {
		return nil, fmt.Errorf("%s %s failed (%w): %s", c.args[0], c.args[1], err,
			strings.Join(strings.Fields(stderr.String()), " "))
	}
	return output, nil
}

func runAll(ctx context.Context, commands []command) error {
	for _, c := range commands {
		if _, err := c.run(ctx); err != nil {
			return err
		}
	}
	return nil
}
