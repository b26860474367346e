package osd

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"strings"
	"time"

	"github.com/go-logr/logr"
	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"

	cephv1 "github.com/rookery-io/rookery/api/ceph/v1"
	"github.com/rookery-io/rookery/internal/audit"
	"github.com/rookery-io/rookery/internal/daemon/ceph/scope"
	"github.com/rookery-io/rookery/internal/daemon/ceph/workload"
	"github.com/rookery-io/rookery/internal/kube"
	"github.com/rookery-io/rookery/internal/kube/disks"
	"github.com/rookery-io/rookery/internal/node/device"
	"github.com/rookery-io/rookery/internal/redact"
)

const (
	// JobApp is the app label of the Jobs that scan and format disks.
	JobApp = "rook-ceph-osd-prepare"

	bootstrapSecret = "rook-ceph-osd-bootstrap-keyring"

	annotationBootID = "rookery.io/boot-id"
	annotationPod    = "rookery.io/pod-settings"
	annotationLeft   = "rookery.io/left-claims"

	maxLogged  = 16 << 10
	logTimeout = 10 * time.Second
	// After this long, a log that cannot be read is given up and the node is scanned again.
	logPatience = time.Minute
)

// Request is a Job's input. With nothing to format, it only scans.
type Request struct {
	Format []Order `json:"format,omitempty"`
	// Volumes maps the paths of PersistentVolumes to their names.
	Volumes map[string]string `json:"volumes,omitempty"`
}

// job is a node's Job as this pass finds it.
type job struct {
	*batchv1.Job
	kube.JobState
}

func (j *job) formats() bool  { return j.Annotations[disks.AnnotationFormats] == "true" }
func (j *job) finished() bool { return j.Phase == kube.JobSucceeded || j.Phase == kube.JobFailed }

func newPod(c scope.Cluster) *workload.Pod {
	return workload.For(c, cephv1.ComponentPrepareOSD).NewPod("provision", map[string]string{scope.LabelApp: JobApp})
}

// podSettings is the digest of what the spec says about a Job's pod and about what it may format.
func podSettings(c scope.Cluster, n *node) string {
	return kube.Hash(newPod(c)) + kube.Hash(n.levels) + kube.Hash(c.Spec.Security)
}

func newJob(c scope.Cluster, n *node, request Request, claims disks.Claims) (*batchv1.Job, error) {
	input, err := json.Marshal(request)
	if err != nil {
		return nil, err
	}
	pod := newPod(c)
	pod.Run("disks.py", "provision")
	pod.MountDevices()
	pod.PinToNode(kube.Hostname(n.object))
	pod.Env(disks.EnvRequest, string(input))
	pod.Mount(disks.HostRoot())
	name, formats := "rook-ceph-osd-scan-", len(request.Format) > 0
	if formats {
		name = JobApp + "-"
		pod.Connect()
		pod.MountKeyring(bootstrapSecret)
	}
	meta := c.Owner().Meta(kube.FitName(name+n.object.Name), pod.Labels)
	meta.Annotations = kube.Merge(pod.Annotations, map[string]string{
		disks.AnnotationNode: n.object.Name, annotationBootID: kube.Boot(n.object), disks.AnnotationFormats: fmt.Sprint(formats),
		annotationPod: podSettings(c, n), workload.AnnotationRequest: n.request(c), annotationLeft: claims.Left(),
	})
	return kube.NewJob(meta, pod.PodTemplateSpec), nil
}

// collect turns a finished Job into its node's inventory and removes it. It returns nil if that must wait.
func collect(ctx context.Context, k *kube.Client, c scope.Cluster, j *job, previous *inventory, pvs disks.Volumes) (*inventory, error) {
	if previous != nil && previous.Job == j.UID {
		return previous, k.Remove(ctx, j.Job)
	}
	inv := &inventory{
		Node: j.Annotations[disks.AnnotationNode], Request: j.Annotations[workload.AnnotationRequest], BootID: j.Annotations[annotationBootID],
		Left: j.Annotations[annotationLeft], Job: j.UID, Time: time.Now().UTC().Truncate(time.Second),
	}
	previous = cmp.Or(previous, &inventory{})
	if j.Phase == kube.JobFailed {
		inv.Error = redact.Keys(j.Problem.Text)
	} else if report, err := readReport(ctx, k, j.Pod); err == nil {
		inv.Report = report
		pvs.Mark(inv.Devices)
	} else if time.Since(j.Pod.Status.ContainerStatuses[0].State.Terminated.FinishedAt.Time) < logPatience {
		return nil, fmt.Errorf("the Job %s has finished, but %w", j.Name, err)
	} else {
		inv.Error = err.Error()
	}

	// The Job is about to go, and a retry will replace these in the status.
	for path, why := range inv.Failures {
		audit.Warn(ctx, "FormatFailed", "", "%s on node %s: %s", path, inv.Node, why)
	}
	switch {
	case inv.Error != "":
		audit.Warn(ctx, "JobFailed", "", "the Job %s failed: %s", j.Name, inv.Error)
		inv.Devices, inv.Setbacks = previous.Devices, previous.Setbacks+1
	case len(inv.Failures) > 0:
		inv.Setbacks = previous.Setbacks + 1
	case !j.formats():
		inv.Setbacks = previous.Setbacks
	}
	if err := inv.save(ctx, k, c); err != nil {
		return nil, err
	}
	return inv, k.Remove(ctx, j.Job)
}

func readReport(ctx context.Context, k *kube.Client, pod *corev1.Pod) (disks.Report, error) {
	ctx, cancel := context.WithTimeout(ctx, logTimeout)
	defer cancel()
	log, err := k.Logs(ctx, pod)
	if err != nil {
		return disks.Report{}, fmt.Errorf("its log cannot be read: %w", err)
	}
	report, err := device.ParseReport(log)
	if len(report.Failures) > 0 {
		output, _, _ := strings.Cut(string(log), device.ReportPrefix)
		logr.FromContextOrDiscard(ctx).Info("a disk could not be formatted", "node", pod.Spec.NodeName, "output", kube.Shorten(redact.Keys(output), maxLogged))
	}
	return report, err
}
