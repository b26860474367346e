package mon

import (
	"context"
	"net/netip"
	"slices"
	"strconv"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/rookery-io/rookery/internal/audit"
	"github.com/rookery-io/rookery/internal/ceph"
	"github.com/rookery-io/rookery/internal/daemon/ceph/identity"
	"github.com/rookery-io/rookery/internal/daemon/ceph/scope"
	"github.com/rookery-io/rookery/internal/daemon/ceph/workload"
	"github.com/rookery-io/rookery/internal/kube"
)

const (
	// ExitForeignStore is the exit code of mon.sh when the node has a mon store of another cluster.
	ExitForeignStore = 65

	envIP           = "ROOK_MON_IP"
	envPort         = "ROOK_MON_PORT"
	keyFirstMons    = "first_mons"
	keyFirstCiphers = "first_ciphers"
)

func labels(c scope.Cluster) map[string]string {
	return map[string]string{"mon_cluster": c.Namespace, "mon_daemon": "true"}
}

// Daemons describes the mons for the rollout. seen is nil while there is no quorum.
func Daemons(
	c scope.Cluster, snap *scope.Snapshot, id *identity.Identity, record *identity.Record, seen *ceph.Status,
) (daemons []workload.Daemon) {
	for i, m := range record.All() {
		n := name(m.ID)
		pod := workload.For(c, n.Type).NewDaemonPod(n, labels(c))
		pod.MountKeyring(identity.MonKeyringSecret)
		pod.RestartOnKeyChange(id.MonKey)
		pod.Env(envIP, m.IP.String())
		pod.Env("ROOK_DATA_DIR", c.HostPath())
		pod.EnvFromSecret("ROOK_FIRST_MONS", scope.ConnectionSecret, keyFirstMons)
		pod.EnvFromSecret("ROOK_FIRST_CIPHERS", scope.ConnectionSecret, keyFirstCiphers)
		setNodeNetworkAndStore(c, pod, &m)
		desired := pod.Deployment(n, snap, scope.LabelDaemonID, "mon", "mon_cluster")
		daemons = append(daemons, workload.Daemon{Name: n, Desired: desired, New: i >= len(record.Mons)})
		if seen != nil {
			daemons[i].InCeph = workload.StateOf(slices.Contains(seen.Quorum, m.ID))
		}
	}
	return daemons
}

func setNodeNetworkAndStore(c scope.Cluster, pod *workload.Pod, m *identity.Mon) {
	pod.SetHostNetwork(m.OnHost())
	pod.Container().Ports = ports(m.V2Only)
	if m.OnHost() {
		pod.Env("ROOK_MON_ON_HOST", "true")
	}
	if m.V2Only {
		pod.Env(envPort, strconv.Itoa(identity.PortV2))
	}
	if m.Node.Hostname != "" {
		pod.PinToNode(m.Node.Hostname)
	} else {
		kube.Place(&pod.Spec, spread(c, nil))
	}
	store := corev1.VolumeMount{Name: "store", MountPath: "/var/lib/ceph/mon/ceph-" + m.ID}
	if m.OnPVC {
		store.SubPath = "data"
		pod.Mount(store, pvcSource(m.ID))
		return
	}
	pod.Mount(store, kube.HostDir(c.HostPath("mon-"+m.ID, "data")))
	dataDir := corev1.VolumeMount{Name: "data-dir", MountPath: "/rookery/data-dir", ReadOnly: true}
	pod.Mount(dataDir, kube.HostDir(c.HostPath()))
}

func ports(v2Only bool) []corev1.ContainerPort {
	v2 := corev1.ContainerPort{Name: "tcp-msgr2", Protocol: corev1.ProtocolTCP, ContainerPort: identity.PortV2}
	if v2Only {
		return []corev1.ContainerPort{v2}
	}
	return []corev1.ContainerPort{{Name: "tcp-msgr1", Protocol: corev1.ProtocolTCP, ContainerPort: identity.PortV1}, v2}
}

func pvcSource(id string) corev1.VolumeSource {
	pvc := &corev1.PersistentVolumeClaimVolumeSource{ClaimName: name(id).Deployment()}
	return corev1.VolumeSource{PersistentVolumeClaim: pvc}
}

