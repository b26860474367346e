package rgw

import (
	"cmp"
	"context"
	"crypto/tls"
	"fmt"
	"maps"
	"path"
	"slices"
	"strconv"
	"strings"
	"time"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/util/intstr"
	"k8s.io/utils/ptr"

	cephv1 "github.com/rookery-io/rookery/api/ceph/v1"
	"github.com/rookery-io/rookery/internal/daemon/ceph/scope"
	"github.com/rookery-io/rookery/internal/daemon/ceph/workload"
	"github.com/rookery-io/rookery/internal/kube"
	"github.com/rookery-io/rookery/internal/kube/status"
	"github.com/rookery-io/rookery/internal/rgwadmin"
)

const (
	tlsDir = "/rookery/tls"
	// A gateway reads its certificate when it starts, so a renewal must change the pod template.
	envCertificate = "ROOKERY_CERTIFICATE"
)

// certificate describes the certificate in a store's Secret.
type certificate struct {
	fingerprint, hash string
	// files names the chain and then the key, which may be the same file.
	files [2]string
}

// readCertificate returns nil if there is no usable certificate, and the report says why.
func (s *Store) readCertificate(ctx context.Context, r *status.Report) *certificate {
	name := s.store.Spec.Gateway.CertificateSecret()
	secret, found, err := s.Kube.Named.Secret(ctx, s.Cluster.Namespace, name)
	if r.Failed(err) {
		return nil
	}
	if !found {
		r.Wait("CertificateMissing", "waiting for the Secret %s, which spec.gateway.sslCertificateRef names", name)
		return nil
	}
	files := [2]string{corev1.TLSCertKey, corev1.TLSPrivateKeyKey}
	if len(secret.Data[files[0]]) == 0 {
		files = [2]string{"cert", "cert"}
	}
	pair, err := tls.X509KeyPair(secret.Data[files[0]], secret.Data[files[1]])
	if err != nil {
		r.Stall("BadCertificate", "the Secret %s is not usable (%v), so the gateways are left as they are; put "+
			"PEM in its keys tls.crt and tls.key, or both in cert", name, err)
		return nil
	}
	if end := pair.Leaf.NotAfter; time.Now().After(end) {
		r.Degrade("CertificateExpired", "the certificate in the Secret %s expired on %s; renew it",
			name, end.UTC().Format(time.DateOnly))
	}
	return &certificate{rgwadmin.Fingerprint(pair.Certificate[0]), kube.Hash(pair.Certificate), files}
}

func (s *Store) ensureGateways(ctx context.Context, r *status.Report) {
	n, st := s.Names[0], &s.store.Status
	pods := s.pods()
	s.Usable = slices.ContainsFunc(pods, kube.PodReady)
	st.Replicas, st.Selector = 0, labels.Set(s.gatewayLabels()).String()
	if live := s.Snapshot.DeploymentOf(n); live != nil {
		st.Replicas = live.Status.Replicas
	}

	var cert *certificate
	if s.store.Spec.Gateway.ServesTLS() {
		if cert = s.readCertificate(ctx, r); cert == nil {
			return
		}
	}
	d := s.Daemon(n, s.newPod(n, cert))
	spec := &d.Desired.Spec
	spec.Replicas, spec.Strategy = new(max(1, s.store.Spec.Gateway.Instances)), strategy(&spec.Template.Spec)
	s.surgeDuringTakeover(spec)
	s.Run(ctx, []workload.Daemon{d}, "", r)

	switch {
	case cert == nil:
		st.Certificates = nil
	case !slices.ContainsFunc(pods, func(pod *corev1.Pod) bool {
		return !slices.Contains(pod.Spec.Containers[0].Env, corev1.EnvVar{Name: envCertificate, Value: cert.hash})
	}):
		st.Certificates = []string{cert.fingerprint}
	case !slices.Contains(st.Certificates, cert.fingerprint):
		st.Certificates = append(st.Certificates, cert.fingerprint)
	}
}

