package doctor

import (
	"encoding/json"
	"testing"
	"time"

	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"

	cephv1 "github.com/rookery-io/rookery/api/ceph/v1"
	"github.com/rookery-io/rookery/internal/node/device"
	"github.com/rookery-io/rookery/internal/node/inspect"
)

const ms = time.Millisecond

func replicas(size int64) cephv1.PoolSpec {
	return cephv1.PoolSpec{Replicated: cephv1.ReplicatedSpec{Size: size}}
}

// scenario is a change to a world of three nodes, and a pattern for each finding that follows, in order.
type scenario struct {
	change func(*world)
	want   []string
}

func expect(change func(*world), want ...string) scenario { return scenario{change, want} }

func run(t *testing.T, scenarios map[string]scenario) {
	for name, s := range scenarios {
		t.Run(name, func(t *testing.T) {
			w, g := newWorld(3), NewWithT(t)
			s.change(w)
			d := Judge(w.facts())
			g.Expect(lines(d)).To(HaveLen(len(s.want)))
			for i, line := range lines(d) {
				g.Expect(line).To(MatchRegexp("^" + s.want[i]))
				g.Expect(d.Findings[i].Fix).NotTo(BeEmpty())
			}
		})
	}
}

func TestNodesAndNetwork(t *testing.T) {
	run(t, map[string]scenario{
		"healthy":   expect(func(w *world) { w.addPool(replicas(3)) }),
		"installed": expect(func(w *world) { w.install(); w.addPool(replicas(3)) }),
		"invalid filter": expect(func(w *world) { w.cluster.Spec.Storage.DeviceFilter = "(" },
			"error spec CephCluster c: spec.storage.deviceFilter", "unchecked disks", "unchecked failure-domains"),
		"not ready": expect(func(w *world) { w.install(); w.nodes[2].Status.Conditions = nil },
			"error nodes node n3: the node is not ready", "error failure-domains .*need 3 nodes, and can run on 2",
			"unchecked network node n3", "unchecked clocks node n3", "unchecked modules node n3",
			"unchecked mon-disk node n3", "unchecked disks node n3"),
		"cut off": expect(func(w *world) { w.cut["n3"] = "no answer" },
			"error network node n1, node n2: .*address of node n3", "error network node n3: .*node n1",
			"error network node n3: .*node n2", "unchecked clocks node n3"),
		"another MTU": expect(func(w *world) { w.reports["n2"].Listeners.Value.MTUs["public"] = 1400 },
			"warning network node n2: .* is 1400, but 1500 on n1, n3"),
		"no address": expect(func(w *world) {
			w.reports["n1"].Listeners = inspect.Result[inspect.Listeners]{Error: "has none"}
		}, "error network node n1: a Ceph pod on the node has none", "unchecked clocks node n1"),
	})
}

func TestClocks(t *testing.T) {
	run(t, map[string]scenario{
		"within the limit": expect(func(w *world) { w.ahead["n2"] = 49 * ms }),
		"first node behind": expect(func(w *world) { w.ahead["n1"] = -51 * ms },
			`error clocks node n1: the clock is 51.*ms \(±100µs\) behind`),
		"each close to the median": expect(func(w *world) { w.ahead["n1"], w.ahead["n3"] = -30*ms, 40*ms },
			"error clocks node n3: .* ahead of the clock of node n1"),
		"slow round trips": expect(func(w *world) { w.uncertainty = 200 * ms }, "unchecked clocks .*too slow"),
		"slow round trips and a large skew": expect(func(w *world) { w.uncertainty, w.ahead["n2"] = 200*ms, time.Minute },
			"error clocks node n2"),
		"a higher limit": expect(func(w *world) {
			w.ahead["n2"] = 200 * ms
			w.cluster.Spec.CephConfig = map[string]map[string]string{"global": {"mon clock drift allowed": "0.5"}}
		}),
		"Ceph's own check": expect(func(w *world) {
			w.install()
			w.cluster.Status.Ceph.Details = map[string]cephv1.HealthDetail{"MON_CLOCK_SKEW": {Message: "on mon.b"}}
		}, "error clocks CephCluster c: Ceph reports MON_CLOCK_SKEW: on mon.b"),
	})
}

