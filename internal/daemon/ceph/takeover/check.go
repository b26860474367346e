// Package takeover takes a cluster over from Rook, in place. It changes nothing until it knows that all it finds can be managed.
// The daemons are then restarted by the ordinary rollout, as their templates differ.
package takeover

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	appsv1 "k8s.io/api/apps/v1"
	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/sets"
	"k8s.io/utils/ptr"
	"sigs.k8s.io/controller-runtime/pkg/client"

	cephv1 "github.com/rookery-io/rookery/api/ceph/v1"
	"github.com/rookery-io/rookery/internal/daemon/ceph/osd"
	"github.com/rookery-io/rookery/internal/daemon/ceph/scope"
	"github.com/rookery-io/rookery/internal/daemon/ceph/workload"
	"github.com/rookery-io/rookery/internal/kube"
)

const (
	rookApp = "rook-ceph-operator"
	// adminRotator names a Secret that exists while Rook rotates the admin key. Until it is gone, rook-ceph-mon may have a key that Ceph refuses.
	adminRotator = "rook-ceph-admin-rotator-keyring"
)

// StillRunning starts the one obstacle that every cluster has at first.
const StillRunning = "Rook's operator is still running"

// agents are the apps of Rook's Deployments that hold no state, and that are made again.
func agents() []string { return []string{"rook-ceph-crashcollector", "rook-ceph-exporter"} }

// Obstacles lists what keeps the cluster of a namespace from being taken over. It only reads.
func Obstacles(ctx context.Context, reader client.Reader, cluster *cephv1.CephCluster) (found []string, err error) {
	var (
		operators, deployments appsv1.DeploymentList
		operatorPods           corev1.PodList
		jobs                   batchv1.JobList
	)
	here, rook := client.InNamespace(cluster.Namespace), client.MatchingLabels{scope.LabelApp: rookApp}
	ours := client.MatchingLabels{scope.LabelCluster: cluster.Namespace}
	if err := errors.Join(reader.List(ctx, &operatorPods, rook), reader.List(ctx, &deployments, here, ours), reader.List(ctx, &jobs, here, ours),
		reader.List(ctx, &operators, client.MatchingFields{"metadata.name": rookApp})); err != nil {
		return nil, fmt.Errorf("look at what Rook has made: %w", err)
	}
	// Another Rook may go on running the clusters of other namespaces.
	home := rookNamespace(deployments.Items)
	running := sets.New[string]()
	for i := range operators.Items {
		if d := &operators.Items[i]; ptr.Deref(d.Spec.Replicas, 1) > 0 {
			running.Insert(d.Namespace)
		}
	}
	for i := range operatorPods.Items {
		if pod := &operatorPods.Items[i]; pod.Status.Phase != corev1.PodFailed && pod.Status.Phase != corev1.PodSucceeded {
			running.Insert(pod.Namespace)
		}
	}
	for _, namespace := range sets.List(running) {
		if home == "" || namespace == home {
			found = append(found, fmt.Sprintf(StillRunning+"; stop it with `kubectl -n %s scale deployment %s --replicas 0`", namespace, rookApp))
		}
	}
	for i := range jobs.Items {
		if job := &jobs.Items[i]; job.Status.Active > 0 && isRooks(job) {
			found = append(found, fmt.Sprintf("Rook's Job %s is running; let it finish", job.Name))
		}
	}
	for i := range deployments.Items {
		if d := &deployments.Items[i]; workload.HasRookTemplate(d) && !workload.DoNotReconcile(d) {
			if why := unmanageable(d); why != "" {
				found = append(found, fmt.Sprintf("the Deployment %s %s, which is not supported", d.Name, why))
			}
		}
	}
	if len(cluster.Spec.Mon.ExternalMonIDs) > 0 {
		found = append(found, "spec.mon.externalMonIDs is not supported, and those mons would be left out of every count")
	}
	keys, errKeys := keyObstacles(ctx, reader, cluster.Namespace)
	children, errChildren := childObstacles(ctx, reader, cluster.Namespace)
	buckets, errBuckets := bucketObstacles(ctx, reader, cluster.Namespace)
	return slices.Concat(found, keys, children, buckets), errors.Join(errKeys, errChildren, errBuckets)
}