// strategy starts a new gateway before an old gateway stops, unless the placement may leave no node free for it.
func strategy(pod *corev1.PodSpec) appsv1.DeploymentStrategy {
	surge := 1
	apart := cmp.Or(pod.Affinity, &corev1.Affinity{}).PodAntiAffinity
	mustBeApart := apart != nil && len(apart.RequiredDuringSchedulingIgnoredDuringExecution) > 0
	if pod.HostNetwork || len(pod.TopologySpreadConstraints) > 0 || mustBeApart {
		surge = 0
	}
	update := &appsv1.RollingUpdateDeployment{
		MaxSurge: new(intstr.FromInt(surge)), MaxUnavailable: new(intstr.FromInt(1 - surge)),
	}
	return appsv1.DeploymentStrategy{Type: appsv1.RollingUpdateDeploymentStrategyType, RollingUpdate: update}
}

// ports returns the ports that the gateways listen on. With host networking, clients may use them directly.
func (s *Store) ports() (http, https int32) {
	if g := &s.store.Spec.Gateway; s.Builder.HostNetwork() {
		return g.Port, g.SecurePort
	}
	return 8080, 8443
}

func (s *Store) newPod(n scope.Name, cert *certificate) *workload.Pod {
	spec, pod := &s.store.Spec, s.Pod(n, nil)
	c, frontend := pod.Container(), []string{"beast"}
	httpPort, httpsPort := s.ports()
	if spec.Gateway.Port > 0 {
		c.Ports = append(c.Ports, corev1.ContainerPort{Name: "http", Protocol: corev1.ProtocolTCP, ContainerPort: httpPort})
		frontend = append(frontend, fmt.Sprint("port=", httpPort))
	}
	if cert != nil {
		c.Ports = append(c.Ports, corev1.ContainerPort{Name: "https", Protocol: corev1.ProtocolTCP, ContainerPort: httpsPort})
		frontend = append(frontend, fmt.Sprint("ssl_port=", httpsPort),
			"ssl_certificate="+path.Join(tlsDir, cert.files[0]), "ssl_private_key="+path.Join(tlsDir, cert.files[1]))
		frontend = append(frontend, tlsOptions(&spec.Security)...)
		pod.Env(envCertificate, cert.hash)
		pod.Mount(corev1.VolumeMount{Name: "tls", MountPath: tlsDir, ReadOnly: true},
			corev1.VolumeSource{Secret: &corev1.SecretVolumeSource{SecretName: spec.Gateway.CertificateSecret()}})
	}
	pod.Flag("rgw-frontends", strings.Join(frontend, " "))
	s.addFlags(pod)
	for i, mount := range spec.Gateway.AdditionalVolumeMounts {
		from := mount.VolumeSource
		at := corev1.VolumeMount{Name: fmt.Sprint("additional-", i), MountPath: path.Join("/var/rgw", mount.SubPath)}
		pod.Mount(at, corev1.VolumeSource{
			ConfigMap: from.ConfigMap, Secret: from.Secret, Projected: from.Projected,
			PersistentVolumeClaim: from.PersistentVolumeClaim, HostPath: from.HostPath, EmptyDir: from.EmptyDir,
		})
	}

	// A gateway listens once it has opened its pools. It has no liveness probe: a restart does not help a slow gateway.
	listens := workload.TCPCheck(c.Ports[0].ContainerPort)
	c.StartupProbe, c.LivenessProbe = workload.Probe(listens, 1, 900, spec.HealthCheck.StartupProbe), nil
	c.ReadinessProbe = workload.Probe(listens, 5, 3, spec.HealthCheck.ReadinessProbe)
	// Nodes still send requests to a gateway for a moment after it has left the Service.
	pause := &corev1.ExecAction{Command: []string{"sleep", "3"}}
	c.Lifecycle = &corev1.Lifecycle{PreStop: &corev1.LifecycleHandler{Exec: pause}}
	return pod
}

