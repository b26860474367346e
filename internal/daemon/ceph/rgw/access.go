package rgw

import (
	"context"
	"errors"
	"net/http"
	"net/netip"

	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	cephv1 "github.com/rookery-io/rookery/api/ceph/v1"
	"github.com/rookery-io/rookery/internal/kube"
	"github.com/rookery-io/rookery/internal/kube/status"
	"github.com/rookery-io/rookery/internal/rgwadmin"
)

// connect returns the operator's client for a store, over HTTPS if possible. It returns nil until the store is set up.
func connect(ctx context.Context, k *kube.Client, store *cephv1.CephObjectStore) (admin *rgwadmin.Client, err error) {
	if IsExternal(store) {
		return connectExternal(ctx, k, store)
	}
	service := &corev1.Service{}
	_, errService := k.Find(ctx, store.Namespace, serviceName(store), service)
	keys, errSecret := operatorKeys(ctx, k, store)
	ip, _ := netip.ParseAddr(service.Spec.ClusterIP) // checked below
	if keys.Access != "" && ip.IsValid() && store.Status.Realm != "" {
		for _, port := range service.Spec.Ports {
			if secure := len(store.Status.Certificates) > 0; secure == (port.Name == "https") {
				admin = &rgwadmin.Client{
					Address: netip.AddrPortFrom(ip, uint16(port.Port)), //nolint:gosec // the API server has checked the range
					Keys:    keys, Certificates: store.Status.Certificates, Namespace: store.Namespace,
				}
			}
		}
	}
	return admin, errors.Join(errService, errSecret)
}

// operatorKeys returns no keys while they are missing. In a CephObjectZone, the operator uses the realm's system user,
// because all zones of a realm have the same users.
func operatorKeys(ctx context.Context, k *kube.Client, store *cephv1.CephObjectStore) (rgwadmin.Keys, error) {
	if store.ZoneName() == "" {
		secret := &corev1.Secret{}
		_, err := k.Find(ctx, store.Namespace, operatorSecret(store), secret)
		return keysIn(secret), err
	}
	zone := &cephv1.CephObjectZone{}
	if _, err := k.Find(ctx, store.Namespace, store.ZoneName(), zone); zone.Status.Realm == "" {
		return rgwadmin.Keys{}, err
	}
	return realmKeys(ctx, k, store.Namespace, zone.Status.Realm)
}

// Access is how the reconciler of a user, an account, a topic or an OBC reaches its store.
type Access struct {
	Kube *kube.Client
	// Store is nil if it does not exist or could not be read. NoStore is true only if it does not exist.
	Store   *cephv1.CephObjectStore
	NoStore bool
	// Admin is nil if the store's gateways cannot be used yet.
	Admin *rgwadmin.Client
	// ZoneGroup is the name of the store's zone group. It is set together with Admin.
	ZoneGroup string
}

// Reach connects to a store. If it returns no Admin, the report says why.
func Reach(ctx context.Context, k *kube.Client, key client.ObjectKey, r *status.Report) Access {
	store := &cephv1.CephObjectStore{}
	switch found, err := k.Find(ctx, key.Namespace, key.Name, store); {
	case r.Failed(err):
		return Access{Kube: k}
	case !found:
		r.Wait("NoStore", "waiting for the CephObjectStore %s", key)
		return Access{Kube: k, NoStore: true}
	case !store.Spec.Protocols.Speaks("admin"):
		r.Stall("NoAdminAPI", "the CephObjectStore %s does not serve the admin API; add admin to its "+
			"spec.protocols.enableAPIs", key)
		return Access{Kube: k, Store: store}
	}
	access := Access{Kube: k, Store: store}
	switch admin, err := connect(ctx, k, store); {
	case r.Failed(err):
	case admin == nil || store.Status.FirstReady == nil:
		r.Wait("WaitingForStore", "waiting for the CephObjectStore %s to become Ready", key)
	default:
		return access.with(ctx, admin, r)
	}
	return access
}

// with adds the client. In a CephObjectZone it asks the gateways for the master zone each time, because another cluster
// can promote its zone at any moment.
func (a Access) with(ctx context.Context, admin *rgwadmin.Client, r *status.Report) Access {
	if a.Store.ZoneName() == "" {
		// Ceph finds a topic by its name alone, so a wrong zone group does no harm for an external store.
		a.Admin, a.ZoneGroup = admin, a.Store.Name
		return a
	}
	period, err := admin.Period(ctx)
	if rgwadmin.HasStatus(err, http.StatusForbidden) {
		r.Wait("WaitingForSync", "waiting for the zone %s to copy the realm's users from the master zone",
			a.Store.ZoneName())
		r.Poll()
		return a
	}
	if r.Failed(err) {
		return a
	}
	zone, group := period.ZoneNamed(a.Store.ZoneName())
	if zone.ID != period.MasterID {
		if admin.Authorities, err = authorities(ctx, a.Kube, a.Store); r.Failed(err) {
			return a
		}
		admin.Master = admin.Peer(period.ZoneWithID(period.MasterID))
	}
	a.Admin, a.ZoneGroup = admin, group.Name
	return a
}

// HasSynced reports whether the store accepts a user's keys yet. If not, the report says why.
func (a Access) HasSynced(ctx context.Context, id string, keys rgwadmin.Keys, r *status.Report) bool {
	synced, err := a.Admin.HasSynced(ctx, id, keys)
	if !r.Failed(err) && !synced {
		r.Wait("WaitingForSync", "waiting for the zone %s to copy the user from the master zone", a.Store.ZoneName())
		r.Poll()
	}
	return synced
}
