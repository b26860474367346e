package daemon

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strings"

	appsv1 "k8s.io/api/apps/v1"
	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	cephv1 "github.com/rookery-io/rookery/api/ceph/v1"
	"github.com/rookery-io/rookery/internal/kube"
)

// Observed is what runs, and where. The objects are the cache's own: copy one before changing it.
type Observed struct {
	Deployments []appsv1.Deployment
	Jobs        []batchv1.Job
	Pods        []corev1.Pod
	Nodes       []corev1.Node

	podsOf map[Name][]*corev1.Pod
	nodes  map[string]*corev1.Node
}

// Observe reads the cluster's workloads and the nodes from the cache.
func (c *Cluster) Observe(ctx context.Context) error {
	var (
		deployments appsv1.DeploymentList
		jobs        batchv1.JobList
		pods        corev1.PodList
		nodes       corev1.NodeList
	)
	selector := c.Selector()
	delete(selector, LabelChild)
	ours := []client.ListOption{client.InNamespace(c.Namespace()), client.MatchingLabels(selector), client.UnsafeDisableDeepCopy}
	err := errors.Join(
		c.Kube.List(ctx, &deployments, ours...), c.Kube.List(ctx, &jobs, ours...), c.Kube.List(ctx, &pods, ours...),
		c.Kube.List(ctx, &nodes, client.UnsafeDisableDeepCopy))
	c.Observed = Observed{Deployments: deployments.Items, Jobs: jobs.Items, Pods: pods.Items, Nodes: nodes.Items}
	if c.Child != nil {
		// What Rook made has only the daemon's type to go by.
		other := func(labels map[string]string) bool {
			return cmp.Or(labels[LabelChild], labels[LabelDaemonType]) != string(c.Child.Type)
		}
		c.Deployments = slices.DeleteFunc(c.Deployments, func(d appsv1.Deployment) bool { return other(d.Labels) })
		c.Jobs = slices.DeleteFunc(c.Jobs, func(j batchv1.Job) bool { return other(j.Labels) })
		c.Pods = slices.DeleteFunc(c.Pods, func(p corev1.Pod) bool { return other(p.Labels) })
	}
	c.index()
	return err
}

// index keeps a pass linear in the number of daemons. It also sorts: the cache lists in random order, and messages must not change between passes.
func (o *Observed) index() {
	slices.SortFunc(o.Deployments, func(a, b appsv1.Deployment) int { return strings.Compare(a.Name, b.Name) })
	slices.SortFunc(o.Pods, func(a, b corev1.Pod) int { return strings.Compare(a.Name, b.Name) })
	slices.SortFunc(o.Nodes, func(a, b corev1.Node) int { return strings.Compare(a.Name, b.Name) })

	o.podsOf, o.nodes = make(map[Name][]*corev1.Pod, len(o.Pods)), make(map[string]*corev1.Node, len(o.Nodes))
	for i := range o.Pods {
		pod := &o.Pods[i]
		n := Name{Type: cephv1.Component(pod.Labels[LabelDaemonType]), ID: pod.Labels[LabelDaemonID]}
		o.podsOf[n] = append(o.podsOf[n], pod)
	}
	for i := range o.Nodes {
		o.nodes[o.Nodes[i].Name] = &o.Nodes[i]
	}
	for i := len(o.Nodes) - 1; i >= 0; i-- {
		o.nodes[kube.Hostname(&o.Nodes[i])] = &o.Nodes[i]
	}
}

// Deployment finds one of the cluster's Deployments; nil if there is none.
func (o *Observed) Deployment(name string) *appsv1.Deployment {
	i, found := slices.BinarySearchFunc(o.Deployments, name, func(d appsv1.Deployment, name string) int { return strings.Compare(d.Name, name) })
	if !found {
		return nil
	}
	return &o.Deployments[i]
}

// DeploymentsOf lists the Deployments of one type of daemon.
func (o *Observed) DeploymentsOf(daemon cephv1.Component) (found []*appsv1.Deployment) {
	for i := range o.Deployments {
		if o.Deployments[i].Labels[LabelDaemonType] == string(daemon) {
			found = append(found, &o.Deployments[i])
		}
	}
	return found
}

// Job finds one of the cluster's Jobs; nil if there is none.
func (o *Observed) Job(name string) *batchv1.Job {
	for i := range o.Jobs {
		if o.Jobs[i].Name == name {
			return &o.Jobs[i]
		}
	}
	return nil
}

// PodsOf lists the pods of one daemon.
func (o *Observed) PodsOf(daemon cephv1.Component, id string) []*corev1.Pod {
	return slices.Clone(o.podsOf[Name{Type: daemon, ID: id}])
}

// Node finds a node by its hostname label, or else by its name; nil if there is none.
func (o *Observed) Node(name string) *corev1.Node { return o.nodes[name] }

// Serving reports whether a daemon's pod is ready, and is not being replaced.
func (o *Observed) Serving(n Name) bool {
	d := o.Deployment(n.Object())
	// The Deployment's status lags its pods, and the old pod may serve on while the new template waits.
	return d != nil && d.DeletionTimestamp == nil && kube.DeploymentReady(d) && slices.ContainsFunc(o.podsOf[n], kube.PodReady)
}

// OnReadyNode reports whether a pod is on a node whose kubelet can still say what becomes of it.
func (o *Observed) OnReadyNode(pod *corev1.Pod) bool {
	node := o.Node(pod.Spec.NodeName)
	return node != nil && kube.NodeReady(node)
}
