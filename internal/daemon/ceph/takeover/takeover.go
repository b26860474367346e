package takeover

import (
	"cmp"
	"context"
	"errors"
	"maps"
	"slices"
	"strings"

	appsv1 "k8s.io/api/apps/v1"
	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	policyv1 "k8s.io/api/policy/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	cephv1 "github.com/rookery-io/rookery/api/ceph/v1"
	"github.com/rookery-io/rookery/internal/audit"
	"github.com/rookery-io/rookery/internal/daemon/ceph/scope"
	"github.com/rookery-io/rookery/internal/daemon/ceph/workload"
	"github.com/rookery-io/rookery/internal/kube"
	"github.com/rookery-io/rookery/internal/kube/status"
)

// The ConfigMap with an operator's settings, and the setting that Rook had no need of.
const (
	SettingsConfigMap   = "rook-ceph-operator-config"
	SettingCSINamespace = "ROOKERY_CSI_NAMESPACE"
)

// Ensure reports whether the pass may go on, which it always may for a cluster that has nothing of Rook's.
func Ensure(ctx context.Context, k *kube.Client, c scope.Cluster, snap *scope.Snapshot, csiNamespace string, st *cephv1.ClusterStatus, r *status.Report) (ready bool, err error) {
	remaining := 0
	for i := range snap.Deployments {
		if workload.HasRookTemplate(&snap.Deployments[i]) {
			remaining++
		}
	}
	if remaining == 0 {
		if st.Takeover != nil {
			audit.Note(ctx, "TakenOver", "", "%s", "no daemon runs as Rook made it, so Rook's operator and its service accounts may be removed")
		}
		st.Takeover = nil
		return true, nil
	}
	// Rook drops these fields whenever it writes the status.
	begun := st.Takeover != nil && st.FirstQuorum != nil
	st.Takeover = &cephv1.TakeoverStatus{Remaining: remaining}
	if begun && remaining <= c.Object.Status.Takeover.Remaining && !rookReturned(ctx, k, snap, r) {
		r.Wait("TakingOver", "%s still to be restarted; keep Rook's service accounts until then", status.Count(remaining, "Deployment"))
		return true, nil
	}
	st.FirstQuorum = nil
	obstacles, err := Obstacles(ctx, k.Live, c.Object)
	if len(obstacles) > 0 || err != nil {
		if err == nil {
			r.Stall("TakeoverBlocked", "this cluster is Rook's, and nothing is changed, as %s", strings.Join(obstacles, "; and "))
		}
		return false, err
	}
	if current, err := carrySettings(ctx, k, c, snap, csiNamespace); !current {
		r.Wait("TakingOver", "carrying Rook's settings over")
		return false, err
	}
	if err := adopt(ctx, k, c); err != nil {
		return false, err
	}
	// What was recorded before Rook last ran may be out of date.
	st.Images, st.Rollout, st.FirstReady = nil, nil, cmp.Or(st.FirstReady, &c.Object.CreationTimestamp)
	r.Wait("TakingOver", "taking the cluster over from Rook")
	r.Poll()
	return true, nil
}

// rookReturned reports whether Rook's operator was started again, or that cannot be told.
func rookReturned(ctx context.Context, k *kube.Client, snap *scope.Snapshot, r *status.Report) bool {
	var pods corev1.PodList
	err := k.Live.List(ctx, &pods, client.InNamespace(rookNamespace(snap.Deployments)), client.MatchingLabels{scope.LabelApp: rookApp})
	return r.Failed(err) || slices.ContainsFunc(pods.Items, func(pod corev1.Pod) bool { return kube.PodRunning(&pod) })
}

