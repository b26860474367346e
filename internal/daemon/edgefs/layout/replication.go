package layout

import (
	"fmt"
	"slices"

	edgefsv1 "github.com/rookery-io/rookery/api/edgefs/v1"
	"github.com/rookery-io/rookery/internal/kube/status"
)

// The number of folders that a target creates for itself if the spec selects no storage.
const autoDevices = 4

// CheckReplication returns an error if the members cannot store each copy in a different failure domain.
func CheckReplication(spec *edgefsv1.ClusterSpec, r *Record, members []*Member) error {
	var plain []string
	zones, hosts, devices, zoned := map[int32]bool{}, 0, 0, false
	for _, m := range members {
		if m.Zone == 0 {
			plain = append(plain, m.Node)
		}
		zoned = zoned || m.Zone > 0
		if n := r.dataDevices(m); n > 0 {
			hosts, devices = hosts+1, devices+n
			zones[m.Zone] = true
		}
	}
	if zoned && len(plain) > 0 {
		return fmt.Errorf("only some nodes have a zone. Set config.zone for %s too, or for no node", status.List(plain))
	}
	delete(zones, 0)
	domain := spec.Domain(zoned)
	have := map[string]int{
		edgefsv1.DomainDevice: devices, edgefsv1.DomainHost: hosts, edgefsv1.DomainZone: len(zones),
	}[domain]
	if have < spec.Copies() {
		return fmt.Errorf("spec.sysRepCount needs a separate %s for each of %d copies, but data is on %s. "+
			"Add storage, or change sysRepCount or failureDomain", domain, spec.Copies(), status.Count(have, domain))
	}
	return nil
}

func (r *Record) dataDevices(m *Member) int {
	switch {
	case m.Gateway:
		return 0
	case r.Backend == edgefsv1.BackendAuto:
		return autoDevices
	case r.Backend == edgefsv1.BackendDirectories:
		return len(r.Directories)
	default:
		return m.Old.Data + len(slices.Concat(m.Daemons...)) + len(m.KVS)
	}
}
