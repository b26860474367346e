package osd

import (
	"time"

	cephv1 "github.com/rookery-io/rookery/api/ceph/v1"
	"github.com/rookery-io/rookery/internal/kube"
)

// preview says which of a node's disks would be formatted, by its last scan. inv is nil if there was none.
func (p *pass) preview(n *node, inv *inventory, verdicts []verdict) {
	out := p.kube.Preview
	if out == nil || n.skip != "" {
		return
	}
	if inv == nil {
		out.Add(kube.Unknown, "it has not been scanned; each blank disk there that the spec selects would be formatted", "node "+n.name)
	}
	for _, v := range verdicts {
		switch disk := n.name + " " + v.Name; {
		case v.order != nil:
			out.Add(kube.Formats, "as an OSD of class "+v.order.DeviceClass+"; data then moves to it", disk)
		case v.State == cephv1.DeviceNotFound:
			out.Add(kube.Unknown, "the last scan did not find it; if it is there now, and blank, it would be formatted", disk)
		case v.State == cephv1.DeviceRefused && !p.current(n):
			out.Add(kube.Refuses, v.Message, disk)
		}
	}
	if inv != nil && !p.current(n) && len(n.selection.Devices) == 0 {
		out.Add(kube.Unknown, "it is scanned again, and a selected disk that was attached or wiped since "+inv.Time.Format(time.RFC3339)+" would be formatted too", "node "+n.name)
	}
}
