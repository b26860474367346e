package service

import (
	"cmp"
	"fmt"

	corev1 "k8s.io/api/core/v1"

	edgefsv1 "github.com/rookery-io/rookery/api/edgefs/v1"
	"github.com/rookery-io/rookery/internal/daemon/edgefs/workload"
)

// web fills in what all HTTP services share. Their environment variables start with the prefix.
func (g *Gateway) web(spec *edgefsv1.WebSpec, ports edgefsv1.WebPorts, prefix string) {
	g.replicas, g.serviceType = spec.Instances, spec.ServiceType
	g.ports = append(g.ports,
		workload.Port{Name: "port", Number: ports.HTTP, NodePort: spec.ExternalPort},
		workload.Port{Name: "secure-port", Number: ports.HTTPS, NodePort: spec.SecureExternalPort})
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
