// Package crush makes a cluster's first CRUSH map and says where OSDs go in it.
package crush

import (
	"context"
	"fmt"
	"strconv"

	corev1 "k8s.io/api/core/v1"

	"github.com/rookery-io/rookery/internal/ceph"
	"github.com/rookery-io/rookery/internal/daemon/ceph/scope"
	"github.com/rookery-io/rookery/internal/kube"
)

const (
	// RecordConfigMap says that the first map was made.
	RecordConfigMap = "rook-crush-config"

	keyCreated = "initialCrushMapCreated"
	// The record outlives a cluster, and must not speak for the next one in the namespace.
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
	if m.Bucket(root) == nil {
		if err := client.AddBucket(ctx, root, "root"); err != nil {
			return err
		}
	}
	// Ceph's own first rule already takes the root called default.
	if root != "default" {
		if err := makeDefault(ctx, client, root); err != nil {
			return err
		}
	}

	record = &corev1.ConfigMap{ObjectMeta: c.UnownedMeta(RecordConfigMap), Data: map[string]string{keyCreated: "1"}}
	kube.Annotate(record, annotationFSID, c.FSID)
	_, err := kube.Apply(ctx, k, record)
	return err
}

func makeDefault(ctx context.Context, client *ceph.Client, root string) error {
	option := ceph.Option{Who: "global", Name: "osd_pool_default_crush_rule"}
	config, err := client.Config(ctx)
	if _, chosen := config[option]; chosen || err != nil {
		return err
	}
	name := "replicated_" + root
	if err := client.CreateReplicatedRule(ctx, name, ceph.Spread{Root: root, FailureDomain: "host"}); err != nil {
		return err
	}
	m, err := client.CrushMap(ctx)
	if err != nil {
		return err
	}
	rule := m.Rule(name)
	if rule == nil {
		return fmt.Errorf("the CRUSH rule %s is not there after it was created", name)
	}
	return client.SetConfig(ctx, option, strconv.Itoa(rule.ID))
}
