package workload

import (
	"cmp"
	"maps"
	"slices"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/intstr"

	"github.com/rookery-io/rookery/api/common"
	edgefsv1 "github.com/rookery-io/rookery/api/edgefs/v1"
	"github.com/rookery-io/rookery/internal/daemon/edgefs/layout"
	"github.com/rookery-io/rookery/internal/kube"
)

// The volume with EdgeFS's own state, and the paths at which containers mount its folders.
const (
	DataVolume = "edgefs-datadir"
	EtcDir     = "/opt/nedge/etc"
	RunDir     = "/opt/nedge/var/run"
	// TargetEtcDir is where other containers read the first daemon's configuration.
	TargetEtcDir = "/opt/nedge/etc.target"

	annotationMultus  = "k8s.v1.cni.cncf.io/networks"
	annotationTargets = "rookery.io/targets-hash"
)

// The ConfigMap that the targets read.
const (
	ConfigMap = "edgefs-config"
	ConfigKey = "nesetup"
)

// Sibling derives an image such as edgefs/edgefs-ui:1.2 from the main image. It drops the main image's digest.
func Sibling(image, suffix string) string {
	parts := edgefsv1.ImagePattern.FindStringSubmatch(image) // validated
	return parts[1] + "-" + suffix + cmp.Or(parts[2], ":latest")
}

// Pod builds a pod template.
type Pod struct {
	corev1.PodTemplateSpec
	Settings  *edgefsv1.SharedSettings
	namespace string
	// node is set only for the pod of a Job.
	node string
	// InputHash, if set, identifies the input of a Job instead of the hash of the whole template.
	InputHash string
}

// NewPod starts to build a pod that runs on a member, in the Cluster's network.
func NewPod(s *edgefsv1.SharedSettings, meta metav1.ObjectMeta, placement common.Placement) *Pod {
	p := &Pod{Settings: s, namespace: meta.Namespace}
	p.Labels, p.Annotations = meta.Labels, maps.Clone(meta.Annotations)
	kube.MarkManaged(&p.ObjectMeta)
	p.Spec = corev1.PodSpec{
		ServiceAccountName: s.ServiceAccount, NodeSelector: map[string]string{meta.Namespace: Member},
		HostIPC: true, EnableServiceLinks: new(false), DNSPolicy: corev1.DNSClusterFirst,
	}
	kube.Place(&p.Spec, placement)
	if s.Network.Host() {
		p.Spec.HostNetwork, p.Spec.DNSPolicy = true, corev1.DNSClusterFirstWithHostNet
	}
	if interfaces, _ := s.Network.Interfaces(); interfaces.Multus != "" { // validated
		kube.Annotate(&p.ObjectMeta, annotationMultus, interfaces.Multus)
	}
	return p
}

// NewClientPod starts to build a pod that reaches the target on its node through that target's data volume.
func NewClientPod(s *edgefsv1.SharedSettings, meta metav1.ObjectMeta, placement common.Placement) *Pod {
	data := kube.HostDir(s.DataDir.HostPath)
	if s.DataDir.HostPath == "" {
		// A template can name only one PVC. The first target is the last to be removed.
		first := layout.TargetName + "-0"
		pvc := corev1.PersistentVolumeClaimVolumeSource{ClaimName: DataVolume + "-" + first}
		data = corev1.VolumeSource{PersistentVolumeClaim: &pvc}
		placement.PodAffinity = cmp.Or(placement.PodAffinity.DeepCopy(), &corev1.PodAffinity{})
		required := &placement.PodAffinity.RequiredDuringSchedulingIgnoredDuringExecution
		*required = append(*required, corev1.PodAffinityTerm{
			LabelSelector: &metav1.LabelSelector{MatchLabels: map[string]string{appsv1.StatefulSetPodNameLabel: first}},
			TopologyKey:   corev1.LabelHostname,
		})
	}
	p := NewPod(s, meta, placement)
	p.Volume(DataVolume, data)
	// A client learns of new addresses only from a target whose address it knows. A client that was idle while all
	// targets got new addresses therefore hangs.
	if s.TargetsHash != "" {
		kube.Annotate(&p.ObjectMeta, annotationTargets, s.TargetsHash)
	}
	return p
}

// Volume adds a volume, unless the pod has a volume with that name.
func (p *Pod) Volume(name string, source corev1.VolumeSource) {
	if !slices.ContainsFunc(p.Spec.Volumes, func(v corev1.Volume) bool { return v.Name == name }) {
		p.Spec.Volumes = append(p.Spec.Volumes, corev1.Volume{Name: name, VolumeSource: source})
	}
}

// Container builds one of a pod's containers. Add puts it in the pod.
type Container struct {
	corev1.Container
	pod *Pod
}

// NewContainer starts to build a container that runs its image's own entry point, as root.
func (p *Pod) NewContainer(name, image string, args ...string) *Container {
	c := &Container{pod: p, Container: corev1.Container{
		Name: name, Image: image, Args: args,
		SecurityContext:          &corev1.SecurityContext{RunAsUser: new(int64(0))},
		TerminationMessagePolicy: corev1.TerminationMessageFallbackToLogsOnError,
		// The default is under /dev, which some containers mount from the node.
		TerminationMessagePath: "/rookery/termination-log",
	}}
	c.Privileged(p.Settings.Privileged)
	c.SetFromPod("HOST_HOSTNAME", "spec.nodeName")
	c.Set("K8S_NAMESPACE", p.namespace)
	return c
}

