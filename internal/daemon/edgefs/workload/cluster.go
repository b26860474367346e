// Package workload holds what the packages for EdgeFS's pods share: one pass's view of a cluster, and the containers that run its images.
package workload

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/rookery-io/rookery/api/common"
	edgefsv1 "github.com/rookery-io/rookery/api/edgefs/v1"
	"github.com/rookery-io/rookery/internal/kube"
	"github.com/rookery-io/rookery/internal/kube/disks"
	"github.com/rookery-io/rookery/internal/kube/status"
)

// Names that the images and users' tools rely on.
const (
	LabelApp     = "app"
	LabelCluster = "rook_cluster"
	// Member is the value of the node label that is named after a Cluster's namespace.
	Member = "cluster"
	// LabelPart marks every object of this group, with the component that it is for.
	LabelPart = "rookery.io/edgefs"
)

// Cluster is one pass's view of a Cluster.
type Cluster struct {
	Object *edgefsv1.Cluster
	Spec   *edgefsv1.ClusterSpec
	Kube   *kube.Client
	Claims *disks.Registry

	AllowLoopDevices bool
	// HostPathsNeedPrivilege is for nodes with SELinux.
	HostPathsNeedPrivilege bool
	// ScanImage is an image with Python and wipefs.
	ScanImage func(context.Context) (string, error)

	Nodes []corev1.Node
	Pods  []corev1.Pod
	Jobs  []batchv1.Job
}

// Observe reads the cluster's pods and Jobs, and the nodes, from the cache.
func (c *Cluster) Observe(ctx context.Context) error {
	var (
		jobs  batchv1.JobList
		pods  corev1.PodList
		nodes corev1.NodeList
	)
	ours := []client.ListOption{client.InNamespace(c.Namespace()), client.HasLabels{LabelPart}}
	err := errors.Join(c.Kube.List(ctx, &jobs, ours...), c.Kube.List(ctx, &pods, ours...), c.Kube.List(ctx, &nodes, client.UnsafeDisableDeepCopy))
	c.Jobs, c.Pods, c.Nodes = jobs.Items, pods.Items, nodes.Items
	// The cache lists in random order, and messages must not change between passes.
	slices.SortFunc(c.Pods, func(a, b corev1.Pod) int { return strings.Compare(a.Name, b.Name) })
	slices.SortFunc(c.Nodes, func(a, b corev1.Node) int { return strings.Compare(a.Name, b.Name) })
	return err
}

// Namespace is where the cluster's objects live.
func (c *Cluster) Namespace() string { return c.Object.Namespace }

// Node finds a Node by its own name; nil if there is none.
func (c *Cluster) Node(name string) *corev1.Node {
	i, found := slices.BinarySearchFunc(c.Nodes, name, func(n corev1.Node, name string) int { return strings.Compare(n.Name, name) })
	if !found {
		return nil
	}
	return &c.Nodes[i]
}

// PodsOf lists the pods of one part.
func (c *Cluster) PodsOf(part edgefsv1.Component) (found []*corev1.Pod) {
	for i := range c.Pods {
		if c.Pods[i].Labels[LabelPart] == string(part) {
			found = append(found, &c.Pods[i])
		}
	}
	return found
}

// Settings are those that the spec asks for.
func (c *Cluster) Settings() *edgefsv1.SharedSettings {
	s := c.Spec
	return &edgefsv1.SharedSettings{
		Image: cmp.Or(s.EdgefsImageName, "edgefs/edgefs:latest"), ServiceAccount: cmp.Or(s.ServiceAccount, "rook-edgefs-cluster"),
		DataDir: s.DataDir(), Network: s.Network, Embedded: s.Embedded(), HostLocalTime: s.UseHostLocalTime, Privileged: c.HostPathsNeedPrivilege,
	}
}

// Placement is that of a component, with "all" filled in.
func (c *Cluster) Placement(component edgefsv1.Component) common.Placement {
	return kube.Overlay(c.Spec.Placement[edgefsv1.ComponentAll], c.Spec.Placement[component])
}

// Annotations are those of a component, over those of "all".
func (c *Cluster) Annotations(component edgefsv1.Component) map[string]string {
	return kube.Merge(c.Spec.Annotations[edgefsv1.ComponentAll], c.Spec.Annotations[component])
}

// Owned is the metadata of an object that goes with the Cluster.
func (c *Cluster) Owned(name string, part edgefsv1.Component, labels ...map[string]string) metav1.ObjectMeta {
	return OwnedBy(c.Object, name, part, labels...)
}

// OwnedBy is the metadata of an object that goes with a resource.
func OwnedBy(owner client.Object, name string, part edgefsv1.Component, labels ...map[string]string) metav1.ObjectMeta {
	return metav1.ObjectMeta{
		Namespace: owner.GetNamespace(), Name: name, Labels: kube.Merge(append(labels, map[string]string{LabelPart: string(part)})...),
		OwnerReferences: []metav1.OwnerReference{*metav1.NewControllerRef(owner, edgefsv1.GroupVersion.WithKind(kube.KindOf(owner)))},
	}
}

// Event records a decision on the Cluster.
func (c *Cluster) Event(reason, format string, args ...any) {
	c.Kube.Event(c.Object, corev1.EventTypeNormal, reason, fmt.Sprintf(format, args...))
}

// Failed records err, if there is one, as Stalled if the API server will say the same again.
func Failed(err error, r *status.Report) bool {
	if apierrors.IsInvalid(err) {
		r.Stall("RefusedByKubernetes", "%s; correct the spec", kube.Shorten(err.Error(), 600))
		// What is refused may be a port that comes free.
		r.After(time.Minute)
		return true
	}
	return r.Failed(err)
}

// HasKeys reports whether a Secret that pods need is there. Without it they would wait with no word in their status.
func HasKeys(ctx context.Context, k *kube.Client, namespace, name string, r *status.Report, keys ...string) bool {
	secret, found, err := k.Named.Secret(ctx, namespace, name)
	if r.Failed(err) {
		return false
	}
	// The watch by name ends unless it is used.
	r.After(time.Minute)
	if !found || slices.ContainsFunc(keys, func(key string) bool { return secret.Data[key] == nil }) {
		r.Wait("SecretMissing", "waiting for the Secret %s, with %s", name, strings.Join(keys, " and "))
		return false
	}
	return true
}
