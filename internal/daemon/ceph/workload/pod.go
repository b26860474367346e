package workload

import (
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/intstr"

	cephv1 "github.com/rookery-io/rookery/api/ceph/v1"
	"github.com/rookery-io/rookery/internal/daemon/ceph/scope"
	"github.com/rookery-io/rookery/internal/kube"
)

// Pod is the template of a pod with one container, which runs the Ceph image.
type Pod struct {
	corev1.PodTemplateSpec
	builder Builder
}

// NewPod starts a pod with the builder's settings and the cluster's network.
func (b Builder) NewPod(container string, labels map[string]string) *Pod {
	p := &Pod{builder: b, PodTemplateSpec: corev1.PodTemplateSpec{
		ObjectMeta: metav1.ObjectMeta{
			Labels:      kube.Merge(b.Settings.Labels, labels, b.Owner.Selector()),
			Annotations: kube.Merge(b.Settings.Annotations),
		},
		Spec: corev1.PodSpec{
			AutomountServiceAccountToken: new(false),
			EnableServiceLinks:           new(false),
			PriorityClassName:            b.Settings.PriorityClassName,
			Containers: []corev1.Container{{
				Name:                     container,
				Image:                    b.Image.Image,
				ImagePullPolicy:          b.Cluster.Spec.CephVersion.ImagePullPolicy,
				Resources:                b.Settings.Resources,
				TerminationMessagePolicy: corev1.TerminationMessageFallbackToLogsOnError,
				// The default path is under /dev, which some pods mount from the node.
				TerminationMessagePath: "/rookery/termination-log",
			}},
		},
	}}
	kube.MarkManaged(&p.ObjectMeta)
	kube.Place(&p.Spec, b.Placement())
	p.SetHostNetwork(b.HostNetwork())
	p.AttachNetworks()
	p.setNetworkOptions()
	return p
}

// Container returns the pod's main container.
func (p *Pod) Container() *corev1.Container { return &p.Spec.Containers[0] }

// Env sets an environment variable. Users' text reaches a script only through Env or Flag.
func (p *Pod) Env(name, value string) {
	p.Container().Env = append(p.Container().Env, corev1.EnvVar{Name: name, Value: kube.Literal(value)})
}

// Flag passes an option to the daemon, as one argument.
func (p *Pod) Flag(name, value string) {
	p.Container().Args = append(p.Container().Args, kube.Literal("--"+name+"="+value))
}

// EnvFromSecret sets an environment variable that the kubelet reads from a Secret each time the container starts.
func (p *Pod) EnvFromSecret(name, secret, key string) {
	source := &corev1.EnvVarSource{SecretKeyRef: &corev1.SecretKeySelector{
		LocalObjectReference: corev1.LocalObjectReference{Name: secret}, Key: key,
	}}
	p.Container().Env = append(p.Container().Env, corev1.EnvVar{Name: name, ValueFrom: source})
}

// EnvFromField sets an environment variable to a field of the pod.
func (p *Pod) EnvFromField(name, fieldPath string) {
	p.Container().Env = append(p.Container().Env, FieldEnv(name, fieldPath))
}

// FieldEnv is an environment variable that contains a field of the pod.
func FieldEnv(name, fieldPath string) corev1.EnvVar {
	source := &corev1.EnvVarSource{FieldRef: &corev1.ObjectFieldSelector{APIVersion: "v1", FieldPath: fieldPath}}
	return corev1.EnvVar{Name: name, ValueFrom: source}
}

// AddVolume adds a volume, and mounts it in a container.
func (p *Pod) AddVolume(container *corev1.Container, mount corev1.VolumeMount, source corev1.VolumeSource) {
	p.Spec.Volumes = append(p.Spec.Volumes, corev1.Volume{Name: mount.Name, VolumeSource: source})
	container.VolumeMounts = append(container.VolumeMounts, mount)
}

