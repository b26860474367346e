package members

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/util/sets"

	edgefsv1 "github.com/rookery-io/rookery/api/edgefs/v1"
	"github.com/rookery-io/rookery/internal/audit"
	"github.com/rookery-io/rookery/internal/daemon/edgefs/layout"
	"github.com/rookery-io/rookery/internal/daemon/edgefs/target"
	"github.com/rookery-io/rookery/internal/daemon/edgefs/workload"
	"github.com/rookery-io/rookery/internal/kube"
	"github.com/rookery-io/rookery/internal/kube/disks"
	"github.com/rookery-io/rookery/internal/kube/status"
	"github.com/rookery-io/rookery/internal/node/device"
	"github.com/rookery-io/rookery/internal/plan"
)

// diskOp writes or releases a reservation.
type diskOp struct {
	reservation disks.Reservation
	// devices are all devices of the node.
	devices []device.Device
	release bool
}

func disksReserved(m *layout.Member) audit.Action {
	return audit.New(audit.Changes, "DisksReserved", "node "+m.Node,
		"reserved %s on node %s, because the node is about to join", status.List(m.Disks()), m.Node)
}

func disksReleased(node string) audit.Action {
	return audit.New(audit.Changes, "DisksReleased", "node "+node, "released the reserved disks of node %s, "+
		"because the Cluster does not use the node. A disk that contains data stays protected", node)
}

// candidates returns the requested nodes that have no layout yet and can run a target.
func (p *planner) candidates() (candidates []*node) {
	for _, n := range p.requested {
		if p.record.Member(n.Name) != nil {
			continue
		}
		switch n.State = edgefsv1.NodeWaiting; {
		case n.object == nil:
			n.Message = "no Node has this name or kubernetes.io/hostname label"
		case !kube.NodeReady(n.object):
			n.Message = "the node is not ready"
		default:
			if n.Message = kube.Unfit(n.object, p.targetPod()); n.Message == "" {
				candidates = append(candidates, n)
			}
		}
	}
	return candidates
}

func (p *planner) needsScan(n *node) bool { return p.record.Backend.Raw() && !p.isGateway(n) }

// admit adds a layout to the record for each candidate that may have one.
func (p *planner) admit(candidates []*node, seen device.NodesByIdentity) *plan.Plan[diskOp] {
	var steps plan.Plan[diskOp]
	scanning := slices.ContainsFunc(candidates, func(n *node) bool { return n.busy })
	for _, n := range candidates {
		switch {
		case p.dryRun && n.State != edgefsv1.NodeRefused:
			p.admitNode(n, seen, &steps)
		case p.needsScan(n) && n.inventory == nil:
		case p.needsScan(n) && scanning:
			// Only a comparison of all scans reveals a disk that two nodes share.
			n.wait("waiting for the other nodes' scans")
		default:
			p.admitNode(n, seen, &steps)
		}
	}
	return &steps
}

// admitNode adds the node to the record if its disks were reserved before the scan that found them free.
// Otherwise admitNode reserves the disks, which causes another scan.
func (p *planner) admitNode(n *node, seen device.NodesByIdentity, steps *plan.Plan[diskOp]) {
	have := p.reservationOn(n.Name)
	m, err := p.layOut(n, seen)
	if err != nil {
		n.refuse(err.Error())
		if len(have.Disks) > 0 {
			steps.Do(diskOp{reservation: have, release: true}, disksReleased(n.Name))
		}
		return
	}
	scan := workload.JobStart(workload.PartScan, n.Name)
	if n.inventory != nil {
		want := disks.Reservation{Namespace: p.Namespace(), Node: n.Name}
		for i := range n.inventory.Devices {
			if d := &n.inventory.Devices[i]; slices.ContainsFunc(m.Disks(), d.HasPath) {
				want.Disks = append(want.Disks, disks.DiskOf(d))
			}
		}
		if kube.Hash(want.Disks) != kube.Hash(have.Disks) {
			steps.Do(diskOp{reservation: want, devices: n.inventory.Devices}, disksReserved(m))
			steps.Later = append(steps.Later, scan)
			steps.Poll()
			if n.wait("scanning the reserved disks again"); !p.dryRun {
				return
			}
		}
	} else if p.needsScan(n) {
		unknown := audit.New(audit.Unknown, "DisksReserved", "node "+n.Name, "only a scan can show which disks of node %s "+
			"are free. The node may be refused. If it needs more daemons than a target has, every target restarts", n.Name)
		steps.Later = append(steps.Later, scan, disksReserved(m), unknown)
	}
	p.record.Members = append(p.record.Members, m)
}