// carrySettings copies those of Rook's settings that this operator knows and has no value for, and reports whether they are in force.
func carrySettings(ctx context.Context, k *kube.Client, c scope.Cluster, snap *scope.Snapshot, csiNamespace string) (current bool, err error) {
	home := rookNamespace(snap.Deployments)
	if home == "" {
		return true, nil
	}
	theirs, operator, ours := &corev1.ConfigMap{}, &appsv1.Deployment{}, &corev1.ConfigMap{}
	var clusters cephv1.CephClusterList
	get := func(namespace, name string, into client.Object) error {
		return client.IgnoreNotFound(k.Live.Get(ctx, client.ObjectKey{Namespace: namespace, Name: name}, into))
	}
	if err := errors.Join(get(home, SettingsConfigMap, theirs), get(home, rookApp, operator), get(c.Operator.Namespace, SettingsConfigMap, ours), k.List(ctx, &clusters)); err != nil {
		return false, err
	}
	carried := map[string]string{}
	for _, name := range []string{"ROOK_LOG_LEVEL", "ROOK_CEPH_ALLOW_LOOP_DEVICES", "ROOK_OBC_PROVISIONER_NAME_PREFIX", "ROOK_HOSTPATH_REQUIRES_PRIVILEGED"} {
		carried[name] = cmp.Or(theirs.Data[name], workload.EnvOf(operator, name))
	}
	// Clusters that are already ours keep their drivers.
	if csiNamespace == c.Operator.Namespace && !slices.ContainsFunc(clusters.Items, func(other cephv1.CephCluster) bool {
		return other.Status.FirstQuorum != nil && other.UID != c.Object.UID
	}) {
		carried[SettingCSINamespace] = home
	}
	maps.DeleteFunc(carried, func(name, value string) bool { return value == "" || ours.Data[name] != "" })
	if len(carried) == 0 {
		return cmp.Or(strings.TrimSpace(ours.Data[SettingCSINamespace]), csiNamespace) == csiNamespace, nil
	}
	before := ours.DeepCopy()
	ours.Namespace, ours.Name, ours.Data = c.Operator.Namespace, SettingsConfigMap, kube.Merge(ours.Data, carried)
	if before.UID == "" {
		err = k.Create(ctx, ours, client.DisableReadYourWritesConsistency)
	} else {
		err = k.Patch(ctx, ours, client.MergeFrom(before), client.DisableReadYourWritesConsistency)
	}
	if err == nil {
		audit.Note(ctx, "SettingsCarried", "", "%s", "took these settings over from Rook: "+status.List(slices.Sorted(maps.Keys(carried))))
	}
	return false, err
}

// adopt protects what holds data, and removes what is made anew.
func adopt(ctx context.Context, k *kube.Client, c scope.Cluster) error {
	var (
		budgets policyv1.PodDisruptionBudgetList
		jobs    batchv1.JobList
		// Rook's helpers lack the label that would put them in the cache.
		deployments appsv1.DeploymentList
	)
	here, live := client.InNamespace(c.Namespace), k.Live
	err := errors.Join(ProtectData(ctx, k, c), live.List(ctx, &budgets, here), live.List(ctx, &jobs, here, client.MatchingLabels(c.Owner().Selector())),
		live.List(ctx, &deployments, here, client.MatchingLabels(c.Owner().Selector())))
	if err != nil {
		return err
	}
	var spent []client.Object
	for _, budget := range kube.Items[*policyv1.PodDisruptionBudget](&budgets) {
		// A pod under two budgets cannot be evicted.
		if isRooksBudget(budget) {
			spent = append(spent, budget)
		}
	}
	for _, job := range kube.Items[*batchv1.Job](&jobs) {
		if isRooks(job) {
			spent = append(spent, job)
		}
	}
	for _, d := range kube.Items[*appsv1.Deployment](&deployments) {
		if workload.HasRookTemplate(d) && slices.Contains(agents(), d.Labels[scope.LabelApp]) {
			spent = append(spent, d)
		}
	}
	for _, obj := range spent {
		err = errors.Join(err, client.IgnoreNotFound(k.Delete(ctx, obj, client.PropagationPolicy(metav1.DeletePropagationBackground), client.DisableReadYourWritesConsistency)))
	}
	return errors.Join(err, adoptBuckets(ctx, k, c))
}

// isRooksBudget also holds for one of this operator's that Rook has since given a minimum, which cannot stand beside a maximum.
func isRooksBudget(budget *policyv1.PodDisruptionBudget) bool {
	owned := slices.ContainsFunc(budget.OwnerReferences, func(owner metav1.OwnerReference) bool { return owner.APIVersion == cephv1.GroupVersion.String() })
	return (owned || budget.Name == "rook-ceph-mon-pdb" || budget.Name == "rook-ceph-mgr-pdb") &&
		(budget.Labels[kube.LabelManagedBy] == "" || budget.Spec.MinAvailable != nil)
}
