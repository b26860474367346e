// Package version finds out which Ceph an image holds, and whether the cluster may run it.
package version

import (
	"context"
	_ "embed"
	"fmt"
	"strings"
	"time"

	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"

	cephv1 "github.com/rookery-io/rookery/api/ceph/v1"
	"github.com/rookery-io/rookery/internal/audit"
	"github.com/rookery-io/rookery/internal/ceph"
	"github.com/rookery-io/rookery/internal/daemon/ceph/identity"
	"github.com/rookery-io/rookery/internal/daemon/ceph/scope"
	"github.com/rookery-io/rookery/internal/daemon/ceph/workload"
	"github.com/rookery-io/rookery/internal/kube"
	"github.com/rookery-io/rookery/internal/kube/status"
)

const (
	// JobName is the Job that examines an image.
	JobName = "rook-ceph-detect-version"

	// A failed Job stays this long, to be looked at, and is then tried again.
	retryAfter = 2 * time.Minute
)

//go:embed detect.sh
var script string

// Ensure examines the spec's image if that has not been done, and returns the target image.
// An image that is refused, or not yet examined, leaves the target as it was. ok is false if there is no image to run.
func Ensure(ctx context.Context, k *kube.Client, c scope.Cluster, snap *scope.Snapshot, stored identity.Versions, st *cephv1.ClusterStatus, r *status.Report) (images scope.Images, ok bool) {
	image := c.Spec.CephVersion.Image
	if st.Version != nil && st.Version.Image == image {
		st.DetectedVersion = st.Version.DeepCopy()
	}
	if known := st.DetectedVersion != nil && st.DetectedVersion.Image == image; known && st.Tools.Image != image {
		// Only an exporter waits for this answer.
		detect(ctx, k, c, snap, st, &status.Report{})
	} else if !known {
		detect(ctx, k, c, snap, st, r)
	} else if job := snap.Job(JobName); job != nil {
		// Only now, a pass later, is the answer safely in the status.
		r.Failed(k.Remove(ctx, job))
	}

	if found := st.DetectedVersion; found != nil && found.Image == image {
		accept(c, stored, st, r)
	}
	if st.Version == nil {
		return images, false
	}
	version, err := ceph.ParseVersion(st.Version.Version)
	return scope.Images{Target: st.Version.Image, Version: version}, !r.Failed(err)
}

func accept(c scope.Cluster, stored identity.Versions, st *cephv1.ClusterStatus, r *status.Report) {
	found := st.DetectedVersion
	version, err := ceph.ParseVersion(found.Version)
	if r.Failed(err) {
		return
	}
	if !version.Supported() && !c.Spec.CephVersion.AllowUnsupported {
		r.Stall("UnsupportedVersion", "the image %s holds Ceph %s; use 18.2, 19.2 or 20.2, or set spec.cephVersion.allowUnsupported", found.Image, version)
		return
	}
	// An image that was accepted is no change, although some daemons run a newer Ceph if its tag has moved.
	accepted := st.Version != nil && *st.Version == *found
	if why := changeObjection(stored, version); why != "" && !accepted {
		r.Stall("VersionChangeRefused", "the image %s holds Ceph %s, and %s; change spec.cephVersion.image", found.Image, version, why)
		return
	}
	st.Version = found.DeepCopy()
}

// changeObjection says why a cluster whose data was written by some versions may not run another, or "" if it may.
func changeObjection(from identity.Versions, to ceph.Version) string {
	switch {
	case to.Major < from.Newest.Major:
		return fmt.Sprintf("a cluster that has run %s cannot go back to an older release", from.Newest)
	case from.Oldest.Major > 0 && to.Major > from.Oldest.Major+2:
		return fmt.Sprintf("Ceph cannot go more than two releases on from %s at once, so finish an upgrade to %d or %d first", from.Oldest, from.Oldest.Major+1, from.Oldest.Major+2)
	case from.Newest.KeyType() == cephv1.KeyTypeAES256K && to.KeyType() != from.Newest.KeyType():
		return fmt.Sprintf("that cannot read the aes256k keys of %s", from.Newest)
	default:
		return ""
	}
}

func detect(ctx context.Context, k *kube.Client, c scope.Cluster, snap *scope.Snapshot, st *cephv1.ClusterStatus, r *status.Report) {
	image, desired, job := c.Spec.CephVersion.Image, newJob(c), snap.Job(JobName)
	waiting := func() { r.Wait("DetectingVersion", "finding the Ceph version of the image %s", image) }
	switch {
	case job == nil:
		if !r.Failed(k.Add(ctx, desired)) {
			waiting()
		}
		return
	case job.Annotations[workload.AnnotationRequest] != desired.Annotations[workload.AnnotationRequest]:
		r.Failed(k.Remove(ctx, job))
		waiting()
		return
	}

	state := k.ObserveJob(ctx, job, snap.Pods)
	switch {
	case state.Phase == kube.JobSucceeded:
		output := state.Pod.Status.ContainerStatuses[0].State.Terminated.Message
		version, err := ceph.ParseVersion(output)
		if err != nil {
			r.Stall("NotACephImage", "in the image %s, `ceph --version` printed %q; set spec.cephVersion.image to a Ceph image", image, kube.LastLine(output))
			return
		}
		st.DetectedVersion = &cephv1.ImageVersion{Image: image, Version: version.String()}
		st.Tools = cephv1.ImageTools{Image: image, Exporter: strings.Contains(output, "/ceph-exporter\n")}
		audit.Note(ctx, "VersionDetected", "", "the image %s holds Ceph %s", image, version)
		r.Poll()
	case state.Phase == kube.JobFailed:
		r.Stall("NotACephImage", "the image %s cannot run `ceph --version`: %s; set spec.cephVersion.image to a Ceph image", image, state.Problem.Text)
		if time.Since(job.CreationTimestamp.Time) > retryAfter {
			r.Failed(k.Remove(ctx, job))
		}
	case state.Problem.Cause == kube.ImageUnavailable:
		r.Stall("ImageUnavailable", "%s; check spec.cephVersion.image and the nodes' access to its registry", state.Problem.Text)
	case state.Problem.Cause != kube.NoCause:
		r.Wait("DetectingVersion", "the Job %s for the image %s cannot start: %s", JobName, image, state.Problem.Text)
	default:
		waiting()
	}
}

func newJob(c scope.Cluster) *batchv1.Job {
	pod := workload.For(c, cephv1.ComponentVersionJob).NewPod("version", map[string]string{scope.LabelApp: JobName})
	placement := workload.Placement(c.Spec, cephv1.ComponentMon)
	// Rules that keep mons apart would keep this pod off every node that has one.
	placement.PodAntiAffinity, placement.TopologySpreadConstraints = nil, nil
	kube.Place(&pod.Spec, placement)
	pod.Container().Image = c.Spec.CephVersion.Image
	pod.Container().Command = []string{"bash", "-c", script}
	pod.Container().SecurityContext = &corev1.SecurityContext{AllowPrivilegeEscalation: new(false)}

	job := kube.NewJob(c.Owner().Meta(JobName, pod.Labels), pod.PodTemplateSpec)
	kube.Annotate(job, workload.AnnotationRequest, kube.Hash(pod.PodTemplateSpec))
	return job
}
