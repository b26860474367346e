// Package takeover takes a cluster over from Rook, in place. It changes nothing until it knows that it can manage
// everything that it finds. The normal rollout then restarts the daemons, because their pod templates differ.
package takeover

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	cephv1 "github.com/rookery-io/rookery/api/ceph/v1"
	bucketv1 "github.com/rookery-io/rookery/api/objectbucket/v1alpha1"
	"github.com/rookery-io/rookery/internal/audit"
	"github.com/rookery-io/rookery/internal/daemon/ceph/diskkey"
	"github.com/rookery-io/rookery/internal/daemon/ceph/scope"
	"github.com/rookery-io/rookery/internal/daemon/ceph/workload"
	"github.com/rookery-io/rookery/internal/kube"
	"github.com/rookery-io/rookery/internal/kube/status"
)

// The ConfigMap with an operator's settings, and the settings for the namespace of the CSI drivers and for the fields
// that OBCs may set.
const (
	SettingsConfigMap   = "rook-ceph-operator-config"
	SettingCSINamespace = "ROOKERY_CSI_NAMESPACE"
	SettingClaimFields  = "ROOK_OBC_ALLOW_ADDITIONAL_CONFIG_FIELDS"
)

var withRookTemplate = scope.GroupDeployments(workload.HasRookTemplate)

