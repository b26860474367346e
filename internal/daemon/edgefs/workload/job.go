package workload

import (
	"context"
	"crypto/sha256"
	"fmt"
	"math"
	"slices"
	"time"

	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/validation"

	edgefsv1 "github.com/rookery-io/rookery/api/edgefs/v1"
	"github.com/rookery-io/rookery/internal/kube"
	"github.com/rookery-io/rookery/internal/kube/status"
)

const (
	annotationTemplate = "rookery.io/template-hash"
	// JobPatience is how long a Job may take before the status calls for a person.
	JobPatience = 2 * time.Minute
)

// JobName starts with the prefix, and ends in the node's name or, if that is too long, its digest.
func JobName(prefix, node string) string {
	if len(prefix+node) > validation.DNS1123LabelMaxLength {
		node = fmt.Sprintf("%.16x", sha256.Sum256([]byte(node)))
	}
	return prefix + node
}

// NewJobPod starts a pod for a node that need not be a member yet. It may run wherever a target may.
func (c *Cluster) NewJobPod(part edgefsv1.Component, node *corev1.Node, labels map[string]string) *Pod {
	settings := c.Settings()
	settings.Network = edgefsv1.NetworkSpec{}
	meta := c.Owned("", part, labels, map[string]string{LabelCluster: c.Namespace(), "instance": c.Namespace()})
	meta.Annotations = c.Annotations(edgefsv1.ComponentPrepare)
	placement := c.Placement(edgefsv1.ComponentPrepare)
	placement.Tolerations = append(placement.Tolerations, c.Placement(edgefsv1.ComponentTarget).Tolerations...)
	p := NewPod(settings, meta, placement)
	p.Spec.NodeSelector = map[string]string{corev1.LabelHostname: kube.Hostname(node)}
	p.Spec.AutomountServiceAccountToken, p.Spec.TerminationGracePeriodSeconds = new(false), new(int64(0))
	return p
}

// Run is a Job as this pass finds it.
type Run struct {
	// Pod is set once the Job has succeeded.
	Pod *corev1.Pod
	// Trouble says why it has not, if that needs a person.
	Trouble string
}

// Jobs are those that one pass wants. The others go.
type Jobs struct {
	*Cluster
	Report *status.Report
	wanted []string
}

// Run has a pod run on its node until it succeeds. The kubelet makes the retries.
func (j *Jobs) Run(ctx context.Context, name string, p *Pod, patience time.Duration) Run {
	j.wanted = append(j.wanted, name)
	digest := kube.Hash(p.PodTemplateSpec)
	i := slices.IndexFunc(j.Jobs, func(job batchv1.Job) bool { return job.Name == name })
	if i < 0 {
		meta := j.Owned(name, edgefsv1.Component(p.Labels[LabelPart]), p.Labels)
		meta.Annotations = kube.Merge(p.Annotations, map[string]string{annotationTemplate: digest})
		job := kube.NewJob(meta, p.PodTemplateSpec)
		job.Spec.BackoffLimit, job.Spec.Template.Spec.RestartPolicy = new(int32(math.MaxInt32)), corev1.RestartPolicyOnFailure
		Failed(j.Kube.Add(ctx, job), j.Report)
		return Run{}
	}
	job := &j.Jobs[i]
	state := j.Kube.ObserveJob(ctx, job, j.Pods)
	lost := state.Phase == kube.JobFailed && (state.Pod == nil || state.Pod.Status.Phase == corev1.PodFailed)
	if lost || job.Annotations[annotationTemplate] != digest || !metav1.IsControlledBy(job, j.Object) {
		j.Report.Failed(j.Kube.Remove(ctx, job))
		return Run{}
	}
	age := time.Since(job.CreationTimestamp.Time)
	switch {
	case state.Phase == kube.JobSucceeded:
		return Run{Pod: state.Pod}
	case state.Problem.Cause != kube.NoCause:
		return Run{Trouble: fmt.Sprintf("the Job %s fails: %s", name, state.Problem.Text)}
	case age >= patience:
		return Run{Trouble: fmt.Sprintf("the Job %s has not finished within %s", name, patience)}
	}
	// A pod that admission refuses makes no event for us.
	j.Report.After(min(patience-age, 10*time.Second))
	return Run{}
}

// Sweep removes the Jobs that the pass has not asked for. Call it once their outcomes are stored.
func (j *Jobs) Sweep(ctx context.Context) {
	for i := range j.Jobs {
		if job := &j.Jobs[i]; !slices.Contains(j.wanted, job.Name) {
			j.Report.Failed(j.Kube.Remove(ctx, job))
		}
	}
}
