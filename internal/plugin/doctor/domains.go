package doctor

import (
	"fmt"
	"slices"

	cephv1 "github.com/rookery-io/rookery/api/ceph/v1"
	"github.com/rookery-io/rookery/internal/ceph"
	"github.com/rookery-io/rookery/internal/daemon/ceph/crush"
	"github.com/rookery-io/rookery/internal/daemon/ceph/osd"
	"github.com/rookery-io/rookery/internal/daemon/ceph/pool"
	"github.com/rookery-io/rookery/internal/kube"
	"github.com/rookery-io/rookery/internal/kube/status"
)

// expectedMap is the CRUSH map with the OSDs that the cluster has or would have.
type expectedMap struct {
	ceph.CrushMap
	// buckets has the indexes in Buckets.
	buckets map[crush.Step]int
	// unknown names the nodes and device sets that may add OSDs that are not in the map.
	unknown []string
}

func (m *expectedMap) addOSD(location crush.Location, class string) {
	child := len(m.Devices)
	m.Devices = append(m.Devices, ceph.CrushDevice{ID: child, Class: class})
	for _, step := range location {
		i, exists := m.buckets[step]
		if !exists {
			i = len(m.Buckets)
			m.buckets[step], m.Buckets = i, append(m.Buckets, ceph.Bucket{ID: -1 - i, Name: step.Name, Type: step.Type})
		}
		m.Buckets[i].Items = append(m.Buckets[i].Items, ceph.BucketItem{ID: child, Weight: 1})
		if exists {
			return
		}
		child = m.Buckets[i].ID
	}
}

func (f *Facts) expectedMap() *expectedMap {
	m := &expectedMap{buckets: map[crush.Step]int{}}
	for _, deployed := range osd.Deployed(f.Snapshot) {
		m.addOSD(deployed.Location, deployed.Class)
	}
	for _, n := range f.storageNodes() {
		// The status does not say which class a pending disk will have.
		isPending := func(d osd.DiskSurvey) bool { return d.State == cephv1.DevicePending }
		if n.usable() && !n.scanned && (!n.fromStatus || slices.ContainsFunc(n.Disks, isPending)) {
			m.unknown = append(m.unknown, onNode(n.Name))
		}
		for _, disk := range n.Disks {
			for range disk.OSDs {
				m.addOSD(n.Location, disk.Class)
			}
		}
	}
	storage := &f.Cluster.Spec.Storage
	for _, set := range storage.StorageClassDeviceSets {
		if osd.DeployedInSet(f.Snapshot, set.Name) < set.Count {
			m.unknown = append(m.unknown, "device set "+set.Name)
		}
	}
	hasTemplates := func(n cephv1.StorageNode) bool { return len(n.VolumeClaimTemplates) > 0 }
	if len(f.storageStatus().Volumes) == 0 &&
		(len(storage.VolumeClaimTemplates) > 0 || slices.ContainsFunc(storage.Nodes, hasTemplates)) {
		m.unknown = append(m.unknown, "the nodes' volumeClaimTemplates")
	}
	return m
}

// addShortage adds an error, unless OSDs that are not known yet may end the shortage.
func (m *expectedMap) addShortage(where, what, fix string, found *findings) {
	if len(m.unknown) > 0 {
		found.add(Unchecked, where, what+", without the future OSDs of "+status.List(m.unknown),
			"run doctor again when those OSDs exist")
	} else {
		found.add(Error, where, what, fix)
	}
}

// namedPool is a pool with the resource and the field that describe the pool.
type namedPool struct {
	where string
	spec  *cephv1.PoolSpec
}

func poolsOf(resource cephv1.Resource) (pools []namedPool) {
	add := func(field string, spec *cephv1.PoolSpec) {
		if spec.IsSet() {
			pools = append(pools, namedPool{kube.KindOf(resource) + " " + resource.GetName() + field, spec})
		}
	}
	switch r := resource.(type) {
	case *cephv1.CephBlockPool:
		add("", &r.Spec.PoolSpec)
	case *cephv1.CephFilesystem:
		add(" metadataPool", &r.Spec.MetadataPool.PoolSpec)
		for i := range r.Spec.DataPools {
			add(fmt.Sprintf(" dataPools[%d]", i), &r.Spec.DataPools[i].PoolSpec)
		}
	case *cephv1.CephObjectStore:
		add(" metadataPool", &r.Spec.MetadataPool)
		add(" dataPool", &r.Spec.DataPool)
	case *cephv1.CephObjectZone:
		add(" metadataPool", &r.Spec.MetadataPool)
		add(" dataPool", &r.Spec.DataPool)
	}
	return pools
}

func judgeDomains(f *Facts, found *findings) {
	if !f.validSpec() {
		f.addInvalidSpec(found)
		return
	}
	judgeMonDomains(f, found)
	m := f.expectedMap()
	if len(m.Devices) == 0 {
		m.addShortage(f.onCluster(), "the cluster gets no OSD",
			"attach blank disks, or fix the findings of the check disks", found)
	}
	var pools []namedPool
	for _, child := range f.Children {
		pools = append(pools, poolsOf(child)...)
	}
	if f.Source == Assumed && len(m.Devices) > 0 {
		threeReplicas := &cephv1.PoolSpec{Replicated: cephv1.ReplicatedSpec{Size: 3}}
		pools = append(pools, namedPool{"an assumed pool with three replicas", threeReplicas})
	}
	for _, p := range pools {
		judgePool(f, m, p, found)
	}
}

func judgePool(f *Facts, m *expectedMap, p namedPool, found *findings) {
	if rule := p.spec.Parameters["crush_rule"]; rule != "" {
		found.add(Unchecked, p.where, "the pool has its own CRUSH rule", "read `kubectl rookery ceph osd crush rule dump`")
		return
	}
	planned := pool.Pool{
		Spec: p.spec, DefaultRoot: f.Cluster.Spec.Storage.CrushRoot(),
		Stretch: pool.StretchOf(f.Cluster.Object),
	}
	for _, need := range planned.Needs() {
		count := m.CountFailureDomains(need.Placement)
		if count >= need.Domains {
			continue
		}
		what := fmt.Sprintf("the pool needs %s to place its data %s, and the OSDs provide %d",
			status.Count(need.Domains, need.FailureDomain), need.Placement, count)
		m.addShortage(p.where, what, "add OSDs in more failure domains, set the nodes' topology labels before they get "+
			"OSDs, or change the pool's failureDomain, deviceClass, crushRoot or size", found)
		return
	}
}
