package layout

import (
	"fmt"
	"slices"

	edgefsv1 "github.com/rookery-io/rookery/api/edgefs/v1"
	"github.com/rookery-io/rookery/internal/kube/status"
)

// The folders that a target makes for itself.
const autoDevices = 4

// CheckReplication says why these members cannot keep every copy apart, if they cannot.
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
		return fmt.Errorf("some nodes have a zone, and %s none; set config.zone for all or for none", status.List(plain))
	}
	delete(zones, 0)
	domain := spec.Domain(zoned)
	have := map[string]int{edgefsv1.DomainDevice: devices, edgefsv1.DomainHost: hosts, edgefsv1.DomainZone: len(zones)}[domain]
	if have < spec.Copies() {
		return fmt.Errorf("spec.sysRepCount asks for a %s for each of %d copies, and data is on %s; add storage, or change sysRepCount or failureDomain",
			domain, spec.Copies(), status.Count(have, domain))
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
	case m.Reopened:
		return m.Old.Data
	default:
		return len(slices.Concat(m.Daemons...)) + len(m.KVS)
	}
}