func (s *Store) addFlags(pod *workload.Pod) {
	spec := &s.store.Spec
	for _, level := range []string{"realm", "zonegroup", "zone"} {
		pod.Flag("rgw-"+level, s.store.Name)
	}
	pod.Flag("default-rgw-enable-usage-log", "true")
	if spec.Gateway.DisableMultisiteSyncTraffic {
		pod.Flag("rgw-run-sync-thread", "false")
	}
	if names := hostNames(s.store); len(names) > 0 {
		pod.Flag("rgw-dns-name", strings.Join(names, ","))
	}

	var apis []string
	all := []cephv1.GatewayAPI{"s3", "s3website", "swift", "swift_auth", "admin", "sts", "iam", "notifications"}
	for _, api := range all {
		if spec.Protocols.Speaks(api) {
			apis = append(apis, string(api))
		}
	}
	if len(apis) < len(all) {
		pod.Flag("rgw-enable-apis", strings.Join(apis, ","))
	}
	swift := spec.Protocols.Swift
	if swift.URLPrefix != "" {
		pod.Flag("rgw-swift-url-prefix", swift.URLPrefix)
	}
	if swift.AccountInURL != nil {
		pod.Flag("rgw-swift-account-in-url", strconv.FormatBool(*swift.AccountInURL))
	}
	if swift.VersioningEnabled != nil {
		pod.Flag("rgw-swift-versioning-enabled", strconv.FormatBool(*swift.VersioningEnabled))
	}
	for _, name := range slices.Sorted(maps.Keys(spec.Gateway.RGWCommandFlags)) {
		pod.Flag(strings.NewReplacer(" ", "-", "_", "-").Replace(name), spec.Gateway.RGWCommandFlags[name])
	}
}

func tlsOptions(security *cephv1.ObjectSecuritySpec) (settings []string) {
	if len(security.Ciphers) > 0 {
		settings = append(settings, "ssl_ciphers="+strings.Join(security.Ciphers, ":"))
	}
	o := security.SSLOptions
	if o == nil {
		return settings
	}
	var options []string
	for name, on := range map[string]bool{
		"default_workarounds": ptr.Deref(o.DefaultWorkarounds, false),
		"no_compression":      ptr.Deref(o.NoCompression, true), "single_dh_use": ptr.Deref(o.SingleDiffieHellmanUse, false),
		"no_sslv2": !ptr.Deref(o.SSLv2, false), "no_sslv3": !ptr.Deref(o.SSLv3, false),
		"no_tlsv1": !ptr.Deref(o.TLSv10, false), "no_tlsv1_1": !ptr.Deref(o.TLSv11, false),
		"no_tlsv1_2": !ptr.Deref(o.TLSv12, true),
	} {
		if on {
			options = append(options, name)
		}
	}
	slices.Sort(options)
	return append(settings, "ssl_options="+strings.Join(options, ":"))
}

// A gateway that Rook created stops listening as soon as its pod is deleted, while nodes still send it requests.
// So Rook's gateways are removed from the Service this many seconds before they are stopped.
const drainSeconds = 10

func (s *Store) pods() []*corev1.Pod { return s.Snapshot.PodsOf(s.Names[0]) }

func byRook(pod *corev1.Pod) bool { return pod.Labels[scope.LabelChild] == "" }

// surgeDuringTakeover starts all new gateways before Rook's gateways stop, if the Deployment allows extra pods.
func (s *Store) surgeDuringTakeover(spec *appsv1.DeploymentSpec) {
	if update := spec.Strategy.RollingUpdate; update.MaxSurge.IntVal > 0 && slices.ContainsFunc(s.pods(), byRook) {
		update.MaxSurge, spec.MinReadySeconds = new(intstr.FromString("100%")), drainSeconds
	}
}

// serviceSelector excludes Rook's gateways once a new gateway is ready.
func (s *Store) serviceSelector() map[string]string {
	selector, pods, live := s.gatewayLabels(), s.pods(), s.Snapshot.DeploymentOf(s.Names[0])
	if live != nil && live.Spec.MinReadySeconds == drainSeconds && slices.ContainsFunc(pods, byRook) &&
		slices.ContainsFunc(pods, func(pod *corev1.Pod) bool { return !byRook(pod) && kube.PodReady(pod) }) {
		selector[scope.LabelChild] = string(s.Names[0].Type)
	}
	return selector
}
