package osd

import (
	"context"
	"encoding/json"
	"fmt"
	"time"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"

	cephv1 "github.com/rookery-io/rookery/api/ceph/v1"
	"github.com/rookery-io/rookery/internal/daemon/ceph/scope"
	"github.com/rookery-io/rookery/internal/kube"
	"github.com/rookery-io/rookery/internal/kube/disks"
)

const (
	inventoryApp = "rookery-devices"
	inventoryKey = "inventory.json"
)

// inventory is a node's last report. It is only a copy of what is on the disks: without it, the node is scanned again.
type inventory struct {
	disks.Report
	Node string `json:"node"`
	// Request is the digest of the selection that it was made for.
	Request string `json:"request"`
	BootID  string `json:"bootID,omitempty"`
	// Left is the digest of EdgeFS's left claims when the Job was created.
	Left string `json:"left,omitempty"`
	// Job is the one that reported this.
	Job  types.UID `json:"job,omitempty"`
	Time time.Time `json:"time"`
	// Error says why the last Job gave no report. Devices are then from the one before.
	Error string `json:"error,omitempty"`
	// Setbacks counts the Jobs that have gone wrong since one last formatted all that it was given.
	Setbacks int `json:"setbacks,omitempty"`
}

func loadInventories(ctx context.Context, k *kube.Client, c scope.Cluster) (map[string]*inventory, error) {
	var stored corev1.ConfigMapList
	if err := k.List(ctx, &stored, client.InNamespace(c.Namespace), client.MatchingLabels{scope.LabelApp: inventoryApp}); err != nil {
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
func Nodes(ctx context.Context, k *kube.Client, c scope.Cluster, snap *scope.Snapshot) (names []string, err error) {
	inventories, err := loadInventories(ctx, k, c)
	for name := range inventories {
		names = append(names, name)
	}
	for _, d := range snap.DeploymentsOf(cephv1.ComponentOSD) {
		names = append(names, siteOf(d).hostname)
	}
	for _, n := range storageNodes(c, snap) {
		if n.listed || n.usable() {
			names = append(names, n.name)
		}
	}
	return names, err
}

func (inv *inventory) save(ctx context.Context, k *kube.Client, c scope.Cluster) error {
	text, err := json.Marshal(inv)
	if err != nil {
		return err
	}
	_, err = kube.Apply(ctx, k, &corev1.ConfigMap{
		ObjectMeta: c.Owner().Meta(kube.FitName(inventoryApp+"-"+inv.Node), map[string]string{scope.LabelApp: inventoryApp}),
		Data:       map[string]string{inventoryKey: string(text)},
	})
	return err
}