func TestModules(t *testing.T) {
	lack := func(w *world, names ...string) {
		w.reports["n1"].Modules.Value.Missing, w.reports["n2"].Modules.Value.Missing = names, names
	}
	configure := func(key, value string) func(*world) {
		return func(w *world) {
			lack(w, "dm_mod", "dm_crypt")
			w.cluster.Spec.Storage.Config = cephv1.OSDConfig{key: value}
		}
	}
	run(t, map[string]scenario{
		"clients": expect(func(w *world) { lack(w, "rbd", "ceph") },
			"warning modules node n1, node n2: .*module rbd", "warning modules node n1, node n2: .*module ceph"),
		"raw OSDs":   expect(configure("osdsPerDevice", "1")),
		"LVM":        expect(configure("osdsPerDevice", "2"), "error modules .*dm_mod"),
		"encryption": expect(configure("encryptedDevice", "true"), "error modules .*dm_mod", "error modules .*dm_crypt"),
		"unreadable": expect(func(w *world) { w.reports["n3"].Modules.Error = "denied" }, "unchecked modules node n3"),
	})
}

func TestMonDisks(t *testing.T) {
	free := func(percent uint64) func(*world) {
		return func(w *world) { w.reports["n2"].Space.Value.Available = percent << 30 }
	}
	run(t, map[string]scenario{
		"31%": expect(free(31)),
		"30%": expect(free(30), "warning mon-disk node n2: .*/var/lib/rook has 30%"),
		"5%":  expect(free(5), "error mon-disk node n2: .*stops at 5%"),
		"the spec's limit": expect(func(w *world) {
			w.cluster.Spec.CephConfig = map[string]map[string]string{
				"mon": {"mon_data_avail_warn": "60"}, "global": {"mon_data_avail_warn": "10"},
			}
		}, "warning mon-disk node n1, node n2, node n3: .*warns at 60%"),
		"a node without a mon": expect(func(w *world) {
			free(1)(w)
			w.cluster.Spec.Mon.Count = 1
			w.addDaemon("mon", "n1")
		}),
		"not measured": expect(func(w *world) { w.reports["n1"].Space = inspect.Result[inspect.Space]{Error: "denied"} },
			"unchecked mon-disk node n1: .*denied"),
		"Ceph's own check": expect(func(w *world) {
			w.install()
			w.cluster.Status.Ceph.Details = map[string]cephv1.HealthDetail{"MON_DISK_CRIT": {}}
		}, "error mon-disk CephCluster c: Ceph reports MON_DISK_CRIT"),
	})
}

