package node

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"golang.org/x/sys/unix"

	"github.com/rookery-io/rookery/internal/node/device"
)

// Wipe destroys one cluster's OSDs, mon stores and logs. It can be run again after an interruption.
func (n *Node) Wipe(ctx context.Context, request device.WipeRequest) error {
	if request.FSID == "" || !filepath.IsLocal(request.Logs) || filepath.Clean(request.Logs) == "." {
		return errors.New("the request needs an fsid, and the name of the cluster's log folder")
	}
	scan := device.ScanRequest{Volumes: request.Volumes, Formats: true}
	report, err := n.Scan(ctx, scan)
	if disks := usersGroups(request.FSID, report.Devices); err == nil && len(disks) > 0 {
		// A volume in a user's group is wiped as a device of its own, which it is only while it is active.
		if err = disks.run(ctx, "lvchange", "--activate", "y", "@ceph.cluster_fsid="+request.FSID); err == nil {
			report, err = n.Scan(ctx, scan)
		}
	}
	if err != nil {
		return err
	}
	uuids := request.OSDs(report.Devices)
	covers := func(p device.Part) bool { return request.Covers(p, uuids) }
	// A raw metadata device has no fsid, so it is wiped before the data device that says whose it is.
	for _, hasFSID := range []bool{false, true} {
		for i := range report.Devices {
			d := &report.Devices[i]
			due := func(p device.Part) bool { return covers(p) && (p.FSID != "") == hasFSID }
			// One path of a multipath device shows the label of that device, which is listed too.
			if d.MirrorsHolder() || !slices.ContainsFunc(d.Parts(), due) {
				continue
			}
			if err := n.erase(ctx, d, report.Devices, covers, request.Method); err != nil {
				return fmt.Errorf("%s cannot be wiped: %w", d.Path, err)
			}
		}
	}
	for _, marker := range glob(n.path(dataDir), "mon-*/data/cluster_fsid") {
		if read(marker) == request.FSID {
			if err := n.removeMonStore(marker); err != nil {
				return err
			}
		}
	}
	logs := n.path(dataDir, request.Logs)
	err = errors.Join(os.RemoveAll(filepath.Join(logs, "log")), os.RemoveAll(filepath.Join(logs, "crash")))
	removeIfEmpty(logs)
	return err
}

// usersGroups lists the physical volumes of the groups that have OSDs of a cluster, but were not created for OSDs.
func usersGroups(fsid string, devices []device.Device) (disks lvm) {
	isOurs := func(v device.LogicalVolume) bool { return v.OSD != nil && v.OSD.FSID == fsid }
	for i := range devices {
		if d := &devices[i]; d.Group() != nil && d.CephGroup() == nil && slices.ContainsFunc(d.Group().Volumes, isOurs) {
			disks = append(disks, d.Path)
		}
	}
	return disks
}

// removeMonStore removes a mon's store and backups. The marker file, which says whose they are, goes last.
func (n *Node) removeMonStore(marker string) error {
	data := filepath.Dir(marker)
	home := filepath.Dir(data)
	entries := slices.DeleteFunc(glob(data, "*"), func(entry string) bool { return entry == marker })
	for _, entry := range slices.Concat(entries, glob(home, "backup-*"), []string{data}) {
		if err := os.RemoveAll(entry); err != nil {
			return err
		}
	}
	removeIfEmpty(home)
	_, _ = fmt.Fprintln(n.log, "removed", filepath.Base(home))
	return nil
}

func removeIfEmpty(folder string) { _ = unix.Rmdir(folder) }
