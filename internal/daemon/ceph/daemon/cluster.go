// Package daemon holds what the packages for Ceph's daemons and jobs share: one pass's view of a
// cluster, and the pods that run its image.
package daemon

import (
	"cmp"
	"context"
	"errors"
	"path"
	"regexp"
	"slices"
	"strings"

	appsv1 "k8s.io/api/apps/v1"
	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	cephv1 "github.com/rookery-io/rookery/api/ceph/v1"
	"github.com/rookery-io/rookery/internal/ceph"
	"github.com/rookery-io/rookery/internal/kube"
	"github.com/rookery-io/rookery/internal/kube/disks"
	"github.com/rookery-io/rookery/internal/kube/status"
)

// Names that users' tools rely on.
const (
	LabelApp        = "app"
	LabelCluster    = "rook_cluster"
	LabelDaemonID   = "ceph_daemon_id"
	LabelDaemonType = "ceph_daemon_type"

	// AnnotationRequest holds the digest of what a Job or one-off pod was made for.
	AnnotationRequest = "rookery.io/request"

	// OverrideConfigMap holds the administrator's ceph.conf.
	OverrideConfigMap = "rook-config-override"
	// ConnectionSecret tells daemons where the mons are.
	ConnectionSecret = "rook-ceph-config"

	SecretType corev1.SecretType = "kubernetes.io/rook"
)

// Versions are the oldest and the newest Ceph that may have written a cluster's data as it is now.
type Versions struct{ Oldest, Newest ceph.Version }

// Tiers lists the types of daemon in the order of a rollout.
func Tiers() []cephv1.Component {
	return []cephv1.Component{cephv1.ComponentMon, cephv1.ComponentMgr, cephv1.ComponentOSD}
}

// Cluster is one pass's view of a CephCluster. Steps that run at once share it, and only read it.
type Cluster struct {
	// Object is the resource as stored. Spec is its spec in canonical form.
	Object *cephv1.CephCluster
	Spec   cephv1.ClusterSpec

	Kube                   *kube.Client
	OperatorNamespace      string
	AllowLoopDevices       bool
	HostPathsNeedPrivilege bool
	// ServiceMonitors says that their CRD is served.
	ServiceMonitors bool
	Claims          *disks.Registry

	// Image is what daemons run or are on their way to. It lags the spec while a new image is examined.
	Image   string
	Version ceph.Version
	// Reached has the image that each of the Tiers gets for now.
	Reached map[cephv1.Component]cephv1.ImageVersion
	FSID    string
	// Child, if set, narrows the view to the daemons of one resource.
	Child *Child

	Deployments []appsv1.Deployment
	Jobs        []batchv1.Job
	Pods        []corev1.Pod
	Nodes       []corev1.Node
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
	ours := []client.ListOption{client.InNamespace(c.Namespace()), client.MatchingLabels(selector)}
	err := errors.Join(
		c.Kube.List(ctx, &deployments, ours...), c.Kube.List(ctx, &jobs, ours...), c.Kube.List(ctx, &pods, ours...),
		c.Kube.List(ctx, &nodes, client.UnsafeDisableDeepCopy))
	c.Deployments, c.Jobs, c.Pods, c.Nodes = deployments.Items, jobs.Items, pods.Items, nodes.Items
	if c.Child != nil {
		// What Rook made has only the daemon's type to go by.
		other := func(labels map[string]string) bool {
			return cmp.Or(labels[LabelChild], labels[LabelDaemonType]) != string(c.Child.Type)
		}
		c.Deployments = slices.DeleteFunc(c.Deployments, func(d appsv1.Deployment) bool { return other(d.Labels) })
		c.Jobs = slices.DeleteFunc(c.Jobs, func(j batchv1.Job) bool { return other(j.Labels) })
		c.Pods = slices.DeleteFunc(c.Pods, func(p corev1.Pod) bool { return other(p.Labels) })
	}
	// The cache lists in random order, and messages must not change between passes.
	slices.SortFunc(c.Deployments, func(a, b appsv1.Deployment) int { return strings.Compare(a.Name, b.Name) })
	slices.SortFunc(c.Pods, func(a, b corev1.Pod) int { return strings.Compare(a.Name, b.Name) })
	slices.SortFunc(c.Nodes, func(a, b corev1.Node) int { return strings.Compare(a.Name, b.Name) })
	return err
}

// Namespace is where the cluster's objects live.
func (c *Cluster) Namespace() string { return c.Object.Namespace }

// HostPath is a path under the cluster's directory on each node.
func (c *Cluster) HostPath(elements ...string) string {
	return path.Join(append([]string{c.Spec.DataDirHostPath}, elements...)...)
}

// Deployment finds one of the cluster's Deployments; nil if there is none.
func (c *Cluster) Deployment(name string) *appsv1.Deployment {
	i, found := slices.BinarySearchFunc(c.Deployments, name, func(d appsv1.Deployment, name string) int { return strings.Compare(d.Name, name) })
	if !found {
		return nil
	}
	return &c.Deployments[i]
}