func TestDisks(t *testing.T) {
	sdb := func(w *world) *device.Device { return &w.reports["n1"].Devices.Value[0] }
	name := func(w *world) {
		w.cluster.Spec.Storage.Selection = cephv1.Selection{Devices: []cephv1.Device{{Name: "sdb"}}}
	}
	run(t, map[string]scenario{
		"the system's disk": expect(func(w *world) {
			system := blank("sda")
			system.Partitions = []string{"sda1"}
			w.reports["n1"].Devices.Value = append(w.reports["n1"].Devices.Value, system)
		}, "note disks node n1 /dev/sda: .*partitions"),
		"only a loop device": expect(func(w *world) { sdb(w).Type = "loop" },
			"warning disks node n1: .*no usable disk", "warning disks node n1 /dev/sdb: .*loop device"),
		"named and small": expect(func(w *world) { name(w); sdb(w).Size = 1 << 30 }, "error disks node n1 /dev/sdb: .*5 GB"),
		"named and absent": expect(func(w *world) { name(w); *sdb(w) = blank("sdc") },
			"error disks node n1 /dev/sdb: the node has no such device"),
		"another cluster's OSD": expect(func(w *world) {
			name(w)
			sdb(w).Label = &device.Label{FSID: "other", Complete: true}
		}, "error disks node n1 /dev/sdb: .*cluster other"),
		"the cluster's OSD": expect(func(w *world) {
			name(w)
			sdb(w).Label = &device.Label{FSID: "own", Complete: true}
		}),
		"a manifest for a cluster on LVM": expect(func(w *world) { w.install(); name(w); w.source = Manifest }),
		"the status": expect(func(w *world) {
			w.install()
			n2 := &w.cluster.Status.Storage.Nodes[1]
			n2.Devices = append(n2.Devices, cephv1.DeviceStatus{Name: "/dev/sdc", State: "Failed", Message: "I/O error"})
		}, "error disks node n2 /dev/sdc: .*I/O error"),
		"an unknown node": expect(func(w *world) {
			w.cluster.Spec.Storage.UseAllNodes = false
			w.cluster.Spec.Storage.Nodes = []cephv1.StorageNode{{Name: "n1"}, {Name: "n9"}}
		}, "error disks node n9: .*does not exist"),
		"only a device set": expect(func(w *world) {
			set := cephv1.DeviceSet{Name: "set", Count: 3, VolumeClaimTemplates: make([]cephv1.VolumeClaimTemplate, 1)}
			claim := &set.VolumeClaimTemplates[0].Spec
			claim.VolumeMode = new(corev1.PersistentVolumeBlock)
			claim.Resources.Requests = corev1.ResourceList{"storage": resource.MustParse("10Gi")}
			w.cluster.Spec.Storage = cephv1.StorageSpec{StorageClassDeviceSets: []cephv1.DeviceSet{set}}
		}, "unchecked disks .*no node or PVC", "unchecked failure-domains .*future OSDs of device set set"),
		"no scan": expect(func(w *world) { w.addPool(replicas(3)); w.reports["n1"].Devices.Error = "busy" },
			"unchecked disks node n1: .*busy", "unchecked failure-domains .*provide 2, without the future OSDs of node n1"),
	})
}

func TestFailureDomains(t *testing.T) {
	pool := func(edit func(*cephv1.PoolSpec)) func(*world) {
		return func(w *world) {
			for i, zone := range []string{"a", "a", "b"} {
				w.nodes[i].Labels[corev1.LabelTopologyZone] = zone
			}
			spec := replicas(3)
			edit(&spec)
			w.addPool(spec)
		}
	}
	run(t, map[string]scenario{
		"four replicas": expect(func(w *world) { w.install(); w.addPool(replicas(4)) },
			"error failure-domains CephBlockPool p: the pool needs 4 hosts .* provide 3"),
		"zones": expect(pool(func(p *cephv1.PoolSpec) { p.FailureDomain = "zone" }), "error .*needs 3 zones .* provide 2"),
		"class": expect(pool(func(p *cephv1.PoolSpec) { p.DeviceClass = "hdd" }), "error .*on hdd, .* provide 0"),
		"several OSDs on a disk": expect(func(w *world) {
			w.cluster.Spec.Storage.Config = cephv1.OSDConfig{"osdsPerDevice": "2"}
			pool(func(p *cephv1.PoolSpec) { p.FailureDomain, p.Replicated.Size = "osd", 6 })(w)
		}),
		"filesystem and object store": expect(func(w *world) {
			fs, store := &cephv1.CephFilesystem{}, &cephv1.CephObjectStore{}
			fs.Name, fs.Spec.MetadataServer.ActiveCount, fs.Spec.MetadataPool.PoolSpec = "f", 1, replicas(3)
			fs.Spec.DataPools = []cephv1.NamedPoolSpec{{PoolSpec: replicas(4)}}
			store.Name, store.Spec.Gateway.Port, store.Spec.MetadataPool = "s", 80, replicas(3)
			store.Spec.DataPool.ErasureCoded = cephv1.ErasureCodedSpec{DataChunks: 2, CodingChunks: 2}
			w.children = []cephv1.Resource{fs, store}
		}, `error failure-domains CephFilesystem f dataPools\[0\], CephObjectStore s dataPool: .*needs 4 hosts`),
		"a tainted node": expect(func(w *world) {
			w.source, w.nodes[0].Spec.Taints = Assumed, []corev1.Taint{{Key: "k", Effect: "NoSchedule"}}
		}, "error .*mons need 3 nodes, and can run on 2", "error .*assumed pool", "note disks node n1: .*taint"),
		"a cordoned node keeps its mon": expect(func(w *world) { w.install(); w.nodes[0].Spec.Unschedulable = true },
			"note disks node n1: .*cordoned"),
		"mons share nodes": expect(func(w *world) {
			w.cluster.Spec.Mon = cephv1.MonSpec{Count: 5, AllowMultiplePerNode: true}
		}, "warning failure-domains .*can end the quorum"),
		"mons in zones": expect(func(w *world) {
			pool(func(*cephv1.PoolSpec) {})(w)
			w.cluster.Spec.Mon.FailureDomainLabel = corev1.LabelTopologyZone
		}, "error .*the mons need 3 zones, and can run in 2"),
	})
}

