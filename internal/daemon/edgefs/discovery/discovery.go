// Package discovery scans the disks of the nodes that are about to join an EdgeFS Cluster.
package discovery

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"sync"
	"time"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/rookery-io/rookery/api/common"
	"github.com/rookery-io/rookery/internal/audit"
	"github.com/rookery-io/rookery/internal/daemon/edgefs/layout"
	"github.com/rookery-io/rookery/internal/daemon/edgefs/workload"
	"github.com/rookery-io/rookery/internal/kube"
	"github.com/rookery-io/rookery/internal/kube/disks"
	"github.com/rookery-io/rookery/internal/node/device"
)

const (
	app          = "rook-edgefs-discover"
	inventoryKey = "inventory.json"
	// oldScripts is a ConfigMap that only the scans of earlier releases mount.
	oldScripts = "rookery-edgefs-scripts"

	// A node that is waiting for disks is scanned this often.
	rescanEvery = 10 * time.Minute
)

// Inventory stores a node's last report.
type Inventory struct {
	device.Report
	Node string `json:"node"`
	// Request is the hash of what the scan was made for.
	Request string    `json:"request"`
	Time    time.Time `json:"time"`
}

// Scanner has the inventories of one reconcile, and runs the Jobs that refresh them.
type Scanner struct {
	jobs    *workload.Jobs
	stored  map[string]*Inventory
	volumes func() (disks.Volumes, error)
}

// NewScanner reads the stored inventories.
func NewScanner(ctx context.Context, jobs *workload.Jobs) (*Scanner, error) {
	s := &Scanner{
		jobs: jobs, stored: map[string]*Inventory{},
		volumes: sync.OnceValues(func() (disks.Volumes, error) { return disks.ListVolumes(ctx, jobs.Kube) }),
	}
	var list corev1.ConfigMapList
	err := jobs.Kube.List(ctx, &list, client.InNamespace(jobs.Namespace()), client.MatchingLabels{workload.LabelApp: app})
	if err != nil {
		return nil, fmt.Errorf("list the nodes' inventories: %w", err)
	}
	for i := range list.Items {
		record, inv := &list.Items[i], &Inventory{}
		if metav1.IsControlledBy(record, jobs.Object) && json.Unmarshal([]byte(record.Data[inventoryKey]), inv) == nil {
			s.stored[inv.Node] = inv
		}
	}
	return s, nil
}

func inventoryName(node string) string { return kube.FitName("rookery-edgefs-devices-" + node) }

// NodesByIdentity says which nodes see each disk.
func (s *Scanner) NodesByIdentity() device.NodesByIdentity {
	seen := device.NodesByIdentity{}
	for name, inv := range s.stored {
		if s.jobs.Node(name) != nil {
			seen.Add(name, inv.Devices)
		}
	}
	return seen
}

// Scan returns a node's devices as they were at some time after the request last changed. Until there is such a scan,
// the inventory is nil, and trouble describes any failure of the Job.
func (s *Scanner) Scan(
	ctx context.Context, node *corev1.Node, request string, reservations disks.Reservations,
) (inv *Inventory, trouble string) {
	c, r := s.jobs.Cluster, s.jobs.Report
	request = kube.Hash([]string{request, kube.Boot(node), c.Object.Annotations[common.AnnotationRescanDevices]})
	last := cmp.Or(s.stored[node.Name], &Inventory{})
	if left := rescanEvery - c.Now.Sub(last.Time); last.Request == request && left > 0 {
		r.After(left)
		return last, ""
	}
	// The time of the last report distinguishes this Job from the Job that made that report.
	pod, err := s.newPod(ctx, node, kube.Hash([]string{request, last.Time.String()}))
	if r.Failed(err) {
		return nil, ""
	}
	run := s.jobs.Run(ctx, workload.JobName(app+"-", node.Name), pod, workload.JobTimeout)
	if run.Pod == nil {
		return nil, run.Trouble
	}
	ctx, inv = audit.Record(ctx), &Inventory{Node: node.Name, Request: request, Time: c.Now.UTC()}
	if r.Failed(s.collect(ctx, run.Pod, inv)) ||
		r.Failed(c.Reservations.ReleaseWiped(ctx, reservations, node.Name, inv.Devices)) {
		return nil, ""
	}
	s.stored[node.Name] = inv
	return inv, ""
}

// collect reads a Job's report into an inventory, and stores the inventory.
func (s *Scanner) collect(ctx context.Context, pod *corev1.Pod, inv *Inventory) (err error) {
	c := s.jobs.Cluster
	if inv.Report, _, err = disks.ReadReport(ctx, c.Kube, pod); err != nil {
		return fmt.Errorf("the scan of node %s has finished, but %w", inv.Node, err)
	}
	volumes, err := s.volumes()
	if err != nil {
		return err
	}
	volumes.Mark(inv.Devices)
	text, err := json.Marshal(inv)
	if err == nil {
		meta := c.Owned(inventoryName(inv.Node), workload.PartScan, map[string]string{workload.LabelApp: app})
		record := &corev1.ConfigMap{ObjectMeta: meta, Data: map[string]string{inventoryKey: string(text)}}
		_, err = kube.Apply(ctx, c.Kube, record)
	}
	return err
}

func (s *Scanner) newPod(ctx context.Context, node *corev1.Node, request string) (*workload.Pod, error) {
	c := s.jobs.Cluster
	image, errImage := c.ScanImage(ctx)
	volumes, errVolumes := s.volumes()
	if err := errors.Join(errImage, errVolumes); err != nil {
		return nil, err
	}
	scan := device.ScanRequest{Volumes: volumes.Paths(node)}
	if dir := c.Spec.DataDir().HostPath; dir != "" {
		scan.Folder, scan.Files = dir, layout.DeviceFiles
	}
	pod := c.NewJobPod(workload.PartScan, node, map[string]string{workload.LabelApp: app})
	pod.Spec.HostIPC = false
	kube.Annotate(&pod.ObjectMeta, "rookery.io/request", request)
	scanner := pod.NewContainer("discover", "")
	scanner.Privileged(true)
	scanner.MountHost("devices", "/dev", false)
	scanner.Mount(disks.HostRoot())
	scanner.Add()
	disks.Run(&pod.Spec, "scan", scan)

	// Both images default to the operator's image, so neither is part of the hash.
	pod.InputHash = kube.Hash(pod.PodTemplateSpec)
	pod.Spec.Containers[0].Image = image
	if c.NodeImage != nil {
		disks.Install(&pod.Spec, c.NodeImage(ctx))
	}
	return pod, nil
}

// Forget deletes the inventories of the nodes that are no longer wanted.
func (s *Scanner) Forget(ctx context.Context, wanted func(node string) bool) error {
	k, namespace := s.jobs.Kube, s.jobs.Namespace()
	err := k.RemoveOwn(ctx, s.jobs.Object, oldScripts, &corev1.ConfigMap{})
	for name := range s.stored {
		if !wanted(name) {
			err = errors.Join(err, k.RemoveNamed(ctx, namespace, inventoryName(name), &corev1.ConfigMap{}))
		}
	}
	return err
}
