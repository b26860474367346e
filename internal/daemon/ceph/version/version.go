// Package version detects the Ceph version in an image, and decides whether the cluster may run that version.
package version

import (
	"context"
	_ "embed"
	"strings"
	"time"

	corev1 "k8s.io/api/core/v1"

	cephv1 "github.com/rookery-io/rookery/api/ceph/v1"
	"github.com/rookery-io/rookery/internal/audit"
	"github.com/rookery-io/rookery/internal/ceph"
	"github.com/rookery-io/rookery/internal/daemon/ceph/identity"
	"github.com/rookery-io/rookery/internal/daemon/ceph/scope"
	"github.com/rookery-io/rookery/internal/daemon/ceph/workload"
	"github.com/rookery-io/rookery/internal/kube"
	"github.com/rookery-io/rookery/internal/kube/job"
	"github.com/rookery-io/rookery/internal/kube/status"
)

// JobName is the name of the Job that detects the version.
const JobName = "rook-ceph-detect-version"

//go:embed detect.sh
var script string

// Ensure detects the version of the spec's image if necessary, and returns the target image. The target does not
// change until the version is detected and accepted. ok is false if there is no image to run.
func Ensure(
	ctx context.Context, k *kube.Client, c scope.Cluster, snap *scope.Snapshot, stored identity.Versions,
	st *cephv1.ClusterStatus, r *status.Report,
) (images scope.Images, ok bool) {
	image := c.Spec.CephVersion.Image
	jobs := snap.JobRunner(k)
	if st.Version != nil && st.Version.Image == image {
		st.DetectedVersion = st.Version.DeepCopy()
	}
	switch {
	case st.DetectedVersion == nil || st.DetectedVersion.Image != image:
		detect(ctx, jobs, c, st, r)
	case st.Tools.Image != image:
		// Only the exporter needs this result, so the cluster does not wait for it.
		detect(ctx, jobs, c, st, &status.Report{})
	default:
		// An earlier reconcile has stored the result in the status.
		r.Failed(jobs.Delete(ctx, JobName))
	}

	if found := st.DetectedVersion; found != nil && found.Image == image {
		if acceptable(*found, st.Version, stored, c.Spec.CephVersion.AllowUnsupported, r) {
			st.Version = found.DeepCopy()
		}
	}
	if st.Version == nil {
		return images, false
	}
	version, err := ceph.ParseVersion(st.Version.Version)
	return scope.Images{Target: st.Version.Image, Version: version}, !r.Failed(err)
}

func detect(ctx context.Context, jobs job.Runner, c scope.Cluster, st *cephv1.ClusterStatus, r *status.Report) {
	const fix = "set spec.cephVersion.image to a Ceph image"
	image := c.Spec.CephVersion.Image
	step, state, err := jobs.Run(ctx, newJob(c))
	r.Failed(err)
	switch problem := state.Problem; {
	case step == job.Done:
		output := state.Pod.Status.ContainerStatuses[0].State.Terminated.Message
		version, err := ceph.ParseVersion(output)
		if err != nil {
			r.Stall("NotACephImage", "in the image %s, `ceph --version` printed %q; %s", image, kube.LastLine(output), fix)
			return
		}
		st.DetectedVersion = &cephv1.ImageVersion{Image: image, Version: version.String()}
		st.Tools = cephv1.ImageTools{Image: image, Exporter: strings.Contains(output, "/ceph-exporter\n")}
		audit.Note(ctx, "VersionDetected", "image "+image, "the image %s contains Ceph %s", image, version)
		r.Poll()
	case !step.Failing() && audit.DryRun(ctx) && st.Version != nil:
		audit.Expect(ctx, audit.New(audit.Unknown, "DetectingVersion", "image "+image, "the plan assumes that the image "+
			"contains Ceph %s; another version may be refused, or need more steps", st.Version.Version))
		st.DetectedVersion, st.Tools.Image = &cephv1.ImageVersion{Image: image, Version: st.Version.Version}, image
	case !step.Failing():
		r.Wait("DetectingVersion", "detecting the Ceph version of the image %s", image)
	case state.Phase == job.Failed:
		r.Stall("NotACephImage", "the image %s cannot run `ceph --version`: %s; %s", image, problem.Text, fix)
	case problem.Cause == kube.ImageUnavailable:
		r.Stall("ImageUnavailable", "%s; check spec.cephVersion.image and the nodes' access to its registry", problem.Text)
	default:
		r.Wait("DetectingVersion", "the Job %s for the image %s cannot start: %s", JobName, image, problem.Text)
	}
}

func newJob(c scope.Cluster) job.Spec {
	pod := workload.For(c, cephv1.ComponentVersionJob).NewPod("version", map[string]string{scope.LabelApp: JobName})
	placement := workload.Placement(c.Spec, cephv1.ComponentMon)
	// The rules that keep mons apart would keep this pod off every node that has a mon.
	placement.PodAntiAffinity, placement.TopologySpreadConstraints = nil, nil
	kube.Place(&pod.Spec, placement)
	pod.Container().Image = c.Spec.CephVersion.Image
	pod.Container().Command = []string{"bash", "-c", script}
	pod.Container().SecurityContext = &corev1.SecurityContext{AllowPrivilegeEscalation: new(false)}
	return job.Spec{
		Meta: c.Owner().Meta(JobName, pod.Labels), Pod: pod.PodTemplateSpec, InputHash: pod.Hash(),
		Purpose:    "detect the Ceph version of the image " + c.Spec.CephVersion.Image,
		RetryAfter: 2 * time.Minute, Interruptible: true, NeedsPod: true,
	}
}
