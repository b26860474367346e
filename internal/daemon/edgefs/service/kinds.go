package service

import (
	"cmp"
	"encoding/json"
	"fmt"
	"net"
	"strings"

	corev1 "k8s.io/api/core/v1"

	edgefsv1 "github.com/rookery-io/rookery/api/edgefs/v1"
	"github.com/rookery-io/rookery/internal/daemon/edgefs/workload"
)

// How long a service may take to open its port. NFS and SMB load all of their exports first.
const startSeconds, exportsStartSeconds = 120, 300

// NFS describes an NFS gateway.
func NFS(g *Gateway, obj *edgefsv1.NFS) {
	g.run("", "nfs", workload.Plain)
	g.main.AwaitPort(2049, exportsStartSeconds)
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
	g.main.AwaitPort(445, exportsStartSeconds)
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
	g.main.AwaitPort(3260, startSeconds)
	g.ports = append(g.ports, workload.Port{Name: "port", Number: 3260})
	// The daemon reads its Service's address from the service links, and announces that address to initiators.
	g.pod.Spec.EnableServiceLinks = new(true)
	g.main.Set("EFSISCSI_TARGET_NAME", cmp.Or(obj.Spec.TargetName, "iqn.2018-11.edgefs.io"))
	// The daemon expects each name to start with a capital letter.
	params, _ := json.Marshal(struct { //nolint:errchkjson // numbers
		MaxRecvDataSegmentLength, FirstBurstLength, MaxBurstLength int32 `json:",omitempty"`
		DefaultTime2Retain, DefaultTime2Wait, MaxQueueCmd          int32 `json:",omitempty"`
	}(obj.Spec.TargetParams))
	g.main.Set("EFSISCSI_TARGET_PARAMS", string(params))
}

// web fills in what all HTTP services share. Their environment variables start with the prefix.
func (g *Gateway) web(spec *edgefsv1.WebSpec, ports edgefsv1.WebPorts, prefix string) {
	g.replicas, g.serviceType = spec.Instances, spec.ServiceType
	g.ports = append(g.ports,
		workload.Port{Name: "port", Number: ports.HTTP, NodePort: spec.ExternalPort},
		workload.Port{Name: "secure-port", Number: ports.HTTPS, NodePort: spec.SecureExternalPort})
	g.main.AwaitPort(ports.HTTP, startSeconds)
	g.setNumber(prefix+"_HTTP_PORT", ports.HTTP)
	g.setNumber(prefix+"_HTTPS_PORT", ports.HTTPS)
	if spec.SSLCertificateRef == "" {
		return
	}
	g.secret, g.keys = spec.SSLCertificateRef, []string{"sslkey", "sslcert"}
	mount := corev1.VolumeMount{Name: "ssl-cert-volume", MountPath: workload.EtcDir + "/ssl/", ReadOnly: true}
	items := []corev1.KeyToPath{{Key: "sslkey", Path: "ssl.key"}, {Key: "sslcert", Path: "ssl.crt"}}
	for _, c := range append([]*workload.Container{g.main}, g.sidecars...) {
		c.Mount(mount, corev1.VolumeSource{Secret: &corev1.SecretVolumeSource{SecretName: g.secret, Items: items}})
	}
}

// S3 describes an S3 gateway.
func S3(g *Gateway, obj *edgefsv1.S3) {
	if obj.Spec.S3Type == "s3g" {
		g.run("", "s3", workload.Workers)
	} else {
		g.run("restapi", cmp.Or(obj.Spec.S3Type, "s3"), workload.Workers)
	}
	g.main.Debug()
	g.web(&obj.Spec.WebSpec, obj.Ports(), "EFSS3")
}

// S3X describes an S3X gateway, which forwards plain S3 requests to a sidecar.
func S3X(g *Gateway, obj *edgefsv1.S3X) {
	g.run("", "s3x", workload.Plain)
	proxy := g.client("s3-proxy", "restapi", "s3", workload.Workers)
	proxy.Debug()
	proxy.Set("GW_PORT", fmt.Sprint(edgefsv1.ProxyPort))
	proxy.Set("GW_PORT_SSL", fmt.Sprint(edgefsv1.ProxySecurePort))
	proxy.Listen(workload.Port{Name: "port", Number: edgefsv1.ProxyPort})
	g.sidecars = append(g.sidecars, proxy)
	g.web(&obj.Spec.WebSpec, obj.Ports(), "EFSS3X")
}

// SWIFT describes a Swift gateway.
func SWIFT(g *Gateway, obj *edgefsv1.SWIFT) {
	g.run("restapi", "swift", workload.Workers)
	g.main.Debug()
	g.web(&obj.Spec.WebSpec, obj.Ports(), "EFSSWIFT")
}

// ISGW describes a link to another site.
func ISGW(g *Gateway, obj *edgefsv1.ISGW) {
	s := &obj.Spec
	g.run("isgw", "isgw", workload.Link)
	g.serviceType = s.ServiceType
	g.setNumber("EFSISGW_DIRECTION", map[string]int32{"send": 1, "receive": 2, "send+receive": 3}[s.Direction])
	replication := map[string]int32{"initial": 1, "continuous": 2}[s.ReplicationType]
	g.setNumber("EFSISGW_REPLICATION_TYPE", cmp.Or(replication, 3))
	g.setNumber("EFSISGW_METADATA_ONLY", map[string]int32{"all": 1, "versions": 2}[s.MetadataOnly])
	g.setNumber("EFSISGW_USE_ENCRYPTED_TUNNEL", map[bool]int32{true: 1}[s.UseEncryptedTunnel])
	g.main.Set("EFSISGW_REMOTE_URL", s.RemoteURL)
	g.main.Set("EFSISGW_LOCAL_ADDR", s.Local())
	g.main.Set("EFSISGW_DYNAMIC_FETCH_ADDR", s.Fetch())
	var config []byte
	if s.Config.Server != "" || len(s.Config.Clients) > 0 {
		config, _ = json.Marshal(s.Config) //nolint:errchkjson // strings
	}
	g.main.Set("EFSISGW_CONFIGURATION", string(config))
	if host, port := edgefsv1.SplitAddress(s.Local()); s.Receives() {
		g.ports = append(g.ports, workload.Port{Name: "lport", Number: port, NodePort: s.ExternalPort})
		if !net.ParseIP(host).IsUnspecified() {
			g.externalIPs = []string{host}
		}
	}
	if _, port := edgefsv1.SplitAddress(s.Fetch()); s.Sends() && port != 0 {
		g.ports = append(g.ports, workload.Port{Name: "dfport", Number: port})
	}
}
