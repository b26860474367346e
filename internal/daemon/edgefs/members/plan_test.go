package members

import (
	"fmt"
	"strings"
	"testing"

	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/yaml"

	edgefsv1 "github.com/rookery-io/rookery/api/edgefs/v1"
	"github.com/rookery-io/rookery/internal/audit"
	"github.com/rookery-io/rookery/internal/daemon/edgefs/discovery"
	"github.com/rookery-io/rookery/internal/daemon/edgefs/layout"
	"github.com/rookery-io/rookery/internal/daemon/edgefs/workload"
	"github.com/rookery-io/rookery/internal/kube/disks"
	"github.com/rookery-io/rookery/internal/kube/status"
	"github.com/rookery-io/rookery/internal/node/device"
)

// newPlanner returns a planner for a new Cluster on raw disks, with two copies. The Nodes n1 to n5 exist.
func newPlanner(listed ...string) *planner {
	obj := &edgefsv1.Cluster{ObjectMeta: metav1.ObjectMeta{Namespace: "edge", Annotations: map[string]string{}}}
	spec := `{dataDirHostPath: /d, sysRepCount: 2, storage: {useAllDevices: true, nodes: [{name: %s}]}}`
	if err := yaml.UnmarshalStrict(fmt.Appendf(nil, spec, strings.Join(listed, "}, {name: ")), &obj.Spec); err != nil {
		panic(err)
	}
	s := &workload.Snapshot{Object: obj, Spec: &obj.Spec}
	for i := range 5 {
		node := corev1.Node{ObjectMeta: metav1.ObjectMeta{Name: fmt.Sprint("n", i+1), Labels: map[string]string{}}}
		node.Status.Conditions = []corev1.NodeCondition{{Type: corev1.NodeReady, Status: corev1.ConditionTrue}}
		s.Nodes = append(s.Nodes, node)
	}
	return &planner{Snapshot: s, record: layout.NewRecord(s.Spec), report: &status.Report{}}
}

func blankDisk(node string) device.Device {
	links, identities := []string{disks.ByID + node}, []string{node}
	return device.Device{
		Path: "/dev/sdb", KernelName: "sdb", Type: "disk", Size: 1 << 40, Rotational: true,
		Links: links, Identities: identities,
	}
}

func inventoryOf(disk device.Device, oldFiles bool) *discovery.Inventory {
	inv := &discovery.Inventory{}
	inv.Devices = []device.Device{disk}
	if oldFiles {
		inv.Files = map[string]string{"/d/.etc/ccow/rt-rd.json": `{"devices":[{"name":"` + disk.Identities[0] + `"}]}`}
	}
	return inv
}

func newMember(node string, state edgefsv1.MemberState) *layout.Member {
	daemons := [][]layout.Disk{{{Device: layout.Device{Name: node}}}}
	return &layout.Member{Node: node, ID: "id", State: state, Daemons: daemons}
}

func newPod(part edgefsv1.Component, ordinal int, node string, ready bool) corev1.Pod {
	pod := corev1.Pod{Spec: corev1.PodSpec{NodeName: node}}
	pod.Name, pod.Labels = fmt.Sprint(part, "-", ordinal), map[string]string{workload.LabelPart: string(part)}
	if part == edgefsv1.ComponentTarget {
		pod.Spec.NodeSelector = map[string]string{"edge": workload.Member}
	}
	if ready {
		pod.Status.Conditions = []corev1.PodCondition{{Type: corev1.PodReady, Status: corev1.ConditionTrue}}
	}
	return pod
}

