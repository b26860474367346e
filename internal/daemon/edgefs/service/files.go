package service

import (
	"cmp"
	"encoding/json"
	"strings"

	corev1 "k8s.io/api/core/v1"

	edgefsv1 "github.com/rookery-io/rookery/api/edgefs/v1"
	"github.com/rookery-io/rookery/internal/daemon/edgefs/workload"
)

// NFS describes an NFS gateway.
func NFS(g *Gateway, obj *edgefsv1.NFS) {
	g.run("", "nfs", workload.Plain)
	g.replicas = obj.Spec.Instances
	if obj.Spec.RelaxedDirUpdates {
		g.main.Set("EFSNFS_RELAXED_DIR_UPDATES", "1")
	}
	for _, p := range []workload.Port{
		{Name: "nfs", Number: 2049}, {Name: "nlockmgr", Number: 32803}, {Name: "mountd", Number: 20048},
		{Name: "portmapper", Number: 111}, {Name: "statd", Number: 662}, {Name: "rquotad", Number: 875},
	} {
		g.ports = append(g.ports, workload.Port{Name: p.Name + "-tcp", Number: p.Number}, udp(p))
	}
}

func udp(p workload.Port) workload.Port {
	return workload.Port{Name: p.Name + "-udp", Number: p.Number, UDP: true}
}

// SMB describes an SMB gateway.
func SMB(g *Gateway, obj *edgefsv1.SMB) {
	g.run("", "smb", workload.Plain)
	g.replicas = obj.Spec.Instances
	if obj.Spec.RelaxedDirUpdates {
		g.main.Set("EFSSMB_RELAXED_DIR_UPDATES", "1")
	}
	names, datagrams := workload.Port{Name: "netbios-ns", Number: 137}, workload.Port{Name: "netbios-dgm", Number: 138}
	g.ports = append(g.ports, names, udp(names), datagrams, udp(datagrams),
		workload.Port{Name: "netbios-ssn", Number: 139}, workload.Port{Name: "microsoft-ds", Number: 445})
	ads := &obj.Spec.ADS
	if ads.DomainName == "" {
		return
	}
	workgroup, _, _ := strings.Cut(ads.DomainName, ".")
	g.main.Set("EFSSMB_DOMAIN_NAME", ads.DomainName)
	g.main.Set("EFSSMB_WORKGROUP", workgroup)
	g.main.Set("EFSSMB_DC1", ads.DCName)
	g.main.Set("EFSSMB_NETBIOS_NAME", ads.ServerName)
	g.secret, g.keys = ads.UserSecret, []string{"username", "password"}
	g.main.SetFromSecret("EFSSMB_AD_USERNAME", ads.UserSecret, "username")
	g.main.SetFromSecret("EFSSMB_AD_PASSWORD", ads.UserSecret, "password")
	pod := &g.pod.Spec
	pod.DNSConfig = &corev1.PodDNSConfig{Nameservers: ads.Addresses(), Searches: []string{strings.ToLower(ads.DomainName)}}
	if !pod.HostNetwork && len(ads.Addresses()) > 0 {
		pod.DNSPolicy = corev1.DNSNone
	}
}

// ISCSI describes an iSCSI target.
func ISCSI(g *Gateway, obj *edgefsv1.ISCSI) {
	g.run("", "iscsi", workload.Plain)
	g.ports = append(g.ports, workload.Port{Name: "port", Number: 3260})
	g.main.Set("EFSISCSI_TARGET_NAME", cmp.Or(obj.Spec.TargetName, "iqn.2018-11.edgefs.io"))
	// The daemon expects each name to start with a capital letter.
	params, _ := json.Marshal(struct { //nolint:errchkjson // numbers
		MaxRecvDataSegmentLength, FirstBurstLength, MaxBurstLength int32 `json:",omitempty"`
		DefaultTime2Retain, DefaultTime2Wait, MaxQueueCmd          int32 `json:",omitempty"`
	}(obj.Spec.TargetParams))
	g.main.Set("EFSISCSI_TARGET_PARAMS", string(params))
}
