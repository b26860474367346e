package identity

import (
	"context"
	"fmt"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"

	"github.com/rookery-io/rookery/internal/audit"
	"github.com/rookery-io/rookery/internal/ceph"
	"github.com/rookery-io/rookery/internal/daemon/ceph/scope"
	"github.com/rookery-io/rookery/internal/kube"
)

// catchUp replaces each part of an identity that is older than that part of its copy, as after a restore from an old backup.
func (id *Identity) catchUp(ctx context.Context, k *kube.Client, c scope.Cluster, endpoints *corev1.ConfigMap, copied *spare, former *Identity) error {
	var parts []string
	if monKey, adminKey := newerKey(id.MonKey, former.MonKey), newerKey(id.AdminKey, former.AdminKey); monKey != id.MonKey || adminKey != id.AdminKey {
		if err := id.SetKeys(ctx, k, monKey, adminKey); err != nil {
			return err
		}
		parts = append(parts, "keys")
	}
	// A copy is made only after the first quorum.
	if id.New {
		if err := id.MarkFormed(ctx, k); err != nil {
			return err
		}
	}
	if err := id.Raise(ctx, k, former.Versions); err != nil {
		return err
	}
	live, errLive := parseRecord(endpoints)
	other, errOther := parseRecord(&corev1.ConfigMap{Data: copied.Endpoints})
	if errLive == nil && errOther == nil && live.olderThan(other) {
		if err := k.Edit(ctx, endpoints, func() { endpoints.Data = copied.Endpoints }); err != nil {
			return err
		}
		parts = append(parts, "mons")
	}
	if len(parts) > 0 {
		audit.Note(ctx, "IdentityRecovered", "", "%s", fmt.Sprintf("the Secret %s and the ConfigMap %s had older %s than their copy in the Secret %s, and now have those of the copy",
			SecretName, EndpointsConfigMap, strings.Join(parts, " and "), SpareKey(c)))
	}
	return nil
}

func newerKey(live, copied string) string {
	if ceph.KeyCreated(copied).After(ceph.KeyCreated(live)) {
		return copied
	}
	return live
}

// olderThan relies on this: no mon id is given out twice, a mon that has left does not return, and restores are only added.
func (r *Record) olderThan(other *Record) bool {
	if r.MaxID != other.MaxID {
		return r.MaxID < other.MaxID
	}
	return len(r.Restored) < len(other.Restored) || slices.ContainsFunc(r.All(), func(m Mon) bool { return other.All().Find(m.ID) == nil })
}
