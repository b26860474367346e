package cluster

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	cephv1 "github.com/rookery-io/rookery/api/ceph/v1"
	"github.com/rookery-io/rookery/internal/ceph"
	"github.com/rookery-io/rookery/internal/daemon/ceph/csi"
	"github.com/rookery-io/rookery/internal/daemon/ceph/identity"
	"github.com/rookery-io/rookery/internal/daemon/ceph/mon"
	"github.com/rookery-io/rookery/internal/daemon/ceph/monitoring"
	"github.com/rookery-io/rookery/internal/daemon/ceph/scope"
	"github.com/rookery-io/rookery/internal/daemon/ceph/version"
	"github.com/rookery-io/rookery/internal/kube"
	"github.com/rookery-io/rookery/internal/kube/status"
)

// external connects to a cluster that runs elsewhere. It changes only the CSI drivers' users there, and only if it
// has the admin key.
func (s *steps) external(ctx context.Context) error {
	c, r := s.c, s.r
	if len(s.snap.DeploymentsOf(cephv1.ComponentMon)) > 0 {
		r.Stall("NotExternal", "this cluster has its own mons in this namespace; remove spec.external.enable")
		return nil
	}
	imported, err := identity.LoadExternal(ctx, s.Kube, c.Namespace)
	if imported == nil {
		if err == nil {
			r.Wait("WaitingForImport", "waiting for the Secret %s and the ConfigMap %s that describe the external cluster",
				identity.SecretName, identity.EndpointsConfigMap)
		}
		return err
	}
	c = c.With(imported.FSID, scope.Images{})
	s.c, s.st.Ceph = c, cmp.Or(s.st.Ceph, &cephv1.CephStatus{})
	s.st.Ceph.FSID = c.FSID
	client, err := s.Ceph.Get(ctx, c.Namespace, imported.Target)
	var seen ceph.Status
	if err == nil {
		seen, err = client.Status(ctx)
	}
	if notConnected := (*ceph.NotConnectedError)(nil); errors.As(err, &notConnected) {
		r.Wait("NotConnected", "%v, at %s as %s", notConnected, imported.Mons.Endpoints(), imported.User)
		describeOutage(s.st.Ceph, notConnected)
		return nil
	} else if err != nil {
		return err
	}
	versions, errVersions := client.Versions(ctx)
	monMap, errMons := client.MonMap(ctx)
	if err := cmp.Or(errVersions, errMons, imported.UpdateMons(ctx, s.Kube, monMap.Mons)); err != nil {
		return err
	}
	s.st.FirstQuorum = cmp.Or(s.st.FirstQuorum, new(metav1.Now()))
	describeHealth(c, &seen, versions, s.st.Ceph)
	s.st.Images = map[cephv1.Component]cephv1.ImageVersion{}
	for _, text := range slices.Sorted(maps.Keys(versions["mon"])) {
		if v, err := ceph.ParseVersion(text); err == nil {
			s.st.Images[cephv1.ComponentMon] = cephv1.ImageVersion{Version: v.String()}
			break
		}
	}
	r.ReadyMessage = fmt.Sprintf("connected to an external cluster of %s as %s",
		status.Count(len(imported.Mons), "mon"), imported.User)
	if imported.IsAdmin() && !r.Failed(s.externalUsers(ctx, client)) && c.Spec.CephVersion.Image != "" {
		err = s.prepareChildren(ctx, imported.Mons)
	}
	monitoring.EnsureExternal(ctx, s.Kube, c, client, r)
	s.describeToDrivers(ctx, imported.Mons, versions, r)
	return err
}

// externalUsers creates the CSI drivers' users, unless the import includes users.
func (s *steps) externalUsers(ctx context.Context, client *ceph.Client) error {
	secret, found, err := s.Kube.Named.Secret(ctx, s.c.Namespace, "rook-csi-rbd-node")
	imported := found && secret.Labels[kube.LabelManagedBy] != kube.ManagedBy
	// The imported Secrets may be missing only because they are being deleted together with the CephCluster.
	if err != nil || imported || (!found && s.obj.DeletionTimestamp != nil) {
		return err
	}
	s.st.Cephx = cmp.Or(s.st.Cephx, &cephv1.ClusterCephxStatus{})
	csi.EnsureExternalUsers(ctx, s.Kube, s.c, client, &s.st.Cephx.CSI, s.r)
	return nil
}

// prepareChildren maintains what the daemons of child resources need in order to run in this namespace.
func (s *steps) prepareChildren(ctx context.Context, mons identity.Mons) error {
	images, ok := version.Ensure(ctx, s.Kube, s.c, s.snap, identity.Versions{}, s.st, s.r)
	if !ok {
		return nil
	}
	s.c = s.c.With(s.c.FSID, images)
	s.st.Images[cephv1.ComponentChildren] = *s.st.Version
	return errors.Join(s.publishScripts(ctx), mon.PublishAddresses(ctx, s.Kube, s.c, &identity.Identity{}, mons))
}
