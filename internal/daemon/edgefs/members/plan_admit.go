package members

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	edgefsv1 "github.com/rookery-io/rookery/api/edgefs/v1"
	"github.com/rookery-io/rookery/internal/daemon/edgefs/discovery"
	"github.com/rookery-io/rookery/internal/daemon/edgefs/layout"
	"github.com/rookery-io/rookery/internal/kube"
	"github.com/rookery-io/rookery/internal/kube/disks"
	"github.com/rookery-io/rookery/internal/kube/status"
)

func (n *node) wait(format string, args ...any) {
	n.State, n.Message, n.busy = edgefsv1.NodeWaiting, fmt.Sprintf(format, args...), true
}

func (n *node) refuse(why string) { n.State, n.Message, n.busy = edgefsv1.NodeRefused, why, false }

// admit gives a layout to each node that is asked for and has none.
func (p *round) admit(ctx context.Context) {
	var candidates []*node
	for _, n := range p.asked {
		if p.record.Member(n.Name) != nil {
			continue
		}
		switch n.State = edgefsv1.NodeWaiting; {
		case n.object == nil:
			n.Message = "no Node has this kubernetes.io/hostname label or name"
		case !kube.NodeReady(n.object):
			n.Message = "it is not ready"
		default:
			if n.Message = kube.Unfit(n.object, p.targetPod()); n.Message == "" {
				candidates = append(candidates, n)
			}
		}
	}
	// All are scanned before any is judged, to notice a disk that two of them see.
	inventories := map[*node]*discovery.Inventory{}
	for _, n := range candidates {
		if p.record.Backend.Raw() && !p.isGateway(n) {
			inventories[n] = p.scan(ctx, n)
		}
	}
	scanning, seen := slices.ContainsFunc(candidates, func(n *node) bool { return n.busy }), p.scanner.Sightings()
	for _, n := range candidates {
		inv, scanned := inventories[n]
		switch {
		case scanned && inv == nil:
		case scanned && scanning:
			n.wait("the other nodes' scans")
		default:
			p.admitOne(ctx, n, inv, seen)
		}
	}
}

// scan returns a report that is newer than the cluster's claim on the node, or nil.
func (p *round) scan(ctx context.Context, n *node) *discovery.Inventory {
	if job, err := p.Claims.Formatting(ctx, n.Name); p.Report.Failed(err) || job != "" {
		n.wait("the Job %s, which is formatting disks there", job)
		p.Report.After(2 * time.Second)
		return nil
	}
	request := kube.Hash(p.claims.Of(p.Namespace(), n.Name, false).Disks) + p.request(n) + p.record.DataDir.HostPath
	inv, trouble := p.scanner.Scan(ctx, n.object, request, p.claims)
	if trouble != "" {
		n.refuse(trouble)
	} else if inv == nil {
		n.wait("looking for disks")
	}
	return inv
}

func (p *round) admitOne(ctx context.Context, n *node, inv *discovery.Inventory, seen disks.Sightings) {
	tuning, _ := n.selection.Config.Parse()
	m := &layout.Member{
		Node: n.Name, Hostname: kube.Hostname(n.object), ID: newID(), State: edgefsv1.NodePreparing, Request: p.request(n),
		Gateway: p.isGateway(n), Zone: tuning.Zone,
	}
	mode := p.Spec.Resurrection()
	restoring := mode.Restore && strings.EqualFold(p.Spec.DevicesResurrectMode, p.record.Mode)
	var err error
	switch {
	case m.Gateway:
	case inv != nil:
		err = p.layOutDisks(n, m, inv, seen, restoring)
	case restoring && p.founding:
		m.Reopened = true
	case p.record.Backend == edgefsv1.BackendDirectories:
		m.Directories = layout.Directories(p.record.Directories, &tuning)
	}
	m.Wipe = mode.Zap && p.founding && m.Reopened
	if err == nil && !p.founding && (m.Zone > 0) != p.record.Zoned() {
		err = errors.New("either every member has a config.zone or none has; give it one, or none")
	}
	if err != nil {
		n.refuse(err.Error())
		// An earlier scan may have let the node reserve disks. Those stay guarded only if they hold data.
		if held := p.claims.Of(p.Namespace(), n.Name, false); len(held.Disks) > 0 {
			p.Report.Failed(p.Claims.Leave(ctx, p.claims, held))
		}
		return
	}
	if inv == nil || p.claim(ctx, n, m, inv) {
		p.record.Members = append(p.record.Members, m)
	}
}

