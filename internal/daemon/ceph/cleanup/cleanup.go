// Package cleanup destroys the data of a deleted cluster whose cleanupPolicy is confirmed.
package cleanup

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"time"

	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	cephv1 "github.com/rookery-io/rookery/api/ceph/v1"
	"github.com/rookery-io/rookery/internal/daemon/ceph/crush"
	"github.com/rookery-io/rookery/internal/daemon/ceph/daemon"
	"github.com/rookery-io/rookery/internal/daemon/ceph/identity"
	"github.com/rookery-io/rookery/internal/daemon/ceph/mon"
	"github.com/rookery-io/rookery/internal/daemon/ceph/osd"
	"github.com/rookery-io/rookery/internal/kube"
	"github.com/rookery-io/rookery/internal/kube/disks"
	"github.com/rookery-io/rookery/internal/kube/status"
)

const (
	// JobApp is the app label of the Jobs that wipe a node.
	JobApp = "rook-ceph-cleanup"

	retryAfter = 30 * time.Second
)

// Request is the input of `disks.py destroy`.
type Request struct {
	FSID     string `json:"fsid"`
	Logs     string `json:"logs"`
	Complete bool   `json:"complete"`
	Random   bool   `json:"random"`
	Passes   int64  `json:"passes"`
	// Volumes maps the paths of PersistentVolumes to their names.
	Volumes map[string]string `json:"volumes,omitempty"`
}

// Plan lists the nodes to wipe. It goes into the status, as what it is read from is about to be removed.
func Plan(ctx context.Context, c *daemon.Cluster) (*cephv1.CleanupStatus, error) {
	if err := c.Observe(ctx); err != nil {
		return nil, err
	}
	record, errMons := identity.LoadRecord(ctx, c)
	names, errOSDs := osd.Nodes(ctx, c)
	if record != nil {
		names = append(names, record.Homes...)
	}
	plan := &cephv1.CleanupStatus{}
	for _, name := range names {
		if node := c.Node(name); node != nil {
			plan.Nodes = append(plan.Nodes, node.Name)
		}
	}
	slices.Sort(plan.Nodes)
	plan.Nodes = slices.Compact(plan.Nodes)
	return plan, errors.Join(errMons, errOSDs)
}

// Run takes the next step: it stops the daemons, wipes the nodes, and forgets the identity. It reports whether all is done.
func Run(ctx context.Context, c *daemon.Cluster, r *status.Report) bool {
	id, err := identity.Load(ctx, c.Kube, c.Namespace())
	if r.Failed(errors.Join(err, c.Observe(ctx))) {
		return false
	}
	if id == nil {
		return true
	}
	if c.FSID = c.Object.Status.Ceph.FSID; id.FSID != c.FSID {
		r.Stall("IdentityDamaged", "the Secret %s belongs to the cluster %s and not to %s, so nothing is wiped", identity.SecretName, id.FSID, c.FSID)
		return false
	}
	c.Reached = c.Object.Status.Images
	r.After(retryAfter / 2)
	if !stop(ctx, c, r) || !wipe(ctx, c, r) {
		return false
	}

	services, err := mon.Services(ctx, c)
	for i := range services {
		err = errors.Join(err, c.Kube.Remove(ctx, &services[i]))
	}
	if r.Failed(errors.Join(err, c.Kube.RemoveNamed(ctx, c.Namespace(), crush.RecordConfigMap, &corev1.ConfigMap{}))) || r.Failed(identity.Forget(ctx, c)) {
		return false
	}
	c.Event("DataDestroyed", fmt.Sprintf("wiped the cluster %s from %s", c.FSID, status.List(c.Object.Status.Cleanup.Nodes)))
	return true
}

// stop reports whether only the cleanup's own pods are left.
func stop(ctx context.Context, c *daemon.Cluster, r *status.Report) bool {
	var err error
	left := len(c.Deployments)
	for i := range c.Deployments {
		err = errors.Join(err, c.Kube.Remove(ctx, &c.Deployments[i]))
	}
	for i := range c.Jobs {
		if c.Jobs[i].Labels[daemon.LabelApp] != JobApp {
			err, left = errors.Join(err, c.Kube.Remove(ctx, &c.Jobs[i])), left+1
		}
	}
	for i := range c.Pods {
		if pod := &c.Pods[i]; pod.Labels[daemon.LabelDaemonType] != "" && c.OnReadyNode(pod) {
			left++
		}
	}
	if left > 0 {
		r.Wait("DestroyingData", "stopping the daemons, to wipe their data")
	}
	return !r.Failed(err) && left == 0
}

