package workload

import (
	"slices"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"

	"github.com/rookery-io/rookery/internal/daemon/ceph/scope"
	"github.com/rookery-io/rookery/internal/kms/request"
	"github.com/rookery-io/rookery/internal/kube"
)

// KeyFetcherName is the init container that fetches an OSD's encryption key from a KMS. It is the only container of a
// daemon that runs the operator's image. Like a revision of the scripts, that image is no reason for a restart.
const KeyFetcherName = "fetch-key"

// KeyFetcher returns the init container that fetches a key, or nil.
func KeyFetcher(pod *corev1.PodSpec) *corev1.Container {
	for i := range pod.InitContainers {
		if pod.InitContainers[i].Name == KeyFetcherName {
			return &pod.InitContainers[i]
		}
	}
	return nil
}

// KeyFetcherImage returns the image with which a Deployment's pod fetches its key, or "".
func KeyFetcherImage(d *appsv1.Deployment) string {
	if fetch := KeyFetcher(&d.Spec.Template.Spec); fetch != nil {
		return fetch.Image
	}
	return ""
}

// KeyRequest returns the request with which a pod fetches its key, as JSON, or "".
func KeyRequest(pod *corev1.PodSpec) string {
	if fetch := KeyFetcher(pod); fetch != nil {
		return ContainerEnv(fetch, request.Env)
	}
	return ""
}

// keepKeyFetcher gives desired the operator's image that live has, unless live's pod cannot pull that image.
func keepKeyFetcher(desired, live *appsv1.Deployment, snap *scope.Snapshot) {
	fetch, image := KeyFetcher(&desired.Spec.Template.Spec), KeyFetcherImage(live)
	if fetch == nil || image == "" {
		return
	}
	cannotPull := func(pod *corev1.Pod) bool {
		waits := func(c corev1.ContainerStatus) bool { return c.Name == KeyFetcherName && c.State.Waiting != nil }
		return slices.ContainsFunc(pod.Status.InitContainerStatuses, waits) &&
			kube.PodProblem(pod).Cause == kube.ImageUnavailable
	}
	if fetch.Image == "" || !slices.ContainsFunc(snap.PodsOf(scope.NameFromLabels(live.Labels)), cannotPull) {
		fetch.Image = image
	}
}
