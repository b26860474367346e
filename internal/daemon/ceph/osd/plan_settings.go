package osd

import (
	"fmt"
	"maps"
	"math"
	"slices"

	"github.com/rookery-io/rookery/internal/audit"
	"github.com/rookery-io/rookery/internal/ceph"
	"github.com/rookery-io/rookery/internal/kube/status"
)

// planSettings gives the OSDs that have run the primary affinity and the device class that the spec asks for.
// A setting that the spec does not contain stays as it is.
func (p *planner) planSettings() {
	// Ceph stores an affinity in 16 bits.
	const tolerance = 1e-4
	var otherClass []string
	leaving := map[int]bool{}
	for _, o := range p.located {
		in, want := p.osds[o.UUID], o.settings
		if in.UpFrom == 0 || p.listedForRemoval(o.UUID) {
			continue
		}
		if affinity := want.PrimaryAffinity; affinity != nil && math.Abs(*affinity-in.PrimaryAffinity) > tolerance {
			p.Do(setAffinity{in, *affinity}, audit.New(audit.Changes, "PrimaryAffinityChanged", in.Name(),
				"set the primary affinity of %s to %g, to match the spec", in.Name(), *affinity))
		}
		have := p.classes[in.ID]
		if want.DeviceClass == "" || want.DeviceClass == have {
			continue
		}
		if !p.c.Spec.Storage.AllowDeviceClassUpdate {
			otherClass = append(otherClass, in.Name())
			continue
		}
		leaving[in.ID] = true
		if why := p.whyNotLeaveClass(have, leaving); why != "" {
			delete(leaving, in.ID)
			message := fmt.Sprintf("%s keeps the device class %s, because %s", in.Name(), have, why)
			p.Degrade("DeviceClassNotChanged", "%s", message)
			p.Later = append(p.Later, audit.New(audit.Refuses, "DeviceClassChanged", in.Name(), "%s", message))
			continue
		}
		p.Do(setClass{in, want.DeviceClass}, audit.New(audit.Moves, "DeviceClassChanged", in.Name(),
			"changed the device class of %s to %s, to match the spec", in.Name(), want.DeviceClass))
		// The OSD's pod has the class as a label, so the same reconcile plans its restart.
		o.Class = want.DeviceClass
		p.Poll()
	}
	if len(otherClass) > 0 {
		p.Degrade("DeviceClassNotChanged", "the device class of %s differs from the spec; set "+
			"spec.storage.allowDeviceClassUpdate to change it, which moves data", status.List(otherClass))
	}
}

// whyNotLeaveClass names a pool that would have too few failure domains if some OSDs left a device class, or "".
func (s *state) whyNotLeaveClass(class string, leaving map[int]bool) string {
	for _, pool := range s.pools {
		var placement ceph.Placement
		if rule := s.crush.RuleByID(pool.Rule); rule != nil {
			placement, _ = rule.Placement()
		}
		for _, need := range placement.Needs(pool.Size) {
			if class != "" && need.Class == class &&
				s.crush.CountFailureDomains(need.Placement, slices.Collect(maps.Keys(leaving))...) < need.Domains {
				return fmt.Sprintf("pool %s needs %s of that class; change the pool's deviceClass, or add an OSD",
					pool.Name, status.Count(need.Domains, need.FailureDomain))
			}
		}
	}
	return ""
}
