package workload

import (
	"encoding/json"
	"maps"
	"net/netip"
	"slices"
	"strconv"
	"strings"

	corev1 "k8s.io/api/core/v1"

	cephv1 "github.com/rookery-io/rookery/api/ceph/v1"
	"github.com/rookery-io/rookery/internal/kube"
)

const (
	// AnnotationNetworks asks Multus for a pod's additional networks.
	AnnotationNetworks = "k8s.v1.cni.cncf.io/networks"
	// EnvExportedName contains the DNS name of an OSD's exported Service.
	EnvExportedName = "ROOKERY_EXPORTED_NAME"
	// ComponentTools is a pod in which the plugin runs Ceph's tools.
	ComponentTools cephv1.Component = "tools"
)

// SetHostNetwork chooses between the node's network and the pod network.
func (p *Pod) SetHostNetwork(on bool) {
	p.Spec.HostNetwork, p.Spec.DNSPolicy = on, ""
	if on {
		p.Spec.DNSPolicy = corev1.DNSClusterFirstWithHostNet
	}
}

// Binding says how a daemon chooses its address on one of Ceph's networks. The zero value leaves the choice to the
// start script.
type Binding struct {
	Interface string
	Ranges    []netip.Prefix
}

// attachment returns the pods' Multus attachment for a network, or nil. Every pod that talks to OSDs gets the public
// network, and only OSDs get the cluster network.
func (b Builder) attachment(network string) *cephv1.Attachment {
	isClient := b.Owner.IsChild() || b.Component == cephv1.ComponentMgr || b.Component == ComponentTools
	if b.HostNetwork() || (b.Component != cephv1.ComponentOSD && (!isClient || network != cephv1.NetworkPublic)) {
		return nil
	}
	return b.Cluster.Spec.Network.Attachment(network, b.Cluster.Namespace)
}

// Binding returns the daemons' binding for the public or the cluster network. A mon has a fixed address. With Multus,
// only OSDs and MDSs listen on an attachment; the other daemons are reached through Services, on the pod network.
func (b Builder) Binding(network string) Binding {
	spec := &b.Cluster.Spec.Network
	ranges, cluster := spec.Ranges()
	if network == cephv1.NetworkCluster {
		ranges = cluster
	}
	switch attached := b.attachment(network); {
	case b.HostNetwork() && b.Component != cephv1.ComponentMon && spec.Attachment(network, "") == nil:
		return Binding{Ranges: ranges}
	case attached != nil && (b.Component == cephv1.ComponentOSD || b.Component == cephv1.ComponentMDS):
		return Binding{Interface: attached.Interface, Ranges: ranges}
	default:
		return Binding{}
	}
}

// AttachNetworks asks Multus for the pod's networks, next to any others that the user's annotations ask for.
func (p *Pod) AttachNetworks() {
	var list []cephv1.Attachment
	for _, network := range []string{cephv1.NetworkPublic, cephv1.NetworkCluster} {
		if a := p.builder.attachment(network); a != nil {
			list = append(list, *a)
		}
	}
	// Multus reports an annotation that cannot be read, so such an annotation is left as it is.
	users, err := cephv1.ParseAttachments(p.Annotations[AnnotationNetworks], p.builder.Cluster.Namespace)
	if len(list) == 0 || err != nil {
		return
	}
	users = slices.DeleteFunc(users, func(u cephv1.Attachment) bool {
		same := func(a cephv1.Attachment) bool { return a.Namespace == u.Namespace && a.Name == u.Name }
		return slices.ContainsFunc(list, same)
	})
	text, _ := json.Marshal(append(list, users...)) //nolint:errchkjson // the entries were parsed from valid text
	p.Annotations = kube.Merge(p.Annotations, map[string]string{AnnotationNetworks: string(text)})
}

// setNetworkOptions puts Ceph's network options into the template, because they must apply from the first connection
// on, and take effect only after a restart.
func (p *Pod) setNetworkOptions() {
	network, options := &p.builder.Cluster.Spec.Network, p.builder.Cluster.ConnectionOptions()
	if network.V2Only() {
		options["ms_bind_msgr1"] = "false"
	}
	if network.DualStack && p.builder.Component != cephv1.ComponentMon {
		// A client connects to the first address of a daemon.
		options["ms_bind_ipv4"], options["ms_bind_ipv6"] = "true", "true"
		options["ms_bind_prefer_ipv4"] = strconv.FormatBool(!network.IPv6())
		p.EnvFromField("ROOK_POD_IPS", "status.podIPs")
	} else if network.IPv6() {
		options["ms_bind_ipv4"], options["ms_bind_ipv6"] = "false", "true"
		p.EnvFromField("ROOK_POD_IPS", "status.podIPs")
	}
	for _, name := range []string{cephv1.NetworkPublic, cephv1.NetworkCluster} {
		binding, option := p.builder.Binding(name), name+"_network"
		if binding.Interface != "" {
			// Ceph looks at the interface only if it also has ranges.
			options[option+"_interface"], options[option] = binding.Interface, "0.0.0.0/0,::/0"
		}
		var ranges []string
		for _, prefix := range binding.Ranges {
			ranges = append(ranges, prefix.String())
			options[option] = strings.Join(ranges, ",")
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
