package operator

import (
	"maps"
	"reflect"
	"slices"
	"sync/atomic"
	"unique"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	cephv1 "github.com/rookery-io/rookery/api/ceph/v1"
	"github.com/rookery-io/rookery/internal/daemon/ceph/mon"
	"github.com/rookery-io/rookery/internal/daemon/ceph/osd"
	"github.com/rookery-io/rookery/internal/daemon/ceph/scope"
)

// slimNode drops the bulk of a Node, such as its list of images. The cache dictates the signature.
func slimNode(obj any) (any, error) {
	node, ok := obj.(*corev1.Node)
	if !ok {
		return obj, nil
	}
	maps.DeleteFunc(node.Annotations, func(key, _ string) bool { return key != mon.AnnotationAddress })
	return &corev1.Node{
		ObjectMeta: metav1.ObjectMeta{
			Name: node.Name, UID: node.UID, ResourceVersion: node.ResourceVersion,
			Labels: node.Labels, Annotations: node.Annotations,
		},
		Spec: corev1.NodeSpec{Unschedulable: node.Spec.Unschedulable, Taints: node.Spec.Taints},
		Status: corev1.NodeStatus{
			Conditions: node.Status.Conditions, Addresses: node.Status.Addresses,
			NodeInfo: corev1.NodeSystemInfo{BootID: node.Status.NodeInfo.BootID},
		},
	}, nil
}

// slimPod drops the managed fields of every pod. Of an OSD's pod, it also drops the parts that the operator reads only
// from the Deployment, because there can be thousands of OSDs.
func slimPod(obj any) (any, error) {
	pod, ok := obj.(*corev1.Pod)
	if !ok {
		return obj, nil
	}
	pod.ManagedFields = nil
	if pod.Labels[scope.LabelApp] != (scope.Name{Type: cephv1.ComponentOSD}).App() {
		return pod, nil
	}
	labels := map[string]string{}
	for _, key := range []string{
		scope.LabelApp, scope.LabelCluster, scope.LabelDaemonType, scope.LabelDaemonID, osd.LabelPVC,
	} {
		if value, found := pod.Labels[key]; found {
			labels[key] = shared(value)
		}
	}
	pod.Labels = labels
	for i, c := range pod.Spec.Containers {
		// A recovery finds the pods that have the mons' addresses by the variables that come from a Secret.
		notFromSecret := func(v corev1.EnvVar) bool { return v.ValueFrom == nil || v.ValueFrom.SecretKeyRef == nil }
		env := slices.Clone(slices.DeleteFunc(c.Env, notFromSecret))
		pod.Spec.Containers[i] = corev1.Container{Name: c.Name, Image: c.Image, Env: env}
	}
	for i := range pod.Status.ContainerStatuses {
		pod.Status.ContainerStatuses[i].VolumeMounts, pod.Status.ContainerStatuses[i].Resources = nil, nil
	}
	isHostPath := func(v corev1.Volume) bool { return v.HostPath != nil }
	pod.Spec.Volumes = slices.Clone(slices.DeleteFunc(pod.Spec.Volumes, isHostPath))
	return pod, nil
}

// sharing saves memory in the cache, where thousands of OSDs' Deployments differ in only a few values.
type sharing struct {
	lastVolumes atomic.Pointer[[]corev1.Volume]
}

// slimDeployment drops the managed fields, and replaces strings and volumes with equal ones of other Deployments.
func (s *sharing) slimDeployment(obj any) (any, error) {
	d, ok := obj.(*appsv1.Deployment)
	if !ok {
		return obj, nil
	}
	d.ManagedFields = nil
	pod := &d.Spec.Template.Spec
	d.Labels, d.Spec.Template.Labels = sharedLabels(d.Labels), sharedLabels(d.Spec.Template.Labels)
	for i := range pod.Containers {
		c := &pod.Containers[i]
		c.Env, c.VolumeMounts = slices.Clone(c.Env), slices.Clone(c.VolumeMounts)
		for j, env := range c.Env {
			c.Env[j].Name, c.Env[j].Value = shared(env.Name), shared(env.Value)
		}
		for j, mount := range c.VolumeMounts {
			c.VolumeMounts[j].Name, c.VolumeMounts[j].MountPath = shared(mount.Name), shared(mount.MountPath)
		}
	}
	if last := s.lastVolumes.Load(); last != nil && reflect.DeepEqual(*last, pod.Volumes) {
		pod.Volumes = *last
	} else {
		s.lastVolumes.Store(new(slices.Clip(pod.Volumes)))
	}
	return d, nil
}

func shared(text string) string { return unique.Make(text).Value() }

func sharedLabels(labels map[string]string) map[string]string {
	if labels == nil {
		return nil
	}
	result := make(map[string]string, len(labels))
	for key, value := range labels {
		result[shared(key)] = shared(value)
	}
	return result
}
