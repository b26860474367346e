package identity

import (
	"context"
	"errors"
	"fmt"
	"net/netip"
	"slices"
	"strings"

	"github.com/google/uuid"
	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/rookery-io/rookery/internal/ceph"
	"github.com/rookery-io/rookery/internal/kube"
)

// External is what an import has left for a cluster that something else runs.
type External struct {
	ceph.Target
	Mons Mons

	endpoints *corev1.ConfigMap
}

// IsAdmin reports whether the import gave the administrator's key.
func (e *External) IsAdmin() bool { return e.User == admin }

// LoadExternal reads an import; nil if it has not been made. The objects are the user's, and get neither label nor finalizer.
func LoadExternal(ctx context.Context, k *kube.Client, namespace string) (*External, error) {
	secret, hasSecret, errSecret := k.Named.Secret(ctx, namespace, SecretName)
	endpoints, hasEndpoints, errEndpoints := k.Named.ConfigMap(ctx, namespace, EndpointsConfigMap)
	if !hasSecret || !hasEndpoints {
		return nil, errors.Join(errSecret, errEndpoints)
	}
	value := func(key string) string { return strings.TrimSpace(string(secret.Data[key])) }
	e := &External{endpoints: endpoints, Target: ceph.Target{FSID: value("fsid"), User: "client." + strings.TrimPrefix(value("ceph-username"), "client."), Key: value("ceph-secret")}}
	// The import writes a placeholder where it has no such key.
	if key := value("admin-secret"); ceph.KeyTypeOf(key) != "" {
		e.User, e.Key = admin, key
	}
	var ok bool
	switch e.Mons, ok = ParseEndpoints(endpoints.Data["data"]); {
	case uuid.Validate(e.FSID) != nil || ceph.KeyTypeOf(e.Key) == "" || e.User == "client.":
		return nil, &DamagedError{fmt.Sprintf("the Secret %s needs a valid fsid, and ceph-username with ceph-secret, or admin-secret; import the cluster again", SecretName)}
	case !ok:
		return nil, &DamagedError{fmt.Sprintf("the entry data of the ConfigMap %s must list mons as NAME=IP:6789 or NAME=IP:3300; import the cluster again", EndpointsConfigMap)}
	}
	e.MonHost = e.Mons.Host()
	return e, nil
}

// Follow stores the mons that the cluster now has, so that it can be found after those of the import are gone.
func (e *External) Follow(ctx context.Context, k *kube.Client, members []ceph.MonAddresses) error {
	var mons Mons
	v2Only := slices.ContainsFunc(e.Mons, func(m Mon) bool { return m.V2Only })
	for _, member := range members {
		m, speaksV1 := Mon{ID: member.Name}, false
		for _, address := range member.Public.All {
			if at, err := netip.ParseAddrPort(address.Addr); err == nil && (at.Port() == PortV1 || at.Port() == PortV2) {
				m.IP, speaksV1 = at.Addr(), speaksV1 || at.Port() == PortV1
			}
		}
		if m.V2Only = v2Only || !speaksV1; m.IP.IsValid() {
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
	return k.Patch(ctx, e.endpoints, patch, client.FieldOwner(kube.FieldManager), client.DisableReadYourWritesConsistency)
}
