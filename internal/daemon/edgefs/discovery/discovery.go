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
	edgefsv1 "github.com/rookery-io/rookery/api/edgefs/v1"
	"github.com/rookery-io/rookery/internal/daemon/edgefs/layout"
	"github.com/rookery-io/rookery/internal/daemon/edgefs/workload"
	"github.com/rookery-io/rookery/internal/kube"
	"github.com/rookery-io/rookery/internal/kube/disks"
	"github.com/rookery-io/rookery/internal/node/device"
)

const part edgefsv1.Component = "discover"

const (
	app          = "rook-edgefs-discover"
	inventoryKey = "inventory.json"
	scripts      = "rookery-edgefs-scripts"

	// A node that is waiting for disks is scanned this often.
	rescanEvery = 10 * time.Minute
	logTimeout  = 10 * time.Second
)

// Inventory is a node's last report.
type Inventory struct {
	disks.Report
	Node string `json:"node"`
	// Request is the digest of what it was made for.
	Request string    `json:"request"`
	Time    time.Time `json:"time"`
}

// Scanner is one pass's view of the inventories.
type Scanner struct {
	jobs    *workload.Jobs
	stored  map[string]*Inventory
	volumes func() (disks.Volumes, error)
}

// NewScanner reads the stored inventories.
func NewScanner(ctx context.Context, jobs *workload.Jobs) (*Scanner, error) {
	s := &Scanner{jobs: jobs, stored: map[string]*Inventory{}, volumes: sync.OnceValues(func() (disks.Volumes, error) { return disks.ListVolumes(ctx, jobs.Kube) })}
	var list corev1.ConfigMapList
	if err := jobs.Kube.List(ctx, &list, client.InNamespace(jobs.Namespace()), client.MatchingLabels{workload.LabelApp: app}); err != nil {
		return nil, fmt.Errorf("list the nodes' inventories: %w", err)
	}
	for i := range list.Items {
		if inv := (&Inventory{}); metav1.IsControlledBy(&list.Items[i], jobs.Object) && json.Unmarshal([]byte(list.Items[i].Data[inventoryKey]), inv) == nil {
			s.stored[inv.Node] = inv
		}
	}
	return s, nil
}

func inventoryName(node string) string { return kube.FitName("rookery-edgefs-devices-" + node) }

// Sightings says which nodes see each disk.
func (s *Scanner) Sightings() disks.Sightings {
	seen := disks.Sightings{}
	for name, inv := range s.stored {
		if s.jobs.Node(name) != nil {
			seen.Add(name, inv.Devices)
		}
	}
	return seen
}

// Scan returns a node's devices as they were at some time after the request last changed. Until then it returns nil,
// and says if the scan is in trouble.
func (s *Scanner) Scan(ctx context.Context, node *corev1.Node, request string, claims disks.Claims) (inv *Inventory, trouble string) {
	c, r := s.jobs.Cluster, s.jobs.Report
	request = kube.Hash([]string{request, kube.Boot(node), c.Object.Annotations[common.AnnotationRescanDevices]})
	last := cmp.Or(s.stored[node.Name], &Inventory{})
	if left := rescanEvery - time.Since(last.Time); last.Request == request && left > 0 {
		r.After(left)
		return last, ""
	}
	// The last report's time tells this Job from the one that made that.
	pod, err := s.newPod(ctx, node, kube.Hash([]string{request, last.Time.String()}))
	if r.Failed(err) {
		return nil, ""
	}
	run := s.jobs.Run(ctx, workload.JobName(app+"-", node.Name), pod, workload.JobPatience)
	if run.Pod == nil {
		return nil, run.Trouble
	}
	inv = &Inventory{Node: node.Name, Request: request, Time: time.Now().UTC()}
	if r.Failed(s.collect(ctx, run.Pod, inv)) || r.Failed(c.Claims.Sweep(ctx, claims, node.Name, inv.Devices)) {
		return nil, ""
	}
	s.stored[node.Name] = inv
	return inv, ""
}

func (s *Scanner) collect(ctx context.Context, pod *corev1.Pod, inv *Inventory) error {
	c := s.jobs.Cluster
	short, cancel := context.WithTimeout(ctx, logTimeout)
	defer cancel()
	log, err := c.Kube.Logs(short, pod)
	if err == nil {
		inv.Report, err = device.ParseReport(log)
	}
	if err != nil {
		return fmt.Errorf("read the scan of node %s: %w", inv.Node, err)
	}
	volumes, err := s.volumes()
	if err != nil {
		return err
	}
	volumes.Mark(inv.Devices)
	text, err := json.Marshal(inv)
	if err == nil {
		_, err = kube.Apply(ctx, c.Kube, &corev1.ConfigMap{
			ObjectMeta: c.Owned(inventoryName(inv.Node), part, map[string]string{workload.LabelApp: app}), Data: map[string]string{inventoryKey: string(text)},
		})
	}
	return err
}

func (s *Scanner) newPod(ctx context.Context, node *corev1.Node, request string) (*workload.Pod, error) {
	c := s.jobs.Cluster
	image, errImage := c.ScanImage(ctx)
	volumes, errVolumes := s.volumes()
	files, errFiles := disks.Scripts()
	scan := disks.Scan{Volumes: volumes.Paths(node)}
	if dir := c.Spec.DataDir().HostPath; dir != "" {
		scan.Folder, scan.Files = dir, layout.DeviceFiles
	}
	input, errInput := json.Marshal(scan)
	if err := errors.Join(errImage, errVolumes, errFiles, errInput); err != nil {
		return nil, err
	}
	if _, err := kube.Apply(ctx, c.Kube, &corev1.ConfigMap{ObjectMeta: c.Owned(scripts, part), Data: files}); err != nil {
		return nil, err
	}
	pod := c.NewJobPod(part, node, map[string]string{workload.LabelApp: app})
	pod.Spec.HostIPC = false
	kube.Annotate(&pod.ObjectMeta, "rookery.io/request", request)
	scanner := pod.NewContainer("discover", image)
	scanner.Command = []string{"python3", "-IS", "/rookery/scripts/discover.py"}
	scanner.Privileged(true)
	scanner.Set(disks.EnvRequest, string(input))
	scanner.MountHost("devices", "/dev", false)
	scanner.Mount(disks.HostRoot())
	scanner.Mount(corev1.VolumeMount{Name: "scripts", MountPath: "/rookery/scripts", ReadOnly: true},
		corev1.VolumeSource{ConfigMap: &corev1.ConfigMapVolumeSource{LocalObjectReference: corev1.LocalObjectReference{Name: scripts}}})
	scanner.Add()
	return pod, nil
}

// Forget drops the inventory of a node that is no longer asked for.
func (s *Scanner) Forget(ctx context.Context, wanted func(node string) bool) (err error) {
	for name := range s.stored {
		if !wanted(name) {
			err = errors.Join(err, s.jobs.Kube.RemoveNamed(ctx, s.jobs.Namespace(), inventoryName(name), &corev1.ConfigMap{}))
		}
	}
	return err
}