// NewClient starts to build a container that is a client of EdgeFS.
func (p *Pod) NewClient(name, image string, args ...string) *Container {
	c := p.NewContainer(name, image, args...)
	c.Capabilities("SYS_NICE", "SYS_RESOURCE", "IPC_LOCK")
	c.Logs()
	c.MountState(".etc", TargetEtcDir)
	c.MountState(".state", RunDir)
	return c
}

// Add appends the container to its pod.
func (c *Container) Add() { c.pod.Spec.Containers = append(c.pod.Spec.Containers, c.Container) }

// RunFirst runs a bash script in /opt/nedge before the container's own command. The container must run the main image,
// with one argument.
func (c *Container) RunFirst(script string) {
	c.Args = []string{"toolbox", kube.Literal(script + "\nexec edgefs-start.sh " + c.Args[0])}
}

// Set sets an environment variable.
func (c *Container) Set(name, value string) {
	c.Env = append(c.Env, corev1.EnvVar{Name: name, Value: kube.Literal(value)})
}

// SetFromPod sets an environment variable from a field of the pod.
func (c *Container) SetFromPod(name, field string) {
	ref := corev1.ObjectFieldSelector{APIVersion: "v1", FieldPath: field}
	c.Env = append(c.Env, corev1.EnvVar{Name: name, ValueFrom: &corev1.EnvVarSource{FieldRef: &ref}})
}

// SetFromSecret sets an environment variable from a Secret.
func (c *Container) SetFromSecret(name, secret, key string) {
	ref := corev1.SecretKeySelector{LocalObjectReference: corev1.LocalObjectReference{Name: secret}, Key: key}
	c.Env = append(c.Env, corev1.EnvVar{Name: name, ValueFrom: &corev1.EnvVarSource{SecretKeyRef: &ref}})
}

// Logs sets the level of EdgeFS's own log.
func (c *Container) Logs() { c.Set("CCOW_LOG_LEVEL", "5") }

// Debug sets the log level of the -restapi image.
func (c *Container) Debug() { c.Set("DEBUG", "alert,error,info") }

// Privileged makes the container privileged if on is true.
func (c *Container) Privileged(on bool) {
	if on {
		c.SecurityContext.Privileged = &on
	}
}

// Capabilities sets the Linux capabilities to add.
func (c *Container) Capabilities(added ...corev1.Capability) {
	c.SecurityContext.Capabilities = &corev1.Capabilities{Add: added}
}

// Mount mounts a volume, and adds the volume to the pod if necessary.
func (c *Container) Mount(mount corev1.VolumeMount, source corev1.VolumeSource) {
	c.pod.Volume(mount.Name, source)
	c.VolumeMounts = append(c.VolumeMounts, mount)
}

// MountHost mounts a path of the node at the same path in the container.
func (c *Container) MountHost(name, at string, readOnly bool) {
	source := corev1.VolumeSource{HostPath: &corev1.HostPathVolumeSource{Path: at}}
	c.Mount(corev1.VolumeMount{Name: name, MountPath: at, ReadOnly: readOnly}, source)
}

// MountState mounts a folder of the data volume, or the whole volume for "".
func (c *Container) MountState(folder, at string) {
	c.VolumeMounts = append(c.VolumeMounts, corev1.VolumeMount{Name: DataVolume, SubPath: folder, MountPath: at})
}

// MountConfig mounts nesetup.json.
func (c *Container) MountConfig() {
	source := corev1.ConfigMapVolumeSource{Items: []corev1.KeyToPath{{Key: ConfigKey, Path: "nesetup.json"}}}
	source.Name = ConfigMap
	mount := corev1.VolumeMount{Name: "edgefs-configdir", MountPath: EtcDir + "/config"}
	c.Mount(mount, corev1.VolumeSource{ConfigMap: &source})
}

// LocalTime gives the container its node's time zone, if the Cluster asks for that.
func (c *Container) LocalTime() {
	if c.pod.Settings.HostLocalTime {
		c.MountHost("host-local-time", "/etc/localtime", true)
		c.MountHost("host-time-zone", "/etc/timezone", true)
	}
}

// Port is a port that a container listens on and that a Service exposes.
type Port struct {
	Name   string
	Number int32
	UDP    bool
	// NodePort is 0 to let Kubernetes choose.
	NodePort int32
}

func (p Port) protocol() corev1.Protocol {
	if p.UDP {
		return corev1.ProtocolUDP
	}
	return corev1.ProtocolTCP
}

// Listen declares ports.
func (c *Container) Listen(ports ...Port) {
	for _, p := range ports {
		c.Ports = append(c.Ports, corev1.ContainerPort{Name: p.Name, ContainerPort: p.Number, Protocol: p.protocol()})
	}
}

// NewService builds a Service for the pods that have the selector's labels.
func NewService(
	meta metav1.ObjectMeta, selector map[string]string, kind corev1.ServiceType, ports ...Port,
) *corev1.Service {
	s := &corev1.Service{ObjectMeta: meta}
	s.Spec.Selector, s.Spec.Type = selector, cmp.Or(kind, corev1.ServiceTypeClusterIP)
	for _, p := range ports {
		if !edgefsv1.HasNodePorts(kind) {
			p.NodePort = 0
		}
		s.Spec.Ports = append(s.Spec.Ports, corev1.ServicePort{
			Name: p.Name, Port: p.Number, TargetPort: intstr.FromInt32(p.Number), Protocol: p.protocol(), NodePort: p.NodePort,
		})
	}
	return s
}
