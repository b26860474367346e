// Package metrics serves what the operator knows to Prometheus.
package metrics

import (
	"context"
	"slices"
	"time"

	"github.com/prometheus/client_golang/prometheus"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/utils/ptr"
	"sigs.k8s.io/controller-runtime/pkg/client"

	cephv1 "github.com/rookery-io/rookery/api/ceph/v1"
	"github.com/rookery-io/rookery/api/common"
	"github.com/rookery-io/rookery/internal/kube"
)

// Metrics are read from the resources' status at each scrape, so a deleted resource leaves no metric behind.
type Metrics struct {
	// Reader is the cache. Kinds has an empty list for each kind that is served.
	Reader client.Reader
	Kinds  map[schema.GroupKind]client.ObjectList
	// Elected is closed once this replica leads. The others report no resource.
	Elected <-chan struct{}

	calls *prometheus.HistogramVec
}

// New returns metrics without a source.
func New() *Metrics {
	calls := prometheus.NewHistogramVec(prometheus.HistogramOpts{
		Name: "rookery_ceph_command_duration_seconds", Help: "How long the mons and mgrs took to answer the operator.",
		Buckets: []float64{0.005, 0.05, 0.25, 1, 2.5, 5, 15},
	}, []string{"namespace", "command"})
	return &Metrics{Kinds: map[schema.GroupKind]client.ObjectList{}, calls: calls}
}

// Time records the duration of a Ceph command.
func (m *Metrics) Time(namespace, command string, took time.Duration) {
	m.calls.WithLabelValues(namespace, command).Observe(took.Seconds())
}

// Forget drops the durations of a cluster that was deleted.
func (m *Metrics) Forget(namespace string) {
	m.calls.DeletePartialMatch(prometheus.Labels{"namespace": namespace})
}

// Describe sends nothing, which leaves the collector unchecked.
func (*Metrics) Describe(chan<- *prometheus.Desc) {}

// Collect is called for each scrape.
func (m *Metrics) Collect(out chan<- prometheus.Metric) {
	m.calls.Collect(out)
	select {
	case <-m.Elected:
	default:
		return
	}
	ctx, cancel := context.WithTimeout(context.Background(), 5*time.Second)
	defer cancel()
	for kind, empty := range m.Kinds {
		list, _ := empty.DeepCopyObject().(client.ObjectList)
		if err := m.Reader.List(ctx, list, client.UnsafeDisableDeepCopy); err != nil {
			out <- prometheus.NewInvalidMetric(prometheus.NewInvalidDesc(err), err)
		}
		for _, obj := range kube.Items[common.Resource](list) {
			g := gauges{out, obj}
			g.conditions(kind)
			switch obj := obj.(type) {
			case *cephv1.CephCluster:
				g.cluster(&obj.Status)
				g.backup(obj.Status.Backup)
			case *cephv1.CephObjectZone:
				g.zone(&obj.Status)
			}
		}
	}
}

// gauges writes the gauges of one resource.
type gauges struct {
	out chan<- prometheus.Metric
	obj common.Resource
}

func (g gauges) set(name, help string, value int64, labels prometheus.Labels) {
	desc := prometheus.NewDesc("rookery_"+name, help, []string{"namespace", "name"}, labels)
	g.out <- prometheus.MustNewConstMetric(desc, prometheus.GaugeValue, float64(value), g.obj.GetNamespace(),
		g.obj.GetName())
}

func (g gauges) conditions(kind schema.GroupKind) {
	for _, c := range g.obj.Common().Conditions {
		if c.Status == metav1.ConditionTrue {
			g.set("resource_condition", "1 for each condition of a resource that is true.", 1,
				prometheus.Labels{"kind": kind.String(), "condition": c.Type, "reason": c.Reason})
		}
	}
}

func (g gauges) zone(st *cephv1.ObjectZoneStatus) {
	var master int64
	if st.MasterZone == g.obj.GetName() {
		master = 1
	}
	g.set("zone_master", "1 for the master zone of a zone group.", master, nil)
	for _, sync := range st.Sync {
		var lag time.Duration
		if sync.BehindSince != nil {
			lag = max(0, time.Since(sync.BehindSince.Time))
		}
		labels := prometheus.Labels{"source": sync.Source, "log": string(sync.Log)}
		g.set("zone_sync_lag_seconds", "Age of the oldest change in another zone that may not be applied here.",
			int64(lag.Seconds()), labels)
		g.set("zone_sync_shards_behind", "Shards of another zone's log with changes that are not applied here.",
			int64(sync.ShardsBehind), labels)
	}
}

func (g gauges) backup(st *cephv1.BackupStatus) {
	if st == nil {
		return
	}
	var last int64
	if st.LastSuccess != nil {
		last = st.LastSuccess.Unix()
	}
	g.set("backup_last_success_timestamp_seconds", "Time of the newest scheduled backup; 0 if there is none.", last, nil)
	g.set("backup_due_timestamp_seconds", "Time at which the next backup is due; in the past until that backup succeeds.",
		st.NextDue.Unix(), nil)
}

func (g gauges) cluster(st *cephv1.ClusterStatus) {
	rollout, blocked := ptr.Deref(st.Rollout, cephv1.RolloutStatus{}), int64(0)
	if rollout.Blocked != nil {
		blocked = 1
	}
	g.set("rollout_pending_daemons", "Daemons that are restarting or still have to restart.",
		int64(rollout.Total-rollout.Updated), nil)
	g.set("rollout_blocked", "1 while the next daemon may not be stopped.", blocked, nil)
	if st.Ceph == nil || st.Ceph.Members == nil {
		return
	}
	m := st.Ceph.Members
	g.set("cluster_health", "0 for HEALTH_OK, 1 for HEALTH_WARN, 2 for HEALTH_ERR.",
		int64(slices.Index([]string{"HEALTH_OK", "HEALTH_WARN", "HEALTH_ERR"}, st.Ceph.Health)), nil)
	g.set("cluster_mons", "Mons in the mon map.", int64(m.Mons), nil)
	g.set("cluster_mons_in_quorum", "Mons in the quorum; 0 while they do not answer.", int64(m.MonsInQuorum), nil)
	g.set("cluster_osds", "OSDs in the OSD map.", int64(m.OSDs), nil)
	g.set("cluster_osds_up", "OSDs that run.", int64(m.OSDsUp), nil)
	g.set("cluster_osds_in", "OSDs that data is placed on.", int64(m.OSDsIn), nil)
	g.set("cluster_capacity_bytes", "Raw space on all OSDs.", st.Ceph.Capacity.BytesTotal, nil)
	g.set("cluster_used_bytes", "Raw space in use.", st.Ceph.Capacity.BytesUsed, nil)
}