// DeploymentsOf lists the Deployments of one type of daemon.
func (c *Cluster) DeploymentsOf(daemon cephv1.Component) (found []*appsv1.Deployment) {
	for i := range c.Deployments {
		if c.Deployments[i].Labels[LabelDaemonType] == string(daemon) {
			found = append(found, &c.Deployments[i])
		}
	}
	return found
}

// Job finds one of the cluster's Jobs; nil if there is none.
func (c *Cluster) Job(name string) *batchv1.Job {
	if i := slices.IndexFunc(c.Jobs, func(j batchv1.Job) bool { return j.Name == name }); i >= 0 {
		return &c.Jobs[i]
	}
	return nil
}

// PodsOf lists the pods of one daemon.
func (c *Cluster) PodsOf(daemon cephv1.Component, id string) (found []*corev1.Pod) {
	for i := range c.Pods {
		if labels := c.Pods[i].Labels; labels[LabelDaemonID] == id && labels[LabelDaemonType] == string(daemon) {
			found = append(found, &c.Pods[i])
		}
	}
	return found
}

// Serving reports whether a daemon's pod is ready, and is not being replaced.
func (c *Cluster) Serving(n Name) bool {
	d := c.Deployment(n.Object())
	// The Deployment's status lags its pods, and the old pod may serve on while the new template waits.
	return d != nil && d.DeletionTimestamp == nil && kube.DeploymentReady(d) && slices.ContainsFunc(c.PodsOf(n.Type, n.ID), kube.PodReady)
}

// OnReadyNode reports whether a pod is on a node whose kubelet can still say what becomes of it.
func (c *Cluster) OnReadyNode(pod *corev1.Pod) bool {
	node := c.Node(pod.Spec.NodeName)
	return node != nil && kube.NodeReady(node)
}

// ImageOf is the image that a component's pods get for now.
func (c *Cluster) ImageOf(component cephv1.Component) cephv1.ImageVersion {
	if component == cephv1.ComponentPrepareOSD {
		component = cephv1.ComponentOSD
	}
	return cmp.Or(c.Reached[component], cephv1.ImageVersion{Image: c.Image, Version: c.Version.String()})
}

// CleanStates matches the states in which a placement group's data is safe.
func (c *Cluster) CleanStates() *regexp.Regexp {
	return regexp.MustCompile(cmp.Or(c.Spec.DisruptionManagement.PGHealthyRegex, `^active(\+(clean|deep|scrubbing|snaptrim|snaptrim_wait))+$`)) // validated
}

// CSIKeyType is the type for the CSI drivers' first keys: unless the spec says otherwise, the one that kernels before Linux 7.0 know.
func (c *Cluster) CSIKeyType() cephv1.KeyType {
	spec := &c.Spec.Security.Cephx
	if !spec.Permits(cephv1.KeyTypeAES) {
		return cmp.Or(spec.CSI.KeyType, cephv1.KeyTypeAES256K)
	}
	return cmp.Or(spec.CSI.KeyType, cephv1.KeyTypeAES)
}

// Node finds a node by its hostname label, or else by its name; nil if there is none.
func (c *Cluster) Node(name string) *corev1.Node { return kube.FindNode(c.Nodes, name) }

// Kept is the metadata of an object that outlives the CephCluster.
func (c *Cluster) Kept(name string) metav1.ObjectMeta {
	return metav1.ObjectMeta{Name: name, Namespace: c.Namespace(), Labels: map[string]string{LabelCluster: c.Namespace()}}
}

// Owned is the metadata of an object that goes with the resource that the view is for.
func (c *Cluster) Owned(name string, labels ...map[string]string) metav1.ObjectMeta {
	meta := c.Kept(name)
	owner, kind := c.owner()
	meta.Labels = kube.Merge(append(labels, c.Selector())...)
	meta.OwnerReferences = []metav1.OwnerReference{*metav1.NewControllerRef(owner, cephv1.GroupVersion.WithKind(kind))}
	return meta
}

// KeyringSecret is a Secret for a pod's Keyring.
func (c *Cluster) KeyringSecret(name string, users ...ceph.User) *corev1.Secret {
	return &corev1.Secret{ObjectMeta: c.Owned(name), Type: SecretType, Data: map[string][]byte{"keyring": ceph.Keyring(users...)}}
}

// Event records a decision on the resource that the view is for.
func (c *Cluster) Event(reason, message string) {
	owner, _ := c.owner()
	c.Kube.Event(owner, corev1.EventTypeNormal, reason, message)
}

// Outage is the level for a daemon that is down while Ceph still works.
// A new cluster is not Ready until all of it has run.
func (c *Cluster) Outage() status.Level {
	if (c.Child == nil && c.Object.Status.FirstReady == nil) || (c.Child != nil && !c.Child.Usable) {
		return status.Waiting
	}
	return status.Degraded
}
