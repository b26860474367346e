// Package workload contains what the other EdgeFS packages share: the observed state of a Cluster, and builders for
// its pods and Jobs.
package workload

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strings"
	"time"

	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	rbacv1 "k8s.io/api/rbac/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/sets"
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
	// Member is the value of the label that marks a member's Node. The label's key is the Cluster's namespace.
	Member = "cluster"
	// LabelPart is on every object that the operator creates for EdgeFS. Its value is the object's component.
	LabelPart = "rookery.io/edgefs"
)

// Snapshot is what one reconcile knows of a Cluster. Its methods do no I/O.
type Snapshot struct {
	Object *edgefsv1.Cluster
	// Spec is the spec to apply. It differs from Object.Spec while the members cannot meet the replication settings.
	Spec *edgefsv1.ClusterSpec

	AllowLoopDevices bool
	// HostPathsNeedPrivilege is for nodes with SELinux.
	HostPathsNeedPrivilege bool

	Now time.Time
	// Nodes and Pods are sorted by name.
	Nodes []corev1.Node
	Pods  []corev1.Pod
	Jobs  []batchv1.Job
}

// Cluster is a Snapshot with the clients that a reconcile uses.
type Cluster struct {
	Snapshot
	Kube         *kube.Client
	Reservations *disks.Registry
	// ScanImage returns the image for disk scans.
	ScanImage func(context.Context) (string, error)
	// NodeImage returns the image that Jobs copy rookery-node from. It may be nil in a dry run.
	NodeImage func(context.Context) string
}

// Observe reads the Cluster's pods and Jobs, and all Nodes, from the cache.
func (c *Cluster) Observe(ctx context.Context) error {
	var (
		jobs  batchv1.JobList
		pods  corev1.PodList
		nodes corev1.NodeList
	)
	ours := []client.ListOption{client.InNamespace(c.Namespace()), client.HasLabels{LabelPart}}
	err := errors.Join(c.Kube.List(ctx, &jobs, ours...), c.Kube.List(ctx, &pods, ours...),
		c.Kube.List(ctx, &nodes, client.UnsafeDisableDeepCopy))
	c.Now, c.Jobs, c.Pods, c.Nodes = time.Now(), jobs.Items, pods.Items, nodes.Items
	// The cache lists in random order, and messages must not change between reconciles.
	slices.SortFunc(c.Pods, func(a, b corev1.Pod) int { return strings.Compare(a.Name, b.Name) })
	slices.SortFunc(c.Nodes, func(a, b corev1.Node) int { return strings.Compare(a.Name, b.Name) })
	return err
}

// Namespace returns the Cluster's namespace.
func (c *Snapshot) Namespace() string { return c.Object.Namespace }

// Node returns the Node with a name, or nil.
func (c *Snapshot) Node(name string) *corev1.Node {
	compare := func(n corev1.Node, name string) int { return strings.Compare(n.Name, name) }
	i, found := slices.BinarySearchFunc(c.Nodes, name, compare)
	if !found {
		return nil
	}
	return &c.Nodes[i]
}

// PodsOf lists the pods of one component.
func (c *Snapshot) PodsOf(part edgefsv1.Component) (found []*corev1.Pod) {
	for i := range c.Pods {
		if c.Pods[i].Labels[LabelPart] == string(part) {
			found = append(found, &c.Pods[i])
		}
	}
	return found
}

// Settings returns the settings that the spec asks for.
func (c *Snapshot) Settings() *edgefsv1.SharedSettings {
	s := c.Spec
	return &edgefsv1.SharedSettings{
		Image:          cmp.Or(s.EdgefsImageName, "edgefs/edgefs:latest"),
		ServiceAccount: cmp.Or(s.ServiceAccount, "rook-edgefs-cluster"),
		DataDir:        s.DataDir(), Network: s.Network, Embedded: s.Embedded(),
		HostLocalTime: s.UseHostLocalTime, Privileged: c.HostPathsNeedPrivilege,
	}
}

// Placement returns a component's placement. Fields that it omits come from "all".
func (c *Snapshot) Placement(component edgefsv1.Component) common.Placement {
	return kube.Overlay(c.Spec.Placement[edgefsv1.ComponentAll], c.Spec.Placement[component])
}

