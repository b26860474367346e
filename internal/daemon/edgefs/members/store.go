package members

import (
	"cmp"
	"context"
	"crypto/rand"
	"encoding/json"
	"errors"
	"fmt"
	"strconv"
	"strings"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"

	edgefsv1 "github.com/rookery-io/rookery/api/edgefs/v1"
	"github.com/rookery-io/rookery/internal/audit"
	"github.com/rookery-io/rookery/internal/daemon/edgefs/layout"
	"github.com/rookery-io/rookery/internal/daemon/edgefs/workload"
	"github.com/rookery-io/rookery/internal/kube"
	"github.com/rookery-io/rookery/internal/kube/status"
)

const (
	// RecordName is the ConfigMap that stores a Cluster's layout.Record.
	RecordName = "rookery-edgefs-layout"
	recordKey  = "layout.json"
)

// Load reads a Cluster's record, rebuilds the record from nesetup.json, or starts a new record.
// If Load returns nil, r says why.
func Load(ctx context.Context, c *workload.Cluster, hadTargets bool, r *status.Report) *layout.Record {
	record, setup := &layout.Record{}, layout.Setup{}
	if found, ok := read(ctx, c, RecordName, recordKey, record, r); !ok {
		return nil
	} else if found {
		return record
	}
	found, ok := read(ctx, c, workload.ConfigMap, workload.ConfigKey, &setup, r)
	record = layout.NewRecord(c.Spec)
	switch {
	case !ok:
		return nil
	case found && hadTargets && len(setup) > 0:
		record.DataDir = cmp.Or(c.Object.Status.DataDir, record.DataDir)
		record = setup.Recover(*record)
		for _, m := range record.Members {
			m.ID = newID()
		}
		ctx = audit.As(ctx, audit.Changes, "LayoutRecovered", "ConfigMap "+RecordName,
			"rebuilt ConfigMap %s from ConfigMap %s, because it was missing", RecordName, workload.ConfigMap)
		if r.Failed(write(ctx, c, RecordName, recordKey, record)) {
			return nil
		}
	case hadTargets:
		r.Stall("LayoutLost", "the members' layouts are lost, because ConfigMaps %s and %s are missing. Restore either, "+
			"or delete this Cluster and create it again with devicesResurrectMode: restore", RecordName, workload.ConfigMap)
		return nil
	}
	return record
}

func read[T layout.Record | layout.Setup](
	ctx context.Context, c *workload.Cluster, name, key string, into *T, r *status.Report,
) (found, ok bool) {
	var stored corev1.ConfigMap
	found, err := c.Kube.FindLive(ctx, c.Namespace(), name, &stored)
	if !found {
		return false, !r.Failed(err)
	}
	if owner := metav1.GetControllerOf(&stored); owner != nil && owner.UID != c.Object.UID {
		r.Wait("OldClusterLeaving", "waiting for ConfigMap %s of an earlier Cluster to be deleted", name)
		r.Poll()
		return true, false
	}
	if err := json.Unmarshal([]byte(stored.Data[key]), into); err != nil {
		r.Stall("LayoutLost", "ConfigMap %s cannot be parsed (%v). Restore or delete the ConfigMap", name, err)
		return true, false
	}
	return true, true
}

func (rec reconciler) store(ctx context.Context, action audit.Action) error {
	c, record := rec.jobs.Cluster, rec.record
	if err := write(audit.With(ctx, action), c, RecordName, recordKey, record); err != nil {
		return err
	}
	ctx = audit.As(ctx, audit.Changes, "ConfigWritten", "ConfigMap "+workload.ConfigMap,
		"wrote nesetup.json to ConfigMap %s, to match the members and the spec", workload.ConfigMap)
	setup := layout.NewSetup(c.Spec, c.Namespace(), record, record.Joined())
	return write(ctx, c, workload.ConfigMap, workload.ConfigKey, setup)
}

func write[T *layout.Record | layout.Setup](ctx context.Context, c *workload.Cluster, name, key string, value T) error {
	text, err := json.Marshal(value)
	if err == nil {
		data := map[string]string{key: string(text)}
		_, err = kube.Apply(ctx, c.Kube, &corev1.ConfigMap{ObjectMeta: c.Owned(name, edgefsv1.ComponentTarget), Data: data})
	}
	return err
}

func newID() string { return strings.ToLower(rand.Text()[:6]) }

// Label sets the label that the pods select on the Nodes of the active members, and removes it from all other Nodes.
func Label(ctx context.Context, c *workload.Cluster, record *layout.Record) (err error) {
	for i := range c.Nodes {
		name, active := c.Nodes[i].Name, record.IsActive(c.Nodes[i].Name)
		if (c.Nodes[i].Labels[c.Namespace()] == workload.Member) == active {
			continue
		}
		value, action := "null", audit.New(audit.Changes, "NodeLeaving", "node "+name,
			"removed the label %s from node %s, because the node is no longer a member", c.Namespace(), name)
		if active {
			value, action = strconv.Quote(workload.Member), nodeJoined(record.Member(name))
		}
		patch := fmt.Appendf(nil, `{"metadata":{"labels":{%q:%s}}}`, c.Namespace(), value)
		node := &corev1.Node{ObjectMeta: metav1.ObjectMeta{Name: name}}
		failed := c.Kube.Patch(audit.With(ctx, action), node, client.RawPatch(types.MergePatchType, patch),
			client.FieldOwner(kube.FieldManager))
		if client.IgnoreNotFound(failed) != nil {
			err = errors.Join(err, fmt.Errorf("label node %s: %w", name, failed))
		}
	}
	return err
}

// Release releases the Cluster's reservations on the nodes that it no longer needs. Disks with data stay protected.
func Release(ctx context.Context, c *workload.Cluster, needs func(node string) bool) error {
	all, err := c.Reservations.List(ctx)
	for _, reservation := range all {
		if reservation.Namespace == c.Namespace() && !reservation.Left && !needs(reservation.Node) {
			err = errors.Join(err, c.Reservations.Leave(audit.With(ctx, disksReleased(reservation.Node)), all, reservation))
		}
	}
	return err
}

// KeepReplication replaces c.Spec with a copy that has the targets' current sysRepCount and failureDomain.
// It reports whether it could read those values.
func KeepReplication(ctx context.Context, c *workload.Cluster, r *status.Report) bool {
	var setup layout.Setup
	if _, ok := read(ctx, c, workload.ConfigMap, workload.ConfigKey, &setup, r); !ok {
		return false
	}
	for _, entry := range setup {
		c.Spec = c.Spec.DeepCopy()
		c.Spec.SysRepCount, c.Spec.FailureDomain = entry.Replication()
		return true
	}
	return false
}
