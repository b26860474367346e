package node

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/rookery-io/rookery/internal/node/device"
	"github.com/rookery-io/rookery/internal/redact"
)

const (
	envMonHost      = "ROOK_CEPH_MON_HOST"
	parallelFormats = 4
	// A failure in the report quotes this many lines from the end of a program's output.
	quotedLines = 5
)

var (
	// linkNames has the name under which ceph-osd looks for each device in its data directory.
	linkNames = map[device.Role]string{device.Data: "block", device.Metadata: "block.db", device.WAL: "block.wal"}
	// The UUID is compared with a label's as text.
	uuidPattern = regexp.MustCompile(`^[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}$`)
	// logNoise matches a log line's time, thread and level, and colour codes.
	logNoise = regexp.MustCompile(`(?m)^\d{4}-\S+ [0-9a-f]+ +-?\d+ |\x1b\[[0-9;]*m`)
)

// Format makes the OSDs of a request, and reports the devices as they are afterwards. An OSD that cannot be made is
// not an error, but a failure in the report. Format can be run again after an interruption at any point.
func (n *Node) Format(ctx context.Context, request device.FormatRequest) (device.Report, error) {
	if err := validate(request); err != nil {
		return device.Report{}, err
	}
	before, err := n.Scan(ctx, request.ScanRequest)
	if err != nil {
		return device.Report{}, err
	}
	var workers sync.WaitGroup
	slots := make(chan struct{}, parallelFormats)
	failures := make([]map[string]string, len(request.OSDs))
	var untouched []string
	for i, order := range request.OSDs {
		// OSDs on LVM share devices, so they are made one at a time, and each is checked against a new scan.
		if order.Layout == device.OnLVM && i > 0 {
			workers.Wait()
			if before, err = n.Scan(ctx, request.ScanRequest); err != nil {
				return device.Report{}, err
			}
		}
		if order.Done(request.FSID, before.Devices) {
			continue
		}
		found, refusals := order.Check(request.FSID, before.Devices)
		if len(refusals) > 0 {
			failures[i], untouched = refusals, append(untouched, order.UUID)
			continue
		}
		slots <- struct{}{}
		all := before.Devices
		workers.Go(func() {
			failures[i] = n.formatOSD(ctx, &request, order, found, all)
			<-slots
		})
	}
	workers.Wait()

	report, err := n.Scan(ctx, request.ScanRequest)
	report.Failures, report.Untouched = map[string]string{}, untouched
	for i, order := range request.OSDs {
		maps.Copy(report.Failures, failures[i])
		if len(failures[i]) == 0 && !order.Done(request.FSID, report.Devices) {
			report.Failures[order.Devices[device.Data].Path] = "formatting succeeded, but left no complete OSD"
		}
	}
	return report, err
}

func validate(request device.FormatRequest) error {
	if request.FSID == "" || os.Getenv(envMonHost) == "" {
		return errors.New("formatting needs an fsid in the request, and the variable " + envMonHost)
	}
	var exclusive, shared []string
	for _, order := range request.OSDs {
		// To ceph-osd, a UUID of zeros means that none was given.
		validUUID := uuidPattern.MatchString(order.UUID) && strings.Trim(order.UUID, "0-") != ""
		if !validUUID || order.ID < 0 || order.Devices[device.Data].Path == "" {
			return fmt.Errorf("osd.%d in the request needs a UUID in lower case, an id and a data device", order.ID)
		}
		onLVM := order.Layout == device.OnLVM
		if (onLVM || order.Encrypted) && !request.Formats {
			return fmt.Errorf("the OSD %s needs a request that asks for formats", order.UUID)
		}
		if exclusive = append(exclusive, order.UUID); !onLVM {
			exclusive = append(exclusive, fmt.Sprint("osd.", order.ID))
		}
		for role, target := range order.Devices {
			if linkNames[role] == "" {
				return fmt.Errorf("osd.%d in the request has a device with the unknown role %q", order.ID, role)
			}
			if shared = append(shared, target.Former...); onLVM && target.VolumeSize > 0 {
				shared = append(shared, target.Path)
			} else {
				exclusive = append(exclusive, target.Path)
			}
		}
	}
	for i, name := range exclusive {
		if slices.Contains(exclusive[:i], name) || slices.Contains(shared, name) {
			return fmt.Errorf("the request names %s twice", name)
		}
	}
	return nil
}

