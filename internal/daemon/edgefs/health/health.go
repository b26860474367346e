// Package health learns from EdgeFS whether all of its targets are online.
//
// A target with one faulted disk still serves its other disks, so its pod must stay ready. A separate pod therefore
// runs efscli as its readiness probe.
package health

import (
	"context"
	"slices"

	corev1 "k8s.io/api/core/v1"

	edgefsv1 "github.com/rookery-io/rookery/api/edgefs/v1"
	"github.com/rookery-io/rookery/internal/daemon/edgefs/workload"
	"github.com/rookery-io/rookery/internal/kube"
	"github.com/rookery-io/rookery/internal/kube/status"
)

// Name is the name of the Deployment.
const Name = "rookery-edgefs-health"

const (
	part edgefsv1.Component = "health"
	// The probe prints the rows of the daemons that are not online, which the kubelet puts in an Event.
	allOnline = `table=$(efscli system status) && ! grep -E 'FAULTED|DEGRADED' <<<"$table" && [[ $table == *ONLINE* ]]`
)

// Ensure runs the pod that asks EdgeFS, and keeps the Cluster from being Ready while a target is not online.
func Ensure(ctx context.Context, c *workload.Cluster, settings edgefsv1.SharedSettings, r *status.Report) {
	selector := map[string]string{workload.LabelApp: Name, workload.LabelCluster: c.Namespace()}
	meta := c.Owned(Name, part, selector)
	meta.Annotations = c.Annotations(edgefsv1.ComponentMgr)
	// efscli only reads the files of the target on its node.
	settings.Network, settings.TargetsHash = edgefsv1.NetworkSpec{}, ""
	pod := workload.NewClientPod(&settings, meta, c.Placement(edgefsv1.ComponentMgr))
	pod.Spec.AutomountServiceAccountToken, pod.Spec.TerminationGracePeriodSeconds = new(false), new(int64(0))
	container := pod.NewContainer("efscli", settings.Image, "toolbox", "exec sleep infinity")
	container.MountState(".state", workload.RunDir)
	// The time that efscli needs grows with the number of disks.
	container.ReadinessProbe = workload.ToolboxProbe(allOnline, 5, 120)
	container.Add()

	live, pods := c.ApplyDeployment(ctx, pod.NewDeployment(meta, selector, 1), r), c.PodsOf(part)
	probeFails := slices.ContainsFunc(pods, kube.PodRunning) && !slices.ContainsFunc(pods, kube.PodReady)
	// EdgeFS takes up to 20 seconds to notice a dead daemon, which the kubelet sees at once.
	targetDown := slices.ContainsFunc(c.PodsOf(edgefsv1.ComponentTarget), func(p *corev1.Pod) bool {
		return !kube.PodReady(p)
	})
	switch {
	case live == nil:
	case probeFails || (targetDown && !r.Blocked()):
		r.Wait("TargetsNotOnline", "EdgeFS does not report all targets as online. To see each disk, run: kubectl -n %s "+
			"exec deploy/%s -- %s toolbox efscli system status -v1", c.Namespace(), Name, workload.EntryPoint)
	default:
		workload.Running(live, pods, r)
	}
}
