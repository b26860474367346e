// Package mon places, replaces and removes a cluster's monitors, and restores a quorum that was lost.
package mon

import (
	"context"
	"errors"
	"fmt"
	"net/netip"
	"slices"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/util/intstr"
	"sigs.k8s.io/controller-runtime/pkg/client"

	cephv1 "github.com/rookery-io/rookery/api/ceph/v1"
	"github.com/rookery-io/rookery/internal/audit"
	"github.com/rookery-io/rookery/internal/ceph"
	"github.com/rookery-io/rookery/internal/daemon/ceph/identity"
	"github.com/rookery-io/rookery/internal/daemon/ceph/scope"
	"github.com/rookery-io/rookery/internal/daemon/ceph/workload"
	"github.com/rookery-io/rookery/internal/kube"
	"github.com/rookery-io/rookery/internal/kube/status"
)

const (
	// ExitForeignStore is how mon.sh says that another cluster's store is in the way.
	ExitForeignStore = 65

	envIP           = "ROOK_MON_IP"
	envPort         = "ROOK_MON_PORT"
	keyFirstMons    = "first_mons"
	keyFirstCiphers = "first_ciphers"
)

func name(id string) scope.Name { return scope.Name{Type: cephv1.ComponentMon, ID: id} }

// Ensure returns the record of the cluster's mons, with their Services in place, after choosing them if the cluster is new.
// It returns nil while there are none.
func Ensure(ctx context.Context, k *kube.Client, c scope.Cluster, snap *scope.Snapshot, id *identity.Identity, r *status.Report) (record *identity.Record, err error) {
	if record, err = identity.LoadRecord(ctx, k, c); err != nil {
		return nil, err
	}
	if record == nil {
		if record, err = create(ctx, k, c, snap, id, r); record == nil {
			return nil, err
		}
	} else {
		if record.Mons[0].IP.Is6() != c.Spec.Network.IPv6() {
			r.Stall("FamilyFixed", "the mons have addresses such as %s, and cannot move to another family; put spec.network.ipFamily back", record.Mons[0].IP)
			return nil, err
		}
		for i := range record.Mons {
			m := &record.Mons[i]
			m.OnClaim, m.V2Only = m.OnClaim || usesClaim(snap.DeploymentOf(name(m.ID))), m.V2Only || c.Spec.Network.V2Only()
		}
		for _, m := range record.All() {
			if m.OnClaim {
				if err := ensureClaim(ctx, k, c, m.ID); err != nil {
					r.Degrade("ClaimNotChanged", "%v", err)
				}
			}
			// One address that is taken must not keep the other mons down.
			r.Failed(ensureService(ctx, k, c, &m))
		}
	}
	if id.New {
		err = removeCanaries(ctx, k, snap, nil)
	}
	return record, errors.Join(err, sweep(ctx, k, c, snap, record), Announce(ctx, k, c, id, record.Mons))
}

func create(ctx context.Context, k *kube.Client, c scope.Cluster, snap *scope.Snapshot, id *identity.Identity, r *status.Report) (record *identity.Record, err error) {
	var mons identity.Mons
	if len(snap.DeploymentsOf(cephv1.ComponentMon)) > 0 || !id.New {
		mons, err = fromDeployments(snap)
	} else {
		mons = placeFirst(ctx, k, c, snap, r)
	}
	for i := 0; i < len(mons) && err == nil; i++ {
		err = ensureService(ctx, k, c, &mons[i])
	}
	if mons == nil || err != nil {
		return nil, err
	}
	record = &identity.Record{Mons: mons}
	if err := record.Save(ctx, k, c); err != nil {
		return nil, err
	}
	audit.Note(ctx, "MonsPlaced", "", "%s", mons.Join(", ", func(m identity.Mon) string { return fmt.Sprintf("mon.%s is on %s", m.ID, where(&m)) }))
	return record, nil
}

// Services lists the mons' Services.
func Services(ctx context.Context, k *kube.Client, c scope.Cluster) ([]corev1.Service, error) {
	var list corev1.ServiceList
	err := k.List(ctx, &list, client.InNamespace(c.Namespace), client.MatchingLabels(labels(c)))
	return list.Items, err
}

// sweep removes what the record no longer has. Without its Service, a former mon that still runs cannot be reached.
func sweep(ctx context.Context, k *kube.Client, c scope.Cluster, snap *scope.Snapshot, record *identity.Record) error {
	services, err := Services(ctx, k, c)
	var objects []client.Object
	for i := range services {
		objects = append(objects, &services[i])
	}
	for _, d := range snap.DeploymentsOf(cephv1.ComponentMon) {
		objects = append(objects, d.DeepCopy())
	}
	for _, obj := range objects {
		if record.Retired(obj.GetLabels()[scope.LabelDaemonID]) {
			err = errors.Join(err, k.Remove(ctx, obj))
		}
	}
	if job := snap.Job(RestoreJob); job != nil && record.Restoring == "" {
		err = errors.Join(err, k.Remove(ctx, job))
	}
	return err
}

