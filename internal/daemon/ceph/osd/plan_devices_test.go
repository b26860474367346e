package osd

import (
	"slices"
	"testing"

	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"

	cephv1 "github.com/rookery-io/rookery/api/ceph/v1"
	"github.com/rookery-io/rookery/internal/ceph"
	"github.com/rookery-io/rookery/internal/kube/disks"
	"github.com/rookery-io/rookery/internal/node/device"
)

// verdicts judges the devices of node n1. Node n2 sees a disk with the identity "shared".
func verdicts(adjust func(*world), devices ...device.Device) []verdict {
	w := newWorld()
	w.osds = []ceph.OSD{{ID: 4, UUID: "known"}}
	w.inventories["n1"] = &inventory{Node: "n1", Report: device.Report{Devices: devices}}
	w.inventories["n2"] = &inventory{Node: "n2", Report: device.Report{Devices: []device.Device{blank("shared")}}}
	adjust(w)
	p := planProvision(w.observe())
	return p.judge(p.nodes[0], p.inventories["n1"])
}

func onlyNode(own cephv1.StorageNode) func(*world) {
	return func(w *world) {
		own.Name = "n1"
		w.storage().UseAllNodes, w.storage().Nodes = false, []cephv1.StorageNode{own}
	}
}

func TestNothingInDoubtIsFormatted(t *testing.T) {
	labelled := func(l device.Label) func(*device.Device) { return func(d *device.Device) { d.Label = &l } }
	for why, change := range map[string]func(*device.Device){
		"signature xfs":                  func(d *device.Device) { d.Signatures = []string{"xfs"} },
		"partitions sdb1":                func(d *device.Device) { d.Partitions = []string{"sdb1"} },
		"used by dm-0":                   func(d *device.Device) { d.Holders = []string{"dm-0"} },
		"Device or resource busy":        func(d *device.Device) { d.Error = "Device or resource busy" },
		"read-only":                      func(d *device.Device) { d.ReadOnly = true },
		"network storage":                func(d *device.Device) { d.Type = "virtual" },
		"loop device":                    func(d *device.Device) { d.Type = "loop" },
		"only if it is named":            func(d *device.Device) { d.Type = "lvm" },
		"type crypt":                     func(d *device.Device) { d.Type = "crypt" },
		"smaller than":                   func(d *device.Device) { d.Size = 1 << 20 },
		"used by the PersistentVolume x": func(d *device.Device) { d.UsedBy = "the PersistentVolume x" },
		"seen from node n2":              func(d *device.Device) { d.Identities = append(d.Identities, "shared") },
		"also /dev/sdc":                  func(d *device.Device) { d.Identities = append(d.Identities, "sdc") },
		"reservation of the EdgeFS":      func(d *device.Device) { d.Identities = append(d.Identities, "reserved") },
		"osd.1 of the Ceph cluster x":    labelled(device.Label{UUID: "u", FSID: "x", ID: "1", Complete: true}),
		"never finished":                 labelled(device.Label{UUID: "known", FSID: fsid}),
		"former osd.4":                   labelled(device.Label{UUID: "purged", FSID: fsid, ID: "4", Complete: true}),
	} {
		d := blank("sdb")
		change(&d)
		got := verdicts(func(w *world) {
			w.reservations = disks.Reservations{{Namespace: "edge", Disks: []disks.Disk{{Identities: []string{"reserved"}}}}}
		}, d, blank("sdc"))[0]
		NewWithT(t).Expect(got.osd).To(BeNil(), why)
		NewWithT(t).Expect(got).To(And(HaveField("State", cephv1.DeviceRefused), HaveField("Message", ContainSubstring(why))))
	}
}

func TestOnlyThePurgedOSDThatTheSpecListsIsOverwritten(t *testing.T) {
	for uuid, reused := range map[string]bool{"purged": true, "known": false, "unlisted": false} {
		d := blank("sdb")
		d.Label = &device.Label{UUID: uuid, FSID: fsid, ID: "4", Complete: true}
		got := verdicts(func(w *world) {
			w.storage().Removals = []cephv1.OSDRemoval{{UUIDs: []string{"purged", "known"}, ReuseDisks: true}}
		}, d)[0]
		erased := got.osd != nil && slices.Contains(got.osd.Devices[device.Data].Former, uuid)
		NewWithT(t).Expect(erased).To(Equal(reused), uuid)
	}
}

func TestSettingsThatPreventAnOSD(t *testing.T) {
	with := func(key, value string) func(*world) {
		devices := []cephv1.Device{{Name: "sdb", Config: cephv1.OSDConfig{key: value}}}
		return onlyNode(cephv1.StorageNode{Selection: cephv1.Selection{Devices: devices}})
	}
	clash := map[string]string{corev1.LabelTopologyZone: "default"}
	for why, adjust := range map[string]func(*world){
		"no device /dev/sdd":           with("metadataDevice", "sdd"),
		"write true or false":          with("encryptedDevice", "luks"),
		"config.encrypted is not":      with("encrypted", "true"),
		"write a number from 1 to 64":  with("osdsPerDevice", "two"),
		"each of 4 OSDs would be smal": with("osdsPerDevice", "4"),
		"device mapper": func(w *world) {
			with("encryptedDevice", "true")(w)
			w.inventories["n1"].NoDeviceMapper = true
		},
		"is not used while useAllNodes": func(w *world) {
			w.storage().Nodes = []cephv1.StorageNode{{Name: "n1", Config: cephv1.OSDConfig{"encryptedDevice": "true"}}}
		},
		"both a zone and a root": func(w *world) { w.nodes[0].Labels = clash },
	} {
		NewWithT(t).Expect(verdicts(adjust, blank("sdb"))[0].Message).To(ContainSubstring(why))
	}
}

func TestSelection(t *testing.T) {
	named := func(name string) cephv1.Selection { return cephv1.Selection{Devices: []cephv1.Device{{Name: name}}} }
	for name, c := range map[string]struct {
		own  cephv1.Selection
		want []string
	}{
		"the cluster's":    {cephv1.Selection{}, []string{"/dev/sdb ssd", "/dev/nvme0n1 nvme"}},
		"off for the node": {cephv1.Selection{UseAllDevices: new(false)}, nil},
		"a short name":     {named("sdb"), []string{"/dev/sdb ssd"}},
		"a link":           {named("/dev/disk/by-id/fast/"), []string{"/dev/nvme0n1 nvme"}},
		"not a pattern":    {named("^sd.$"), nil},
		"a filter":         {cephv1.Selection{DeviceFilter: "^sd", DevicePathFilter: "f"}, []string{"/dev/sdb ssd"}},
		"a path filter":    {cephv1.Selection{DevicePathFilter: "by-id/f"}, []string{"/dev/nvme0n1 nvme"}},
		"names win":        {cephv1.Selection{Devices: named("sdz").Devices, DeviceFilter: "."}, nil},
	} {
		var got []string
		fast := blank("nvme0n1")
		fast.Links = []string{"/dev/disk/by-id/fast"}
		for _, v := range verdicts(onlyNode(cephv1.StorageNode{Selection: c.own}), blank("sdb"), fast) {
			if v.osd != nil {
				got = append(got, v.osd.dataPath()+" "+v.osd.Class)
			}
		}
		NewWithT(t).Expect(got).To(Equal(c.want), name)
	}
}
