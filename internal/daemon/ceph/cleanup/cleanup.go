// Package cleanup destroys the data of a deleted cluster whose cleanupPolicy is confirmed.
package cleanup

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"slices"
	"time"

	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	cephv1 "github.com/rookery-io/rookery/api/ceph/v1"
	"github.com/rookery-io/rookery/internal/audit"
	"github.com/rookery-io/rookery/internal/daemon/ceph/crush"
	"github.com/rookery-io/rookery/internal/daemon/ceph/identity"
	"github.com/rookery-io/rookery/internal/daemon/ceph/mon"
	"github.com/rookery-io/rookery/internal/daemon/ceph/osd"
	"github.com/rookery-io/rookery/internal/daemon/ceph/scope"
	"github.com/rookery-io/rookery/internal/daemon/ceph/workload"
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
func Plan(ctx context.Context, k *kube.Client, c scope.Cluster, snap *scope.Snapshot) (*cephv1.CleanupStatus, error) {
	record, errMons := identity.LoadRecord(ctx, k, c)
	names, errOSDs := osd.Nodes(ctx, k, c, snap)
	if record != nil {
		names = append(names, record.Homes...)
	}
	plan := &cephv1.CleanupStatus{}
	for _, name := range names {
		if node := snap.Node(name); node != nil {
			plan.Nodes = append(plan.Nodes, node.Name)
		}
	}
	slices.Sort(plan.Nodes)
	plan.Nodes = slices.Compact(plan.Nodes)
	return plan, errors.Join(errMons, errOSDs)
}

// Run takes the next step: it stops the daemons, wipes the nodes, and forgets the identity. It reports whether all is done.
func Run(ctx context.Context, k *kube.Client, c scope.Cluster, snap *scope.Snapshot, r *status.Report) bool {
	id, err := identity.Load(ctx, k, c.Namespace)
	if r.Failed(err) {
		return false
	}
	if id == nil {
		return true
	}
	c = c.With(c.Object.Status.Ceph.FSID, scope.Images{ByType: c.Object.Status.Images})
	if id.FSID != c.FSID {
		r.Stall("IdentityDamaged", "the Secret %s belongs to the cluster %s and not to %s, so nothing is wiped", identity.SecretName, id.FSID, c.FSID)
		return false
	}
	r.After(retryAfter / 2)
	if !stop(ctx, k, snap, r) || !wipe(ctx, k, c, snap, r) {
		return false
	}

	services, err := mon.Services(ctx, k, c)
	for i := range services {
		err = errors.Join(err, k.Remove(ctx, &services[i]))
	}
	if r.Failed(errors.Join(err, k.RemoveNamed(ctx, c.Namespace, crush.RecordConfigMap, &corev1.ConfigMap{}))) || r.Failed(identity.Forget(ctx, k, c)) {
		return false
	}
	audit.Note(ctx, "DataDestroyed", "", "wiped the cluster %s from %s", c.FSID, status.List(c.Object.Status.Cleanup.Nodes))
	return true
}

// stop reports whether only the cleanup's own pods are left.
func stop(ctx context.Context, k *kube.Client, snap *scope.Snapshot, r *status.Report) bool {
	var err error
	left := len(snap.Deployments)
	for i := range snap.Deployments {
		err = errors.Join(err, k.Remove(ctx, &snap.Deployments[i]))
	}
	for i := range snap.Jobs {
		if snap.Jobs[i].Labels[scope.LabelApp] != JobApp {
			err, left = errors.Join(err, k.Remove(ctx, &snap.Jobs[i])), left+1
		}
	}
	for i := range snap.Pods {
		if pod := &snap.Pods[i]; pod.Labels[scope.LabelDaemonType] != "" && snap.OnReadyNode(pod) {
			left++
		}
	}
	if left > 0 {
		r.Wait("DestroyingData", "stopping the daemons, to wipe their data")
	}
	return !r.Failed(err) && left == 0
}

