package scope

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strings"
	"time"

	appsv1 "k8s.io/api/apps/v1"
	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	cephv1 "github.com/rookery-io/rookery/api/ceph/v1"
	"github.com/rookery-io/rookery/internal/kube"
	"github.com/rookery-io/rookery/internal/kube/job"
)

// Snapshot has an owner's workloads, and all nodes, at the start of a reconcile.
// The objects are shared with the cache: copy an object before changing it. A Deployment or a pod keeps its address
// until it changes.
type Snapshot struct {
	Now         time.Time
	Deployments []*appsv1.Deployment
	Jobs        []batchv1.Job
	Pods        []*corev1.Pod
	Nodes       []corev1.Node
	// ConfigMaps has the names of the cluster's ConfigMaps.
	ConfigMaps []string

	memory             *Memory
	deploymentsByName  map[string][]*appsv1.Deployment
	unreadyDeployments map[string][]*appsv1.Deployment
	podsByDaemon       map[Name][]*corev1.Pod
	readyPods          map[Name][]*corev1.Pod
	nodesByName        map[string]*corev1.Node
}

var (
	deploymentsByName = GroupDeployments((*appsv1.Deployment).GetName)
	// The suffix keeps the Deployments that run no daemon.
	deploymentsByType  = GroupDeployments(func(d *appsv1.Deployment) string { return d.Labels[LabelDaemonType] + "." })
	unreadyDeployments = GroupDeployments(func(d *appsv1.Deployment) string {
		if d.DeletionTimestamp == nil && kube.DeploymentReady(d) {
			return ""
		}
		return d.Name
	})
	podsByApp    = GroupPods(func(pod *corev1.Pod) string { return pod.Labels[LabelApp] })
	podsByDaemon = GroupPods(func(pod *corev1.Pod) Name { return NameFromLabels(pod.Labels) })
	readyPods    = GroupPods(func(pod *corev1.Pod) Name {
		if !kube.PodReady(pod) {
			return Name{}
		}
		return NameFromLabels(pod.Labels)
	})
)

// Observe reads a snapshot. The snapshot of a CephCluster includes the workloads of its child resources.
func Observe(ctx context.Context, reader client.Reader, owner Owner) (*Snapshot, error) {
	return new(Memory).Observe(ctx, reader, owner)
}

// Observe reads the next snapshot of the owner that the memory belongs to.
func (m *Memory) Observe(ctx context.Context, reader client.Reader, owner Owner) (*Snapshot, error) {
	var nodes corev1.NodeList
	deployments, errDeployments := workloads[*appsv1.Deployment](ctx, reader, &appsv1.DeploymentList{}, owner)
	jobs, errJobs := workloads[*batchv1.Job](ctx, reader, &batchv1.JobList{}, owner)
	pods, errPods := workloads[*corev1.Pod](ctx, reader, &corev1.PodList{}, owner)
	namespace := owner.Object.GetNamespace()
	configMaps, errConfigMaps := ConfigMaps(ctx, reader, namespace, map[string]string{LabelCluster: namespace})
	errNodes := reader.List(ctx, &nodes, client.UnsafeDisableDeepCopy)
	s := Snapshot{Now: time.Now(), Deployments: deployments, Pods: pods, Nodes: nodes.Items}
	for _, j := range jobs {
		s.Jobs = append(s.Jobs, *j)
	}
	for _, configMap := range configMaps {
		s.ConfigMaps = append(s.ConfigMaps, configMap.Name)
	}
	return m.index(s), errors.Join(errDeployments, errJobs, errPods, errConfigMaps, errNodes)
}

// workloads lists an owner's objects of one kind, by name.
func workloads[T client.Object](
	ctx context.Context, reader client.Reader, empty client.ObjectList, owner Owner,
) ([]T, error) {
	namespace, selector := owner.Object.GetNamespace(), owner.Selector()
	if !owner.IsChild() {
		return kube.Shared[T](ctx, reader, empty, namespace, selector)
	}
	// Objects that Rook created lack LabelChild, so their daemon type is checked instead.
	delete(selector, LabelChild)
	byChildType := kube.Index[T]{Name: "child type", Key: func(obj T) string {
		daemonType := cmp.Or(obj.GetLabels()[LabelChild], obj.GetLabels()[LabelDaemonType])
		if daemonType == string(cephv1.ComponentOSD) {
			return ""
		}
		return daemonType
	}}
	found, err := byChildType.Find(ctx, reader, empty, string(owner.ChildType),
		client.InNamespace(namespace), client.MatchingLabels(selector))
	slices.SortFunc(found, kube.ByName)
	return found, err
}

