package rgw

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"path"
	"slices"
	"strconv"
	"strings"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/util/intstr"

	cephv1 "github.com/rookery-io/rookery/api/ceph/v1"
	"github.com/rookery-io/rookery/internal/ceph"
	"github.com/rookery-io/rookery/internal/daemon/ceph/scope"
	"github.com/rookery-io/rookery/internal/daemon/ceph/workload"
	"github.com/rookery-io/rookery/internal/kube"
	"github.com/rookery-io/rookery/internal/kube/status"
)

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
	pod := s.newPod(n, cert)
	if !s.addIntegrations(ctx, pod, r) || r.Failed(s.followAMQPLogins(ctx, pod)) {
		return
	}
	s.addOverrides(pod)
	s.reportOldCeph(r)
	d := s.Daemon(n, pod)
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
		at := corev1.VolumeMount{Name: fmt.Sprint("additional-", i), MountPath: path.Join("/var/rgw", mount.SubPath)}
		pod.Mount(at, mount.VolumeSource.Volume())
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

// Ceph 20.2.0 is the first to have read affinity in the gateways, but corrupts data with it.
var readAffinitySince = ceph.Version{Major: 20, Minor: 2, Patch: 1}

func (s *Store) addFlags(pod *workload.Pod) {
	spec := &s.store.Spec
	realm, group, zone := s.store.Name, s.store.Name, s.store.Name
	if z := s.zone; z != nil {
		realm, group, zone = z.Status.Realm, z.Spec.ZoneGroup, z.Name
		pod.Env("ROOKERY_ZONE_DIGEST", ZoneDigest(z))
	}
	pod.Flag("rgw-realm", realm)
	pod.Flag("rgw-zonegroup", group)
	pod.Flag("rgw-zone", zone)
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
	if affinity := spec.Gateway.ReadAffinity; affinity != nil && affinity.Type != "default" &&
		s.cephVersion().Compare(readAffinitySince) >= 0 {
		pod.Flag("rados-replica-read-policy", affinity.Type)
	}
}

// addOverrides adds the spec's own flags. They come last, so that they win.
func (s *Store) addOverrides(pod *workload.Pod) {
	flags := s.store.Spec.Gateway.RGWCommandFlags
	for _, name := range slices.Sorted(maps.Keys(flags)) {
		pod.Flag(strings.NewReplacer(" ", "-", "_", "-").Replace(name), flags[name])
	}
}

func (s *Store) cephVersion() ceph.Version {
	version, _ := ceph.ParseVersion(s.Builder.Image.Version) // the cluster has parsed it before
	return version
}

// reportOldCeph names the fields that the gateways' version of Ceph does not know.
func (s *Store) reportOldCeph(r *status.Report) {
	spec, version := &s.store.Spec, s.cephVersion()
	need := func(isSet bool, field string, oldest ceph.Version, advice string) {
		if isSet && version.Compare(oldest) < 0 {
			r.Degrade("NotInThisCeph", "%s has no effect with Ceph %s; %s, or remove the field", field, version, advice)
		}
	}
	const upgrade = "upgrade to 20.2.4"
	affinity := cmp.Or(spec.Gateway.ReadAffinity, &cephv1.GatewayReadAffinity{Type: "default"})
	need(affinity.Type != "default", "spec.gateway.readAffinity", readAffinitySince, upgrade)
	need(len(spec.Security.CipherSuites) > 0, "spec.security.cipherSuites", ceph.Version{Major: 19}, upgrade)
	need(len(spec.Security.TLSGroups) > 0, "spec.security.tlsGroups", ceph.Version{Major: 20, Minor: 2, Patch: 5},
		"upgrade to a release with the frontend option tls_groups")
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