// Annotations returns a component's annotations, which override those of "all".
func (c *Snapshot) Annotations(component edgefsv1.Component) map[string]string {
	return kube.Merge(c.Spec.Annotations[edgefsv1.ComponentAll], c.Spec.Annotations[component])
}

// Owned returns the metadata of an object that the Cluster owns.
func (c *Snapshot) Owned(name string, part edgefsv1.Component, labels ...map[string]string) metav1.ObjectMeta {
	return OwnedBy(c.Object, name, part, labels...)
}

// OwnedBy returns the metadata of an object that a resource owns.
func OwnedBy(owner client.Object, name string, part edgefsv1.Component, labels ...map[string]string) metav1.ObjectMeta {
	kind := edgefsv1.GroupVersion.WithKind(kube.KindOf(owner))
	return metav1.ObjectMeta{
		Namespace: owner.GetNamespace(), Name: name,
		Labels:          kube.Merge(append(labels, map[string]string{LabelPart: string(part)})...),
		OwnerReferences: []metav1.OwnerReference{*metav1.NewControllerRef(owner, kind)},
	}
}

// Failed is r.Failed, but reports an object that the API server rejects as invalid as Stalled.
func Failed(err error, r *status.Report) bool {
	if apierrors.IsInvalid(err) {
		r.Stall("RefusedByKubernetes", "%s. Correct the spec", kube.Shorten(err.Error(), 600))
		// The cause may be a node port that becomes free later.
		r.After(time.Minute)
		return true
	}
	return r.Failed(err)
}

// HasKeys reports whether a Secret exists and has the keys. A pod that lacks its Secret does not say so in its status.
func HasKeys(ctx context.Context, k *kube.Client, namespace, name string, r *status.Report, keys ...string) bool {
	secret, found, err := k.Named.Secret(ctx, namespace, name)
	if r.Failed(err) {
		return false
	}
	// The watch on the Secret ends unless the Secret is read regularly.
	r.After(time.Minute)
	if !found || slices.ContainsFunc(keys, func(key string) bool { return secret.Data[key] == nil }) {
		r.Wait("SecretMissing", "waiting for Secret %s. Create the Secret with %s", name, strings.Join(keys, " and "))
		return false
	}
	return true
}

const roleName = "rookery-edgefs-cluster"

// EnsureAccount creates the service account if it is missing, and grants the two permissions that the images use.
// An earlier account keeps the permissions while pods run under it.
func (c *Cluster) EnsureAccount(ctx context.Context) error {
	name := c.Settings().ServiceAccount
	found, err := c.Kube.FindLive(ctx, c.Namespace(), name, &corev1.ServiceAccount{})
	if !found && err == nil {
		err = c.Kube.Add(ctx, &corev1.ServiceAccount{ObjectMeta: c.Owned(name, edgefsv1.ComponentAll)})
	}
	if err != nil {
		return err
	}
	accounts := sets.New(name)
	for i := range c.Pods {
		if c.Pods[i].Spec.AutomountServiceAccountToken == nil {
			accounts.Insert(c.Pods[i].Spec.ServiceAccountName)
		}
	}
	role := rbacv1.RoleRef{APIGroup: rbacv1.GroupName, Kind: "Role", Name: roleName}
	binding := &rbacv1.RoleBinding{ObjectMeta: c.Owned(roleName, edgefsv1.ComponentAll), RoleRef: role}
	for _, account := range sets.List(accounts) {
		subject := rbacv1.Subject{Kind: rbacv1.ServiceAccountKind, Namespace: c.Namespace(), Name: account}
		binding.Subjects = append(binding.Subjects, subject)
	}
	_, err = kube.Apply(ctx, c.Kube, &rbacv1.Role{ObjectMeta: binding.ObjectMeta, Rules: []rbacv1.PolicyRule{
		{APIGroups: []string{""}, Resources: []string{"pods"}, Verbs: []string{"list"}},
		{APIGroups: []string{""}, Resources: []string{"endpoints"}, Verbs: []string{"get"}},
	}})
	if err == nil {
		_, err = kube.Apply(ctx, c.Kube, binding)
	}
	return err
}
