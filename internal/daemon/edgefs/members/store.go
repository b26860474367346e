package members

import (
	"cmp"
	"context"
	"crypto/rand"
	"encoding/json"
	"errors"
	"fmt"
	"strings"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"

	edgefsv1 "github.com/rookery-io/rookery/api/edgefs/v1"
	"github.com/rookery-io/rookery/internal/daemon/edgefs/layout"
	"github.com/rookery-io/rookery/internal/daemon/edgefs/target"
	"github.com/rookery-io/rookery/internal/daemon/edgefs/workload"
	"github.com/rookery-io/rookery/internal/kube"
	"github.com/rookery-io/rookery/internal/kube/disks"
	"github.com/rookery-io/rookery/internal/kube/status"
)

const (
	// RecordName is the ConfigMap with a Cluster's layout.Record.
	RecordName = "rookery-edgefs-layout"
	recordKey  = "layout.json"
)

// Load finds a Cluster's record, rebuilds it from nesetup.json, or starts one. Without one, the report says why.
// ran says that the Cluster has had targets.
func Load(ctx context.Context, c *workload.Cluster, ran bool, r *status.Report) *layout.Record {
	record, setup := &layout.Record{}, layout.Setup{}
	if found, ok := read(ctx, c, RecordName, recordKey, record, r); !ok {
		return nil
	} else if found {
		return record
	}
	found, ok := read(ctx, c, target.ConfigMap, target.ConfigKey, &setup, r)
	record = layout.NewRecord(c.Spec)
	switch {
	case !ok:
		return nil
	case found && ran && len(setup) > 0:
		record.DataDir = cmp.Or(c.Object.Status.DataDir, record.DataDir)
		record = setup.Recover(*record)
		for _, m := range record.Members {
			m.ID = newID()
		}
		c.Event("LayoutRecovered", "the ConfigMap %s was lost, and is rebuilt from %s", RecordName, target.ConfigMap)
	case ran:
		r.Stall("LayoutLost", "the ConfigMaps %s and %s are both gone, and with them the members' layouts; restore one, "+
			"or delete this Cluster and apply it with devicesResurrectMode: restore", RecordName, target.ConfigMap)
		return nil
	}
	return record
}

func read[T layout.Record | layout.Setup](ctx context.Context, c *workload.Cluster, name, key string, into *T, r *status.Report) (found, ok bool) {
	var stored corev1.ConfigMap
	found, err := c.Kube.FindLive(ctx, c.Namespace(), name, &stored)
	if !found {
		return false, !r.Failed(err)
	}
	if owner := metav1.GetControllerOf(&stored); owner != nil && owner.UID != c.Object.UID {
		r.Wait("OldClusterLeaving", "waiting for the ConfigMap %s of an earlier Cluster to be deleted", name)
		r.Poll()
		return true, false
	}
	if err := json.Unmarshal([]byte(stored.Data[key]), into); err != nil {
		r.Stall("LayoutLost", "the ConfigMap %s cannot be read (%v); restore or delete it", name, err)
		return true, false
	}
	return true, true
}

func write[T *layout.Record | layout.Setup](ctx context.Context, c *workload.Cluster, name, key string, value T) error {
	text, err := json.Marshal(value)
	if err == nil {
		_, err = kube.Apply(ctx, c.Kube, &corev1.ConfigMap{ObjectMeta: c.Owned(name, edgefsv1.ComponentTarget), Data: map[string]string{key: string(text)}})
	}
	return err
}

// fits reports whether nesetup.json would still go in a ConfigMap with these members.
func (p *round) fits(members []*layout.Member) bool {
	text, err := json.Marshal(layout.NewSetup(p.Spec, p.Namespace(), p.record, members))
	return err == nil && len(text) < corev1.MaxSecretSize
}

func newID() string { return strings.ToLower(rand.Text()[:6]) }

// Label gives the members' Nodes the label that pods select, and takes it from all others.
func Label(ctx context.Context, c *workload.Cluster, isMember func(node string) bool) (err error) {
	for i := range c.Nodes {
		node := &c.Nodes[i]
		var value *string
		if isMember(node.Name) {
			value = new(workload.Member)
		}
		if (node.Labels[c.Namespace()] == workload.Member) == (value != nil) {
			continue
		}
		patch, failed := json.Marshal(map[string]map[string]map[string]*string{"metadata": {"labels": {c.Namespace(): value}}})
		if failed == nil {
			failed = c.Kube.Patch(ctx, &corev1.Node{ObjectMeta: metav1.ObjectMeta{Name: node.Name}}, client.RawPatch(types.MergePatchType, patch), client.FieldOwner(kube.FieldManager))
		}
		if client.IgnoreNotFound(failed) != nil {
			err = errors.Join(err, fmt.Errorf("label node %s: %w", node.Name, failed))
		}
	}
	return err
}

// Release gives up a namespace's claims on the nodes that it no longer needs. What may hold data stays guarded.
func Release(ctx context.Context, registry *disks.Registry, namespace string, needed func(node string) bool) error {
	claims, err := registry.List(ctx)
	for _, claim := range claims {
		if claim.Namespace == namespace && !claim.Left && !needed(claim.Node) {
			err = errors.Join(err, registry.Leave(ctx, claims, claim))
		}
	}
	return err
}

// KeepReplication puts the copies and the failure domain that the targets have into the view's spec, in place of ones that cannot be met.
func KeepReplication(ctx context.Context, c *workload.Cluster, r *status.Report) bool {
	var setup layout.Setup
	if _, ok := read(ctx, c, target.ConfigMap, target.ConfigKey, &setup, r); !ok {
		return false
	}
	for _, entry := range setup {
		c.Spec = c.Spec.DeepCopy()
		c.Spec.SysRepCount, c.Spec.FailureDomain = entry.Replication()
		return true
	}
	return false
}