// Ensure takes the next step of a takeover, and reports whether the reconcile may continue.
func Ensure(
	ctx context.Context, k *kube.Client, c scope.Cluster, snap *scope.Snapshot, csiNamespace string,
	st *cephv1.ClusterStatus, r *status.Report,
) (ready bool, err error) {
	remaining := len(withRookTemplate.In(snap)[true])
	if remaining == 0 {
		if st.Takeover != nil {
			audit.Note(ctx, "TakenOver", "CephCluster "+c.Object.Name, "finished the takeover, because no daemon has "+
				"Rook's pod template any more; you can delete Rook's operator and its service accounts")
		}
		st.Takeover = nil
		return true, nil
	}
	// Rook drops these fields whenever it writes the status.
	begun := st.Takeover != nil && st.FirstQuorum != nil
	st.Takeover = &cephv1.TakeoverStatus{Remaining: remaining}
	if begun && remaining <= c.Object.Status.Takeover.Remaining && !rookReturned(ctx, k, snap, r) {
		r.Wait("TakingOver", "%s still to be restarted; keep Rook's service accounts until then",
			status.Count(remaining, "Deployment"))
		return true, nil
	}
	st.FirstQuorum = nil
	obstacles, err := Obstacles(ctx, k.Live, c.Object)
	if len(obstacles) > 0 || err != nil {
		if err == nil {
			r.Stall("TakeoverBlocked", "the operator changes nothing in this Rook cluster, because %s",
				strings.Join(obstacles, "; and "))
		}
		return false, err
	}
	if current, err := copySettings(ctx, k, c, rookNamespace(snap.Deployments), csiNamespace); !current {
		r.Wait("TakingOver", "copying Rook's settings")
		return false, err
	}
	if running, err := stopKeyRotation(ctx, k, c); err != nil {
		return false, err
	} else if running != "" {
		r.Wait("TakingOver", "waiting for Rook's Job %s, which rotates an encryption key; if its pod cannot start, "+
			"delete the Job", running)
		return false, nil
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

// rookReturned reports whether Rook's operator runs again. It also reports true if that cannot be checked.
func rookReturned(ctx context.Context, k *kube.Client, snap *scope.Snapshot, r *status.Report) bool {
	var pods corev1.PodList
	namespace := client.InNamespace(rookNamespace(snap.Deployments))
	err := k.Live.List(ctx, &pods, namespace, client.MatchingLabels{scope.LabelApp: rookApp})
	return r.Failed(err) || slices.ContainsFunc(pods.Items, func(pod corev1.Pod) bool { return kube.PodRunning(&pod) })
}

// copySettings copies the settings in Rook's namespace that this operator supports and has no value for.
// It reports whether the running operator already uses them.
func copySettings(ctx context.Context, k *kube.Client, c scope.Cluster, rook, csiNamespace string) (bool, error) {
	if rook == "" {
		return true, nil
	}
	theirs, operator, ours := &corev1.ConfigMap{}, &appsv1.Deployment{}, &corev1.ConfigMap{}
	var clusters cephv1.CephClusterList
	get := func(namespace, name string, into client.Object) error {
		return client.IgnoreNotFound(k.Live.Get(ctx, client.ObjectKey{Namespace: namespace, Name: name}, into))
	}
	if err := errors.Join(get(rook, SettingsConfigMap, theirs), get(rook, rookApp, operator),
		get(c.Operator.Namespace, SettingsConfigMap, ours), k.List(ctx, &clusters)); err != nil {
		return false, err
	}
	copied := map[string]string{}
	for _, name := range []string{
		"ROOK_LOG_LEVEL", "ROOK_CEPH_ALLOW_LOOP_DEVICES", "ROOK_OBC_PROVISIONER_NAME_PREFIX",
		"ROOK_HOSTPATH_REQUIRES_PRIVILEGED", SettingClaimFields,
	} {
		copied[name] = cmp.Or(theirs.Data[name], workload.EnvOf(operator, name))
	}
	// Clusters that this operator already manages keep their CSI drivers.
	if csiNamespace == c.Operator.Namespace && !slices.ContainsFunc(clusters.Items, func(other cephv1.CephCluster) bool {
		return other.Status.FirstQuorum != nil && other.UID != c.Object.UID
	}) {
		copied[SettingCSINamespace] = rook
	}
	maps.DeleteFunc(copied, func(name, value string) bool { return value == "" || ours.Data[name] != "" })
	if len(copied) == 0 {
		return cmp.Or(strings.TrimSpace(ours.Data[SettingCSINamespace]), csiNamespace) == csiNamespace, nil
	}
	before := ours.DeepCopy()
	ours.Namespace, ours.Name, ours.Data = c.Operator.Namespace, SettingsConfigMap, kube.Merge(ours.Data, copied)
	ctx = audit.As(ctx, audit.Changes, "SettingsCarried", "ConfigMap "+SettingsConfigMap,
		"copied Rook's settings %s, because this operator had none", status.List(slices.Sorted(maps.Keys(copied))))
	if before.UID == "" {
		return false, k.Create(ctx, ours, client.DisableReadYourWritesConsistency)
	}
	return false, k.Patch(ctx, ours, client.MergeFrom(before), client.DisableReadYourWritesConsistency)
}

// Obstacles lists what blocks the takeover of a cluster. It only reads.
func Obstacles(ctx context.Context, reader client.Reader, cluster *cephv1.CephCluster) ([]string, error) {
	s := &state{cluster: cluster}
	namespace := client.InNamespace(cluster.Namespace)
	ofCluster := client.MatchingLabels{scope.LabelCluster: cluster.Namespace}
	rotator := &metav1.PartialObjectMetadata{TypeMeta: metav1.TypeMeta{APIVersion: "v1", Kind: "Secret"}}
	err := reader.Get(ctx, client.ObjectKey{Namespace: cluster.Namespace, Name: adminRotator}, rotator)
	s.rotatingAdminKey = err == nil
	errs := []error{
		client.IgnoreNotFound(err),
		reader.List(ctx, &s.operators, client.MatchingFields{"metadata.name": rookApp}),
		reader.List(ctx, &s.operatorPods, client.MatchingLabels{scope.LabelApp: rookApp}),
		reader.List(ctx, &s.deployments, namespace, ofCluster), reader.List(ctx, &s.jobs, namespace, ofCluster),
	}
	for _, kind := range cephv1.Kinds() {
		if kind.Parent != "" {
			errs = append(errs, reader.List(ctx, kind.List, namespace))
			s.children = append(s.children, kube.Items[cephv1.Resource](kind.List)...)
		}
	}
	s.buckets, err = rookBuckets(ctx, reader, cluster.Namespace)
	for _, b := range s.buckets {
		obc := &bucketv1.ObjectBucketClaim{}
		key := client.ObjectKey{Namespace: b.Spec.ClaimRef.Namespace, Name: b.Spec.ClaimRef.Name}
		if errs = append(errs, client.IgnoreNotFound(reader.Get(ctx, key, obc))); obc.DeletionTimestamp != nil {
			s.deletedOBCs = append(s.deletedOBCs, b.Name)
		}
	}
	if err := errors.Join(append(errs, err)...); err != nil {
		return nil, fmt.Errorf("read the objects that Rook created: %w", err)
	}
	obstacles := s.obstacles()
	if why := diskkey.TakeoverObstacle(cluster.Spec.Security.KMS, s.deployments.Items); why != "" {
		obstacles = append(obstacles, why)
	}
	return obstacles, nil
}
