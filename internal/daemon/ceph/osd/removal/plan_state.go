package removal

import (
	"slices"
	"strings"

	appsv1 "k8s.io/api/apps/v1"

	cephv1 "github.com/rookery-io/rookery/api/ceph/v1"
	"github.com/rookery-io/rookery/internal/ceph"
	"github.com/rookery-io/rookery/internal/daemon/ceph/crush"
	"github.com/rookery-io/rookery/internal/daemon/ceph/scope"
	"github.com/rookery-io/rookery/internal/daemon/ceph/workload"
	"github.com/rookery-io/rookery/internal/kube"
	"github.com/rookery-io/rookery/internal/kube/status"
)

// state is everything that the planner reads.
type state struct {
	spec         *cephv1.ClusterSpec
	snap         *scope.Snapshot
	mgrAvailable bool
	osds         []osd
	byUUID       map[string]*osd
	records      map[string]record
	// listed has the ids of the OSDs that the spec lists for removal.
	listed map[int]bool
	// refusal says why no listed OSD may start to drain.
	refusal string
}

type osd struct {
	*ceph.OSD
	ceph.Seat
	record record
	// deployment is nil if the OSD has none.
	deployment *appsv1.Deployment
}

// newState joins what Ceph and Kubernetes have about each OSD. It reports mistakes in spec.storage.removals to r.
func newState(
	spec *cephv1.ClusterSpec, snap *scope.Snapshot, view *View, records map[string]record, r *status.Report,
) *state {
	s := &state{
		spec: spec, snap: snap, mgrAvailable: view.MgrAvailable, records: records,
		osds: make([]osd, len(view.OSDs.OSDs)), byUUID: map[string]*osd{}, listed: map[int]bool{},
	}
	seats := view.Crush.Seats()
	for i := range s.osds {
		o := &view.OSDs.OSDs[i]
		s.osds[i], s.byUUID[normalUUID(o.UUID)] = osd{OSD: o, Seat: seats[o.ID], record: records[o.UUID]}, &s.osds[i]
		if d := snap.DeploymentOf(scope.OSDName(o.ID)); d != nil && workload.OSDUUID(d) == o.UUID {
			s.osds[i].deployment = d
		}
	}
	for i := range spec.Storage.Removals {
		s.readEntry(i, r)
	}
	return s
}

// readEntry adds the OSDs of one entry of spec.storage.removals to s.listed. Only a UUID counts, because an id or a
// node can later refer to another OSD.
func (s *state) readEntry(index int, r *status.Report) {
	entry := &s.spec.Storage.Removals[index]
	hostname := entry.Node
	if node := s.snap.Node(entry.Node); node != nil {
		hostname = kube.Hostname(node)
	}
	matches := func(o *osd) bool {
		return (entry.OSD == nil || *entry.OSD == o.ID) && (entry.Node == "" || o.isOn(hostname))
	}
	for _, uuid := range entry.UUIDs {
		if o := s.byUUID[normalUUID(uuid)]; o != nil && matches(o) {
			s.listed[o.ID] = true
		} else if o != nil {
			r.Degrade("RemovalMismatch", "spec.storage.removals[%d] lists the UUID of %s but names another OSD or node, "+
				"so %[2]s is not removed; correct the entry", index, o.Name())
		}
	}
	if len(entry.UUIDs) > 0 {
		return
	}
	var names, uuids []string
	for i := range s.osds {
		if o := &s.osds[i]; matches(o) {
			names, uuids = append(names, o.Name()), append(uuids, o.UUID)
		}
	}
	if len(uuids) > 0 {
		r.Degrade("RemovalUnconfirmed", "spec.storage.removals[%d] names %s; to confirm, add uuids: [%s] to the entry",
			index, strings.Join(names, ", "), strings.Join(uuids, ", "))
	}
}

func (o *osd) isOn(hostname string) bool {
	if o.deployment != nil {
		return workload.PinnedNode(o.deployment) == hostname
	}
	return o.Above["host"] == crush.BucketName(hostname)
}

func normalUUID(uuid string) string { return strings.ToLower(strings.TrimSpace(uuid)) }

// Reusable reports whether the disk of a purged OSD may be wiped for a new OSD.
func Reusable(spec *cephv1.ClusterSpec, uuid string) bool {
	same := func(listed string) bool { return normalUUID(listed) == normalUUID(uuid) }
	return slices.ContainsFunc(spec.Storage.Removals, func(entry cephv1.OSDRemoval) bool {
		return entry.ReuseDisks && slices.ContainsFunc(entry.UUIDs, same)
	})
}
