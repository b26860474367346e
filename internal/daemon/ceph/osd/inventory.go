package osd

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"time"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"

	cephv1 "github.com/rookery-io/rookery/api/ceph/v1"
	"github.com/rookery-io/rookery/internal/audit"
	"github.com/rookery-io/rookery/internal/daemon/ceph/scope"
	"github.com/rookery-io/rookery/internal/daemon/ceph/workload"
	"github.com/rookery-io/rookery/internal/kube"
	"github.com/rookery-io/rookery/internal/kube/job"
	"github.com/rookery-io/rookery/internal/node/device"
)

const (
	inventoryApp = "rookery-devices"
	inventoryKey = "inventory.json"
	// If a Job's log cannot be read for this long, the node is scanned again.
	logTimeout = time.Minute
)

// inventory stores a node's last report. If it is lost, the node is scanned again.
type inventory struct {
	device.Report
	Node string `json:"node"`
	// Request is the hash of the selection that the scan was made for.
	Request string `json:"request"`
	BootID  string `json:"bootID,omitempty"`
	// Left is the hash of the reservations that EdgeFS had left behind when the Job was created.
	Left string `json:"left,omitempty"`
	// Fingerprint is what the node's watcher had published when the Job was created.
	Fingerprint string `json:"fingerprint,omitempty"`
	// Job is the Job that made the report.
	Job  types.UID `json:"job,omitempty"`
	Time time.Time `json:"time"`
	// Error says why the last Job gave no report. Devices then come from an earlier Job.
	Error string `json:"error,omitempty"`
	// FailedJobs counts the Jobs with failures since a Job last formatted all of its disks.
	FailedJobs int `json:"setbacks,omitempty"`
	// Unfinished repeats the UUIDs of the node's pending OSDs for the cleanup, which runs without the mons.
	Unfinished []string `json:"unfinished,omitempty"`
	// Lost has the disks on which earlier scans found OSDs that the last scan did not find.
	Lost []cephv1.DeviceStatus `json:"lost,omitempty"`
}

// loadInventories returns the inventories by the names of their Nodes. Later reconciles share them through the memory.
func loadInventories(ctx context.Context, k *kube.Client, c scope.Cluster, m *Memory) (map[string]*inventory, error) {
	records, err := scope.ConfigMaps(ctx, k, c.Namespace, map[string]string{scope.LabelApp: inventoryApp})
	if err != nil {
		return nil, fmt.Errorf("list the nodes' inventories: %w", err)
	}
	inventories := map[string]*inventory{}
	for _, record := range records {
		inv := m.inventories.Get(record.Name, record, func() *inventory {
			if inv := (&inventory{}); json.Unmarshal([]byte(record.Data[inventoryKey]), inv) == nil {
				return inv
			}
			return nil
		})
		// The inventory of an earlier CephCluster is about to be garbage-collected.
		if inv != nil && metav1.IsControlledBy(record, c.Object) {
			inventories[inv.Node] = inv
		}
	}
	return inventories, nil
}

func (p *provisioner) saveInventory(ctx context.Context, inv *inventory) error {
	text, err := json.Marshal(inv)
	if err != nil {
		return err
	}
	meta := p.c.Owner().Meta(kube.FitName(inventoryApp+"-"+inv.Node), map[string]string{scope.LabelApp: inventoryApp})
	record := &corev1.ConfigMap{ObjectMeta: meta, Data: map[string]string{inventoryKey: string(text)}}
	_, err = kube.Apply(audit.Record(ctx), p.kube, record)
	return err
}