// Mount adds a volume and mounts it. To mount a host path, call Run first.
func (p *Pod) Mount(mount corev1.VolumeMount, source corev1.VolumeSource) {
	p.AddVolume(p.Container(), mount, source)
	if source.HostPath != nil && p.builder.Cluster.Operator.HostPathsNeedPrivilege {
		p.Container().SecurityContext.Privileged = new(true)
	}
}

// MountNodeDirs mounts the directories that a node's daemons share with its collectors and its exporter.
func (p *Pod) MountNodeDirs() {
	c := p.builder.Cluster
	mount := func(name, mountPath string, elements ...string) {
		source := kube.HostDir(c.HostPath(elements...))
		// A cluster whose mons use PVCs needs no directory on the nodes.
		if c.Spec.DataDirHostPath == "" {
			source = corev1.VolumeSource{EmptyDir: &corev1.EmptyDirVolumeSource{}}
		}
		p.Mount(corev1.VolumeMount{Name: name, MountPath: mountPath}, source)
	}
	mount("sockets", "/run/ceph", "exporter")
	mount("log", "/var/log/ceph", c.Namespace, "log")
	mount("crash", "/var/lib/ceph/crash", c.Namespace, "crash")
}

// MountDevices gives the pod the node's block devices. Call Run first.
func (p *Pod) MountDevices() {
	p.Container().SecurityContext.Privileged = new(true)
	dev := corev1.VolumeSource{HostPath: &corev1.HostPathVolumeSource{Path: "/dev"}}
	p.Mount(corev1.VolumeMount{Name: "devices", MountPath: "/dev"}, dev)
	p.Mount(corev1.VolumeMount{Name: "udev", MountPath: "/run/udev", ReadOnly: true}, kube.HostDir("/run/udev"))
}

// MountKeyring mounts a Secret that scope.Owner.KeyringSecret has built.
func (p *Pod) MountKeyring(secret string) {
	p.Mount(corev1.VolumeMount{Name: "keyring", MountPath: "/rookery/keyring", ReadOnly: true},
		corev1.VolumeSource{Secret: &corev1.SecretVolumeSource{SecretName: secret}})
}

// RestartOnKeyChange puts the hash of a key into the template, for a daemon that reads its key only when it starts.
func (p *Pod) RestartOnKeyChange(key string) { p.Env(EnvKeyHash, kube.Hash(key)) }

// Connect gives the pod the cluster's FSID, the mons' addresses and the administrator's ceph.conf.
func (p *Pod) Connect() {
	p.Env("ROOK_FSID", p.builder.Cluster.FSID)
	p.EnvFromSecret("ROOK_CEPH_MON_HOST", scope.ConnectionSecret, "mon_host")
	p.Mount(corev1.VolumeMount{Name: scope.OverrideConfigMap, MountPath: "/etc/ceph", ReadOnly: true}, corev1.VolumeSource{
		ConfigMap: &corev1.ConfigMapVolumeSource{
			LocalObjectReference: corev1.LocalObjectReference{Name: scope.OverrideConfigMap},
			Items:                []corev1.KeyToPath{{Key: "config", Path: "ceph.conf"}},
			Optional:             new(true),
		},
	})
}

// ServicePort is a Service's TCP port that leads to the same port of its pods.
func ServicePort(name string, port int32) corev1.ServicePort {
	return corev1.ServicePort{Name: name, Protocol: corev1.ProtocolTCP, Port: port, TargetPort: intstr.FromInt32(port)}
}

// PinToNode lets the pod run on one node only.
func (p *Pod) PinToNode(hostname string) {
	p.Spec.NodeSelector = map[string]string{corev1.LabelHostname: hostname}
}

// ForceOntoNode runs a Job's pod on a node, whatever the placement and the node's taints say.
func (p *Pod) ForceOntoNode(hostname string) {
	p.PinToNode(hostname)
	kube.Place(&p.Spec, cephv1.Placement{Tolerations: []corev1.Toleration{{Operator: corev1.TolerationOpExists}}})
}
