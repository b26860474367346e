// Package cleanup destroys the data of a deleted cluster whose cleanupPolicy is confirmed.
package cleanup

import (
	"cmp"
	"context"
	"errors"
	"slices"

	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	cephv1 "github.com/rookery-io/rookery/api/ceph/v1"
	"github.com/rookery-io/rookery/internal/audit"
	"github.com/rookery-io/rookery/internal/daemon/ceph/crush"
	"github.com/rookery-io/rookery/internal/daemon/ceph/diskkey"
	"github.com/rookery-io/rookery/internal/daemon/ceph/identity"
	"github.com/rookery-io/rookery/internal/daemon/ceph/mon"
	"github.com/rookery-io/rookery/internal/daemon/ceph/osd"
	"github.com/rookery-io/rookery/internal/daemon/ceph/scope"
	"github.com/rookery-io/rookery/internal/daemon/ceph/workload"
	"github.com/rookery-io/rookery/internal/kube"
	"github.com/rookery-io/rookery/internal/kube/disks"
	"github.com/rookery-io/rookery/internal/kube/job"
	"github.com/rookery-io/rookery/internal/kube/status"
	"github.com/rookery-io/rookery/internal/node/device"
)

// JobApp is the app label of the Jobs that wipe a node.
const JobApp = "rook-ceph-cleanup"

// Plan lists the nodes to wipe. The list is stored in the status, because its sources are about to be deleted.
func Plan(ctx context.Context, k *kube.Client, c scope.Cluster, snap *scope.Snapshot) (*cephv1.CleanupStatus, error) {
	record, errMons := identity.LoadRecord(ctx, k, c)
	names, errOSDs := osd.Nodes(ctx, k, c, snap)
	if record != nil {
		names = append(names, record.StoreNodes...)
	}
	nodes := nodesToWipe(snap, names)
	audit.Expect(ctx, append([]audit.Action{stopAction()}, laterActions(c.Object.Status.Ceph.FSID, nodes)...)...)
	diskkey.ExpectDelete(ctx, snap)
	return &cephv1.CleanupStatus{Nodes: nodes}, errors.Join(errMons, errOSDs)
}

// Run takes the next step of the cleanup, and reports whether the cleanup is complete.
func Run(ctx context.Context, k *kube.Client, c scope.Cluster, snap *scope.Snapshot, r *status.Report) bool {
	id, err := identity.Load(ctx, k, c.Namespace)
	if r.Failed(err) || id == nil {
		return err == nil
	}
	c = c.With(c.Object.Status.Ceph.FSID, scope.Images{ByType: c.Object.Status.Images})
	s := state{c: c, snap: snap, identityFSID: id.FSID, jobs: map[string]job.State{}}
	runner := snap.JobRunner(k)
	for _, node := range c.Object.Status.Cleanup.Nodes {
		s.jobs[node] = runner.Observe(ctx, jobName(node))
	}
	p, last := decide(s)
	return p.Run(ctx, r, func(ctx context.Context, o op) error {
		switch o.verb {
		case stopDaemons:
			return errors.Join(deleteAll(ctx, k, snap.Deployments),
				deleteAll(ctx, k, kube.Items[*batchv1.Job](&batchv1.JobList{Items: otherJobs(snap)})))
		case startWipe:
			request, err := wipeRequest(ctx, k, s, o.node)
			if err != nil {
				return err
			}
			return runner.Take(ctx, job.Create, wipeJob(c, o.node, request), job.State{})
		case deleteWipeJob:
			return runner.Delete(ctx, jobName(o.node.Name))
		default:
			return forgetCluster(ctx, k, c)
		}
	}) && last
}

func deleteAll[T client.Object](ctx context.Context, k *kube.Client, objects []T) (err error) {
	for _, obj := range objects {
		err = errors.Join(err, k.Remove(ctx, obj))
	}
	return err
}

// forgetCluster deletes the identity last, because the cleanup counts as complete without it.
func forgetCluster(ctx context.Context, k *kube.Client, c scope.Cluster) error {
	services, err := mon.Services(ctx, k, c)
	err = errors.Join(err, deleteAll(ctx, k, kube.Items[*corev1.Service](&corev1.ServiceList{Items: services})),
		k.RemoveNamed(ctx, c.Namespace, crush.RecordConfigMap, &corev1.ConfigMap{}), diskkey.Delete(ctx, k, c))
	if err != nil {
		return err
	}
	return identity.Delete(ctx, k, c)
}

func wipeRequest(ctx context.Context, k *kube.Client, s state, node *corev1.Node) (device.WipeRequest, error) {
	var pvcs corev1.PersistentVolumeClaimList
	errPVCs := k.List(ctx, &pvcs, client.InNamespace(s.c.Namespace), client.MatchingLabels(s.c.Owner().Selector()))
	volumes, errVolumes := disks.ListVolumes(ctx, k)
	unfinished, errOSDs := osd.Unfinished(ctx, k, s.c, s.snap)
	// The PersistentVolumes of the cluster's own PVCs are wiped too. All others are protected.
	volumes = slices.DeleteFunc(volumes, func(v corev1.PersistentVolume) bool {
		return slices.ContainsFunc(pvcs.Items, func(pvc corev1.PersistentVolumeClaim) bool {
			return pvc.Spec.VolumeName == v.Name
		})
	})
	how := s.c.Spec.CleanupPolicy.SanitizeDisks
	return device.WipeRequest{
		Method: device.Method{
			Complete: how.Method == "complete", Random: how.DataSource == "random", Passes: max(1, how.Iteration),
		},
		FSID: s.c.FSID, Unfinished: unfinished, Logs: s.c.Namespace, Volumes: volumes.Paths(node),
	}, errors.Join(errPVCs, errVolumes, errOSDs)
}

func jobName(node string) string { return kube.FitName("cluster-cleanup-job-" + node) }

func wipeJob(c scope.Cluster, node *corev1.Node, request device.WipeRequest) job.Spec {
	pod := workload.For(c, cephv1.ComponentCleanup).NewPod("cleanup", map[string]string{scope.LabelApp: JobApp})
	pod.Container().Image = cmp.Or(c.Images.Of(cephv1.ComponentOSD).Image, c.Spec.CephVersion.Image)
	pod.MountNode()
	pod.Mount(corev1.VolumeMount{Name: "data-dir", MountPath: "/rookery/data-dir"}, kube.HostDir(c.HostPath()))
	pod.ForceOntoNode(kube.Hostname(node))
	disks.Run(&pod.Spec, "wipe", request)
	disks.Install(&pod.Spec, c.Operator.Image)
	return job.Spec{Meta: c.Owner().Meta(jobName(node.Name), pod.Labels), Pod: pod.PodTemplateSpec, RetryAfter: retryAfter}
}
