package workload

import (
	"cmp"
	"context"
	"crypto/sha256"
	"fmt"
	"slices"
	"time"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/util/validation"

	edgefsv1 "github.com/rookery-io/rookery/api/edgefs/v1"
	"github.com/rookery-io/rookery/internal/audit"
	"github.com/rookery-io/rookery/internal/kube"
	"github.com/rookery-io/rookery/internal/kube/job"
	"github.com/rookery-io/rookery/internal/kube/status"
)

const (
	// PartScan is the value of LabelPart for the Jobs that scan a node.
	PartScan edgefsv1.Component = "discover"
	// PartWipe is the value of LabelPart for the Jobs that wipe a node.
	PartWipe edgefsv1.Component = "wipe"
	// JobTimeout is how long a Job may run before the status reports a problem.
	JobTimeout = 2 * time.Minute
)

// JobName joins a prefix and a node's name. It uses a hash of the node's name if the result would be too long.
func JobName(prefix, node string) string {
	if len(prefix+node) > validation.DNS1123LabelMaxLength {
		node = fmt.Sprintf("%.16x", sha256.Sum256([]byte(node)))
	}
	return prefix + node
}

// NewJobPod starts to build a pod for a node that need not be a member yet. The pod tolerates what a target tolerates.
func (c *Snapshot) NewJobPod(part edgefsv1.Component, node *corev1.Node, labels map[string]string) *Pod {
	settings := c.Settings()
	settings.Network = edgefsv1.NetworkSpec{}
	meta := c.Owned("", part, labels, map[string]string{LabelCluster: c.Namespace(), "instance": c.Namespace()})
	meta.Annotations = c.Annotations(edgefsv1.ComponentPrepare)
	placement := c.Placement(edgefsv1.ComponentPrepare)
	placement.Tolerations = append(placement.Tolerations, c.Placement(edgefsv1.ComponentTarget).Tolerations...)
	p := NewPod(settings, meta, placement)
	p.node, p.Spec.NodeSelector = node.Name, map[string]string{corev1.LabelHostname: kube.Hostname(node)}
	p.Spec.AutomountServiceAccountToken, p.Spec.TerminationGracePeriodSeconds = new(false), new(int64(0))
	return p
}

// JobStart describes the start of the Job that wipes, prepares or scans a node.
func JobStart(part edgefsv1.Component, node string) audit.Action {
	switch subject := "node " + node; part {
	case PartWipe:
		wipe := audit.New(audit.Formats, "WipingNode", subject,
			"started a Job to wipe EdgeFS's data on %s, because spec.devicesResurrectMode asks for a wipe", subject)
		wipe.Warning = true
		return wipe
	case edgefsv1.ComponentPrepare:
		return audit.New(audit.Changes, "PreparingNode", subject,
			"started a Job to set the sysctls of %s, because the node is about to join", subject)
	default:
		return audit.New(audit.Changes, "ScanningNode", subject,
			"started a Job to scan the disks of %s, because the spec asks for the node as a member", subject)
	}
}

// Run is the state of a Job.
type Run struct {
	// Done is true once the Job has succeeded. A dry run assumes success, unless there is Trouble.
	Done bool
	// Pod is set once the Job has really succeeded.
	Pod *corev1.Pod
	// Trouble describes a failure or delay that an administrator must fix.
	Trouble string
}

// Jobs runs the Jobs that one reconcile needs, and deletes all others.
type Jobs struct {
	*Cluster
	Report *status.Report
	needed []string
}

// Run runs a pod from NewJobPod until it succeeds. The kubelet restarts a failed container.
func (j *Jobs) Run(ctx context.Context, name string, p *Pod, timeout time.Duration) Run {
	j.needed = append(j.needed, name)
	part := edgefsv1.Component(p.Labels[LabelPart])
	want := job.Spec{
		Meta: j.Owned(name, part, p.Labels), Pod: p.PodTemplateSpec,
		InputHash: cmp.Or(p.InputHash, kube.Hash(p.PodTemplateSpec)), HashAnnotation: "rookery.io/template-hash",
		Interruptible: part != PartWipe, KubeletRetries: true, NeedsPod: true,
	}
	want.Meta.Annotations = p.Annotations
	have := j.runner().Observe(ctx, name)
	step := job.Next(want, have, j.Now)
	switch step {
	case job.Done:
		return Run{Done: true, Pod: have.Pod}
	case job.ReportProblem:
		return Run{Trouble: fmt.Sprintf("Job %s is failing: %s", name, have.Problem.Text)}
	case job.Wait:
		left := timeout - j.Now.Sub(have.Object.CreationTimestamp.Time)
		if left <= 0 {
			return Run{Trouble: fmt.Sprintf("Job %s has not finished within %s", name, timeout)}
		}
		// No watch fires if admission refuses the pod.
		j.Report.After(min(left, 10*time.Second))
	case job.Create:
		ctx = audit.With(ctx, JobStart(part, p.node))
	case job.Replace, job.Retry:
		audit.Expect(ctx, JobStart(part, p.node))
	}
	Failed(j.runner().Take(ctx, step, want, have), j.Report)
	return Run{Done: audit.DryRun(ctx)}
}

func (j *Jobs) runner() job.Runner {
	pods := kube.Items[*corev1.Pod](&corev1.PodList{Items: j.Pods})
	return job.Runner{Kube: j.Kube, Jobs: j.Jobs, Pods: pods, Now: j.Now}
}

// KeepIfStarted protects a running Job from DeleteUnwanted.
func (j *Jobs) KeepIfStarted(ctx context.Context, name string) {
	if j.runner().Observe(ctx, name).Started(j.Now) {
		j.needed = append(j.needed, name)
	}
}

// DeleteUnwanted deletes the Jobs that this reconcile has not run or kept. Call it after their results are stored.
func (j *Jobs) DeleteUnwanted(ctx context.Context) {
	for i := range j.Jobs {
		if !slices.Contains(j.needed, j.Jobs[i].Name) {
			j.Report.Failed(j.Kube.Remove(audit.Record(ctx), &j.Jobs[i]))
		}
	}
}
