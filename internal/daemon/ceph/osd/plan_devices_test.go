package osd

import (
	"testing"

	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	cephv1 "github.com/rookery-io/rookery/api/ceph/v1"
	"github.com/rookery-io/rookery/internal/ceph"
	"github.com/rookery-io/rookery/internal/daemon/ceph/scope"
	"github.com/rookery-io/rookery/internal/kube/disks"
	"github.com/rookery-io/rookery/internal/node/device"
)

func blank(name string, links ...string) disks.Device {
	return disks.Device{Path: "/dev/" + name, KernelName: name, Links: links, Type: "disk", Size: 1 << 34, Identities: []string{name}}
}

func verdicts(spec cephv1.ClusterSpec, own cephv1.StorageNode, labels map[string]string, devices ...disks.Device) []verdict {
	object := &corev1.Node{ObjectMeta: metav1.ObjectMeta{Name: "n1", Labels: labels}}
	inv := &inventory{Node: "n1", Report: disks.Report{Devices: devices}}
	j := judge{spec: &spec, fsid: "ours", osds: map[string]ceph.OSD{"known": {ID: 4}}, seenOn: sightings(map[string]*inventory{
		"n1": inv, "n2": {Node: "n2", Report: disks.Report{Devices: []disks.Device{{Identities: []string{"wwn-shared"}}}}},
	})}
	return j.node(newNode(scope.Cluster{Spec: &spec}, own, object), inv)
}

func takeAll() cephv1.ClusterSpec {
	return cephv1.ClusterSpec{Storage: cephv1.StorageSpec{Selection: cephv1.Selection{UseAllDevices: new(true)}}}
}

func TestNothingInDoubtIsFormatted(t *testing.T) {
	for why, change := range map[string]func(*disks.Device){
		"signature xfs":                     func(d *disks.Device) { d.Signatures = []string{"xfs"} },
		"partitions sdb1":                   func(d *disks.Device) { d.Partitions = []string{"sdb1"} },
		"used by dm-0":                      func(d *disks.Device) { d.Holders = []string{"dm-0"} },
		"Device or resource busy":           func(d *disks.Device) { d.Error = "Device or resource busy" },
		"read-only":                         func(d *disks.Device) { d.ReadOnly = true },
		"network storage":                   func(d *disks.Device) { d.Type = "virtual" },
		"loop device":                       func(d *disks.Device) { d.Type = "loop" },
		"only if it is named":               func(d *disks.Device) { d.Type = "lvm" },
		"type crypt":                        func(d *disks.Device) { d.Type = "crypt" },
		"smaller than":                      func(d *disks.Device) { d.Size = 1 << 20 },
		"used by the PersistentVolume x":    func(d *disks.Device) { d.ClaimedBy = "the PersistentVolume x" },
		"seen from node n2":                 func(d *disks.Device) { d.Identities = append(d.Identities, "wwn-shared") },
		"also /dev/sdc":                     func(d *disks.Device) { d.Identities = append(d.Identities, "sdc") },
		"osd.1 of the Ceph cluster another": func(d *disks.Device) { d.Label = &disks.Label{UUID: "u", FSID: "another", ID: "1", Complete: true} },
		"never finished":                    func(d *disks.Device) { d.Label = &disks.Label{UUID: "u", FSID: "ours"} },
		"former osd.4":                      func(d *disks.Device) { d.Label = &disks.Label{UUID: "purged", FSID: "ours", ID: "4", Complete: true} },
	} {
		d := blank("sdb")
		change(&d)
		got := verdicts(takeAll(), cephv1.StorageNode{}, nil, d, blank("sdc"))[0]
		NewWithT(t).Expect(got.order).To(BeNil(), why)
		NewWithT(t).Expect(got).To(And(HaveField("State", cephv1.DeviceRefused), HaveField("Message", ContainSubstring(why))))
	}
}

func TestSettingsThatHoldDisks(t *testing.T) {
	g := NewWithT(t)
	kms := takeAll()
	kms.Security.KMS.TokenSecretName = "vault"
	g.Expect(verdicts(kms, cephv1.StorageNode{}, nil, blank("sdb"))[0].Message).To(ContainSubstring("spec.security.kms"))

	own := cephv1.StorageNode{Selection: cephv1.Selection{Devices: []cephv1.Device{{Name: "sdb", Config: cephv1.OSDConfig{"metadataDevice": "sdd"}}, {Name: "sdc"}}}}
	g.Expect(verdicts(takeAll(), own, nil, blank("sdb"), blank("sdc"))).To(HaveExactElements(
		HaveField("Message", ContainSubstring("config.metadataDevice")), HaveField("State", cephv1.DevicePending)))

	encrypted := takeAll()
	encrypted.Storage.Config = cephv1.OSDConfig{"encryptedDevice": "true"}
	own = cephv1.StorageNode{Config: cephv1.OSDConfig{"encryptedDevice": "false"}}
	g.Expect(verdicts(encrypted, own, nil, blank("sdb"))[0].Message).To(ContainSubstring("encryptedDevice"))

	clash := map[string]string{corev1.LabelTopologyZone: "default"}
	g.Expect(verdicts(takeAll(), cephv1.StorageNode{}, clash, blank("sdb"))[0].Message).To(ContainSubstring("both a zone and a root"))
}

func TestSelection(t *testing.T) {
	named := func(names ...string) (s cephv1.Selection) {
		for _, name := range names {
			s.Devices = append(s.Devices, cephv1.Device{Name: name})
		}
		return s
	}
	for name, c := range map[string]struct {
		own  cephv1.Selection
		want []string
	}{
		"the cluster's":             {cephv1.Selection{}, []string{"/dev/sdb ssd", "/dev/nvme0n1 nvme"}},
		"switched off for the node": {cephv1.Selection{UseAllDevices: new(false)}, nil},
		"a short name":              {named("sdb"), []string{"/dev/sdb ssd"}},
		"a link":                    {named("/dev/disk/by-id/fast/"), []string{"/dev/nvme0n1 nvme"}},
		"a pattern is a name":       {named("^sd.$"), nil},
		"a filter":                  {cephv1.Selection{DeviceFilter: "^sd", DevicePathFilter: "fast"}, []string{"/dev/sdb ssd"}},
		"a path filter":             {cephv1.Selection{DevicePathFilter: "by-id/f"}, []string{"/dev/nvme0n1 nvme"}},
		"names win over filters":    {cephv1.Selection{Devices: named("sdz").Devices, DeviceFilter: "."}, nil},
	} {
		var got []string
		for _, v := range verdicts(takeAll(), cephv1.StorageNode{Selection: c.own}, nil, blank("sdb"), blank("nvme0n1", "/dev/disk/by-id/fast")) {
			if v.order != nil {
				got = append(got, v.order.Path+" "+v.order.DeviceClass)
			}
		}
		NewWithT(t).Expect(got).To(Equal(c.want), name)
	}
}

func TestReportMustBeWhole(t *testing.T) {
	g := NewWithT(t)
	g.Expect(device.ParseReport([]byte("noise\n" + device.ReportPrefix + `{"devices":[{"path":"/dev/sdb"}]}` + "\nmore"))).To(HaveField("Devices", HaveLen(1)))
	g.Expect(device.ParseReport([]byte(device.ReportPrefix + `{"devices":[{"path":"/dev/sdb"`))).Error().To(HaveOccurred())
	g.Expect(device.ParseReport([]byte("quoted " + device.ReportPrefix + "{}"))).Error().To(HaveOccurred())
}
