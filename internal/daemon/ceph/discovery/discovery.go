// Package discovery notices changes to the storage nodes' disks, and reads the disks' health from Ceph.
//
// A watcher on each node writes a fingerprint of the node's disks into one ConfigMap, under the node's name. A
// fingerprint only ever causes a scan; nothing is formatted or wiped because of it.
package discovery

import (
	"context"
	"errors"
	"maps"
	"slices"
	"strings"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	rbacv1 "k8s.io/api/rbac/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/rookery-io/rookery/internal/audit"
	"github.com/rookery-io/rookery/internal/daemon/ceph/scope"
	"github.com/rookery-io/rookery/internal/kube"
	"github.com/rookery-io/rookery/internal/kube/status"
)

// Name is the name of the DaemonSet, its app label, its ConfigMap, and its ServiceAccount, Role and RoleBinding.
const Name = "rookery-discovery"

// Fingerprints returns the fingerprint of each node whose watcher is running, by the Node's name. It reads the cache.
func Fingerprints(
	ctx context.Context, k *kube.Client, c scope.Cluster, snap *scope.Snapshot,
) (map[string]string, error) {
	fingerprints, published := map[string]string{}, &corev1.ConfigMap{}
	if !c.Operator.Discovery.Runs() {
		return fingerprints, nil
	}
	pods, errPods := watchers(ctx, k, c, snap)
	_, err := k.Find(ctx, c.Namespace, Name, published)
	if err := errors.Join(errPods, err); err != nil {
		return nil, err
	}
	for i := range pods {
		node := pods[i].Spec.NodeName
		// An entry of an earlier pod does not show that this pod can publish.
		fingerprint, current := strings.CutPrefix(published.Data[node], entry(string(pods[i].UID), ""))
		if current && kube.PodReady(&pods[i]) {
			fingerprints[node] = fingerprint
		}
	}
	return fingerprints, nil
}

// entry is a node's value in the ConfigMap.
func entry(podUID, fingerprint string) string { return podUID + " " + fingerprint }

// watchers lists the watchers' pods on the nodes that are ready. The pods are shared with the cache.
func watchers(ctx context.Context, k *kube.Client, c scope.Cluster, snap *scope.Snapshot) ([]corev1.Pod, error) {
	var pods corev1.PodList
	err := k.List(ctx, &pods, client.InNamespace(c.Namespace), client.MatchingLabels{scope.LabelApp: Name},
		client.UnsafeDisableDeepCopy)
	return slices.DeleteFunc(pods.Items, func(pod corev1.Pod) bool {
		return pod.DeletionTimestamp != nil || !snap.OnReadyNode(&pod)
	}), err
}

// Ensure runs the watchers if the operator's settings and the spec call for them, and removes them otherwise.
func Ensure(ctx context.Context, k *kube.Client, c scope.Cluster, snap *scope.Snapshot, r *status.Report) {
	var problem string
	var err error
	if affinity, exist := storageNodes(c, snap); exist && c.Operator.Discovery.Runs() {
		problem, err = run(ctx, k, c, snap, affinity)
	} else if !audit.DryRun(ctx) || slices.Contains(snap.ConfigMaps, Name) {
		// A dry run has no cache, and its user may lack the right to read these kinds.
		err = remove(ctx, k, c)
	}
	if r.Failed(err); problem != "" {
		r.Degrade("DiscoveryNotRunning", "new disks may be noticed late, because the DaemonSet %s has a problem: %s",
			Name, problem)
	}
}

func remove(ctx context.Context, k *kube.Client, c scope.Cluster) (err error) {
	ctx = audit.As(ctx, audit.Changes, "DiscoveryStopped", "DaemonSet "+Name,
		"removed the DaemonSet %s, because discovery is off or the spec selects no node's disks", Name)
	// The ServiceAccount stays, without rights, because the operator may not delete ServiceAccounts.
	for _, obj := range []client.Object{&appsv1.DaemonSet{}, &rbacv1.RoleBinding{}, &rbacv1.Role{}, &corev1.ConfigMap{}} {
		err = errors.Join(err, k.RemoveOwn(ctx, c.Object, Name, obj))
	}
	return err
}

