package daemon

import (
	"maps"
	"net/netip"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/utils/ptr"

	cephv1 "github.com/rookery-io/rookery/api/ceph/v1"
	"github.com/rookery-io/rookery/internal/kube"
)

// WireOptions are those of Ceph's that spec.network.connections asks for. Clients need them too.
func (c *Cluster) WireOptions() map[string]string {
	options, connections := map[string]string{}, c.Spec.Network.Connections
	if connections.Encryption.Enabled {
		options["ms_cluster_mode"], options["ms_service_mode"], options["ms_client_mode"] = "secure", "secure", "secure"
	}
	if connections.Compression.Enabled {
		options["ms_osd_compress_mode"] = "force"
	}
	return options
}

// OnHost reports whether a component's pods share their nodes' network.
func (c *Cluster) OnHost(component cephv1.Component) bool {
	var own *bool
	switch {
	case c.Child != nil:
		own = c.Child.HostNetwork
	case component == cephv1.ComponentMgr:
		own = c.Spec.Mgr.HostNetwork
	case component == cephv1.ComponentExporter && c.Spec.Monitoring.Exporter != nil:
		own = c.Spec.Monitoring.Exporter.HostNetwork
	}
	return ptr.Deref(own, c.Spec.Network.OnHost())
}

// UseHost puts the pod in its node's network, or in one of its own.
func (p *Pod) UseHost(on bool) {
	if p.Spec.HostNetwork, p.Spec.DNSPolicy = on, ""; on {
		p.Spec.DNSPolicy = corev1.DNSClusterFirstWithHostNet
	}
}

// join gives a pod the cluster's network. The options are in its template, as they must hold from the first
// connection on, and take effect only with a restart.
func (c *Cluster) join(p *Pod, component cephv1.Component) {
	p.UseHost(c.OnHost(component))
	network, options := &c.Spec.Network, c.WireOptions()
	if network.V2Only() {
		options["ms_bind_msgr1"] = "false"
	}
	if network.IPv6() {
		options["ms_bind_ipv4"], options["ms_bind_ipv6"] = "false", "true"
		p.EnvFrom("ROOK_POD_IPS", corev1.EnvVarSource{FieldRef: &corev1.ObjectFieldSelector{APIVersion: "v1", FieldPath: "status.podIPs"}})
	}
	public, cluster := network.Ranges()
	for name, ranges := range map[string][]netip.Prefix{"public_network": public, "cluster_network": cluster} {
		// A mon's address is fixed.
		for i := 0; i < len(ranges) && p.Spec.HostNetwork && component != cephv1.ComponentMon; i++ {
			options[name] = strings.TrimPrefix(options[name]+","+ranges[i].String(), ",")
		}
	}
	var args []string
	for _, name := range slices.Sorted(maps.Keys(options)) {
		args = append(args, "--"+name+"="+options[name])
	}
	if len(args) > 0 {
		p.Env("CEPH_ARGS", strings.Join(args, " "))
	}
}

// Families is for a Service that leads to the daemons. It is nil for Kubernetes' own choice.
func (c *Cluster) Families() []corev1.IPFamily {
	if c.Spec.Network.IPv6() {
		return []corev1.IPFamily{corev1.IPv6Protocol}
	}
	return nil
}

// MountNodeDir mounts a folder of the cluster's directory. A cluster whose mons are on claims may have none.
func (c *Cluster) MountNodeDir(p *Pod, name, at string, elements ...string) {
	source := corev1.VolumeSource{EmptyDir: &corev1.EmptyDirVolumeSource{}}
	if c.Spec.DataDirHostPath != "" {
		source = kube.HostDir(c.HostPath(elements...))
	}
	p.Mount(corev1.VolumeMount{Name: name, MountPath: at}, source)
}
