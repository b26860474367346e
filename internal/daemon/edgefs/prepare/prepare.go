// Package prepare runs the Jobs that precede a node's joining: one sets sysctls, and one wipes the node on request.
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
	hostApp     = "host-prepare"
	wipeApp     = "rook-edgefs-zap"
	wipeTimeout = 30 * time.Minute
	// nezap leaves the old cluster's hash table and server id, which the new daemons would take for their own.
	wipeCommand = "nezap --do-as-i-say && cd " + workload.RunDir + " && rm -f flexhash*.json serverid.cache"
)

// Host runs the image's own command that tunes a node.
func Host(ctx context.Context, jobs *workload.Jobs, node *corev1.Node) workload.Run {
	pod := jobs.NewJobPod(edgefsv1.ComponentPrepare, node, map[string]string{workload.LabelApp: hostApp})
	pod.Spec.HostNetwork = true
	c := pod.NewContainer(hostApp, pod.Settings.Image, "prepare")
	c.Privileged(true)
	c.Logs()
	c.Embed(pod.Settings.Embedded)
	c.MountHost("etc-volume", "/etc", false)
	c.Add()
	return jobs.Run(ctx, workload.JobName(hostApp+"-", node.Name), pod, workload.JobTimeout)
}

// WipeJob names the Job that wipes a node.
func WipeJob(node string) string { return workload.JobName(wipeApp+"-", node) }

// Wipe erases the devices that the device files on a member's node list.
// An init container of the target could not do this, because it would wipe again in every new pod.
func Wipe(ctx context.Context, jobs *workload.Jobs, record *layout.Record, m *layout.Member) workload.Run {
	pod := jobs.NewJobPod(workload.PartWipe, jobs.Node(m.Node), map[string]string{workload.LabelApp: wipeApp})
	pod.Volume(workload.DataVolume, kube.HostDir(record.DataDir.HostPath))
	daemons := target.Daemons{Pod: pod, Spec: jobs.Spec, Record: record, Members: []*layout.Member{m}}
	indexes := m.Old.Daemons
	if !record.Backend.Raw() {
		indexes = []int{0}
	}
	for _, index := range indexes {
		daemons.Daemon("daemon-zap", index, "toolbox", wipeCommand).Add()
	}
	// Init containers run one at a time.
	last := len(indexes) - 1
	pod.Spec.InitContainers, pod.Spec.Containers = pod.Spec.Containers[:last], pod.Spec.Containers[last:]
	return jobs.Run(ctx, WipeJob(m.Node), pod, wipeTimeout)
}
