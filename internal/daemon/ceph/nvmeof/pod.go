package nvmeof

import (
	"context"
	"encoding/json"
	"fmt"
	"slices"

	corev1 "k8s.io/api/core/v1"

	cephv1 "github.com/rookery-io/rookery/api/ceph/v1"
	"github.com/rookery-io/rookery/internal/ceph"
	"github.com/rookery-io/rookery/internal/daemon/ceph/child"
	"github.com/rookery-io/rookery/internal/daemon/ceph/scope"
	"github.com/rookery-io/rookery/internal/daemon/ceph/workload"
	"github.com/rookery-io/rookery/internal/kube"
	"github.com/rookery-io/rookery/internal/kube/status"
)

const (
	configDir = "/rookery/nvmeof"
	// keyConfig is the key of spec.configMapRef that has the configuration file.
	keyConfig = "config"
)

// inputs are what the pods need from outside the spec.
type inputs struct {
	image string
	// configHash is the hash of the file in spec.configMapRef.
	configHash string
}

func (g *Gateways) readInputs(ctx context.Context, r *status.Report) (in inputs, ok bool) {
	spec := &g.obj.Spec
	if in.image = spec.Image; in.image == "" {
		option := ceph.Option{Who: "mgr", Name: "mgr/cephadm/container_image_nvmeof"}
		var err error
		if in.image, err = g.Client.ConfigValue(ctx, option); !ceph.Refused(err) && r.Failed(err) {
			return in, false
		}
		if in.image == "" {
			r.Stall("NoImage", "Ceph's option %s names no image for the gateways; set spec.image", option.Name)
			return in, false
		}
	}
	if spec.ConfigMapRef == "" {
		return in, true
	}
	config, found, err := g.Kube.Named.ConfigMap(ctx, g.Cluster.Namespace, spec.ConfigMapRef)
	if r.Failed(err) {
		return in, false
	}
	if !found || config.Data[keyConfig] == "" {
		r.Wait("ConfigMapMissing", "spec.configMapRef needs the key %s of the ConfigMap %s; create it",
			keyConfig, spec.ConfigMapRef)
		return in, false
	}
	in.configHash = kube.Hash(config.Data[keyConfig])
	return in, true
}

func (g *Gateways) ports() []corev1.ContainerPort {
	port := func(name string, number int32) corev1.ContainerPort {
		return corev1.ContainerPort{Name: name, Protocol: corev1.ProtocolTCP, ContainerPort: number}
	}
	p := g.obj.Spec.Ports.Resolved()
	return []corev1.ContainerPort{
		port("io", p.IOPort), port("gateway", p.GatewayPort), port("monitor", p.MonitorPort),
		port("discovery", p.DiscoveryPort),
	}
}

// newPod builds a pod whose init container writes the configuration file, with the Ceph image's Python. The gateway
// then starts through its own image's entry point.
func (g *Gateways) newPod(n scope.Name, in inputs) *workload.Pod {
	pod, spec, ports := g.Pod(n, nil), &g.obj.Spec, g.obj.Spec.Ports.Resolved()
	// Listeners name their gateway by its host name.
	pod.Spec.Hostname = n.Deployment()

	options, _ := json.Marshal(spec.NVMeOFConfig) //nolint:errchkjson // a map of strings
	for _, env := range [][2]string{
		{"GATEWAY_NAME", n.Deployment()}, {"POOL_NAME", spec.Pool}, {"ANA_GROUP", spec.Group},
		{"GATEWAY_PORT", fmt.Sprint(ports.GatewayPort)}, {"DISCOVERY_PORT", fmt.Sprint(ports.DiscoveryPort)},
		{"ROOKERY_NVMEOF_OPTIONS", string(options)}, {"ROOKERY_NVMEOF_BASE", in.configHash},
	} {
		pod.Env(env[0], env[1])
	}
	config := corev1.VolumeMount{Name: "config", MountPath: configDir}
	pod.Mount(config, corev1.VolumeSource{EmptyDir: &corev1.EmptyDirVolumeSource{}})

	gateway := pod.Container()
	render := corev1.Container{
		Name: "write-config", Image: gateway.Image, ImagePullPolicy: gateway.ImagePullPolicy, Resources: gateway.Resources,
		Command: []string{"python3", "-IS", workload.ScriptPath("nvmeof.py"), configDir + "/nvmeof.conf"},
		Env:     gateway.Env, VolumeMounts: []corev1.VolumeMount{workload.ScriptsMount(), config},
		TerminationMessagePolicy: corev1.TerminationMessageFallbackToLogsOnError,
	}
	if spec.ConfigMapRef != "" {
		render.Command = append(render.Command, "/rookery/base/"+keyConfig)
		pod.AddVolume(&render, corev1.VolumeMount{Name: "base", MountPath: "/rookery/base"}, corev1.VolumeSource{
			ConfigMap: &corev1.ConfigMapVolumeSource{LocalObjectReference: corev1.LocalObjectReference{Name: spec.ConfigMapRef}},
		})
	}
	pod.Spec.InitContainers = []corev1.Container{render}

	gateway.Name, gateway.Image, gateway.ImagePullPolicy = "nvmeof-gateway", in.image, corev1.PullIfNotPresent
	gateway.Command, gateway.Args, gateway.Ports = nil, []string{"-c", configDir + "/nvmeof.conf"}, g.ports()
	// SPDK locks its memory and sets the priority of its threads.
	gateway.SecurityContext.Privileged = new(true)
	listens := workload.TCPCheck(ports.GatewayPort)
	gateway.StartupProbe = workload.Probe(listens, 1, 900, cephv1.ProbeSpec{})
	gateway.ReadinessProbe = workload.Probe(listens, 5, 3, cephv1.ProbeSpec{})
	gateway.LivenessProbe = workload.Probe(listens, 20, 3, spec.LivenessProbe)
	mountCephDir(pod, n)
	return pod
}

// mountCephDir replaces /etc/ceph with the two files whose paths the gateway has built in. The gateway connects again
// for most requests, so the kubelet must keep the mons' addresses current.
func mountCephDir(pod *workload.Pod, n scope.Name) {
	file := func(secret, key string) corev1.VolumeProjection {
		return corev1.VolumeProjection{Secret: &corev1.SecretProjection{
			LocalObjectReference: corev1.LocalObjectReference{Name: secret}, Items: []corev1.KeyToPath{{Key: key, Path: key}},
		}}
	}
	i := slices.IndexFunc(pod.Spec.Volumes, func(v corev1.Volume) bool { return v.Name == scope.OverrideConfigMap })
	pod.Spec.Volumes[i].VolumeSource = corev1.VolumeSource{Projected: &corev1.ProjectedVolumeSource{
		Sources: []corev1.VolumeProjection{
			file(scope.ConnectionSecret, scope.KeyCephConf), file(child.KeyringName(n), "keyring"),
		},
	}}
}