// keyObstacles reports a rotation of the admin key that Rook has begun, and that only Rook can finish.
func keyObstacles(ctx context.Context, reader client.Reader, namespace string) (found []string, err error) {
	secret := &metav1.PartialObjectMetadata{TypeMeta: metav1.TypeMeta{APIVersion: "v1", Kind: "Secret"}}
	if err := reader.Get(ctx, client.ObjectKey{Namespace: namespace, Name: adminRotator}, secret); err != nil {
		return nil, client.IgnoreNotFound(err)
	}
	return []string{"Rook has not finished rotating the admin key; run its operator until that has deleted the Secret " + adminRotator}, nil
}

func isRooks(job *batchv1.Job) bool { return strings.HasPrefix(job.Labels["rook-version"], "v1.") }

// rookNamespace is that of the operator which made the Deployments; "" if they do not say.
func rookNamespace(deployments []appsv1.Deployment) string {
	for i := range deployments {
		if d := &deployments[i]; workload.HasRookTemplate(d) && d.Labels["rook.io/operator-namespace"] != "" {
			return d.Labels["rook.io/operator-namespace"]
		}
	}
	return ""
}

func unmanageable(d *appsv1.Deployment) string {
	kind, onClaim := cephv1.Component(d.Labels[scope.LabelDaemonType]), d.Labels[osd.LabelClaim] != ""
	managed := append(scope.CoreTypes(), cephv1.ComponentMDS, cephv1.ComponentRGW, cephv1.ComponentNFS, cephv1.ComponentRBDMirror, cephv1.ComponentFSMirror)
	switch {
	case slices.Contains(agents(), d.Labels[scope.LabelApp]):
	case !slices.Contains(managed, kind):
		return "runs a daemon of the type " + cmp.Or(string(kind), d.Labels[scope.LabelApp])
	case kind != cephv1.ComponentOSD:
	case d.Labels["encrypted"] == "true":
		return "runs an encrypted OSD"
	case workload.EnvOf(d, "ROOK_CV_MODE") != "raw":
		return "runs an OSD that ceph-volume made with LVM"
	case !onClaim && workload.EnvOf(d, "ROOK_METADATA_DEVICE")+workload.EnvOf(d, "ROOK_WAL_DEVICE") != "":
		return "runs an OSD with a metadata device on its node"
	case cmp.Or(d.Labels["osd-store"], "bluestore") != "bluestore":
		return "runs an OSD with the store " + d.Labels["osd-store"]
	}
	return ""
}

// childObstacles lists the resources that would not be acted on, such as a store of a multisite zone.
func childObstacles(ctx context.Context, reader client.Reader, namespace string) (found []string, err error) {
	for _, list := range []client.ObjectList{
		&cephv1.CephBlockPoolList{}, &cephv1.CephBlockPoolRadosNamespaceList{}, &cephv1.CephClientList{}, &cephv1.CephFilesystemList{},
		&cephv1.CephFilesystemSubVolumeGroupList{}, &cephv1.CephObjectStoreList{}, &cephv1.CephObjectStoreUserList{}, &cephv1.CephNFSList{},
		&cephv1.CephRBDMirrorList{}, &cephv1.CephFilesystemMirrorList{},
	} {
		if err := reader.List(ctx, list, client.InNamespace(namespace)); err != nil {
			return nil, err
		}
		for _, obj := range kube.Items[cephv1.Resource](list) {
			for _, fault := range obj.Validate() {
				found = append(found, fmt.Sprintf("in the %s %s, %v", kube.KindOf(obj), obj.GetName(), fault))
			}
			for _, u := range obj.Unhonoured() {
				if u.Support == cephv1.HoldsAll {
					found = append(found, fmt.Sprintf("the %s %s sets %s, which is not supported", kube.KindOf(obj), obj.GetName(), u.Field))
				}
			}
		}
	}
	return found, nil
}
