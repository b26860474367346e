package doctor

import (
	"fmt"
	"net/netip"
	"slices"
	"strings"
	"time"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	cephv1 "github.com/rookery-io/rookery/api/ceph/v1"
	"github.com/rookery-io/rookery/internal/daemon/ceph/scope"
	"github.com/rookery-io/rookery/internal/kube"
	"github.com/rookery-io/rookery/internal/node/device"
	"github.com/rookery-io/rookery/internal/node/inspect"
)

// world is a manifest and healthy nodes n1, n2 and so on, each with a blank disk. A test changes one thing.
type world struct {
	cluster     *cephv1.CephCluster
	source      Source
	children    []cephv1.Resource
	nodes       []corev1.Node
	deployments []appsv1.Deployment
	reports     map[string]*inspect.Report
	// ahead has the nodes' true clocks. Every measurement is wrong by its whole uncertainty.
	ahead       map[string]time.Duration
	uncertainty time.Duration
	// cut says why a node cannot be reached, and cannot reach others.
	cut map[string]string
}

func blank(name string) device.Device {
	return device.Device{Path: "/dev/" + name, KernelName: name, Type: "disk", Size: 10 << 30}
}

func newWorld(nodes int) *world {
	w := &world{
		cluster: AssumedCluster("ceph"), source: Manifest, reports: map[string]*inspect.Report{},
		ahead: map[string]time.Duration{}, uncertainty: 100 * time.Microsecond, cut: map[string]string{},
	}
	w.cluster.Name, w.cluster.Spec.CephVersion.Image = "c", "ceph:v20"
	for i := 1; i <= nodes; i++ {
		name, address := fmt.Sprint("n", i), netip.AddrPortFrom(netip.MustParseAddr("127.0.0.1"), uint16(i))
		w.nodes = append(w.nodes, corev1.Node{
			ObjectMeta: metav1.ObjectMeta{Name: name, Labels: map[string]string{corev1.LabelHostname: name}},
			Status:     corev1.NodeStatus{Conditions: []corev1.NodeCondition{{Type: "Ready", Status: "True"}}},
		})
		report := &inspect.Report{}
		report.Listeners.Value = inspect.Listeners{
			Probes: map[string][]netip.AddrPort{"public": {address}}, MTUs: map[string]int{"public": 1500}, Clock: address,
		}
		report.Modules.Value.Release = "6.1"
		report.Space.Value = inspect.Space{Total: 100 << 30, Available: 50 << 30}
		report.Devices.Value = []device.Device{blank("sdb")}
		w.reports[name] = report
	}
	return w
}

func (w *world) addDaemon(daemonType, node string, env ...corev1.EnvVar) {
	d := appsv1.Deployment{}
	d.Name, d.Labels = daemonType+node, map[string]string{scope.LabelDaemonType: daemonType}
	d.Spec.Template.Spec = corev1.PodSpec{
		NodeSelector: map[string]string{corev1.LabelHostname: node}, Containers: []corev1.Container{{Env: env}},
	}
	w.deployments = append(w.deployments, d)
}

// install gives each node a mon and an OSD, as the operator would.
func (w *world) install() {
	w.source, w.cluster.Status.Storage = Live, &cephv1.StorageStatus{}
	w.cluster.Status.Ceph = &cephv1.CephStatus{Health: "HEALTH_OK"}
	for _, node := range w.nodes {
		w.addDaemon("mon", node.Name)
		location := "host=" + node.Name + " root=default"
		w.addDaemon("osd", node.Name, corev1.EnvVar{Name: "ROOK_CRUSH_LOCATION", Value: location})
		w.reports[node.Name].Devices.Value[0].Signatures = []string{"LVM2_member"}
		w.cluster.Status.Storage.Nodes = append(w.cluster.Status.Storage.Nodes, cephv1.NodeStatus{
			Name: node.Name, State: cephv1.NodeScanned, Devices: []cephv1.DeviceStatus{{Name: "/dev/sdb", State: "OSD"}},
		})
	}
}

func (w *world) addPool(spec cephv1.PoolSpec) {
	pool := &cephv1.CephBlockPool{ObjectMeta: metav1.ObjectMeta{Name: "p"}}
	pool.Spec.PoolSpec = spec
	w.children = append(w.children, pool)
}

func (w *world) facts() *Facts {
	deployments := kube.Items[*appsv1.Deployment](&appsv1.DeploymentList{Items: slices.Clone(w.deployments)})
	f := &Facts{
		Cluster: scope.NewCluster(w.cluster, scope.Operator{Image: "rookery:1"}).With("own", scope.Images{}),
		Source:  w.source, Children: w.children, Inspections: map[string]*Inspection{},
		Snapshot: scope.NewSnapshot(scope.Snapshot{Nodes: w.nodes, Deployments: deployments}),
	}
	for _, node := range f.Inspectable() {
		f.Inspections[node.Name] = &Inspection{Report: w.reports[node.Name], Failure: "no image", Fix: "pull the image"}
	}
	for from, peers := range f.Peers() {
		for _, peer := range peers {
			result := inspect.PeerResult{Node: peer.Node}
			if why := w.cut[from] + w.cut[peer.Node]; why != "" {
				result.Failures = []string{peer.Targets[0].What + ": " + why}
			} else {
				estimate := w.ahead[peer.Node] - w.ahead[from] + w.uncertainty
				result.Offset = &inspect.Offset{Estimate: estimate, Uncertainty: w.uncertainty}
			}
			f.Inspections[from].Peers = append(f.Inspections[from].Peers, result)
		}
	}
	return f
}

func lines(d Diagnosis) (all []string) {
	for _, f := range d.Findings {
		all = append(all, fmt.Sprintf("%s %s %s: %s", f.Severity, f.Check, strings.Join(f.Where, ", "), f.What))
	}
	return all
}
