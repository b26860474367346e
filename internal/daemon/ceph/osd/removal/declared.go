package removal

import (
	"slices"
	"strings"

	cephv1 "github.com/rookery-io/rookery/api/ceph/v1"
	"github.com/rookery-io/rookery/internal/ceph"
	"github.com/rookery-io/rookery/internal/daemon/ceph/crush"
	"github.com/rookery-io/rookery/internal/daemon/ceph/workload"
	"github.com/rookery-io/rookery/internal/kube"
)

func lists(removal *cephv1.OSDRemoval, uuid string) bool {
	return slices.ContainsFunc(removal.UUIDs, func(listed string) bool { return strings.EqualFold(strings.TrimSpace(listed), uuid) })
}

// Reusable reports whether the disk of a purged OSD may be wiped for a new one.
func Reusable(spec *cephv1.ClusterSpec, uuid string) bool {
	return slices.ContainsFunc(spec.Storage.Removals, func(r cephv1.OSDRemoval) bool { return r.ReuseDisks && lists(&r, uuid) })
}

// declared finds the OSDs that the spec wants removed, by id. Only a UUID makes it so: a name can come to mean another OSD.
func (m *remover) declared() map[int]bool {
	found := map[int]bool{}
	for i := range m.c.Spec.Storage.Removals {
		removal := &m.c.Spec.Storage.Removals[i]
		var names, uuids []string
		for _, o := range m.view.OSDs.OSDs {
			named := (removal.OSD == nil || *removal.OSD == o.ID) && (removal.Node == "" || m.isOn(&o, removal.Node))
			switch listed := lists(removal, o.UUID); {
			case listed && named:
				found[o.ID] = true
			case listed:
				m.r.Degrade("RemovalMismatch", "spec.storage.removals[%d] lists the UUID of %s and names another OSD or node, so that OSD stays; correct the entry", i, o.Name())
			case named && len(removal.UUIDs) == 0:
				names, uuids = append(names, o.Name()), append(uuids, o.UUID)
			}
		}
		if len(uuids) > 0 {
			m.r.Degrade("RemovalUnconfirmed", "spec.storage.removals[%d] names %s; to go ahead, add to it uuids: [%s]", i, strings.Join(names, ", "), strings.Join(uuids, ", "))
		}
	}
	return found
}

func (m *remover) isOn(o *ceph.OSD, name string) bool {
	hostname := name
	if node := m.snap.Node(name); node != nil {
		hostname = kube.Hostname(node)
	}
	if d := m.deployment(o); d != nil {
		return workload.PinnedNode(d) == hostname
	}
	return m.seats[o.ID].Above["host"] == crush.BucketName(hostname)
}
