// Package mon places, replaces and removes a cluster's monitors, and restores a lost quorum.
package mon

import (
	"cmp"
	"context"
	"errors"
	"net/netip"
	"slices"

	corev1 "k8s.io/api/core/v1"

	cephv1 "github.com/rookery-io/rookery/api/ceph/v1"
	"github.com/rookery-io/rookery/internal/audit"
	"github.com/rookery-io/rookery/internal/ceph"
	"github.com/rookery-io/rookery/internal/daemon/ceph/export"
	"github.com/rookery-io/rookery/internal/daemon/ceph/identity"
	"github.com/rookery-io/rookery/internal/daemon/ceph/scope"
	"github.com/rookery-io/rookery/internal/daemon/ceph/workload"
	"github.com/rookery-io/rookery/internal/kube"
	"github.com/rookery-io/rookery/internal/kube/job"
	"github.com/rookery-io/rookery/internal/kube/status"
)

func name(id string) scope.Name { return scope.Name{Type: cephv1.ComponentMon, ID: id} }

// reconciler does the I/O of one reconcile.
type reconciler struct {
	kube   *kube.Client
	c      scope.Cluster
	snap   *scope.Snapshot
	record *identity.Record
	// ceph is set only for changes of membership, and services only for the cleanup.
	ceph     *ceph.Client
	services []corev1.Service
}

func (m *reconciler) jobs() job.Runner {
	return m.snap.JobRunner(m.kube)
}

func (m *reconciler) perform(ctx context.Context, o op) (err error) {
	switch o.verb {
	case saveRecord:
		return m.record.Replace(ctx, m.kube, m.c, o.record)
	case removeFromMonMap:
		return m.ceph.RemoveMon(ctx, o.id)
	case setTiebreaker:
		return m.ceph.SetTiebreaker(ctx, o.id)
	case deleteRestoreJob:
		return m.jobs().Delete(ctx, RestoreJob)
	default: // stopMon and deleteMon
		for i := range m.services {
			if o.verb == deleteMon && m.services[i].Labels[scope.LabelDaemonID] == o.id {
				err = errors.Join(err, export.RemoveService(ctx, m.kube, m.c, &m.services[i]))
			}
		}
		for _, d := range m.snap.DeploymentsOf(cephv1.ComponentMon) {
			if d.Labels[scope.LabelDaemonID] == o.id {
				err = errors.Join(err, m.kube.Remove(ctx, d))
			}
		}
		return err
	}
}

// Ensure returns the record of the cluster's mons, and maintains their Services and PVCs. For a new cluster it
// places the mons first, and returns nil until they all have a node. No mon may be started if it returns an error.
func Ensure(
	ctx context.Context, k *kube.Client, c scope.Cluster, snap *scope.Snapshot, id *identity.Identity, r *status.Report,
) (record *identity.Record, err error) {
	m := &reconciler{kube: k, c: c, snap: snap}
	switch m.record, err = identity.LoadRecord(ctx, k, c); {
	case err != nil:
	case m.record == nil:
		m.record, err = m.createRecord(ctx, id.New, r)
	case m.record.Mons[0].IP.Is6() != c.Spec.Network.IPv6():
		r.Stall("FamilyFixed", "the mons have addresses such as %s, and cannot move to another IP family; "+
			"undo the change to spec.network.ipFamily", m.record.Mons[0].IP)
		m.record = nil
	default:
		m.record.DRBD = cmp.Or(m.readDRBD(ctx, r.Degrade), m.record.DRBD)
		m.ensureServicesAndPVCs(ctx, r)
	}
	if m.record == nil || err != nil {
		return nil, err
	}
	if id.New {
		err = m.deletePlaceholders(ctx)
	}
	return m.record, errors.Join(err, m.cleanUp(ctx), PublishAddresses(ctx, k, c, id, m.record.ForClients()))
}

func (m *reconciler) createRecord(ctx context.Context, newCluster bool, r *status.Report) (*identity.Record, error) {
	record, why := &identity.Record{}, "the cluster is new"
	var err error
	if record.DRBD = m.readDRBD(ctx, r.Wait); record.DRBD == nil && m.c.Spec.Mon.FloatingID() != "" {
		return nil, err
	}
	if newCluster && len(deploymentIDs(m.snap)) == 0 {
		record.Mons, record.ZoneType = m.placeFirst(ctx, r), m.c.Spec.Mon.ZoneType()
	} else {
		record.Mons, err = monsFromDeployments(m.snap)
		why = "the ConfigMap was missing"
	}
	for i := 0; i < len(record.Mons) && err == nil; i++ {
		if err = m.detectExport(ctx, &record.Mons[i]); err == nil {
			err = m.ensureService(audit.Record(ctx), &record.Mons[i], r)
		}
	}
	if record.Mons == nil || err != nil || slices.ContainsFunc(record.Mons, lacksAddress) {
		return nil, err
	}
	list := record.Mons.Join(", ", func(m identity.Mon) string { return "mon." + m.ID + " on " + location(&m) })
	subject := "ConfigMap " + identity.EndpointsConfigMap
	ctx = audit.As(ctx, audit.Starts, "MonsPlaced", subject, "recorded %s in %s, because %s", list, subject, why)
	return record, record.Save(ctx, m.kube, m.c)
}