// claim reports whether the member's disks were claimed before the scan that found them free. If not, it claims them, which causes another.
func (p *round) claim(ctx context.Context, n *node, m *layout.Member, inv *discovery.Inventory) bool {
	held := p.claims.Of(p.Namespace(), n.Name, false)
	claim := disks.Claim{Namespace: p.Namespace(), Node: n.Name}
	for i := range inv.Devices {
		if d := &inv.Devices[i]; slices.ContainsFunc(m.Disks(), d.HasPath) {
			claim.Disks = append(claim.Disks, d.Disk())
		}
	}
	if kube.Hash(claim.Disks) == kube.Hash(held.Disks) {
		return true
	}
	p.Report.Failed(p.Claims.Take(ctx, claim, inv.Devices))
	n.wait("looking at the claimed disks again")
	p.Report.Poll()
	return false
}

func (p *round) layOutDisks(n *node, m *layout.Member, inv *discovery.Inventory, seen disks.Sightings, restoring bool) error {
	devices := p.claims.Mark(n.Name, inv.Devices, p.Namespace())
	tuning, _ := n.selection.Config.Parse()
	kvs := p.record.Backend == edgefsv1.BackendKVS
	if kvs {
		m.KVSBackend = cmp.Or(tuning.KVSBackend, "kvssd")
	}
	old, errOld := layout.ReadOld(p.record.Backend, inv.Files)
	if restoring && (p.founding || errOld != nil || len(old.Disks) > 0) {
		if p.record.DataDir.HostPath == "" {
			// The device files are on the claims, out of the scan's sight.
			m.Reopened, m.Old.Data = true, 1
			return nil
		}
		m.Reopened, m.Old = true, old
		return cmp.Or(errOld, stillOurs(old, devices, p.record.DataDir.HostPath))
	}
	free, refused, err := layout.Select(&n.selection, devices, func(d *disks.Device, fullPath string) string {
		content := *d
		if kvs && !strings.Contains(d.Error, "busy") {
			// A key-value disk cannot be read as blocks.
			content.Error = ""
		}
		why := cmp.Or(d.Unsuitable(p.AllowLoopDevices, len(n.selection.Devices) > 0), content.InUse(), seen.Shared(d, n.Name, devices))
		switch {
		case why != "":
			return why
		case slices.ContainsFunc(devices, func(whole disks.Device) bool { return slices.Contains(whole.Partitions, d.KernelName) }):
			return "it is a partition"
		case layout.Name(d) == "" && (!kvs || fullPath == ""):
			return "it has no link under " + disks.ByID + ", by which EdgeFS opens disks"
		}
		return ""
	})
	if err == nil && len(free) == 0 {
		err = errors.New(strings.TrimSuffix("it has no free disk that the spec selects: "+status.List(refused), ": "))
	}
	switch {
	case err != nil && len(old.Disks) > 0:
		return fmt.Errorf("%w. An earlier Cluster's data is there, which a new Cluster opens or wipes with spec.devicesResurrectMode", err)
	case err != nil:
		return err
	case kvs:
		m.KVS = layout.KeyValue(free, p.record.Directories, &tuning)
	default:
		m.Daemons, err = layout.Raw(free, &tuning, p.Spec.MaxContainerCapacity.Value())
	}
	return err
}

// stillOurs refuses old device files that name a disk which has since gone to someone else.
func stillOurs(old layout.Old, devices []disks.Device, dataDir string) error {
	if len(old.Disks) == 0 {
		return fmt.Errorf("no device file in %s names a disk, so there is nothing to restore; correct dataDirHostPath, or add the node later", dataDir)
	}
	for i := range devices {
		disk := &devices[i]
		if !slices.ContainsFunc(old.Disks, disk.HasPath) {
			continue
		}
		for _, d := range devices {
			if d.KernelName != disk.KernelName && !slices.Contains(disk.Partitions, d.KernelName) {
				continue
			}
			// EdgeFS leaves a partition table, and perhaps bcache.
			d.Signatures = slices.DeleteFunc(slices.Clone(d.Signatures), func(s string) bool { return slices.Contains([]string{"gpt", "PMBR", "dos", "bcache"}, s) })
			foreign := disks.Device{Label: d.Label, ClaimedBy: d.ClaimedBy, Signatures: d.Signatures}
			if why := foreign.InUse(); why != "" {
				return fmt.Errorf("a device file in %s names %s, and %s; take the disk out of that file", dataDir, d.Path, why)
			}
		}
	}
	return nil
}