// collect stores the result of a node's finished Job as the node's inventory, and then deletes the Job.
func (p *provisioner) collect(ctx context.Context, j job.State) (*inventory, error) {
	inv, name := cmp.Or(p.inventories[nodeOf(j)], &inventory{}), j.Object.Name
	if inv.Job != j.Object.UID {
		report, errReport := p.readReport(ctx, j)
		if errReport != nil && j.Phase == job.Succeeded && j.Pod != nil &&
			p.snap.Now.Sub(j.Pod.Status.ContainerStatuses[0].State.Terminated.FinishedAt.Time) < logTimeout {
			return nil, fmt.Errorf("the Job %s has finished, but %w", name, errReport)
		}
		volumes, err := p.persistentVolumes()
		if err != nil {
			return nil, err
		}
		volumes.Mark(report.Devices)
		inv = inv.next(j, report, errReport, p.snap.Now)
		inv.Lost = slices.DeleteFunc(inv.Lost, func(st cephv1.DeviceStatus) bool {
			return p.hasQuorum() && !p.isRegistered(st.UUID)
		})
		if err := p.saveInventory(ctx, inv); err != nil {
			return nil, err
		}
		// The next attempt replaces these failures in the status, so they get an Event too.
		for path, why := range inv.Failures {
			audit.Warn(ctx, "FormatFailed", inv.Node+" "+path, "%s on node %s was not formatted: %s", path, inv.Node, why)
		}
		if inv.Error != "" {
			audit.Warn(ctx, "JobFailed", "Job "+name, "the Job %s failed: %s", name, inv.Error)
		}
	}
	return inv, p.kube.Remove(audit.Record(ctx), j.Object)
}

// next returns the inventory after a Job, which has given either a report or an error.
func (inv *inventory) next(j job.State, report device.Report, err error, now time.Time) *inventory {
	notes := j.Object.Annotations
	next := &inventory{
		Report: report, Node: nodeOf(j), Request: notes[job.AnnotationInput], BootID: notes[annotationBootID],
		Left: notes[annotationLeft], Job: j.Object.UID, Time: now.UTC().Truncate(time.Second), FailedJobs: inv.FailedJobs,
		Fingerprint: notes[annotationDisks],
	}
	switch {
	case err != nil:
		next.Error, next.Devices, next.FailedJobs = err.Error(), inv.Devices, inv.FailedJobs+1
	case len(report.Failures) > 0:
		next.FailedJobs++
	case formats(j):
		next.FailedJobs = 0
	}
	next.Untouched = slices.Concat(inv.Untouched, report.Untouched)
	next.Unfinished = slices.DeleteFunc(slices.Clone(inv.Unfinished), func(uuid string) bool {
		return slices.ContainsFunc(next.Devices, func(d device.Device) bool { return d.Has(uuid) })
	})
	next.Lost = inv.lostSince(next.Devices)
	return next
}

// lostSince lists the disks of the inventory's OSDs that are not on any of the present devices.
func (inv *inventory) lostSince(present []device.Device) []cephv1.DeviceStatus {
	seen := slices.Clone(inv.Lost)
	for i := range inv.Devices {
		d := &inv.Devices[i]
		for _, part := range d.Parts() {
			// The disk of a PersistentVolume may be attached to another node.
			if isOnNodeDisk(d, part) && d.UsedBy == "" {
				st := deviceStatus(d, cephv1.DeviceNotFound)
				st.UUID = part.UUID
				seen = append(seen, st)
			}
		}
	}
	return slices.DeleteFunc(seen, func(st cephv1.DeviceStatus) bool {
		return slices.ContainsFunc(present, func(d device.Device) bool { return d.Has(st.UUID) })
	})
}

// Nodes names every node that may have one of the cluster's disks.
func Nodes(ctx context.Context, k *kube.Client, c scope.Cluster, snap *scope.Snapshot) (names []string, err error) {
	inventories, err := loadInventories(ctx, k, c, &Memory{})
	for name := range inventories {
		names = append(names, name)
	}
	for _, d := range snap.DeploymentsOf(cephv1.ComponentOSD) {
		names = append(names, workload.PinnedNode(d))
	}
	for _, n := range storageNodes(c, snap) {
		if n.listed || n.usable() {
			names = append(names, n.name)
		}
	}
	return names, err
}

// Unfinished lists the UUIDs of the OSDs that may be half formatted. It works without the mons.
func Unfinished(ctx context.Context, k *kube.Client, c scope.Cluster, snap *scope.Snapshot) ([]string, error) {
	inventories, errNodes := loadInventories(ctx, k, c, &Memory{})
	volumes, errVolumes := loadVolumes(ctx, k, c, snap)
	var uuids []string
	for _, inv := range inventories {
		uuids = append(uuids, inv.Unfinished...)
	}
	for _, v := range volumes {
		if v.pending() {
			uuids = append(uuids, v.state.UUID)
		}
	}
	slices.Sort(uuids)
	return uuids, errors.Join(errNodes, errVolumes)
}
