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
// The objects are shared with the cache: copy an object before changing it.
type Snapshot struct {
	Now         time.Time
	Deployments []appsv1.Deployment
	Jobs        []batchv1.Job
	Pods        []corev1.Pod
	Nodes       []corev1.Node
	// ConfigMaps has the names of the cluster's ConfigMaps.
	ConfigMaps []string

	podsByDaemon map[Name][]*corev1.Pod
	nodesByName  map[string]*corev1.Node
}

// Observe reads a snapshot. The snapshot of a CephCluster includes the workloads of its child resources.
func Observe(ctx context.Context, reader client.Reader, owner Owner) (*Snapshot, error) {
	var (
		deployments appsv1.DeploymentList
		jobs        batchv1.JobList
		pods        corev1.PodList
		nodes       corev1.NodeList
		configMaps  corev1.ConfigMapList
	)
	// Objects that Rook created lack LabelChild, so their daemon type is checked instead.
	selector := owner.Selector()
	delete(selector, LabelChild)
	foreign := func(labels map[string]string) bool {
		return owner.IsChild() && cmp.Or(labels[LabelChild], labels[LabelDaemonType]) != string(owner.ChildType)
	}
	namespace, shared := client.InNamespace(owner.Object.GetNamespace()), client.UnsafeDisableDeepCopy
	options := []client.ListOption{namespace, client.MatchingLabels(selector), shared}
	err := errors.Join(
		reader.List(ctx, &deployments, options...), reader.List(ctx, &jobs, options...),
		reader.List(ctx, &pods, options...), reader.List(ctx, &nodes, shared),
		reader.List(ctx, &configMaps, namespace, client.HasLabels{LabelCluster}, shared))
	var names []string
	for i := range configMaps.Items {
		names = append(names, configMaps.Items[i].Name)
	}
	return NewSnapshot(Snapshot{
		Now:         time.Now(),
		Deployments: slices.DeleteFunc(deployments.Items, func(d appsv1.Deployment) bool { return foreign(d.Labels) }),
		Jobs:        slices.DeleteFunc(jobs.Items, func(j batchv1.Job) bool { return foreign(j.Labels) }),
		Pods:        slices.DeleteFunc(pods.Items, func(p corev1.Pod) bool { return foreign(p.Labels) }),
		Nodes:       nodes.Items,
		ConfigMaps:  names,
	}), err
}

// NewSnapshot indexes the objects, so that a reconcile stays linear in the number of daemons. It also sorts them:
// the cache lists objects in random order, and status messages must not change between reconciles.
func NewSnapshot(s Snapshot) *Snapshot {
	slices.SortFunc(s.Deployments, func(a, b appsv1.Deployment) int { return strings.Compare(a.Name, b.Name) })
	slices.SortFunc(s.Pods, func(a, b corev1.Pod) int { return strings.Compare(a.Name, b.Name) })
	slices.SortFunc(s.Nodes, func(a, b corev1.Node) int { return strings.Compare(a.Name, b.Name) })
	s.podsByDaemon = make(map[Name][]*corev1.Pod, len(s.Pods))
	for i := range s.Pods {
		n := NameFromLabels(s.Pods[i].Labels)
		s.podsByDaemon[n] = append(s.podsByDaemon[n], &s.Pods[i])
	}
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
	byName := func(d appsv1.Deployment, name string) int { return strings.Compare(d.Name, name) }
	if i, found := slices.BinarySearchFunc(s.Deployments, name, byName); found {
		return &s.Deployments[i]
	}
	return nil
}

// DeploymentOf returns the Deployment of a daemon, or nil.
func (s *Snapshot) DeploymentOf(n Name) *appsv1.Deployment { return s.Deployment(n.Deployment()) }

// DeploymentsOf lists the Deployments of a daemon type.
func (s *Snapshot) DeploymentsOf(daemonType cephv1.Component) (found []*appsv1.Deployment) {
	for i := range s.Deployments {
		if s.Deployments[i].Labels[LabelDaemonType] == string(daemonType) {
			found = append(found, &s.Deployments[i])
		}
	}
	return found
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

// Node returns the node with a hostname label or, failing that, with a name. It returns nil if there is none.
func (s *Snapshot) Node(name string) *corev1.Node { return s.nodesByName[name] }

// Serving reports whether a daemon's pod is ready and is not being replaced.
func (s *Snapshot) Serving(n Name) bool {
	d := s.DeploymentOf(n)
	// Check both: the Deployment's status lags behind its pods, and an old pod can be ready while a new template waits.
	return d != nil && d.DeletionTimestamp == nil && kube.DeploymentReady(d) &&
		slices.ContainsFunc(s.podsByDaemon[n], kube.PodReady)
}

// OnReadyNode reports whether a pod's node is ready, so that the pod's status can be trusted.
func (s *Snapshot) OnReadyNode(pod *corev1.Pod) bool {
	node := s.Node(pod.Spec.NodeName)
	return node != nil && kube.NodeReady(node)
}
