package osd

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"time"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"

	cephv1 "github.com/rookery-io/rookery/api/ceph/v1"
	"github.com/rookery-io/rookery/internal/daemon/ceph/daemon"
	"github.com/rookery-io/rookery/internal/kube"
)

const (
	inventoryApp = "rookery-devices"
	inventoryKey = "inventory.json"
	// ReportPrefix starts the line of a Job's log that holds its Report.
	ReportPrefix = "ROOKERY-REPORT "
)

// Device is what blockdev.py says of a block device.
type Device struct {
	Path       string   `json:"path"`
	KernelName string   `json:"kernelName"`
	Links      []string `json:"links,omitempty"`
	Type       string   `json:"type"`
	Size       int64    `json:"size"`
	Rotational bool     `json:"rotational,omitempty"`
	ReadOnly   bool     `json:"readOnly,omitempty"`
	// Identities are shared by all views of one disk, on any node.
	Identities []string `json:"identities,omitempty"`
	Partitions []string `json:"partitions,omitempty"`
	Holders    []string `json:"holders,omitempty"`
	Signatures []string `json:"signatures,omitempty"`
	Label      *Label   `json:"label,omitempty"`
	ClaimedBy  string   `json:"claimedBy,omitempty"`
	Error      string   `json:"error,omitempty"`
}

// Label is a BlueStore label.
type Label struct {
	UUID string `json:"uuid"`
	FSID string `json:"fsid"`
	ID   string `json:"id"`
	// Complete is false for a half-formatted OSD, and for an OSD's extra devices.
	Complete bool `json:"complete"`
}

// Report is what a Job found.
type Report struct {
	Devices []Device `json:"devices"`
	// Failures say why devices could not be formatted, by path.
	Failures map[string]string `json:"failures,omitempty"`
}

// ParseReport finds the report in a Job's log.
func ParseReport(log []byte) (report Report, err error) {
	_, line, found := bytes.Cut(append([]byte("\n"), log...), []byte("\n"+ReportPrefix))
	if !found {
		return report, errors.New("its log has no report")
	}
	if err := json.NewDecoder(bytes.NewReader(line)).Decode(&report); err != nil {
		return report, fmt.Errorf("its report cannot be read: %w", err)
	}
	return report, nil
}

// inventory is a node's last report. It is only a copy of what is on the disks: without it, the node is scanned again.
type inventory struct {
	Report
	Node string `json:"node"`
	// Request is the digest of the selection that it was made for.
	Request string `json:"request"`
	BootID  string `json:"bootID,omitempty"`
	// Job is the one that reported this.
	Job  types.UID `json:"job,omitempty"`
	Time time.Time `json:"time"`
	// Error says why the last Job gave no report. Devices are then from the one before.
	Error string `json:"error,omitempty"`
	// Setbacks counts the Jobs that have gone wrong since one last formatted all that it was given.
	Setbacks int `json:"setbacks,omitempty"`
}

func loadInventories(ctx context.Context, c *daemon.Cluster) (map[string]*inventory, error) {
	var stored corev1.ConfigMapList
	if err := c.Kube.List(ctx, &stored, client.InNamespace(c.Namespace()), client.MatchingLabels{daemon.LabelApp: inventoryApp}); err != nil {
		return nil, fmt.Errorf("list the nodes' inventories: %w", err)
	}
	inventories := map[string]*inventory{}
	for i := range stored.Items {
		record, inv := &stored.Items[i], &inventory{}
		// One that an earlier CephCluster left is about to be collected.
		if metav1.IsControlledBy(record, c.Object) && json.Unmarshal([]byte(record.Data[inventoryKey]), inv) == nil {
			inventories[inv.Node] = inv
		}
	}
	return inventories, nil
}

// Nodes names every node that may have one of the cluster's disks.
func Nodes(ctx context.Context, c *daemon.Cluster) (names []string, err error) {
	inventories, err := loadInventories(ctx, c)
	for name := range inventories {
		names = append(names, name)
	}
	for _, d := range c.DeploymentsOf(cephv1.ComponentOSD) {
		names = append(names, siteOf(d).hostname)
	}
	for _, n := range storageNodes(c) {
		if n.listed || n.usable() {
			names = append(names, n.name)
		}
	}
	return names, err
}

func (inv *inventory) save(ctx context.Context, c *daemon.Cluster) error {
	text, err := json.Marshal(inv)
	if err != nil {
		return err
	}
	_, err = kube.Apply(ctx, c.Kube, &corev1.ConfigMap{
		ObjectMeta: c.Owned(kube.FitName(inventoryApp+"-"+inv.Node), map[string]string{daemon.LabelApp: inventoryApp}),
		Data:       map[string]string{inventoryKey: string(text)},
	})
	return err
}
