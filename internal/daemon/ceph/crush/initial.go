// Package crush sets up a cluster's CRUSH root, and says where OSDs go in the CRUSH map.
package crush

import (
	"context"
	"fmt"
	"strconv"

	corev1 "k8s.io/api/core/v1"

	"github.com/rookery-io/rookery/internal/audit"
	"github.com/rookery-io/rookery/internal/ceph"
	"github.com/rookery-io/rookery/internal/daemon/ceph/scope"
	"github.com/rookery-io/rookery/internal/kube"
)

const (
	// RecordConfigMap records that the root was set up.
	RecordConfigMap = "rook-crush-config"

	keyCreated = "initialCrushMapCreated"
	// The record outlives its cluster, so it names the cluster that it applies to.
	annotationFSID = "rookery.io/fsid"
)

// EnsureInitial adds the cluster's root, and makes it the default for pools that Ceph creates itself.
// It runs once. Every command only adds what is missing, so running again after the record is lost does no harm.
func EnsureInitial(ctx context.Context, k *kube.Client, c scope.Cluster, client *ceph.Client, m *ceph.CrushMap) error {
	record := &corev1.ConfigMap{}
	if _, err := k.Find(ctx, c.Namespace, RecordConfigMap, record); err != nil {
		return err
	}
	if record.Data[keyCreated] == "1" && record.Annotations[annotationFSID] == c.FSID {
		return nil
	}

	root := c.Spec.Storage.CrushRoot()
	setUp := audit.As(ctx, audit.Changes, "CrushRootCreated", "CRUSH root "+root,
		"set up the CRUSH root %s, because the spec places the OSDs under it", root)
	if m.Bucket(root) == nil {
		if err := client.AddBucket(setUp, root, "root"); err != nil {
			return err
		}
	}
	// Ceph's own first rule already uses the root named default.
	if root != "default" {
		if err := makeDefault(setUp, client, root); err != nil {
			return err
		}
	}

	record = &corev1.ConfigMap{ObjectMeta: c.UnownedMeta(RecordConfigMap), Data: map[string]string{keyCreated: "1"}}
	kube.Annotate(record, annotationFSID, c.FSID)
	_, err := kube.Apply(audit.Record(ctx), k, record)
	return err
}

func makeDefault(ctx context.Context, client *ceph.Client, root string) error {
	option := ceph.Option{Who: "global", Name: "osd_pool_default_crush_rule"}
	config, err := client.Config(ctx)
	if _, chosen := config[option]; chosen || err != nil {
		return err
	}
	name := "replicated_" + root
	if err := client.CreateReplicatedRule(ctx, name, ceph.Placement{Root: root, FailureDomain: "host"}); err != nil {
		return err
	}
	m, err := client.CrushMap(ctx)
	if err != nil {
		return err
	}
	rule := m.Rule(name)
	if rule == nil && audit.DryRun(ctx) {
		rule = &ceph.Rule{}
	}
	if rule == nil {
		return fmt.Errorf("the CRUSH rule %s does not exist after it was created", name)
	}
	return client.SetConfig(ctx, option, strconv.Itoa(rule.ID))
}
