// Package cosi runs the driver of a CephCOSIDriver, with the sidecar of the Container Object Storage Interface.
package cosi

import (
	"cmp"
	"context"
	"maps"
	"slices"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	cephv1 "github.com/rookery-io/rookery/api/ceph/v1"
	"github.com/rookery-io/rookery/internal/audit"
	"github.com/rookery-io/rookery/internal/daemon/ceph/scope"
	"github.com/rookery-io/rookery/internal/kube"
	"github.com/rookery-io/rookery/internal/kube/status"
)

const (
	defaultDriverImage  = "quay.io/ceph/cosi:v0.1.4"
	defaultSidecarImage = "gcr.io/k8s-staging-sig-storage/objectstorage-sidecar:v0.2.2"

	// ServiceAccount is the account of the driver's pod. The sidecar writes Secrets in every namespace, so the operator
	// leaves it to an administrator to give the account those rights.
	ServiceAccount = "objectstorage-provisioner"
	name           = "ceph-cosi-driver"
	// With this prefix, the driver's name in a BucketClass is rook-ceph.ceph.objectstorage.k8s.io.
	driverPrefix = "rook-ceph"
)

// Ensure runs or stops the driver.
func Ensure(ctx context.Context, k *kube.Client, driver *cephv1.CephCOSIDriver, r *status.Report) {
	var (
		stores  cephv1.CephObjectStoreList
		drivers cephv1.CephCOSIDriverList
	)
	live := &appsv1.Deployment{}
	found, err := k.FindLive(ctx, driver.Namespace, driver.Name, live)
	if r.Failed(cmp.Or(err, k.List(ctx, &stores, client.UnsafeDisableDeepCopy), k.List(ctx, &drivers))) {
		return
	}
	if found && !metav1.IsControlledBy(live, driver) && live.Labels["app.kubernetes.io/name"] != name {
		r.Stall("NameTaken", "the Deployment %s exists and is not a COSI driver; give this resource another name", live.Name)
		return
	}
	wanted := func(d *cephv1.CephCOSIDriver) bool {
		strategy := d.Spec.DeploymentStrategy
		return strategy == cephv1.COSIAlways || (strategy == cephv1.COSIAuto && len(stores.Items) > 0)
	}
	first, desired := kube.First(kube.Items[*cephv1.CephCOSIDriver](&drivers), wanted), newDeployment(driver)
	fromRook := found && !maps.Equal(live.Spec.Selector.MatchLabels, desired.Spec.Selector.MatchLabels)
	wasReady := func(store cephv1.CephObjectStore) bool { return store.Status.FirstReady != nil }
	why := ""
	switch {
	case !wanted(driver):
		why = "spec.deploymentStrategy is not Always, or Auto with a CephObjectStore"
		r.ReadyMessage = "the driver does not run, because " + why
	case first != nil && first.UID != driver.UID && wanted(first):
		why = "only one driver may run"
		r.Stall("SecondDriver", "the CephCOSIDriver %s already runs the driver; delete one of the two",
			client.ObjectKeyFromObject(first))
	// Rook's operator may still run, and would create its Deployment again.
	case fromRook && !slices.ContainsFunc(stores.Items, wasReady):
		r.Wait("WaitingForStore", "the Deployment %s is Rook's, and is replaced once a store is taken over", live.Name)
		return
	// A selector is immutable. The driver stores nothing, so its Deployment is replaced.
	case fromRook:
		why = "it has another selector"
		r.Wait("DriverStarting", "replacing the Deployment %s", live.Name)
		r.Poll()
	default:
		run(ctx, k, desired, r)
		return
	}
	if found {
		r.Failed(client.IgnoreNotFound(k.Delete(audit.As(ctx, audit.Deletes, "DaemonRemoved", "Deployment "+live.Name,
			"deleted the Deployment of the COSI driver, because %s", why), live, client.DisableReadYourWritesConsistency)))
	}
}