// run applies the DaemonSet and what it needs. It says why a watcher does not run, or returns "".
func run(
	ctx context.Context, k *kube.Client, c scope.Cluster, snap *scope.Snapshot, affinity *corev1.NodeAffinity,
) (problem string, err error) {
	if c.Operator.Image == "" {
		return "the operator's image is not known; set ROOKERY_NODE_IMAGE", nil
	}
	ctx = audit.As(ctx, audit.Changes, "DiscoveryUpdated", "DaemonSet "+Name,
		"set up the DaemonSet %s, which watches the storage nodes for new disks", Name)
	published, errPublished := kube.Apply(ctx, k, &corev1.ConfigMap{ObjectMeta: c.Owner().Meta(Name)})
	// The cluster's other pods get their pull secrets from this ServiceAccount.
	account, found, errAccount := k.Named.ServiceAccount(ctx, c.Namespace, "default")
	if err := errors.Join(errPublished, errAccount, grantAccess(ctx, k, c)); err != nil {
		return "", err
	}
	desired := daemonSet(c, affinity, published.UID)
	pod := &desired.Spec.Template.Spec
	if found {
		pod.ImagePullSecrets = account.ImagePullSecrets
	}
	if live := (&appsv1.DaemonSet{}); audit.DryRun(ctx) {
		// A dry run does not know the operator's image.
		if found, _ := k.Find(ctx, c.Namespace, Name, live); found {
			pod.Containers[0].Image = live.Spec.Template.Spec.Containers[0].Image
		}
	}
	live, errApply := kube.Apply(ctx, k, desired)
	pods, errPods := watchers(ctx, k, c, snap)
	if err := errors.Join(errApply, errPods, dropDeletedNodes(ctx, k, snap, published)); err != nil {
		return "", err
	}
	if live.Status.DesiredNumberScheduled > 0 && live.Status.CurrentNumberScheduled == 0 && !audit.DryRun(ctx) {
		return k.WhyNoPod(ctx, live.ObjectMeta, &live.Spec.Template).Text, nil
	}
	var problems []string
	for i := range pods {
		if text := kube.PodProblem(&pods[i]).Text; text != "" {
			problems = append(problems, "on node "+pods[i].Spec.NodeName+", "+text)
		}
	}
	if len(problems) == 0 {
		return "", nil
	}
	return slices.Min(problems), nil
}

// grantAccess lets the watchers patch their ConfigMap, and do nothing else.
func grantAccess(ctx context.Context, k *kube.Client, c scope.Cluster) error {
	meta := c.Owner().Meta(Name)
	found, err := k.Find(ctx, c.Namespace, Name, &corev1.ServiceAccount{})
	if !found && err == nil {
		err = client.IgnoreAlreadyExists(k.Add(ctx, &corev1.ServiceAccount{ObjectMeta: meta}))
	}
	_, errRole := kube.Apply(ctx, k, &rbacv1.Role{ObjectMeta: meta, Rules: []rbacv1.PolicyRule{{
		APIGroups: []string{""}, Resources: []string{"configmaps"}, ResourceNames: []string{Name}, Verbs: []string{"patch"},
	}}})
	_, errBinding := kube.Apply(ctx, k, &rbacv1.RoleBinding{
		ObjectMeta: meta, RoleRef: rbacv1.RoleRef{APIGroup: rbacv1.GroupName, Kind: "Role", Name: Name},
		Subjects: []rbacv1.Subject{{Kind: rbacv1.ServiceAccountKind, Namespace: c.Namespace, Name: Name}},
	})
	return errors.Join(err, errRole, errBinding)
}

// dropDeletedNodes keeps the ConfigMap small in a cluster whose nodes come and go.
func dropDeletedNodes(ctx context.Context, k *kube.Client, snap *scope.Snapshot, published *corev1.ConfigMap) error {
	published = published.DeepCopy()
	return k.Edit(audit.Record(ctx), published, func() {
		maps.DeleteFunc(published.Data, func(node, _ string) bool { return snap.Node(node) == nil })
	})
}