// ConfigMaps is kube.Shared for ConfigMaps.
func ConfigMaps(
	ctx context.Context, reader client.Reader, namespace string, labels map[string]string,
) ([]*corev1.ConfigMap, error) {
	return kube.Shared[*corev1.ConfigMap](ctx, reader, &corev1.ConfigMapList{}, namespace, labels)
}

// NewSnapshot sorts and indexes the objects. Status messages must not depend on the order of a list.
func NewSnapshot(s Snapshot) *Snapshot {
	slices.SortFunc(s.Deployments, kube.ByName)
	slices.SortFunc(s.Pods, kube.ByName)
	return new(Memory).index(s)
}

// index takes Deployments and pods that are sorted by name.
func (m *Memory) index(s Snapshot) *Snapshot {
	s.memory = m
	s.deploymentsByName, s.unreadyDeployments = deploymentsByName.In(&s), unreadyDeployments.In(&s)
	s.podsByDaemon, s.readyPods = podsByDaemon.In(&s), readyPods.In(&s)
	slices.SortFunc(s.Nodes, func(a, b corev1.Node) int { return strings.Compare(a.Name, b.Name) })
	s.nodesByName = make(map[string]*corev1.Node, len(s.Nodes))
	for i := range s.Nodes {
		s.nodesByName[s.Nodes[i].Name] = &s.Nodes[i]
	}
	for i := range slices.Backward(s.Nodes) {
		s.nodesByName[kube.Hostname(&s.Nodes[i])] = &s.Nodes[i]
	}
	return &s
}

// Deployment returns the Deployment with a name, or nil.
func (s *Snapshot) Deployment(name string) *appsv1.Deployment {
	if found := s.deploymentsByName[name]; len(found) > 0 {
		return found[0]
	}
	return nil
}

// DeploymentOf returns the Deployment of a daemon, or nil.
func (s *Snapshot) DeploymentOf(n Name) *appsv1.Deployment { return s.Deployment(n.Deployment()) }

// DeploymentsOf lists the Deployments of a daemon type or, for "", the Deployments that run no daemon.
func (s *Snapshot) DeploymentsOf(daemonType cephv1.Component) []*appsv1.Deployment {
	return slices.Clone(deploymentsByType.In(s)[string(daemonType)+"."])
}

// Job returns the Job with a name, or nil.
func (s *Snapshot) Job(name string) *batchv1.Job {
	for i := range s.Jobs {
		if s.Jobs[i].Name == name {
			return &s.Jobs[i]
		}
	}
	return nil
}

// JobRunner returns a runner for the snapshot's Jobs.
func (s *Snapshot) JobRunner(k *kube.Client) job.Runner {
	return job.Runner{Kube: k, Jobs: s.Jobs, Pods: s.Pods, Now: s.Now}
}

// PodsOf lists the pods of a daemon.
func (s *Snapshot) PodsOf(n Name) []*corev1.Pod { return slices.Clone(s.podsByDaemon[n]) }

// PodsOfApp lists the pods that have an app label.
func (s *Snapshot) PodsOfApp(app string) []*corev1.Pod { return slices.Clone(podsByApp.In(s)[app]) }

// Node returns the node with a hostname label or, failing that, with a name. It returns nil if there is none.
func (s *Snapshot) Node(name string) *corev1.Node { return s.nodesByName[name] }

// Serving reports whether a daemon's pod is ready and is not being replaced.
func (s *Snapshot) Serving(n Name) bool {
	name := n.Deployment()
	// Check both: the Deployment's status lags behind its pods, and an old pod can be ready while a new template waits.
	return len(s.deploymentsByName[name]) > 0 && len(s.unreadyDeployments[name]) == 0 && len(s.readyPods[n]) > 0
}

// OnReadyNode reports whether a pod's node is ready, so that the pod's status can be trusted.
func (s *Snapshot) OnReadyNode(pod *corev1.Pod) bool {
	node := s.Node(pod.Spec.NodeName)
	return node != nil && kube.NodeReady(node)
}