func mountsPVC(d *appsv1.Deployment) bool {
	return d != nil && slices.ContainsFunc(d.Spec.Template.Spec.Volumes, func(v corev1.Volume) bool {
		return v.PersistentVolumeClaim != nil && v.PersistentVolumeClaim.ClaimName == d.Name
	})
}

// ensurePVC creates or expands a mon's PVC, if the spec has a template.
func (m *reconciler) ensurePVC(ctx context.Context, id string) error {
	template := m.c.Spec.Mon.VolumeClaimTemplate.DeepCopy()
	if template == nil {
		return nil
	}
	if template.Spec.Resources.Requests.Storage().IsZero() {
		template.Spec.Resources.Requests = corev1.ResourceList{corev1.ResourceStorage: resource.MustParse("10Gi")}
	}
	n, live := name(id), &corev1.PersistentVolumeClaim{}
	desired := workload.NewPVC(m.c, n.Deployment(), template, corev1.PersistentVolumeFilesystem,
		m.c.Owner().DaemonLabels(n))
	switch found, err := m.kube.FindLive(ctx, desired.Namespace, desired.Name, live); {
	case err != nil:
		return err
	case found:
		return m.kube.ExpandPVC(ctx, live, desired)
	default:
		return m.kube.Add(ctx, desired)
	}
}

// Services lists the mons' Services.
func Services(ctx context.Context, k *kube.Client, c scope.Cluster) ([]corev1.Service, error) {
	var list corev1.ServiceList
	err := k.List(ctx, &list, client.InNamespace(c.Namespace), client.MatchingLabels(labels(c)))
	return list.Items, err
}

// ensureService maintains the Service whose cluster IP is the mon's address. A new mon gets its address from it.
func (m *reconciler) ensureService(ctx context.Context, mon *identity.Mon) error {
	if mon.OnHost() {
		return nil
	}
	desired := newService(m.c, mon)
	if mon.IP.IsValid() {
		live := &corev1.Service{}
		found, err := m.kube.FindLive(ctx, desired.Namespace, desired.Name, live)
		if found && live.Spec.ClusterIP != mon.IP.String() {
			// A Service that is restored from a backup gets a new address, but the mons' stores have the old address.
			ctx = audit.As(ctx, audit.Changes, "ServiceReplaced", "Service "+live.Name,
				"replaced Service %s, because it had the address %s, and the address of mon.%s is %s",
				live.Name, live.Spec.ClusterIP, mon.ID, mon.IP)
			found, err = false, m.kube.Remove(ctx, live)
		}
		if !found && err == nil {
			withAddress := desired.DeepCopy()
			withAddress.Spec.ClusterIP = mon.IP.String()
			err = m.kube.Add(ctx, withAddress)
		}
		if err != nil {
			return err
		}
	}
	live, err := kube.Apply(ctx, m.kube, desired)
	if err == nil && !mon.IP.IsValid() {
		mon.IP, err = netip.ParseAddr(live.Spec.ClusterIP)
	}
	return err
}

// newService builds a Service without an owner. If it were garbage-collected, another Service could get its address.
func newService(c scope.Cluster, m *identity.Mon) *corev1.Service {
	var servicePorts []corev1.ServicePort
	for _, p := range ports(m.V2Only) {
		servicePorts = append(servicePorts, workload.ServicePort(p.Name, p.ContainerPort))
	}
	n := name(m.ID)
	meta := c.UnownedMeta(n.Deployment())
	meta.Labels = kube.Merge(c.Owner().DaemonLabels(n), labels(c), c.OperatorLabels())
	return &corev1.Service{ObjectMeta: meta, Spec: corev1.ServiceSpec{
		Selector: map[string]string{
			scope.LabelApp: n.App(), scope.LabelCluster: c.Namespace, scope.LabelDaemonID: m.ID,
			"mon": m.ID, "mon_cluster": c.Namespace,
		},
		Ports:      servicePorts,
		IPFamilies: append(c.IPFamilies(), corev1.IPv4Protocol)[:1],
		// A mon is ready only in a quorum, and it needs this address to join the quorum.
		PublishNotReadyAddresses: true,
	}}
}
