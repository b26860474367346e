package osd

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	. "github.com/onsi/gomega"

	cephv1 "github.com/rookery-io/rookery/api/ceph/v1"
)

func TestAbridgeKeepsProblems(t *testing.T) {
	g := NewWithT(t)
	nodes := func(count int) (all []cephv1.NodeStatus) {
		for n := range count {
			node := cephv1.NodeStatus{Name: fmt.Sprint("node-", n), State: cephv1.NodeScanned}
			for d := range 10 {
				node.Devices = append(node.Devices, cephv1.DeviceStatus{
					Name: fmt.Sprint("/dev/nvme", d), State: cephv1.DeviceOSD, OSD: new(10*n + d), UUID: strings.Repeat("u", 36),
				})
			}
			node.Devices = append(node.Devices, cephv1.DeviceStatus{Name: "/dev/sda", State: cephv1.DeviceNotSelected},
				cephv1.DeviceStatus{Name: "/dev/sdb", State: cephv1.DeviceFailed, Message: "input/output error"})
			all = append(all, node)
		}
		return all
	}

	whole := nodes(100)
	isDown := func(d *cephv1.DeviceStatus) bool { return d.UUID == "down" }
	truncateDevices(whole, isDown, &Memory{})
	g.Expect(whole).To(Equal(nodes(100)))

	large := nodes(300)
	large[298].Devices[0].UUID, large[298].Devices[1].Health = "down", "may fail at any time"
	truncateDevices(large, isDown, &Memory{})
	g.Expect(large[298].Devices).To(HaveLen(3))
	text, err := json.Marshal(large)
	g.Expect(len(text), err).To(BeNumerically("<", 200<<10))
	g.Expect(large).To(HaveEach(HaveField("Devices", ContainElement(HaveField("State", cephv1.DeviceFailed)))))
	g.Expect(large[0]).To(And(HaveField("Devices", HaveLen(11)), HaveField("Message", "1 device left out for space")))
	g.Expect(large[299].Message).To(Equal("11 devices left out for space"))
}

func TestManyPVCsFitInTheStatus(t *testing.T) {
	g, p := NewWithT(t), &planner{state: &state{memory: &Memory{}}}
	for range 1000 {
		p.volumeStatus = append(p.volumeStatus,
			cephv1.DeviceStatus{State: cephv1.DeviceFailed, Message: strings.Repeat("x", 500)})
	}
	p.truncateStatus()
	text, err := json.Marshal(p.volumeStatus)
	g.Expect(len(text), err).To(BeNumerically("~", maxStorageBytes, 1000))
	g.Expect(p.volumeStatus[len(p.volumeStatus)-1].Message).To(HaveSuffix("left out for space"))
}

func TestTheStatusKeepsTheSerialOfALostDisk(t *testing.T) {
	g, w := NewWithT(t), worldWith(nil, "a")
	w.disks["n1"][0].Serial = "ZR50"
	w.settle()
	pulled := w.disks["n1"]
	w.disks["n1"], w.detached = nil, pulled
	g.Expect(w.settle().nodeStatus[0].Devices).To(ConsistOf(And(HaveField("State", cephv1.DeviceNotFound),
		HaveField("Serial", "ZR50"), HaveField("OSD", HaveValue(Equal(w.osds[0].ID))))))

	w.disks["n2"], w.detached = pulled, nil
	g.Expect(w.settle().nodeStatus[0].Devices).To(BeEmpty(), "the disk is in another node")
	w.disks["n2"], w.osds = nil, nil
	g.Expect(w.settle().nodeStatus).To(HaveEach(HaveField("Devices", BeEmpty())), "the OSD is purged")
}

func TestManyFailingNodesFitInTheStatus(t *testing.T) {
	g, nodes := NewWithT(t), make([]cephv1.NodeStatus, 1000)
	for i := range nodes {
		nodes[i] = cephv1.NodeStatus{
			Name: fmt.Sprint("node-", i), State: cephv1.NodeFailed, Message: strings.Repeat("x", 500),
		}
		nodes[i].Devices = []cephv1.DeviceStatus{{Name: "/dev/sda", State: cephv1.DeviceFailed, Message: nodes[i].Message}}
	}
	truncateDevices(nodes, nil, &Memory{})
	text, err := json.Marshal(nodes)
	g.Expect(len(text), err).To(BeNumerically("<=", maxStorageBytes))
	g.Expect(nodes[0].Message).To(HaveLen(500))
}