// layOut decides where a node stores its data, and whether the node is wiped first.
func (p *planner) layOut(n *node, seen device.NodesByIdentity) (m *layout.Member, err error) {
	tuning, _ := n.selection.Config.Parse()
	m = &layout.Member{
		Node: n.Name, Hostname: kube.Hostname(n.object), ID: newID(), State: edgefsv1.NodePreparing,
		Request: p.requestHash(n), Gateway: p.isGateway(n), Zone: tuning.Zone,
	}
	mode := p.Spec.Resurrection()
	restoring := mode.Restore && strings.EqualFold(p.Spec.DevicesResurrectMode, p.record.Mode)
	switch {
	case m.Gateway:
	case n.inventory != nil:
		err = p.layOutDisks(n, m, seen, restoring)
	case p.needsScan(n):
		// Only a dry run gets here. It assumes that the scan will find enough disks.
		m.Reopened = restoring && p.newCluster
		m.Old = layout.Old{Disks: []string{"the selected disks"}, Data: p.Spec.Copies(), Daemons: []int{0}}
	case restoring && p.newCluster:
		m.Reopened = true
	case p.record.Backend == edgefsv1.BackendDirectories:
		m.Directories = layout.Directories(p.record.Directories, &tuning)
	}
	m.Wipe = mode.Zap && p.newCluster && m.Reopened
	if err == nil && !p.newCluster && (m.Zone > 0) != p.record.Zoned() {
		err = errors.New("either all members have a config.zone or none has. Set or remove the node's config.zone")
	}
	return m, err
}

func (p *planner) layOutDisks(n *node, m *layout.Member, seen device.NodesByIdentity, restoring bool) error {
	devices := p.reservations.Mark(n.Name, n.inventory.Devices, p.Namespace())
	tuning, _ := n.selection.Config.Parse()
	kvs := p.record.Backend == edgefsv1.BackendKVS
	if kvs {
		m.KVSBackend = cmp.Or(tuning.KVSBackend, "kvssd")
	}
	old, errOld := layout.ReadOld(p.record.Backend, n.inventory.Files)
	if restoring && (p.newCluster || errOld != nil || len(old.Disks) > 0) {
		if p.record.DataDir.HostPath == "" {
			// The device files are on PVCs, which the scan cannot read.
			m.Reopened, m.Old.Data = true, 1
			return nil
		}
		m.Reopened, m.Old = true, old
		return cmp.Or(errOld, checkOldDisks(old, devices, p.record.DataDir.HostPath))
	}
	free, refused, err := layout.Select(&n.selection, devices, func(d *device.Device, fullPath string) string {
		content := *d
		if kvs && !strings.Contains(d.Error, "busy") {
			// A key-value disk cannot be read as blocks.
			content.Error = ""
		}
		unsuitable := d.Unsuitable(p.AllowLoopDevices, len(n.selection.Devices) > 0)
		containsDevice := func(whole device.Device) bool { return slices.Contains(whole.Partitions, d.KernelName) }
		switch why := cmp.Or(unsuitable, content.InUse(), seen.Shared(d, n.Name, devices)); {
		case why != "":
			return why
		case slices.ContainsFunc(devices, containsDevice):
			return "it is a partition"
		case layout.Name(d) == "" && (!kvs || fullPath == ""):
			return "it has no link under " + disks.ByID + ", which EdgeFS needs to open a disk"
		}
		return ""
	})
	if err == nil && len(free) == 0 {
		err = errors.New(strings.TrimSuffix("the node has no free disk that the spec selects: "+status.List(refused), ": "))
	}
	switch {
	case err != nil && len(old.Disks) > 0:
		return fmt.Errorf("%w. The node contains data of an earlier Cluster. To restore or wipe that data, "+
			"create the Cluster with spec.devicesResurrectMode", err)
	case err != nil:
		return err
	case kvs:
		m.KVS = layout.KeyValue(free, p.record.Directories, &tuning)
	default:
		m.Daemons, err = layout.Raw(free, &tuning, p.Spec.MaxContainerCapacity.Value())
	}
	return err
}

// checkOldDisks refuses an earlier Cluster's device files if they list no disk, or a disk that something else now uses.
func checkOldDisks(old layout.Old, devices []device.Device, dataDir string) error {
	if len(old.Disks) == 0 {
		return fmt.Errorf("no device file in %s lists a disk, so there is nothing to restore. "+
			"Correct spec.dataDirHostPath, or add the node after the Cluster is running", dataDir)
	}
	// EdgeFS itself writes a partition table, and optionally bcache.
	own := sets.New("gpt", "PMBR", "dos", "bcache")
	for _, disk := range devices {
		if !slices.ContainsFunc(old.Disks, disk.HasPath) {
			continue
		}
		for _, d := range devices {
			if d.KernelName != disk.KernelName && !slices.Contains(disk.Partitions, d.KernelName) {
				continue
			}
			signatures := slices.DeleteFunc(slices.Clone(d.Signatures), own.Has)
			foreign := device.Device{Label: d.Label, UsedBy: d.UsedBy, Signatures: signatures}
			if why := foreign.InUse(); why != "" {
				return fmt.Errorf("a device file in %s lists %s, but %s. Remove the disk from that file", dataDir, d.Path, why)
			}
		}
	}
	return nil
}

func (p *planner) reservationOn(node string) disks.Reservation {
	return p.reservations.Of(p.Namespace(), node, false)
}

// reservationFor returns the reservation that a member needs. A lost reservation is rebuilt from the member's layout.
func (p *planner) reservationFor(m *layout.Member) disks.Reservation {
	reservation := p.reservationOn(m.Node)
	if len(reservation.Disks) == 0 {
		for _, path := range m.Disks() {
			reservation.Disks = append(reservation.Disks, disks.Disk{Path: path, Links: []string{path}})
		}
	}
	reservation.Opaque = p.record.Backend == edgefsv1.BackendKVS && !target.Idle(p.Spec, p.record)
	return reservation
}