// wipe reports whether every node that still exists has been wiped.
func wipe(ctx context.Context, k *kube.Client, c scope.Cluster, snap *scope.Snapshot, r *status.Report) bool {
	if _, err := kube.Apply(audit.Record(ctx), k, workload.Scripts(c)); r.Failed(err) {
		return false
	}
	var left []string
	for _, name := range c.Object.Status.Cleanup.Nodes {
		if node := snap.Node(name); node != nil && !wiped(ctx, k, c, snap, node, r) {
			left = append(left, name)
		}
	}
	if len(left) > 0 {
		r.Wait("DestroyingData", "wiping this cluster's disks and directories on %s", status.List(left))
	}
	return len(left) == 0
}

func wiped(ctx context.Context, k *kube.Client, c scope.Cluster, snap *scope.Snapshot, node *corev1.Node, r *status.Report) bool {
	job := snap.Job(jobName(node))
	if job == nil {
		r.Failed(start(ctx, k, c, node))
		return false
	}
	state := k.ObserveJob(ctx, job, snap.Pods)
	switch {
	case state.Phase == kube.JobSucceeded || job.Status.Succeeded > 0:
		return true
	case !kube.NodeReady(node):
		r.Wait("CleanupFailed", "node %s is not ready; bring it back, or delete the Node to leave its data there", node.Name)
	case state.Problem.Cause != kube.NoCause:
		r.Wait("CleanupFailed", "node %s cannot be wiped: %s", node.Name, state.Problem.Text)
		if state.Phase == kube.JobFailed && time.Since(job.CreationTimestamp.Time) > retryAfter {
			r.Failed(k.Remove(ctx, job))
		}
	}
	return false
}

func jobName(node *corev1.Node) string { return kube.FitName("cluster-cleanup-job-" + node.Name) }

// othersVolumes leaves out the PersistentVolumes that the cluster's own OSDs have claimed, as those are to be wiped.
func othersVolumes(ctx context.Context, k *kube.Client, c scope.Cluster) (disks.Volumes, error) {
	var claims corev1.PersistentVolumeClaimList
	volumes, err := disks.ListVolumes(ctx, k)
	err = errors.Join(err, k.List(ctx, &claims, client.InNamespace(c.Namespace), client.MatchingLabels(c.Owner().Selector())))
	return slices.DeleteFunc(volumes, func(v corev1.PersistentVolume) bool {
		return slices.ContainsFunc(claims.Items, func(claim corev1.PersistentVolumeClaim) bool { return claim.Spec.VolumeName == v.Name })
	}), err
}

func start(ctx context.Context, k *kube.Client, c scope.Cluster, node *corev1.Node) error {
	volumes, err := othersVolumes(ctx, k, c)
	if err != nil {
		return err
	}
	how := c.Spec.CleanupPolicy.SanitizeDisks
	request, err := json.Marshal(Request{
		FSID: c.FSID, Logs: c.Namespace, Complete: how.Method == "complete", Random: how.DataSource == "random", Passes: max(1, how.Iteration),
		Volumes: volumes.Paths(node),
	})
	if err != nil {
		return err
	}
	pod := workload.For(c, cephv1.ComponentCleanup).NewPod("cleanup", map[string]string{scope.LabelApp: JobApp})
	pod.Container().Image = cmp.Or(c.Images.Of(cephv1.ComponentOSD).Image, c.Spec.CephVersion.Image)
	pod.Run("disks.py", "destroy")
	pod.MountDevices()
	pod.Mount(disks.HostRoot())
	pod.ForceOntoNode(kube.Hostname(node))
	pod.Env(disks.EnvRequest, string(request))
	pod.Mount(corev1.VolumeMount{Name: "data-dir", MountPath: "/rookery/data-dir"}, kube.HostDir(c.HostPath()))
	return k.Add(ctx, kube.NewJob(c.Owner().Meta(jobName(node), pod.Labels), pod.PodTemplateSpec))
}