func run(ctx context.Context, k *kube.Client, desired *appsv1.Deployment, r *status.Report) {
	_, found, err := k.Named.ServiceAccount(ctx, desired.Namespace, ServiceAccount)
	if !r.Failed(err) && !found {
		r.Wait("ServiceAccountMissing", "waiting for the ServiceAccount %s; run `kubectl -n %s create serviceaccount "+
			"%[1]s` and `kubectl create clusterrolebinding rookery-cosi-%[2]s --clusterrole rookery-cosi-driver "+
			"--serviceaccount %[2]s:%[1]s`", ServiceAccount, desired.Namespace)
	}
	if !found {
		return
	}
	var pods corev1.PodList
	live, err := kube.Apply(ctx, k, desired)
	selector := client.MatchingLabels(desired.Spec.Selector.MatchLabels)
	if r.Failed(cmp.Or(err, k.List(ctx, &pods, client.InNamespace(desired.Namespace), selector))) {
		return
	}
	r.ReadyMessage = "the driver " + driverPrefix + ".ceph.objectstorage.k8s.io runs"
	if st := live.Status; st.ObservedGeneration >= live.Generation && st.ReadyReplicas > 0 && st.UpdatedReplicas > 0 {
		return
	}
	cause := "its pod is starting"
	for _, pod := range kube.Items[*corev1.Pod](&pods) {
		cause = cmp.Or(kube.PodProblem(pod).Text, cause)
	}
	r.Wait("DriverStarting", "the Deployment %s is not ready: %s", desired.Name, cause)
}

// Component is the value of scope.LabelChild on the driver's objects.
const Component = "cosi"

func newDeployment(driver *cephv1.CephCOSIDriver) *appsv1.Deployment {
	selector := map[string]string{scope.LabelApp: driver.Name, "app.kubernetes.io/name": name}
	labels := kube.Merge(selector, map[string]string{
		scope.LabelChild: Component, kube.LabelManagedBy: kube.ManagedBy,
		"app.kubernetes.io/component": name, "app.kubernetes.io/part-of": name,
	})
	container := func(name, image string, args ...string) corev1.Container {
		namespace := &corev1.ObjectFieldSelector{APIVersion: "v1", FieldPath: "metadata.namespace"}
		return corev1.Container{
			Name: name, Image: image, Args: args, TerminationMessagePolicy: corev1.TerminationMessageFallbackToLogsOnError,
			Env:          []corev1.EnvVar{{Name: "POD_NAMESPACE", ValueFrom: &corev1.EnvVarSource{FieldRef: namespace}}},
			VolumeMounts: []corev1.VolumeMount{{Name: "socket", MountPath: "/var/lib/cosi"}},
		}
	}
	spec := &driver.Spec
	pod := corev1.PodSpec{
		ServiceAccountName: ServiceAccount,
		Containers: []corev1.Container{
			container(name, cmp.Or(spec.Image, defaultDriverImage), "--driver-prefix="+driverPrefix),
			container("objectstorage-provisioner-sidecar", cmp.Or(spec.ObjectProvisionerImage, defaultSidecarImage)),
		},
		Volumes: []corev1.Volume{
			{Name: "socket", VolumeSource: corev1.VolumeSource{EmptyDir: &corev1.EmptyDirVolumeSource{}}},
		},
	}
	pod.Containers[0].Resources = kube.CanonicalResources(spec.Resources)
	kube.Place(&pod, spec.Placement)
	controller := metav1.NewControllerRef(driver, cephv1.GroupVersion.WithKind("CephCOSIDriver"))
	return &appsv1.Deployment{
		ObjectMeta: metav1.ObjectMeta{
			Namespace: driver.Namespace, Name: driver.Name, Labels: labels,
			OwnerReferences: []metav1.OwnerReference{*controller},
		},
		Spec: appsv1.DeploymentSpec{
			Replicas: new(int32(1)), Selector: &metav1.LabelSelector{MatchLabels: selector},
			Strategy: appsv1.DeploymentStrategy{Type: appsv1.RecreateDeploymentStrategyType},
			Template: corev1.PodTemplateSpec{ObjectMeta: metav1.ObjectMeta{Labels: labels}, Spec: pod},
		},
	}
}
