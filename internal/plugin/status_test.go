package plugin

import (
	"strings"
	"testing"

	. "github.com/onsi/gomega"

	cephv1 "github.com/rookery-io/rookery/api/ceph/v1"
)

func TestStatusNamesTheDisksThatNeedAttention(t *testing.T) {
	o, storage := &overview{Disks: map[cephv1.DeviceState]int{}}, cephv1.StorageStatus{}
	storage.OSD.MigrationStatus.Pending = 2
	storage.Nodes = []cephv1.NodeStatus{{Name: "n1", Devices: []cephv1.DeviceStatus{
		{Name: "/dev/sda", State: cephv1.DeviceOSD, OSD: new(0), Health: "Good"},
		{Name: "/dev/sdb", State: cephv1.DeviceOSD, OSD: new(1), Health: "may fail at any time", Model: "X", Serial: "7"},
		{Name: "/dev/sdc", State: cephv1.DeviceRefused, Message: "the device is read-only"},
		{Name: "/dev/nvme0n1", State: cephv1.DeviceMetadata},
	}}}
	o.addDisks(storage)
	var text strings.Builder
	o.write(&text)
	NewWithT(t).Expect(text.String()).To(ContainSubstring("Disks:\t1 Metadata, 2 OSD, 1 Refused\n" +
		"\tn1 /dev/sdc: the device is read-only\n" +
		"\tn1 /dev/sdb (model X, serial number 7), osd.1: may fail at any time\n" +
		"Migration:\t2 OSDs to recreate\n"))
}
