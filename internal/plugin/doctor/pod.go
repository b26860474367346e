package doctor

import (
	"encoding/json"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	cephv1 "github.com/rookery-io/rookery/api/ceph/v1"
	"github.com/rookery-io/rookery/internal/daemon/ceph/network"
	"github.com/rookery-io/rookery/internal/daemon/ceph/scope"
	"github.com/rookery-io/rookery/internal/daemon/ceph/workload"
	"github.com/rookery-io/rookery/internal/node/device"
	"github.com/rookery-io/rookery/internal/node/inspect"
	"github.com/rookery-io/rookery/internal/node/probe"
)

// App is the app label of the pods.
const App = "rookery-doctor"

// Pods builds a pod for each of Inspectable. A storage node's pod has an OSD's networks, and any other a client's.
func (f *Facts) Pods(namespace string) (pods []*corev1.Pod) {
	needsScan, osdNodes, options := map[string]bool{}, map[string]bool{}, f.options()
	for _, n := range f.storageNodes() {
		if n.usable() {
			needsScan[n.Node.Name], osdNodes[n.Node.Name] = !n.fromStatus, true
		}
	}
	for _, node := range f.Inspectable() {
		component, request := cephv1.ComponentOSD, inspect.Request{
			Probe: network.ProbeRequest(f.Cluster, probeName(node.Name), options), DataDir: f.Cluster.Spec.DataDirHostPath,
			Modules: []string{moduleRBD, moduleCephFS, moduleDeviceMapper, moduleCrypt},
		}
		if !osdNodes[node.Name] && len(f.deviceSetsOn(node)) == 0 {
			component, request.Probe.Networks = workload.ComponentTools, []probe.Selection{{Network: cephv1.NetworkPublic}}
		}
		if needsScan[node.Name] {
			request.Scan = &device.ScanRequest{Volumes: f.Volumes.Paths(node)}
		}
		pod := f.pod(component, request)
		pod.Namespace, pod.Spec.NodeName = namespace, node.Name
		pods = append(pods, pod)
	}
	return pods
}

// probeName ends with a newline, so that no node's name is the start of another's.
func probeName(node string) string { return App + " " + node + "\n" }

func (f *Facts) pod(component cephv1.Component, request inspect.Request) *corev1.Pod {
	b := workload.For(f.Cluster, component)
	// The user's annotations may add a sidecar, and an OSD's resource requests may not fit on the node a second time.
	b.Settings = workload.Settings{}
	b.Settings.Resources = f.Cluster.Spec.Resources[cephv1.ComponentVersionJob]
	b.Settings.Placement.Tolerations = []corev1.Toleration{{Operator: corev1.TolerationOpExists}}
	p := b.NewPod("inspect", nil)
	c := p.Container()
	c.Image, c.ImagePullPolicy = f.Cluster.Operator.Image, corev1.PullIfNotPresent
	c.Command, c.Env = []string{"/rookery-node", "inspect", "node"}, nil
	input, _ := json.Marshal(request) //nolint:errchkjson // plain structs
	p.Env(inspect.EnvRequest, string(input))
	p.EnvFromField(probe.EnvPodIPs, "status.podIPs")
	p.MountNode()
	p.Spec.RestartPolicy, p.Spec.ActiveDeadlineSeconds = corev1.RestartPolicyNever, new(int64(inspect.Life.Seconds()))
	// As process 1, the program could not exit while one of its children hangs on a broken disk.
	p.Spec.ShareProcessNamespace, p.Spec.TerminationGracePeriodSeconds = new(true), new(int64(0))
	return &corev1.Pod{Spec: p.Spec, ObjectMeta: metav1.ObjectMeta{
		GenerateName: App + "-", Labels: map[string]string{scope.LabelApp: App}, Annotations: p.Annotations,
	}}
}