func TestAdmission(t *testing.T) {
	type facts struct {
		*planner
		disk                    device.Device
		seen                    device.NodesByIdentity
		oldFiles, otherScanning bool
	}
	type change func(*facts)
	reserve := func(namespace string) change {
		return func(f *facts) {
			reservation := disks.Reservation{Namespace: namespace, Node: "n1", Disks: []disks.Disk{disks.DiskOf(&f.disk)}}
			f.reservations = append(f.reservations, reservation)
		}
	}
	mode := func(mode string) change {
		return func(f *facts) { f.Spec.DevicesResurrectMode, f.record.Mode = mode, strings.ToLower(mode) }
	}
	ours, zap := reserve("edge"), mode("restoreZap")
	oldData := func(f *facts) { f.oldFiles, f.disk.Signatures = true, []string{"gpt"} }
	ceph := func(f *facts) { f.disk.Label = &device.Label{ID: "3", FSID: "f", Complete: true} }
	raid := func(f *facts) { f.disk.Signatures = append(f.disk.Signatures, "linux_raid_member") }
	shared := func(f *facts) { f.seen.Add("n2", []device.Device{f.disk}) }
	running := func(f *facts) { f.record.Members = append(f.record.Members, newMember("n2", edgefsv1.NodeMember)) }
	zoned := func(f *facts) { f.record.Members[0].Zone = 1 }
	otherScanning := func(f *facts) { f.otherScanning = true }
	for name, c := range map[string]struct {
		changes []change
		want    string
	}{
		"blank and not reserved":       {nil, "Waiting DisksReserved"},
		"blank and reserved":           {[]change{ours}, "format"},
		"another scan is running":      {[]change{ours, otherScanning}, "Waiting"},
		"formatted by Ceph":            {[]change{ours, ceph}, "Refused DisksReleased"},
		"reserved by another Cluster":  {[]change{reserve("other")}, "Refused"},
		"seen from two nodes":          {[]change{shared}, "Refused"},
		"old data":                     {[]change{oldData}, "Refused"},
		"old data, restore":            {[]change{ours, oldData, mode("restore")}, "reopen"},
		"old data, wipe":               {[]change{ours, oldData, zap}, "wipe"},
		"old data, wipe, not reserved": {[]change{oldData, zap}, "Waiting DisksReserved"},
		"old data, wipe, running":      {[]change{ours, oldData, zap, running}, "reopen"},
		"wipe without device files":    {[]change{zap}, "Refused"},
		"wipe of a disk of Ceph":       {[]change{oldData, zap, ceph}, "Refused"},
		"wipe of a RAID member":        {[]change{oldData, zap, raid}, "Refused"},
		"wipe of another's disk":       {[]change{oldData, zap, reserve("other")}, "Refused"},
		"no zone among zones":          {[]change{running, zoned}, "Refused"},
	} {
		f := &facts{planner: newPlanner("n1", "n2"), disk: blankDisk("n1"), seen: device.NodesByIdentity{}}
		for _, apply := range c.changes {
			apply(f)
		}
		f.followSpec()
		candidates := f.candidates()
		if candidates[0].inventory = inventoryOf(f.disk, f.oldFiles); f.otherScanning {
			candidates[1].wait("scanning")
		}
		steps := f.admit(candidates, f.seen)
		got := string(candidates[0].State)
		switch m := f.record.Member("n1"); {
		case m == nil:
		case m.Wipe:
			got = "wipe"
		case m.Reopened:
			got = "reopen"
		default:
			got = "format"
		}
		for _, sequence := range steps.Sequences {
			got += " " + sequence[0].Action.Reason
		}
		NewWithT(t).Expect(got).To(Equal(c.want), name)
	}
}

func TestADryRunAdmitsANodeBeforeItsScan(t *testing.T) {
	g, p := NewWithT(t), newPlanner("n1")
	p.dryRun = true
	p.followSpec()
	candidates := p.candidates()
	candidates[0].wait("scanning")
	g.Expect(p.admit(candidates, nil).Later).To(And(HaveEach(HaveField("Subject", "node n1")), HaveExactElements(
		HaveField("Reason", "ScanningNode"), HaveField("Reason", "DisksReserved"), HaveField("Effect", audit.Unknown))))
	g.Expect(nodeJoined(p.record.Member("n1")).Effect).To(Equal(audit.Formats))
}