// fromDeployments rebuilds a lost record from the mons that are there.
func fromDeployments(snap *scope.Snapshot) (mons identity.Mons, err error) {
	lost := &identity.DamagedError{Message: fmt.Sprintf("the ConfigMap %s with the mons' addresses and nodes is gone; restore it from a backup", identity.EndpointsConfigMap)}
	for _, d := range snap.DeploymentsOf(cephv1.ComponentMon) {
		ip, err := netip.ParseAddr(workload.EnvOf(d, envIP))
		m := identity.Mon{ID: d.Labels[scope.LabelDaemonID], IP: ip, V2Only: workload.EnvOf(d, envPort) != "", OnClaim: usesClaim(d)}
		pod := &d.Spec.Template.Spec
		if node := snap.Node(pod.NodeSelector[corev1.LabelHostname]); node != nil && len(pod.NodeSelector) > 0 {
			m.Node = nodeOf(node)
		}
		if err != nil || (m.Node.Hostname == "" && (!m.OnClaim || pod.HostNetwork)) {
			return nil, lost
		}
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

// Announce tells daemons where the mons are. They read it at each start, so no template depends on it.
func Announce(ctx context.Context, k *kube.Client, c scope.Cluster, id *identity.Identity, mons identity.Mons) error {
	first, ciphers := "", ""
	if id.New {
		first = mons.Join(" ", func(m identity.Mon) string { return m.ID + "=" + m.Address() })
		// Allowing it later changes the mon map, and so costs an election.
		if old := cephv1.KeyTypeAES; ceph.KeyTypeOf(id.MonKey) != old && c.CSIKeyType() == old && c.Spec.Security.Cephx.Permits(old) && !c.Spec.CSI.SkipUserCreation {
			ciphers = "aes,aes256k"
		}
	}
	_, err := kube.Apply(ctx, k, &corev1.Secret{ObjectMeta: c.Owner().Meta(scope.ConnectionSecret), Type: scope.SecretType, Data: map[string][]byte{
		"mon_host":            []byte(mons.Host()),
		"mon_initial_members": []byte(mons.Join(",", func(m identity.Mon) string { return m.ID })),
		keyFirstMons:          []byte(first),
		keyFirstCiphers:       []byte(ciphers),
	}})
	return err
}

// ensureService keeps the Service whose cluster IP is the mon's address, and gives a new mon that address.
// The Service has no owner: were it collected, the address could go to someone else.
func ensureService(ctx context.Context, k *kube.Client, c scope.Cluster, m *identity.Mon) error {
	if m.OnHost() {
		return nil
	}
	desired := newService(c, m)
	if m.IP.IsValid() {
		live := &corev1.Service{}
		found, err := k.FindLive(ctx, desired.Namespace, desired.Name, live)
		if err != nil {
			return err
		}
		if found && live.Spec.ClusterIP != m.IP.String() {
			// A restore from a backup gives a Service a new address, and the mon's store has the old address.
			if err := k.Remove(ctx, live); err != nil {
				return err
			}
			audit.Note(ctx, "ServiceReplaced", "", "the Service %s had the address %s, and is created again with %s, the address of mon.%s", live.Name, live.Spec.ClusterIP, m.IP, m.ID)
			found = false
		}
		if !found {
			claim := desired.DeepCopy()
			claim.Spec.ClusterIP = m.IP.String()
			if err := k.Add(ctx, claim); err != nil {
				return err
			}
		}
	}
	live, err := kube.Apply(ctx, k, desired)
	if err != nil || m.IP.IsValid() {
		return err
	}
	m.IP, err = netip.ParseAddr(live.Spec.ClusterIP)
	return err
}

func newService(c scope.Cluster, m *identity.Mon) *corev1.Service {
	id := m.ID
	var served []corev1.ServicePort
	for _, p := range ports(m) {
		served = append(served, corev1.ServicePort{Name: p.Name, Protocol: p.Protocol, Port: p.ContainerPort, TargetPort: intstr.FromInt32(p.ContainerPort)})
	}
	meta := c.UnownedMeta(name(id).Deployment())
	meta.Labels = kube.Merge(c.Owner().DaemonLabels(name(id)), labels(c), c.OperatorLabels())
	return &corev1.Service{ObjectMeta: meta, Spec: corev1.ServiceSpec{
		Selector: map[string]string{
			scope.LabelApp: name(id).App(), scope.LabelCluster: c.Namespace, scope.LabelDaemonID: id, "mon": id, "mon_cluster": c.Namespace,
		},
		Ports:      served,
		IPFamilies: append(c.IPFamilies(), corev1.IPv4Protocol)[:1],
		// A mon is ready only in a quorum, which it needs this address to join.
		PublishNotReadyAddresses: true,
	}}
}

func labels(c scope.Cluster) map[string]string {
	return map[string]string{"mon_cluster": c.Namespace, "mon_daemon": "true"}
}

// Daemons describes the mons. Ceph's status is nil while there is no quorum.
func Daemons(c scope.Cluster, snap *scope.Snapshot, id *identity.Identity, record *identity.Record, seen *ceph.Status) []workload.Daemon {
	mons := record.All()
	daemons := make([]workload.Daemon, len(mons))
	for i, m := range mons {
		n := name(m.ID)
		pod := workload.For(c, n.Type).NewDaemonPod(n, labels(c))
		pod.MountKeyring(identity.MonKeyringSecret)
		pod.RestartOnKeyChange(id.MonKey)
		pod.Env(envIP, m.IP.String())
		pod.Env("ROOK_DATA_DIR", c.HostPath())
		pod.EnvFromSecret("ROOK_FIRST_MONS", scope.ConnectionSecret, keyFirstMons)
		pod.EnvFromSecret("ROOK_FIRST_CIPHERS", scope.ConnectionSecret, keyFirstCiphers)
		house(c, pod, &m)
		daemons[i] = workload.Daemon{Name: n, Desired: pod.Deployment(n, snap, scope.LabelDaemonID, "mon", "mon_cluster"), New: i >= len(record.Mons)}
		if seen != nil {
			daemons[i].InCeph = workload.StateOf(slices.Contains(seen.Quorum, m.ID))
		}
	}
	return daemons
}
