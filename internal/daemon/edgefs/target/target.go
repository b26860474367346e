// Package target runs the StatefulSet of an EdgeFS Cluster's storage daemons.
package target

import (
	"cmp"
	"context"
	"errors"
	"strings"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	policyv1 "k8s.io/api/policy/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/intstr"

	edgefsv1 "github.com/rookery-io/rookery/api/edgefs/v1"
	"github.com/rookery-io/rookery/internal/daemon/edgefs/layout"
	"github.com/rookery-io/rookery/internal/daemon/edgefs/workload"
	"github.com/rookery-io/rookery/internal/kube"
	"github.com/rookery-io/rookery/internal/kube/rolling"
	"github.com/rookery-io/rookery/internal/kube/status"
)

// annotationConfig contains the hash of the configuration that all targets share.
const annotationConfig = "rookery.io/config-hash"

func selector() map[string]string { return map[string]string{workload.LabelApp: layout.TargetName} }

// Idle reports whether the targets only wait for the Cluster to be deleted.
func Idle(spec *edgefsv1.ClusterSpec, record *layout.Record) bool {
	return spec.Resurrection().Wait && strings.EqualFold(spec.DevicesResurrectMode, record.Mode)
}

// Ensure takes the next step of the targets' update, and reports whether all targets match desired.
// live is nil if the StatefulSet does not exist.
func Ensure(
	ctx context.Context, c *workload.Cluster, record *layout.Record, live, desired *appsv1.StatefulSet, r *status.Report,
) bool {
	for _, secret := range layout.Secrets(record.Joined()) {
		workload.HasKeys(ctx, c.Kube, c.Namespace(), secret, r, "cred")
	}
	service := workload.NewService(c.Owned(layout.TargetName, edgefsv1.ComponentTarget, selector()), selector(), "")
	service.Spec.ClusterIP, service.Spec.PublishNotReadyAddresses = corev1.ClusterIPNone, true
	kube.Annotate(service, "service.alpha.kubernetes.io/tolerate-unready-endpoints", "true")
	_, errService := kube.Apply(ctx, c.Kube, service)
	budget := &policyv1.PodDisruptionBudget{ObjectMeta: c.Owned(layout.TargetName, edgefsv1.ComponentTarget)}
	budget.Spec = policyv1.PodDisruptionBudgetSpec{
		Selector: &metav1.LabelSelector{MatchLabels: selector()}, MaxUnavailable: new(intstr.FromInt32(1)),
		UnhealthyPodEvictionPolicy: new(policyv1.AlwaysAllow),
	}
	_, errBudget := kube.Apply(ctx, c.Kube, budget)
	r.Failed(errors.Join(errService, errBudget))

	update := rolling.Update{Live: live, Desired: desired, Pods: c.PodsOf(edgefsv1.ComponentTarget), Now: c.Now}
	update.WhyNotStop = func(pod *corev1.Pod) string {
		return whyNotStop(&c.Snapshot, record, pod.Spec.NodeName, &desired.Spec.Template.Spec)
	}
	updated, err := update.Advance(ctx, c.Kube, r)
	return !workload.Failed(err, r) && updated
}

// NewSet builds the StatefulSet for the members.
func NewSet(c *workload.Snapshot, record *layout.Record, live *appsv1.StatefulSet) *appsv1.StatefulSet {
	meta := c.Owned(layout.TargetName, edgefsv1.ComponentTarget, selector())
	meta.Annotations = c.Annotations(edgefsv1.ComponentTarget)
	placement := c.Placement(edgefsv1.ComponentTarget)
	kube.Separate(&placement, layout.TargetName, corev1.LabelHostname, true)
	pod := workload.NewPod(c.Settings(), meta, placement)
	pod.Spec.HostPID, pod.Spec.TerminationGracePeriodSeconds = true, new(int64(60))
	kube.Annotate(&pod.ObjectMeta, annotationConfig, kube.Hash(layout.Settings(c.Spec, record.Zoned())))
	// Removing the annotation from the Cluster must not cause another restart.
	restart := c.Object.Annotations[edgefsv1.AnnotationRestart]
	if live != nil {
		restart = cmp.Or(restart, live.Spec.Template.Annotations[edgefsv1.AnnotationRestart])
	}
	if restart != "" {
		kube.Annotate(&pod.ObjectMeta, edgefsv1.AnnotationRestart, restart)
	}
	members := record.Joined()
	set := &appsv1.StatefulSet{ObjectMeta: meta, Spec: appsv1.StatefulSetSpec{
		ServiceName: layout.TargetName, Selector: &metav1.LabelSelector{MatchLabels: selector()},
		PodManagementPolicy: appsv1.ParallelPodManagement,
		Replicas:            new(int32(len(members))), //nolint:gosec // as many as there are nodes
	}}
	if dir := record.DataDir; dir.HostPath != "" {
		pod.Volume(workload.DataVolume, kube.HostDir(dir.HostPath))
	} else {
		pvc := corev1.PersistentVolumeClaim{ObjectMeta: metav1.ObjectMeta{Name: workload.DataVolume}}
		pvc.Spec.AccessModes = []corev1.PersistentVolumeAccessMode{corev1.ReadWriteOnce}
		pvc.Spec.Resources.Requests = corev1.ResourceList{corev1.ResourceStorage: resource.MustParse(dir.VolumeSize)}
		set.Spec.VolumeClaimTemplates = []corev1.PersistentVolumeClaim{pvc}
	}
	(&Daemons{Pod: pod, Spec: c.Spec, Record: record, Members: members}).addAll(Idle(c.Spec, record))
	set.Spec.Template = pod.PodTemplateSpec
	return set
}