func TestACheckThatCouldNotRunHasNotPassed(t *testing.T) {
	w, g := newWorld(3), NewWithT(t)
	w.source, w.reports = Assumed, nil
	d := Judge(w.facts())
	g.Expect(d.Checks).To(Equal([]Outcome{
		{CheckSpec, Skipped}, {CheckNodes, Error}, {CheckNetwork, Unchecked}, {CheckClocks, Unchecked},
		{CheckModules, Unchecked}, {CheckMonDisk, Unchecked}, {CheckDisks, Unchecked}, {CheckDomains, Unchecked},
	}))
	g.Expect(d.Errors()).To(Equal(1))
}

func TestALargeClusterNeedsEightTestsForEachNode(t *testing.T) {
	w, g := newWorld(1000), NewWithT(t)
	w.ahead["n500"] = 60 * ms
	facts := w.facts()
	g.Expect(facts.Peers()).To(And(HaveLen(1000), HaveEach(HaveLen(8))))
	g.Expect(lines(Judge(facts))).To(ConsistOf(HavePrefix("error clocks node n500:")))
}

func TestPodsUseTheClustersNetworkAndScanOnlyWhatTheStatusLacks(t *testing.T) {
	w, g := newWorld(3), NewWithT(t)
	w.install()
	w.cluster.Status.Storage.Nodes[1].State = cephv1.NodeScanning
	w.cluster.Spec.Network = cephv1.NetworkSpec{Provider: "host"}
	w.cluster.Spec.CephConfig = map[string]map[string]string{"global": {"cluster_network": "10.1.0.0/16"}}
	w.nodes[2].Spec.Unschedulable = true
	var networks []int
	var scans []bool
	for _, pod := range w.facts().Pods("ns") {
		var request inspect.Request
		g.Expect(json.Unmarshal([]byte(pod.Spec.Containers[0].Env[0].Value), &request)).To(Succeed())
		networks, scans = append(networks, len(request.Probe.Networks)), append(scans, request.Scan != nil)
		g.Expect(pod.Spec.HostNetwork).To(BeTrue())
		g.Expect(pod.Spec.Tolerations).To(ConsistOf(corev1.Toleration{Operator: "Exists"}))
		g.Expect(pod.Spec.ActiveDeadlineSeconds).To(HaveValue(BeEquivalentTo(900)))
	}
	g.Expect(networks).To(Equal([]int{2, 2, 1}))
	g.Expect(scans).To(Equal([]bool{false, true, false}))
}
