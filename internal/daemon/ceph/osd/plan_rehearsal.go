package osd

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/rookery-io/rookery/internal/daemon/ceph/scope"
	"github.com/rookery-io/rookery/internal/daemon/ceph/workload"
)

// whyNotBegin says why an OSD's node could not format a disk now, or "". Such a problem usually passes, so it does not
// withdraw a migration that has begun.
func (p *planner) whyNotBegin(o *OSD) string {
	switch {
	case o.disk == nil:
		return ""
	case !o.disk.node.usable():
		return "its node gets no new OSDs: " + o.disk.node.skip
	case p.inventories[o.disk.node.object.Name].Error != "":
		return "the last Job on its node failed"
	default:
		return ""
	}
}

// whyNotRecreate says why no equivalent OSD could be made once an OSD and the rest of its batch are purged, or "".
func (p *planner) whyNotRecreate(o *OSD, batch []*OSD) string {
	switch want := &o.settings; {
	case workload.DoNotReconcile(p.snap.DeploymentOf(scope.OSDName(o.ID))):
		return "its Deployment has the label " + workload.LabelDoNotReconcile
	case o.Encrypted && want.Encrypted == nil:
		return "it would lose its encryption; ask for encryption again or, to decrypt it, set config.encryptedDevice to false"
	case o.volume == nil && o.hasMetadata && want.MetadataDevice == "":
		return "it would lose its metadata device; set config.metadataDevice for it"
	case want.InitialWeight != nil && *want.InitialWeight == 0:
		return "the new OSD would store no data; remove the initial weight of 0"
	}
	class, why := cmp.Or(o.settings.DeviceClass, o.DeviceType), ""
	if o.volume != nil {
		why = p.volumeRefusal(o.volume)
	} else {
		class, why = p.rehearse(o, batch)
	}
	if have := p.classes[o.ID]; why == "" && class != have {
		return fmt.Sprintf("its device class would change from %s to %s; set deviceClass for it", have, class)
	}
	return why
}

// rehearse judges an OSD's node as if the OSD and its batch were purged, and returns the class of the OSD's successor.
// It checks the batch's disks too, because the OSD could take their room on a metadata device.
func (p *planner) rehearse(o *OSD, batch []*OSD) (class, refusal string) {
	trial := *p
	trial.selected, trial.reusing, trial.assumePurged = map[string]bool{}, map[string]bool{}, map[string]bool{}
	n, needed := o.disk.node, map[string]int{}
	for _, purged := range append(slices.Clip(batch), o) {
		if trial.assumePurged[purged.UUID] = true; purged.disk != nil && purged.disk.node == n {
			needed[purged.disk.Path]++
		}
	}
	for _, v := range trial.judge(n, p.inventories[n.object.Name]) {
		switch _, affected := needed[v.Name]; {
		case v.part != nil || !affected:
		case v.osd == nil && v.Name == o.disk.Path:
			return "", v.Message
		case v.osd == nil:
			return "", v.Name + " could then get no OSD: " + v.Message
		default:
			if needed[v.Name]--; v.Name == o.disk.Path {
				class = v.osd.Class
			}
		}
	}
	if needed[o.disk.Path] > 0 {
		return "", "its disk has more OSDs than osdsPerDevice asks for; remove the OSDs with reuseDisks instead"
	}
	return class, ""
}
