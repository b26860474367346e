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
	"github.com/rookery-io/rookery/internal/daemon/ceph/scope"
	"github.com/rookery-io/rookery/internal/daemon/ceph/version"
	"github.com/rookery-io/rookery/internal/kube"
	"github.com/rookery-io/rookery/internal/kube/status"
)

// external connects to a cluster that something else runs. It changes nothing there but, as the administrator, the CSI drivers' users.
func (p *pass) external(ctx context.Context) error {
	c, r := p.c, p.r
	if len(p.snap.DeploymentsOf(cephv1.ComponentMon)) > 0 {
		r.Stall("NotExternal", "this cluster's own mons run here; take spec.external.enable out again")
		return nil
	}
	imported, err := identity.LoadExternal(ctx, p.kube, c.Namespace)
	if imported == nil {
		if err == nil {
			r.Wait("WaitingForImport", "waiting for the Secret %s and the ConfigMap %s that describe the external cluster", identity.SecretName, identity.EndpointsConfigMap)
		}
		return err
	}
	c = c.With(imported.FSID, scope.Images{})
	p.c, p.st.Ceph = c, cmp.Or(p.st.Ceph, &cephv1.CephStatus{})
	p.st.Ceph.FSID = c.FSID
	client, err := p.conns.Get(ctx, c.Namespace, imported.Target)
	var seen ceph.Status
	if err == nil {
		seen, err = client.Status(ctx)
	}
	if notConnected := (*ceph.NotConnectedError)(nil); errors.As(err, &notConnected) {
		r.Wait("NotConnected", "%v, at %s as %s", notConnected, imported.Mons.Endpoints(), imported.User)
		describeOutage(p.st.Ceph, notConnected)
		return nil
	} else if err != nil {
		return err
	}
	versions, errVersions := client.Versions(ctx)
	members, errMembers := client.MonAddresses(ctx)
	if err := cmp.Or(errVersions, errMembers, imported.Follow(ctx, p.kube, members)); err != nil {
		return err
	}
	p.st.FirstQuorum = cmp.Or(p.st.FirstQuorum, new(metav1.Now()))
	describeHealth(c, &seen, versions, p.st.Ceph)
	p.st.Images = map[cephv1.Component]cephv1.ImageVersion{}
	for _, text := range slices.Sorted(maps.Keys(versions["mon"])) {
		if v, err := ceph.ParseVersion(text); err == nil {
			p.st.Images[cephv1.ComponentMon] = cephv1.ImageVersion{Version: v.String()}
			break
		}
	}
	r.ReadyMessage = fmt.Sprintf("connected to an external cluster of %s as %s", status.Count(len(imported.Mons), "mon"), imported.User)
	if imported.IsAdmin() && !r.Failed(p.externalUsers(ctx, client)) && c.Spec.CephVersion.Image != "" {
		err = p.hostChildren(ctx, imported.Mons)
	}
	p.describeToDrivers(ctx, imported.Mons, versions, r)
	return err
}

// externalUsers gives the drivers their users, unless the import has brought its own.
func (p *pass) externalUsers(ctx context.Context, client *ceph.Client) error {
	secret, found, err := p.kube.Named.Secret(ctx, p.c.Namespace, "rook-csi-rbd-node")
	// The import's Secrets may be missing only because they are being deleted along with the CephCluster.
	if err != nil || (found && secret.Labels[kube.LabelManagedBy] != kube.ManagedBy) || (!found && p.obj.DeletionTimestamp != nil) {
		return err
	}
	p.st.Cephx = cmp.Or(p.st.Cephx, &cephv1.ClusterCephxStatus{})
	csi.EnsureExternalUsers(ctx, p.kube, p.c, client, &p.st.Cephx.CSI, p.r)
	return nil
}

// hostChildren keeps what the daemons of child resources need to run here.
func (p *pass) hostChildren(ctx context.Context, mons identity.Mons) error {
	images, ok := version.Ensure(ctx, p.kube, p.c, p.snap, identity.Versions{}, p.st, p.r)
	if !ok {
		return nil
	}
	p.c = p.c.With(p.c.FSID, images)
	p.st.Images[cephv1.ComponentChildren] = *p.st.Version
	return errors.Join(p.publishScripts(ctx), mon.Announce(ctx, p.kube, p.c, &identity.Identity{}, mons))
}
