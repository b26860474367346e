package mon

import (
	"context"
	"reflect"
	"slices"
	"strconv"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"

	cephv1 "github.com/rookery-io/rookery/api/ceph/v1"
	"github.com/rookery-io/rookery/internal/ceph"
	"github.com/rookery-io/rookery/internal/daemon/ceph/crush"
	"github.com/rookery-io/rookery/internal/daemon/ceph/identity"
	"github.com/rookery-io/rookery/internal/daemon/ceph/scope"
	"github.com/rookery-io/rookery/internal/daemon/ceph/workload"
	"github.com/rookery-io/rookery/internal/kube"
)

const (
	// ExitForeignStore is the exit code of mon.sh when the node has a mon store of another cluster.
	ExitForeignStore = 65
	// exitNoStore is the exit code of mon.sh when the mon has no store, and finds no quorum to join.
	exitNoStore = 66

	labelZone = "zone"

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
		if m.Floating && record.DRBD == nil {
			continue
		}
		pod := builder(c, &m).NewDaemonPod(n, kube.Merge(labels(c), map[string]string{scope.LabelApp: appOf(&m)}))
		pod.MountKeyring(identity.MonKeyringSecret)
		pod.RestartOnKeyChange(id.MonKey)
		pod.Env(envIP, m.IP.String())
		pod.Env("ROOK_DATA_DIR", c.HostPath())
		pod.EnvFromSecret("ROOK_FIRST_MONS", scope.ConnectionSecret, keyFirstMons)
		pod.EnvFromSecret("ROOK_FIRST_CIPHERS", scope.ConnectionSecret, keyFirstCiphers)
		setNodeAndNetwork(c, pod, &m)
		if m.ID == record.Forced {
			pod.ForceOntoNode(m.Node.Hostname)
		}
		if m.Floating {
			runOnDRBD(c, pod, record.DRBD)
		} else {
			mountStore(c, pod, &m)
		}
		if record.ZoneType != "" && m.Node.Zone != "" {
			// In stretch mode, the other mons ignore a new mon that has no location.
			pod.Labels[labelZone] = m.Node.Zone
			pod.Flag("set-crush-location", record.ZoneType+"="+crush.BucketName(m.Node.Zone))
		}
		desired := pod.Deployment(n, snap, scope.LabelDaemonID, "mon", "mon_cluster")
		d := workload.Daemon{Name: n, Desired: desired, New: i >= len(record.Mons)}
		if seen != nil {
			d.InCeph = workload.StateOf(slices.Contains(seen.Quorum, m.ID))
		}
		if m.ID == record.Stopped && d.InCeph == workload.Down {
			desired.Spec.Replicas = new(int32(0))
		}
		daemons = append(daemons, d)
	}
	return daemons
}

// builder builds the pods of a mon. If the arbiter has a placement, that placement replaces all others.
func builder(c scope.Cluster, m *identity.Mon) workload.Builder {
	b, own := workload.For(c, cephv1.ComponentMon), c.Spec.Placement[cephv1.ComponentArbiter]
	if arbiter := c.Spec.Mon.ArbiterZone(); arbiter != "" && m.Node.Zone == arbiter && !reflect.ValueOf(own).IsZero() {
		b.Settings.Placement = *own.DeepCopy()
	}
	return b
}

func setNodeAndNetwork(c scope.Cluster, pod *workload.Pod, m *identity.Mon) {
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
		kube.Place(&pod.Spec, spread(c, m, nil))
	}
}

func mountStore(c scope.Cluster, pod *workload.Pod, m *identity.Mon) {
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
	return d != nil && kube.MountsPVC(&d.Spec.Template.Spec, d.Name)
}

// ensurePVC creates or expands a mon's PVC, if the spec has a template.
func (m *reconciler) ensurePVC(ctx context.Context, id, zone string) error {
	template := m.c.Spec.Mon.TemplateFor(zone).DeepCopy()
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