// formatOSD erases what an order may erase from the devices that Order.Check has found, and makes the OSD. It returns
// its failures by device path.
func (n *Node) formatOSD(
	ctx context.Context, request *device.FormatRequest, o device.Order, found map[device.Role]*device.Device,
	all []device.Device,
) map[string]string {
	data, fsid := o.Devices[device.Data].Path, request.FSID
	key := findKey(read(n.path(keyringFile)), o.ID)
	if key == "" && o.Layout != device.OnLVM {
		return map[string]string{data: fmt.Sprintf("%s has no key for osd.%d", keyringFile, o.ID)}
	}
	// The data device is erased last, because only that device may say whose the others are.
	erased := map[*device.Device]bool{}
	for _, role := range slices.Backward(device.Roles()) {
		if d := found[role]; d != nil && !erased[d] {
			erased[d] = true
			erases := func(p device.Part) bool { return o.Devices[role].Erases(p, fsid, o.UUID) }
			if err := n.erase(ctx, d, all, erases, device.Method{}); err != nil {
				return map[string]string{data: fmt.Sprintf("an earlier OSD cannot be wiped from %s: %v", d.Path, err)}
			}
		}
	}
	var err error
	switch {
	case o.Layout == device.OnLVM:
		err = n.prepareLVM(ctx, request, o)
	case o.Encrypted:
		err = n.mkfsEncrypted(ctx, fsid, o, key)
	default:
		err = n.mkfs(ctx, fsid, o, key)
	}
	if err != nil {
		return map[string]string{data: err.Error()}
	}
	_, _ = fmt.Fprintf(n.log, "formatted %s as the OSD %s\n", data, o.UUID)
	return nil
}

// findKey returns an OSD's key from the text of a keyring, or "".
func findKey(keyring string, id int) string {
	_, section, _ := strings.Cut(keyring, fmt.Sprintf("[osd.%d]", id))
	section, _, _ = strings.Cut(section, "\n[")
	for line := range strings.Lines(section) {
		if name, value, _ := strings.Cut(line, "="); strings.TrimSpace(name) == "key" {
			return strings.TrimSpace(value)
		}
	}
	return ""
}

// mkfs runs ceph-osd, which opens the devices exclusively. The first thing that it writes to a device is a label with
// the OSD's UUID, so the next attempt recognises whatever an interrupted one leaves.
func (n *Node) mkfs(ctx context.Context, fsid string, o device.Order, key string) error {
	// The OSD's pod rebuilds this directory from the label.
	folder, err := os.MkdirTemp("", "osd-")
	if err != nil {
		return err
	}
	defer func() { _ = os.RemoveAll(folder) }()
	for role, target := range o.Devices {
		if err := os.Symlink(n.path(target.Path), filepath.Join(folder, linkNames[role])); err != nil {
			return err
		}
	}
	// ceph-osd fetches its settings from the mons, and stores the key from --keyfile in the label.
	//nolint:gosec // No shell is involved.
	command := exec.CommandContext(ctx, "ceph-osd", "--mkfs", "--id", strconv.Itoa(o.ID), "--osd-uuid", o.UUID,
		"--osd-data", folder, "--osd-objectstore", "bluestore", "--keyring", n.path(keyringFile), "--keyfile", "-",
		"--fsid", fsid, "--mon-host", os.Getenv(envMonHost), "--log-file", "")
	command.Stdin = strings.NewReader(key)
	if output, err := command.CombinedOutput(); err != nil {
		return n.quote("ceph-osd --mkfs", bytes.ReplaceAll(output, []byte(key), []byte("[key]")), err)
	}
	return nil
}

// quote logs the whole output of a program that has failed, and returns an error with the end of that output.
func (n *Node) quote(program string, raw []byte, err error) error {
	output := strings.TrimSpace(redact.Keys(string(raw)))
	_, _ = fmt.Fprintf(n.log, "output of %s:\n%s\n", program, output)
	// The cause comes before ceph-volume's attempt to clean up and, after a crash, before the backtrace.
	output, _, _ = strings.Cut(strings.ReplaceAll(output, "\n stderr: ", "\n"), "\n--> Was unable to complete")
	output, _, _ = strings.Cut(logNoise.ReplaceAllString(output, ""), "\n*** Caught signal")
	return fmt.Errorf("%s failed (%w): %s", program, err, lastLines(output))
}

func lastLines(output string) string {
	lines := slices.Compact(strings.Split(cmp.Or(strings.TrimSpace(output), "no output"), "\n"))
	return fmt.Sprintf("%.750s", strings.Join(lines[max(0, len(lines)-quotedLines):], " "))
}