// wipe reports whether every node that still exists has been wiped.
func wipe(ctx context.Context, c *daemon.Cluster, r *status.Report) bool {
	scripts, err := c.Scripts()
	if err == nil {
		_, err = kube.Apply(ctx, c.Kube, scripts)
	}
	if r.Failed(err) {
		return false
	}
	var left []string
	for _, name := range c.Object.Status.Cleanup.Nodes {
		if node := c.Node(name); node != nil && !wiped(ctx, c, node, r) {
			left = append(left, name)
		}
	}
	if len(left) > 0 {
		r.Wait("DestroyingData", "wiping this cluster's disks and directories on %s", status.List(left))
	}
	return len(left) == 0
}

func wiped(ctx context.Context, c *daemon.Cluster, node *corev1.Node, r *status.Report) bool {
	job := c.Job(jobName(node))
	if job == nil {
		r.Failed(start(ctx, c, node))
		return false
	}
	state := c.Kube.ObserveJob(ctx, job, c.Pods)
	switch {
	case state.Phase == kube.JobSucceeded || job.Status.Succeeded > 0:
		return true
	case !kube.NodeReady(node):
		r.Wait("CleanupFailed", "node %s is not ready; bring it back, or delete the Node to leave its data there", node.Name)
	case state.Problem.Cause != kube.NoCause:
		r.Wait("CleanupFailed", "node %s cannot be wiped: %s", node.Name, state.Problem.Text)
		if state.Phase == kube.JobFailed && time.Since(job.CreationTimestamp.Time) > retryAfter {
			r.Failed(c.Kube.Remove(ctx, job))
		}
	}
	return false
}

func jobName(node *corev1.Node) string { return kube.FitName("cluster-cleanup-job-" + node.Name) }

// othersVolumes leaves out the PersistentVolumes that the cluster's own OSDs have claimed, as those are to be wiped.
func othersVolumes(ctx context.Context, c *daemon.Cluster) (disks.Volumes, error) {
	var claims corev1.PersistentVolumeClaimList
	volumes, err := disks.ListVolumes(ctx, c.Kube)
	err = errors.Join(err, c.Kube.List(ctx, &claims, client.InNamespace(c.Namespace()), client.MatchingLabels(c.Selector())))
	return slices.DeleteFunc(volumes, func(v corev1.PersistentVolume) bool {
		return slices.ContainsFunc(claims.Items, func(claim corev1.PersistentVolumeClaim) bool { return claim.Spec.VolumeName == v.Name })
	}), err
}

func start(ctx context.Context, c *daemon.Cluster, node *corev1.Node) error {
	volumes, err := othersVolumes(ctx, c)
	if err != nil {
		return err
	}
	how := c.Spec.CleanupPolicy.SanitizeDisks
	request, err := json.Marshal(Request{
		FSID: c.FSID, Logs: c.Namespace(), Complete: how.Method == "complete", Random: how.DataSource == "random", Passes: max(1, how.Iteration),
		Volumes: volumes.Paths(node),
	})
	if err != nil {
		return err
	}
	pod := c.NewPod(cephv1.ComponentCleanup, "cleanup", map[string]string{daemon.LabelApp: JobApp})
	pod.Container().Image = cmp.Or(c.ImageOf(cephv1.ComponentOSD).Image, c.Spec.CephVersion.Image)
	pod.Run("disks.py", "destroy")
	pod.UseDisks()
	pod.Mount(disks.HostRoot())
	pod.Visit(kube.Hostname(node))
	pod.Env(disks.EnvRequest, string(request))
	pod.Mount(corev1.VolumeMount{Name: "data-dir", MountPath: "/rookery/data-dir"}, kube.HostDir(c.HostPath()))
	return c.Kube.Add(ctx, kube.NewJob(c.Owned(jobName(node), pod.Labels), pod.PodTemplateSpec))
}
