package osd

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"testing"
	"time"

	. "github.com/onsi/gomega"
	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"

	cephv1 "github.com/rookery-io/rookery/api/ceph/v1"
	"github.com/rookery-io/rookery/internal/ceph"
	"github.com/rookery-io/rookery/internal/daemon/ceph/scope"
	"github.com/rookery-io/rookery/internal/daemon/ceph/workload"
	"github.com/rookery-io/rookery/internal/kube"
	"github.com/rookery-io/rookery/internal/kube/disks"
	"github.com/rookery-io/rookery/internal/kube/status"
	"github.com/rookery-io/rookery/internal/node/device"
)

// runningWorld adds what only a running OSD has.
type runningWorld struct {
	*world
	live            map[string]*appsv1.Deployment
	health, domains map[int]string
}

// outcome returns all that a plan decides, as text.
func (w *runningWorld) outcome(memory *Memory) (p *planner, daemons []workload.Daemon, texts []string) {
	s, serial := w.observe(), 0
	live := slices.Collect(maps.Values(w.live))
	s.snap = scope.NewSnapshot(scope.Snapshot{Now: w.now, Nodes: w.nodes, Deployments: live})
	s.memory, s.health, s.domains = memory, w.health, w.domains
	s.newUUID = func() string { serial++; return fmt.Sprint("new", serial) }
	p = planProvision(s)
	st, r := &cephv1.StorageStatus{Nodes: p.nodeStatus}, &status.Report{}
	daemons = p.daemons(&View{OSDs: &ceph.OSDMap{OSDs: w.osds}}, nil, st, r)
	migration, differing := p.planMigration(migrationInput{unclean: []string{"peering"}}, nil)
	texts = append(texts, "status "+kube.Hash(st), fmt.Sprint(p.Later, r.Findings, migration.Findings, differing))
	for _, finding := range p.Findings {
		texts = append(texts, finding.Message)
	}
	for _, step := range slices.Concat(p.Sequences...) {
		texts = append(texts, fmt.Sprintf("%T %v", step.Op, step.Action))
	}
	for _, d := range daemons {
		texts = append(texts, fmt.Sprint(d.Name, d.InCeph, d.New, d.FailureDomain, kube.Hash(d.Desired)))
	}
	return p, daemons, texts
}

func (w *runningWorld) changes(random *rand.Rand) []func() {
	o, node := &w.osds[random.IntN(len(w.osds))], &w.nodes[random.IntN(len(w.nodes))]
	return []func(){
		func() { o.Up = 0 },
		func() { o.PrimaryAffinity = 0.25 },
		func() { w.classes[o.ID] = w.unique() },
		func() { w.health[o.ID] = w.unique() },
		func() { w.domains[o.ID] = w.unique() },
		func() { delete(w.live, scope.OSDName(o.ID).Deployment()) },
		func() { delete(w.lockboxes, lockboxSecret(o.ID)) },
		func() { w.osds = slices.DeleteFunc(w.osds, func(other ceph.OSD) bool { return other.ID == o.ID }) },
		func() { w.pending = pendingOSDs{o.UUID: {Node: "n1"}, w.unique(): {Node: node.Name}} },
		func() { w.now = w.now.Add(rescanEvery + time.Second) },
		func() { w.fingerprints = map[string]string{node.Name: w.unique()} },
		func() { node.Status.NodeInfo.BootID = w.unique() },
		func() { node.Spec.Unschedulable = !node.Spec.Unschedulable },
		func() { node.Labels = map[string]string{cephv1.LabelDeviceClass: w.unique()} },
		func() { kube.Annotate(w.cluster, cephv1.AnnotationRescanDevices, w.unique()) },
		func() { w.storage().DeviceFilter = "^[ac]" },
		func() {
			w.storage().Config = kube.Merge(w.storage().Config, map[string]string{"encryptedDevice": "true"})
		},
		func() { w.storage().Removals = []cephv1.OSDRemoval{{UUIDs: []string{o.UUID}, ReuseDisks: true}} },
		func() {
			w.cluster.Status.Cephx = &cephv1.ClusterCephxStatus{OSD: cephv1.CephxKeyStatus{KeyGeneration: 2}}
		},
		func() { w.reservations = disks.Reservations{{Node: node.Name, Left: true}} },
		// The other node sees one of the disks too.
		func() {
			w.disks["n2"] = append(w.disks["n2"], w.disks["n1"][random.IntN(len(w.disks["n1"]))])
			w.reboot(1)
		},
		func() { w.disks["n1"] = append(w.disks["n1"], blank(w.unique())); w.reboot(0) },
		func() { w.disks["n2"] = w.disks["n2"][:1]; w.reboot(1) },
	}
}

func TestASettledNodeGetsThePlanThatItWouldGetWithoutAMemory(t *testing.T) {
	g, repeated := NewWithT(t), 0
	for seed := range uint64(60) {
		config := cephv1.OSDConfig{"primaryAffinity": "0.5", "encryptedDevice": fmt.Sprint(seed%3 == 0)}
		w := &runningWorld{worldWith(config, "a", "b"), map[string]*appsv1.Deployment{}, map[int]string{}, map[int]string{}}
		system := blank("system")
		system.Signatures = []string{"xfs"}
		w.disks["n2"] = []device.Device{blank("c"), blank("d"), system}
		random, memory := rand.New(rand.NewPCG(seed, 0)), &Memory{}
		for round := range 30 {
			if round > 0 && round%8 == 0 {
				changes := w.changes(random)
				changes[(int(seed)+round/8*7)%len(changes)]()
			}
			for _, node := range kube.Items[*corev1.Node](&corev1.NodeList{Items: w.nodes}) {
				node.ResourceVersion = w.unique()
			}
			p, daemons, got := w.outcome(memory)
			_, _, want := w.outcome(&Memory{})
			g.Expect(got).To(ConsistOf(want), "seed %d, round %d", seed, round)
			repeated += len(p.settled)
			for _, d := range daemons {
				if d.Desired != w.live[d.Desired.Name] {
					w.live[d.Desired.Name] = kube.AsApplied(d.Desired)
				}
			}
			w.reconcile(never)
			w.runJobs(never)
		}
	}
	g.Expect(repeated).To(BeNumerically(">", 1000))
}
