package identity

import (
	"context"
	"errors"
	"slices"
	"strings"

	"github.com/google/uuid"
	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/rookery-io/rookery/internal/audit"
	"github.com/rookery-io/rookery/internal/ceph"
	"github.com/rookery-io/rookery/internal/kube"
)

// External describes an imported cluster, which this operator does not run.
type External struct {
	ceph.Target
	Mons Mons

	endpoints *corev1.ConfigMap
}

// IsAdmin reports whether the import includes the admin key.
func (e *External) IsAdmin() bool { return e.User == admin }

// LoadExternal reads an imported cluster, or returns nil before the import. The Secret and the ConfigMap belong to
// the user, so they get no label and no finalizer.
func LoadExternal(ctx context.Context, k *kube.Client, namespace string) (*External, error) {
	secret, hasSecret, errSecret := k.Named.Secret(ctx, namespace, SecretName)
	endpoints, hasEndpoints, errEndpoints := k.Named.ConfigMap(ctx, namespace, EndpointsConfigMap)
	if !hasSecret || !hasEndpoints {
		return nil, errors.Join(errSecret, errEndpoints)
	}
	value := func(key string) string { return strings.TrimSpace(string(secret.Data[key])) }
	user := "client." + strings.TrimPrefix(value("ceph-username"), "client.")
	e := &External{endpoints: endpoints, Target: ceph.Target{FSID: value("fsid"), User: user, Key: value("ceph-secret")}}
	// The import writes a placeholder if it has no admin key.
	if key := value("admin-secret"); ceph.KeyTypeOf(key) != "" {
		e.User, e.Key = admin, key
	}
	var ok bool
	switch e.Mons, ok = ParseEndpoints(endpoints.Data["data"]); {
	case uuid.Validate(e.FSID) != nil || ceph.KeyTypeOf(e.Key) == "" || e.User == "client.":
		return nil, damaged("Secret %s needs a valid fsid, and either admin-secret or ceph-username with ceph-secret; "+
			"import the cluster again", SecretName)
	case !ok:
		return nil, damaged(`the "data" entry of ConfigMap %s must list mons as NAME=IP:6789 or NAME=IP:3300; `+
			"import the cluster again", EndpointsConfigMap)
	}
	e.MonHost = e.Mons.Host()
	return e, nil
}

// UpdateMons stores the cluster's current mons, so that the cluster can be reached after the imported mons are
// replaced.
func (e *External) UpdateMons(ctx context.Context, k *kube.Client, members []ceph.MonEntry) error {
	var mons Mons
	v2Only := slices.ContainsFunc(e.Mons, func(m Mon) bool { return m.V2Only })
	for _, member := range members {
		if m := MonOf(member, v2Only); m.IP.IsValid() {
			mons = append(mons, m)
		}
	}
	if len(mons) == 0 {
		return nil
	}
	slices.SortFunc(mons, func(a, b Mon) int { return strings.Compare(a.ID, b.ID) })
	e.Mons = mons
	if e.endpoints.Data["data"] == mons.Endpoints() {
		return nil
	}
	patch := client.MergeFrom(e.endpoints.DeepCopy())
	e.endpoints.Data["data"] = mons.Endpoints()
	ctx = audit.As(ctx, audit.Changes, "Updated", "ConfigMap "+EndpointsConfigMap,
		"stored the mons %s in ConfigMap %s, because the external cluster's mons changed", mons.IDs(", "), EndpointsConfigMap)
	return k.Patch(ctx, e.endpoints, patch, client.FieldOwner(kube.FieldManager), client.DisableReadYourWritesConsistency)
}
