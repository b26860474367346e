package rgw

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"k8s.io/utils/ptr"

	cephv1 "github.com/rookery-io/rookery/api/ceph/v1"
	"github.com/rookery-io/rookery/internal/audit"
	"github.com/rookery-io/rookery/internal/ceph"
	"github.com/rookery-io/rookery/internal/kube"
	"github.com/rookery-io/rookery/internal/kube/status"
	"github.com/rookery-io/rookery/internal/rgwadmin"
)

// No namespace contains a slash, so no CephObjectStoreUser can adopt a user with this owner.
const dashboardOwner = "operator/dashboard"

func dashboardOption(name string) ceph.Option {
	return ceph.Option{Who: "mgr", Name: "mgr/dashboard/RGW_API_" + name + "_KEY"}
}

// ensureDashboardUser gives the Ceph dashboard a user in the store, or removes that user. The store works without the
// dashboard, so a failure only degrades the store.
func (s *Store) ensureDashboardUser(ctx context.Context, admin *rgwadmin.Client, r *status.Report) {
	if !s.Cluster.Spec.Dashboard.Enabled || admin == nil || !s.store.Spec.Protocols.Speaks("admin") {
		return
	}
	var unreachable status.Report
	access := Access{Kube: s.Kube, Store: s.store}.with(ctx, admin, &unreachable)
	if access.Admin == nil {
		return
	}
	if err := s.setDashboardUser(ctx, access.Admin); err != nil {
		r.Degrade("DashboardFailing", "the Ceph dashboard cannot be given access to the store: %v", err)
	}
}

func (s *Store) setDashboardUser(ctx context.Context, admin *rgwadmin.Client) error {
	config, errConfig := s.Client.Config(ctx)
	live, err := admin.User(ctx, cephv1.DashboardUser)
	wanted, errWanted := s.wantsDashboard(ctx)
	keys := rgwadmin.Keys{Access: config[dashboardOption("ACCESS")], Secret: config[dashboardOption("SECRET")]}
	switch err = errors.Join(errConfig, err, errWanted); {
	// With keys for each realm, the dashboard has created users of its own.
	case err != nil || strings.HasPrefix(keys.Access, "{") || (live == nil && !wanted):
		return err
	// Rook's user has no owner.
	case live != nil && (!live.System || cmp.Or(live.Owner(), dashboardOwner) != dashboardOwner):
		if !wanted {
			return nil
		}
		return fmt.Errorf("the user %s exists for another purpose; remove that user, or set "+
			"spec.gateway.dashboardEnabled to false", cephv1.DashboardUser)
	}

	ctx = audit.As(ctx, audit.Changes, "DashboardChanged", "user "+cephv1.DashboardUser,
		"changed the Ceph dashboard's access to the store, to match spec.gateway.dashboardEnabled")
	if wanted && (keys.Access == "" || keys.Secret == "") {
		keys = rgwadmin.NewKeys()
		if err := errors.Join(s.Client.SetConfig(ctx, dashboardOption("SECRET"), keys.Secret),
			s.Client.SetConfig(ctx, dashboardOption("ACCESS"), keys.Access)); err != nil {
			return err
		}
	}
	before, user := kube.Hash(live), cmp.Or(live, rgwadmin.NewUser(cephv1.DashboardUser, dashboardOwner))
	// In a CephObjectZone, the other keys are those of other clusters' dashboards.
	kept := slices.DeleteFunc(user.OwnKeys(), func(k rgwadmin.Keys) bool {
		return s.zone == nil || k.Access == keys.Access
	})
	if wanted {
		kept = append(kept, keys)
	}
	user.System = true
	switch user.SetKeys(kept...); {
	case len(kept) == 0:
		return admin.RemoveUser(ctx, user.ID)
	case kube.Hash(user) != before:
		return admin.SaveUser(ctx, user)
	default:
		return nil
	}
}

// wantsDashboard reports whether any store enables the dashboard that has the same users as this store.
func (s *Store) wantsDashboard(ctx context.Context) (bool, error) {
	enables := func(store *cephv1.CephObjectStore) bool { return ptr.Deref(store.Spec.Gateway.DashboardEnabled, true) }
	if s.zone == nil {
		return enables(s.store), nil
	}
	zones, err := zonesOfRealm(ctx, s.Kube, s.zone)
	var stores []*cephv1.CephObjectStore
	for i := 0; i < len(zones) && err == nil; i++ {
		var more []*cephv1.CephObjectStore
		more, err = StoresOf(ctx, s.Kube, zones[i])
		stores = append(stores, more...)
	}
	return slices.ContainsFunc(stores, enables), err
}