func TestWipingAndJoining(t *testing.T) {
	type change func(*planner)
	wiped := func(p *planner) { p.record.Members[0].Wipe, p.record.Members[1].Wipe = false, false }
	unprepared := func(p *planner) { p.record.Members[1].Prepared = false }
	pod := func(part edgefsv1.Component) change {
		return func(p *planner) { p.Pods = append(p.Pods, newPod(part, 0, "n1", true)) }
	}
	for name, c := range map[string]struct {
		changes       []change
		wipes, joined int
	}{
		"all are ready":            {nil, 2, 0},
		"a node is not prepared":   {[]change{unprepared}, 0, 0},
		"preparing is skipped":     {[]change{unprepared, func(p *planner) { p.Spec.SkipHostPrepare = true }}, 2, 0},
		"a listed node is missing": {[]change{func(p *planner) { p.Spec.SysRepCount, p.Nodes = 1, p.Nodes[:1] }}, 0, 0},
		"too few nodes":            {[]change{func(p *planner) { p.Spec.SysRepCount = 3 }}, 0, 0},
		"an old target still runs": {[]change{pod(edgefsv1.ComponentTarget)}, 0, 0},
		"the mode has changed":     {[]change{func(p *planner) { p.Spec.DevicesResurrectMode = "restore" }}, 0, 0},
		"one wipe is left":         {[]change{func(p *planner) { p.record.Members[0].Wipe = false }}, 1, 0},
		"a wipe's pod remains":     {[]change{wiped, pod(workload.PartWipe)}, 0, 0},
		"all are wiped":            {[]change{wiped}, 0, 2},
		"the Cluster is running":   {[]change{func(p *planner) { p.record.Members[0].State = edgefsv1.NodeMember }}, 0, 2},
	} {
		p := newPlanner("n1", "n2")
		p.Spec.DevicesResurrectMode = "restoreZap"
		p.followSpec()
		for _, n := range p.requested {
			m := newMember(n.Name, edgefsv1.NodePreparing)
			m.Request, m.Prepared, m.Wipe = p.requestHash(n), true, true
			p.record.Members = append(p.record.Members, m)
		}
		p.requested = nil
		for _, apply := range c.changes {
			apply(p)
		}
		p.followSpec()
		p.toPrepare()
		NewWithT(t).Expect(p.toWipe()).To(HaveLen(c.wipes), name)
		p.join()
		NewWithT(t).Expect(p.record.Joined()).To(HaveLen(c.joined), name)
	}
}

func TestRemoval(t *testing.T) {
	type change func(*planner)
	confirm := func(token string) change {
		return func(p *planner) { p.Object.Annotations[edgefsv1.AnnotationConfirmRemoval] = token }
	}
	confirmed := confirm("n9/x, n2/id")
	leaving := func(p *planner) { p.record.Members[1].State = edgefsv1.NodeLeaving }
	stopped := func(p *planner) { p.Pods[1].Spec.NodeName = "" }
	labelled := func(p *planner) { p.Nodes[1].Labels["edge"] = workload.Member }
	threeCopies := func(p *planner) { p.Spec.SysRepCount = 3 }
	onPVCs := func(p *planner) { p.record.DataDir.HostPath = "" }
	lastOrdinal := func(p *planner) { p.Pods[1].Name, p.Pods[2].Name = p.Pods[2].Name, p.Pods[1].Name }
	down := func(i int) change { return func(p *planner) { p.Pods[i].Status.Conditions = nil } }
	for name, c := range map[string]struct {
		changes []change
		want    string
	}{
		"not confirmed":                {nil, "Member RemovalUnconfirmed"},
		"an earlier membership":        {[]change{confirm("n2/old")}, "Member RemovalUnconfirmed"},
		"confirmed":                    {[]change{confirmed}, "Leaving NodeLeaving evict"},
		"too few would remain":         {[]change{confirmed, threeCopies}, "Member RemovalRefused"},
		"another target is down":       {[]change{confirmed, down(0)}, "Member NodeLeaving"},
		"its own target is down":       {[]change{confirmed, down(1)}, "Leaving NodeLeaving evict"},
		"on PVCs, in the middle":       {[]change{confirmed, onPVCs}, "Member RemovalRefused"},
		"on PVCs, the last ordinal":    {[]change{confirmed, onPVCs, lastOrdinal}, "Leaving NodeLeaving evict"},
		"leaving, the target runs":     {[]change{leaving}, "Leaving NodeLeaving evict"},
		"leaving, still labelled":      {[]change{leaving, stopped, labelled}, "Leaving NodeLeaving"},
		"leaving, the target has gone": {[]change{leaving, stopped}, "NodeRemoved NodeLeaving"},
	} {
		p := newPlanner("n1", "n3")
		for i, node := range []string{"n1", "n2", "n3"} {
			p.record.Members = append(p.record.Members, newMember(node, edgefsv1.NodeMember))
			p.Pods = append(p.Pods, newPod(edgefsv1.ComponentTarget, i, node, true))
		}
		p.followSpec()
		for _, apply := range c.changes {
			apply(p)
		}
		got := p.remove().Reason
		if m := p.record.Member("n2"); m != nil {
			got += string(m.State)
		}
		got += " " + p.report.Findings[0].Reason
		for _, sequence := range p.evictions().Sequences {
			NewWithT(t).Expect(sequence[0].Op.Spec.NodeName).To(Equal("n2"), name)
			got += " evict"
		}
		NewWithT(t).Expect(got).To(Equal(c.want), name)
	}
}
