package mon

import (
	"context"
	"fmt"
	"net/netip"
	"slices"
	"strings"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"

	cephv1 "github.com/rookery-io/rookery/api/ceph/v1"
	"github.com/rookery-io/rookery/internal/daemon/ceph/identity"
	"github.com/rookery-io/rookery/internal/daemon/ceph/scope"
	"github.com/rookery-io/rookery/internal/daemon/ceph/workload"
	"github.com/rookery-io/rookery/internal/kube"
)

// AnnotationAddress on a Node gives the address for a mon in its network.
const AnnotationAddress = "network.rook.io/mon-ip"

// settle makes a mon of the kind that the spec asks for, on the node that was chosen for it.
func settle(c scope.Cluster, id string, node *corev1.Node) (m identity.Mon, err error) {
	network := &c.Spec.Network
	m = identity.Mon{ID: id, Node: nodeOf(node), V2Only: network.V2Only(), OnClaim: c.Spec.Mon.VolumeClaimTemplate != nil}
	if !network.OnHost() {
		if m.OnClaim {
			m.Node = identity.MonNode{}
		}
		return m, nil
	}
	if m.IP = hostAddress(network, node); !m.IP.IsValid() {
		return m, fmt.Errorf("node %s reports no address that fits spec.network for mon.%s; annotate it with %s=ADDRESS", node.Name, id, AnnotationAddress)
	}
	m.Node.Address = m.IP.String()
	return m, nil
}

// hostAddress is not valid if the node has none that fits.
func hostAddress(network *cephv1.NetworkSpec, node *corev1.Node) netip.Addr {
	if text, set := node.Annotations[AnnotationAddress]; set {
		address, _ := netip.ParseAddr(strings.TrimSpace(text))
		return address.WithZone("")
	}
	public, _ := network.Ranges()
	for _, kind := range []corev1.NodeAddressType{corev1.NodeInternalIP, corev1.NodeExternalIP} {
		for _, reported := range node.Status.Addresses {
			address, err := netip.ParseAddr(reported.Address)
			if err == nil && reported.Type == kind && address.Is6() == network.IPv6() &&
				(len(public) == 0 || slices.ContainsFunc(public, func(p netip.Prefix) bool { return p.Contains(address) })) {
				return address
			}
		}
	}
	return netip.Addr{}
}

// outmoded reports whether the spec now asks for a mon that this one cannot become.
func outmoded(c scope.Cluster, m *identity.Mon) bool {
	return m.OnHost() != c.Spec.Network.OnHost() || m.OnClaim != (c.Spec.Mon.VolumeClaimTemplate != nil) || (m.V2Only && !c.Spec.Network.V2Only())
}

// nodeOfMon is where a mon is pinned, or else where its pod is; nil if nowhere.
func nodeOfMon(snap *scope.Snapshot, m *identity.Mon) *corev1.Node {
	if m.Node.Hostname != "" {
		return snap.Node(m.Node.Hostname)
	}
	for _, pod := range snap.PodsOf(scope.Name{Type: cephv1.ComponentMon, ID: m.ID}) {
		if pod.Spec.NodeName != "" {
			return snap.Node(pod.Spec.NodeName)
		}
	}
	return nil
}

// where completes "mon.a is on".
func where(m *identity.Mon) string {
	if m.OnClaim {
		return "the claim " + name(m.ID).Deployment()
	}
	return "node " + m.Node.Name
}

func claimOf(id string) corev1.VolumeSource {
	return corev1.VolumeSource{PersistentVolumeClaim: &corev1.PersistentVolumeClaimVolumeSource{ClaimName: name(id).Deployment()}}
}

func usesClaim(d *appsv1.Deployment) bool {
	return d != nil && slices.ContainsFunc(d.Spec.Template.Spec.Volumes, func(v corev1.Volume) bool {
		return v.PersistentVolumeClaim != nil && v.PersistentVolumeClaim.ClaimName == d.Name
	})
}

// ensureClaim makes a mon's claim, or lets it grow, if the spec has a template.
func ensureClaim(ctx context.Context, k *kube.Client, c scope.Cluster, id string) error {
	template := c.Spec.Mon.VolumeClaimTemplate.DeepCopy()
	if template == nil {
		return nil
	}
	if template.Spec.Resources.Requests.Storage().IsZero() {
		template.Spec.Resources.Requests = corev1.ResourceList{corev1.ResourceStorage: resource.MustParse("10Gi")}
	}
	desired := workload.NewPVC(c, name(id).Deployment(), template, corev1.PersistentVolumeFilesystem, c.Owner().DaemonLabels(name(id)))
	live := &corev1.PersistentVolumeClaim{}
	found, err := k.FindLive(ctx, desired.Namespace, desired.Name, live)
	switch {
	case err != nil:
		return err
	case found:
		return k.ExpandPVC(ctx, live, desired)
	default:
		return k.Add(ctx, desired)
	}
}

func ports(m *identity.Mon) []corev1.ContainerPort {
	all := []corev1.ContainerPort{
		{Name: "tcp-msgr1", Protocol: corev1.ProtocolTCP, ContainerPort: identity.PortV1},
		{Name: "tcp-msgr2", Protocol: corev1.ProtocolTCP, ContainerPort: identity.PortV2},
	}
	if m.V2Only {
		return all[1:]
	}
	return all
}

// house gives a mon's pod its node, its network and its store.
func house(c scope.Cluster, pod *workload.Pod, m *identity.Mon) {
	pod.SetHostNetwork(m.OnHost())
	pod.Container().Ports = ports(m)
	if m.OnHost() {
		pod.Env("ROOK_MON_ON_HOST", "true")
	}
	if m.V2Only {
		pod.Env(envPort, fmt.Sprint(identity.PortV2))
	}
	if m.Node.Hostname != "" {
		pod.PinToNode(m.Node.Hostname)
	} else {
		kube.Place(&pod.Spec, spread(c, nil))
	}
	store := corev1.VolumeMount{Name: "store", MountPath: "/var/lib/ceph/mon/ceph-" + m.ID}
	if m.OnClaim {
		store.SubPath = "data"
		pod.Mount(store, claimOf(m.ID))
		return
	}
	pod.Mount(store, kube.HostDir(c.HostPath("mon-"+m.ID, "data")))
	pod.Mount(corev1.VolumeMount{Name: "data-dir", MountPath: "/rookery/data-dir", ReadOnly: true}, kube.HostDir(c.HostPath()))
}
