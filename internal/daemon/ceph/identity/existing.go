package identity

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	cephv1 "github.com/rookery-io/rookery/api/ceph/v1"
	"github.com/rookery-io/rookery/internal/kube"
)

// Existing says, for each fsid, what shows that this Kubernetes still has that cluster. The text is "" if nothing does.
// It looks in every namespace, so it also finds the clusters of Rook and of other installations of this operator.
// evidence has what the caller knows, by fsid. It makes uncached reads unnecessary.
func Existing(
	ctx context.Context, k *kube.Client, fsids []string, evidence map[string]string,
) (map[string]string, error) {
	found := map[string]string{}
	for _, fsid := range fsids {
		found[fsid] = ""
	}
	note := func(fsid, format string, obj client.Object) {
		if known, asked := found[strings.TrimSpace(fsid)]; asked {
			found[strings.TrimSpace(fsid)] = cmp.Or(known, fmt.Sprintf(format, client.ObjectKeyFromObject(obj)))
		}
	}
	open := func() bool { return slices.Contains(slices.Collect(maps.Values(found)), "") }
	// The cache is enough to show that a cluster exists, but not that it is gone.
	for _, reader := range []client.Reader{k, k.Live} {
		var clusters cephv1.CephClusterList
		if !open() {
			return found, nil
		} else if err := reader.List(ctx, &clusters); err != nil {
			return nil, fmt.Errorf("list the CephClusters, to see whose disks may be wiped: %w", err)
		}
		for i := range clusters.Items {
			if cluster := &clusters.Items[i]; cluster.Status.Ceph != nil {
				note(cluster.Status.Ceph.FSID, "that cluster is the CephCluster %s", cluster)
			}
		}
		for fsid, why := range found {
			found[fsid] = cmp.Or(why, evidence[fsid])
		}
	}
	var identities, backups corev1.SecretList
	if err := errors.Join(k.Live.List(ctx, &identities, client.MatchingFields{"metadata.name": SecretName}),
		k.Live.List(ctx, &backups, client.HasLabels{LabelBackup})); err != nil {
		return nil, fmt.Errorf("list the clusters' identities, to see whose disks may be wiped: %w", err)
	}
	const advice = "; delete that Secret if the cluster's data is not needed"
	for i := range identities.Items {
		note(string(identities.Items[i].Data["fsid"]), "Secret %s has that cluster's identity"+advice, &identities.Items[i])
	}
	for i := range backups.Items {
		var content backup
		if json.Unmarshal(backups.Items[i].Data[keyBackup], &content) == nil {
			note(string(content.Secret["fsid"]), "Secret %s has a backup of that cluster's identity"+advice, &backups.Items[i])
		}
	}
	return found, nil
}
