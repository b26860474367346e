package takeover

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	appsv1 "k8s.io/api/apps/v1"
	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	policyv1 "k8s.io/api/policy/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/sets"
	"k8s.io/utils/ptr"

	cephv1 "github.com/rookery-io/rookery/api/ceph/v1"
	bucketv1 "github.com/rookery-io/rookery/api/objectbucket/v1alpha1"
	"github.com/rookery-io/rookery/internal/daemon/ceph/osd"
	"github.com/rookery-io/rookery/internal/daemon/ceph/scope"
	"github.com/rookery-io/rookery/internal/daemon/ceph/workload"
	"github.com/rookery-io/rookery/internal/kube"
)

const (
	// StillRunning is the start of the obstacle that every cluster has at first.
	StillRunning = "Rook's operator is still running"

	rookApp = "rook-ceph-operator"
	// adminRotator is a Secret that exists while Rook rotates the admin key. During that time, the identity Secret may
	// have a key that Ceph refuses.
	adminRotator = "rook-ceph-admin-rotator-keyring"
)

// state is what is known about a cluster that Rook has managed.
type state struct {
	cluster *cephv1.CephCluster
	// operators and operatorPods are Rook's, from all namespaces.
	operators        appsv1.DeploymentList
	operatorPods     corev1.PodList
	deployments      appsv1.DeploymentList
	jobs             batchv1.JobList
	rotatingAdminKey bool
	children         []cephv1.Resource
	buckets          []*bucketv1.ObjectBucket
	// deletedOBCs has the names of the buckets whose ObjectBucketClaims are being deleted.
	deletedOBCs []string
}

// obstacles lists what blocks the takeover. A takeover restarts every daemon in a new pod, so it must not begin if any
// daemon could not start in that pod, or if any resource could not be managed.
func (s *state) obstacles() (found []string) {
	add := func(format string, args ...any) { found = append(found, fmt.Sprintf(format, args...)) }
	for _, namespace := range s.runningOperators() {
		add("%s; stop it with `kubectl -n %s scale deployment %s --replicas 0`", StillRunning, namespace, rookApp)
	}
	for _, job := range s.jobs.Items {
		if job.Status.Active > 0 && isRookJob(&job) {
			add("Rook's Job %s is running; wait for it to finish", job.Name)
		}
	}
	for _, d := range s.deployments.Items {
		if daemon := unsupportedDaemon(&d); daemon != "" && workload.HasRookTemplate(&d) && !workload.DoNotReconcile(&d) {
			add("Deployment %s runs %s, which is not supported", d.Name, daemon)
		}
	}
	if s.rotatingAdminKey {
		add("Rook has not finished rotating the admin key; run Rook's operator until it deletes Secret %s", adminRotator)
	}
	for _, child := range s.children {
		for _, err := range child.Validate() {
			add("%s %s is invalid: %v", kube.KindOf(child), child.GetName(), err)
		}
	}
	for _, b := range s.buckets {
		if obc := b.Spec.ClaimRef; slices.Contains(s.deletedOBCs, b.Name) {
			add("ObjectBucketClaim %s/%s is being deleted; let Rook finish the deletion", obc.Namespace, obc.Name)
		}
	}
	return found
}

// runningOperators lists the namespaces in which a Rook operator that may manage this cluster still runs.
// Another Rook operator may keep managing the clusters of other namespaces.
func (s *state) runningOperators() []string {
	running := sets.New[string]()
	for _, d := range s.operators.Items {
		if ptr.Deref(d.Spec.Replicas, 1) > 0 {
			running.Insert(d.Namespace)
		}
	}
	for _, pod := range s.operatorPods.Items {
		if pod.Status.Phase != corev1.PodFailed && pod.Status.Phase != corev1.PodSucceeded {
			running.Insert(pod.Namespace)
		}
	}
	rook := rookNamespace(kube.Items[*appsv1.Deployment](&s.deployments))
	return slices.DeleteFunc(sets.List(running), func(namespace string) bool { return rook != "" && namespace != rook })
}

// rookNamespace is the namespace of the Rook operator that created the Deployments, or "" if they do not say.
func rookNamespace(deployments []*appsv1.Deployment) string {
	for _, d := range deployments {
		if workload.HasRookTemplate(d) && d.Labels["rook.io/operator-namespace"] != "" {
			return d.Labels["rook.io/operator-namespace"]
		}
	}
	return ""
}

// unsupportedDaemon describes the daemon of a Rook Deployment if this operator cannot run it, or returns "".
func unsupportedDaemon(d *appsv1.Deployment) string {
	daemonType, onPVC := cephv1.Component(d.Labels[scope.LabelDaemonType]), d.Labels[osd.LabelPVC] != ""
	supported := append(scope.CoreTypes(), cephv1.ComponentMDS, cephv1.ComponentRGW, cephv1.ComponentNFS,
		cephv1.ComponentRBDMirror, cephv1.ComponentFSMirror, cephv1.ComponentNVMeOF)
	switch {
	case isRookAgent(d):
	case !slices.Contains(supported, daemonType):
		return "a daemon of type " + cmp.Or(string(daemonType), d.Labels[scope.LabelApp])
	case daemonType != cephv1.ComponentOSD:
	case cmp.Or(d.Labels["osd-store"], "bluestore") != "bluestore":
		return "an OSD with the store " + d.Labels["osd-store"]
	case workload.EnvOf(d, "ROOK_CV_MODE") == "lvm" && onPVC:
		return "an OSD with LVM on a PVC"
	case workload.EnvOf(d, "ROOK_CV_MODE") == "lvm":
	case workload.EnvOf(d, "ROOK_CV_MODE") != "raw":
		return "an OSD that ceph-volume did not create"
	case !onPVC && workload.EnvOf(d, "ROOK_METADATA_DEVICE")+workload.EnvOf(d, "ROOK_WAL_DEVICE") != "":
		return "a raw OSD with a metadata device on its node"
	}
	return ""
}

func isRookJob(job *batchv1.Job) bool { return strings.HasPrefix(job.Labels["rook-version"], "v1.") }

// isRookAgent reports whether a Deployment is Rook's crash collector or exporter. These store nothing.
func isRookAgent(d *appsv1.Deployment) bool {
	app := d.Labels[scope.LabelApp]
	return workload.HasRookTemplate(d) && (app == "rook-ceph-crashcollector" || app == "rook-ceph-exporter")
}

// isObsolete reports whether the takeover deletes an object of the cluster. This operator creates its own instead.
func isObsolete(obj metav1.Object) bool {
	switch obj := obj.(type) {
	case *policyv1.PodDisruptionBudget:
		// A pod that two budgets cover cannot be evicted. This operator's own budget is deleted too if Rook has added
		// minAvailable, because a budget cannot also have maxUnavailable.
		ownedByCephResource := slices.ContainsFunc(obj.OwnerReferences, func(owner metav1.OwnerReference) bool {
			return owner.APIVersion == cephv1.GroupVersion.String()
		})
		return (ownedByCephResource || obj.Name == "rook-ceph-mon-pdb" || obj.Name == "rook-ceph-mgr-pdb") &&
			(obj.Labels[kube.LabelManagedBy] == "" || obj.Spec.MinAvailable != nil)
	case *batchv1.Job:
		return isRookJob(obj)
	case *appsv1.Deployment:
		return isRookAgent(obj)
	}
	return false
}
