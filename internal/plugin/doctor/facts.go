package doctor

import (
	"cmp"
	"strconv"
	"strings"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	cephv1 "github.com/rookery-io/rookery/api/ceph/v1"
	"github.com/rookery-io/rookery/internal/ceph"
	"github.com/rookery-io/rookery/internal/daemon/ceph/scope"
	"github.com/rookery-io/rookery/internal/kube"
	"github.com/rookery-io/rookery/internal/kube/disks"
	"github.com/rookery-io/rookery/internal/node/inspect"
)

// Source says where the cluster's spec comes from.
type Source int

// Without a CephCluster or a manifest, the spec is that of AssumedCluster.
const (
	Assumed Source = iota
	Manifest
	Live
)

// Facts is everything that the checks read.
type Facts struct {
	// Cluster has the status of the live CephCluster, also if the spec comes from a manifest.
	Cluster scope.Cluster
	Source  Source
	// Children are the cluster's resources that have pools.
	Children []cephv1.Resource
	// Snapshot has the Nodes, and the cluster's Deployments and pods.
	Snapshot *scope.Snapshot
	Volumes  disks.Volumes
	// Inspections has an entry for each of Inspectable, by the Node's name.
	Inspections map[string]*Inspection
}

// Inspection is what the pod on one node has found.
type Inspection struct {
	// Report is nil if the pod gave none. Failure then says why, and Fix what to do.
	Report       *inspect.Report
	Failure, Fix string
	// Peers has the results of the node's tests of other nodes. PeersFailure says why there are none.
	Peers        []inspect.PeerResult
	PeersFailure string
}

// AssumedCluster has three mons, the pod network, and an OSD on every blank disk.
func AssumedCluster(namespace string) *cephv1.CephCluster {
	return &cephv1.CephCluster{
		ObjectMeta: metav1.ObjectMeta{Namespace: namespace, Name: "assumed"},
		Spec: cephv1.ClusterSpec{
			DataDirHostPath: "/var/lib/rook",
			Storage:         cephv1.StorageSpec{UseAllNodes: true, Selection: cephv1.Selection{UseAllDevices: new(true)}},
		},
	}
}

// Inspectable lists the nodes that get a pod.
func (f *Facts) Inspectable() (nodes []*corev1.Node) {
	for _, node := range f.linuxNodes() {
		if kube.NodeReady(node) {
			nodes = append(nodes, node)
		}
	}
	return nodes
}

func (f *Facts) linuxNodes() (nodes []*corev1.Node) {
	for i := range f.Snapshot.Nodes {
		if node := &f.Snapshot.Nodes[i]; cmp.Or(node.Labels[corev1.LabelOSStable], "linux") == "linux" {
			nodes = append(nodes, node)
		}
	}
	return nodes
}

// report returns nil for a node that was not inspected.
func (f *Facts) report(node *corev1.Node) *inspect.Report {
	return cmp.Or(f.Inspections[node.Name], &Inspection{}).Report
}

// inspected returns a node's report. If there is none, it adds a finding and returns nil.
func (f *Facts) inspected(node *corev1.Node, found *findings) *inspect.Report {
	report := f.report(node)
	if report == nil {
		found.add(Unchecked, onNode(node.Name), "the node was not inspected", "fix the node's finding of the check nodes")
	}
	return report
}

func onNode(name string) string { return "node " + name }

func (f *Facts) onCluster() string {
	if f.Source == Assumed {
		return "the assumed cluster"
	}
	return "CephCluster " + f.Cluster.Object.Name
}

// options returns spec.cephConfig, with underscores in the options' names.
func (f *Facts) options() map[ceph.Option]string {
	options, underscores := map[ceph.Option]string{}, strings.NewReplacer(" ", "_", "-", "_")
	for who, section := range f.Cluster.Spec.CephConfig {
		for name, value := range section {
			options[ceph.Option{Who: who, Name: underscores.Replace(name)}] = value
		}
	}
	return options
}

// monOption returns a number that spec.cephConfig sets for all mons, or else Ceph's default.
func (f *Facts) monOption(name string, cephDefault float64) float64 {
	options := f.options()
	text := cmp.Or(options[ceph.Option{Who: "mon", Name: name}], options[ceph.Option{Who: "global", Name: name}])
	if value, err := strconv.ParseFloat(text, 64); err == nil {
		return value
	}
	return cephDefault
}

// addHealthCheck adds a finding if the status has this health check of Ceph.
func (f *Facts) addHealthCheck(found *findings, name string, severity Severity, fix string) {
	if detail, raised := cmp.Or(f.Cluster.Object.Status.Ceph, &cephv1.CephStatus{}).Details[name]; raised {
		found.add(severity, f.onCluster(), "Ceph reports "+name+": "+detail.Message, fix)
	}
}