func (m *reconciler) ensureServicesAndPVCs(ctx context.Context, r *status.Report) {
	for i := range m.record.Mons {
		mon := &m.record.Mons[i]
		mon.OnPVC = mon.OnPVC || mountsPVC(m.snap.DeploymentOf(name(mon.ID)))
		mon.V2Only = mon.V2Only || m.c.Spec.Network.V2Only()
		// Without this check, an exported Service of Rook's would be replaced, because it lacks the mon's address.
		if r.Failed(m.detectExport(ctx, mon)) {
			return
		}
	}
	for _, mon := range m.record.All() {
		if mon.OnPVC {
			if err := m.ensurePVC(ctx, mon.ID, mon.Node.Zone); err != nil {
				r.Degrade("ClaimNotChanged", "%v", err)
			}
		}
		// If one mon's address is taken, the other mons must still start.
		r.Failed(m.ensureService(ctx, &mon, r))
	}
}

func (m *reconciler) cleanUp(ctx context.Context) (err error) {
	m.services, err = Services(ctx, m.kube, m.c)
	existing := deploymentIDs(m.snap)
	for i := range m.services {
		existing = append(existing, m.services[i].Labels[scope.LabelDaemonID])
	}
	for _, step := range planCleanup(m.record, existing) {
		err = errors.Join(err, m.perform(audit.With(ctx, step.Action), step.Op))
	}
	return err
}

func deploymentIDs(snap *scope.Snapshot) (ids []string) {
	for _, d := range snap.DeploymentsOf(cephv1.ComponentMon) {
		ids = append(ids, d.Labels[scope.LabelDaemonID])
	}
	return ids
}

// monsFromDeployments rebuilds the members of a lost record.
func monsFromDeployments(snap *scope.Snapshot) (mons identity.Mons, err error) {
	lost := &identity.DamagedError{Message: "ConfigMap " + identity.EndpointsConfigMap +
		" with the mons' addresses and nodes is missing; restore it from a backup"}
	for _, d := range snap.DeploymentsOf(cephv1.ComponentMon) {
		ip, err := netip.ParseAddr(workload.EnvOf(d, envIP))
		m := identity.Mon{
			ID: d.Labels[scope.LabelDaemonID], IP: ip, V2Only: workload.EnvOf(d, envPort) != "", OnPVC: mountsPVC(d),
			Floating: d.Labels[scope.LabelApp] == floatingApp,
		}
		pod := &d.Spec.Template.Spec
		if node := snap.Node(pod.NodeSelector[corev1.LabelHostname]); node != nil && len(pod.NodeSelector) > 0 {
			m.Node = monNode(node)
		}
		if err != nil || (m.Node.Hostname == "" && !m.Floating && (!m.OnPVC || pod.HostNetwork)) {
			return nil, lost
		}
		m.Node.Zone = d.Labels[labelZone]
		if pod.HostNetwork {
			m.Node.Address = ip.String()
		}
		mons = append(mons, m)
	}
	if len(mons) == 0 {
		return nil, lost
	}
	return mons, nil
}

// PublishAddresses stores the mons' addresses in the Secret that daemons read at each start, to keep them out of pod
// templates.
func PublishAddresses(
	ctx context.Context, k *kube.Client, c scope.Cluster, id *identity.Identity, mons identity.Mons,
) error {
	const aes = cephv1.KeyTypeAES
	firstMons, firstCiphers := "", ""
	if id.New {
		firstMons = mons.Join(" ", func(m identity.Mon) string { return m.ID + "=" + m.Address() })
		// Allowing aes later would change the mon map, which causes an election.
		csiNeedsAES := c.CSIKeyType() == aes && c.Spec.Security.Cephx.Permits(aes) && !c.Spec.CSI.SkipUserCreation
		if csiNeedsAES && ceph.KeyTypeOf(id.MonKey) != aes {
			firstCiphers = "aes,aes256k"
		}
	}
	_, err := kube.Apply(audit.Record(ctx), k, &corev1.Secret{
		ObjectMeta: c.Owner().Meta(scope.ConnectionSecret), Type: scope.SecretType, Data: map[string][]byte{
			"mon_host":            []byte(mons.Host()),
			scope.KeyCephConf:     []byte("[global]\nmon_host = " + mons.Host() + "\nkeyring = /etc/ceph/keyring\n"),
			"mon_initial_members": []byte(mons.IDs(",")),
			keyFirstMons:          []byte(firstMons),
			keyFirstCiphers:       []byte(firstCiphers),
		},
	})
	return err
}
