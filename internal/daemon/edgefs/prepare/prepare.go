// Package prepare makes a node fit to join an EdgeFS Cluster: it sets its sysctls, and wipes it if that was asked for.
package prepare

import (
	"context"
	"time"

	corev1 "k8s.io/api/core/v1"

	edgefsv1 "github.com/rookery-io/rookery/api/edgefs/v1"
	"github.com/rookery-io/rookery/internal/daemon/edgefs/layout"
	"github.com/rookery-io/rookery/internal/daemon/edgefs/target"
	"github.com/rookery-io/rookery/internal/daemon/edgefs/workload"
	"github.com/rookery-io/rookery/internal/kube"
)

const (
	hostApp      = "host-prepare"
	wipePatience = 30 * time.Minute
)

// Host runs the image's own tuning on a node.
func Host(ctx context.Context, jobs *workload.Jobs, node *corev1.Node) workload.Run {
	pod := jobs.NewJobPod(edgefsv1.ComponentPrepare, node, map[string]string{workload.LabelApp: hostApp})
	pod.Spec.HostNetwork = true
	c := pod.NewContainer(hostApp, pod.Settings.Image, "prepare")
	c.Privileged(true)
	c.Logs()
	c.MountHost("etc-volume", "/etc", false)
	c.Add()
	return jobs.Run(ctx, workload.JobName(hostApp+"-", node.Name), pod, workload.JobPatience)
}

// Wipe erases what the device files on a member's node name. It is a Job, as an init container would run again with every new pod.
func Wipe(ctx context.Context, jobs *workload.Jobs, node *corev1.Node, record *layout.Record, m *layout.Member) workload.Run {
	const app = "rook-edgefs-zap"
	pod := jobs.NewJobPod(workload.PartWipe, node, map[string]string{workload.LabelApp: app})
	pod.Volume(workload.DataVolume, kube.HostDir(record.DataDir.HostPath))
	daemons := target.Daemons{Pod: pod, Spec: jobs.Spec, Record: record, Members: []*layout.Member{m}}
	indexes := m.Old.Daemons
	if !record.Backend.Raw() {
		indexes = []int{0}
	}
	for _, index := range indexes {
		c := daemons.Daemon("daemon-zap", index, "toolbox", "nezap --do-as-i-say")
		if index == 0 {
			target.MountConfig(c)
		}
		c.Add()
	}
	// One after the other.
	last := len(indexes) - 1
	pod.Spec.InitContainers, pod.Spec.Containers = pod.Spec.Containers[:last], pod.Spec.Containers[last:]
	return jobs.Run(ctx, workload.JobName(app+"-", node.Name), pod, wipePatience)
}
