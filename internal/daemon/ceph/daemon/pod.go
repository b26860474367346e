package daemon

import (
	"cmp"
	"embed"
	"path"
	"slices"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	cephv1 "github.com/rookery-io/rookery/api/ceph/v1"
	"github.com/rookery-io/rookery/internal/kube"
	"github.com/rookery-io/rookery/internal/kube/disks"
)

// Pods mount their scripts and flags from a ConfigMap, so that a new operator can change those without a restart.
const (
	scriptsConfigMap = "rookery-scripts"
	scriptsDir       = "/rookery/scripts"
)

//go:embed scripts/*.sh scripts/*.py
var scripts embed.FS

// Scripts is the ConfigMap with everything that the cluster's pods run.
func (c *Cluster) Scripts() (*corev1.ConfigMap, error) {
	data, err := disks.Scripts(scripts)
	return &corev1.ConfigMap{ObjectMeta: c.Owned(scriptsConfigMap), Data: data}, err
}

// Pod builds the template of a pod with one container that runs the cluster's image.
type Pod struct {
	corev1.PodTemplateSpec
	hostPathsNeedPrivilege bool
}

// NewPod starts a pod with the labels, annotations, placement, resources and priority that the spec gives a component.
func (c *Cluster) NewPod(component cephv1.Component, container string, labels map[string]string) *Pod {
	s := &c.Spec
	p := &Pod{hostPathsNeedPrivilege: c.HostPathsNeedPrivilege, PodTemplateSpec: corev1.PodTemplateSpec{
		ObjectMeta: metav1.ObjectMeta{
			Labels:      kube.Merge(s.Labels[cephv1.ComponentAll], s.Labels[component], labels, c.Selector()),
			Annotations: kube.Merge(s.Annotations[cephv1.ComponentAll], s.Annotations[component]),
		},
		Spec: corev1.PodSpec{
			AutomountServiceAccountToken: new(false),
			EnableServiceLinks:           new(false),
			PriorityClassName:            cmp.Or(s.PriorityClassNames[component], s.PriorityClassNames[cephv1.ComponentAll]),
			Containers: []corev1.Container{{
				Name:                     container,
				Image:                    c.ImageOf(component).Image,
				ImagePullPolicy:          s.CephVersion.ImagePullPolicy,
				Resources:                s.Resources[component],
				TerminationMessagePolicy: corev1.TerminationMessageFallbackToLogsOnError,
				// The default is under /dev, which some pods take from the node.
				TerminationMessagePath: "/rookery/termination-log",
			}},
		},
	}}
	kube.MarkManaged(&p.ObjectMeta)
	kube.Place(&p.Spec, c.Placement(component))
	c.join(p, component)
	return p
}

// Container is the pod's one container.
func (p *Pod) Container() *corev1.Container { return &p.Spec.Containers[0] }

// Env sets a variable. Users' text reaches scripts this way or as a Flag.
func (p *Pod) Env(name, value string) {
	p.Container().Env = append(p.Container().Env, corev1.EnvVar{Name: name, Value: kube.Literal(value)})
}

// Flag passes an option on to the daemon, as one argument.
func (p *Pod) Flag(name, value string) {
	p.Container().Args = append(p.Container().Args, kube.Literal("--"+name+"="+value))
}

// EnvFrom sets a variable that the kubelet looks up each time the container starts.
func (p *Pod) EnvFrom(name string, source corev1.EnvVarSource) {
	p.Container().Env = append(p.Container().Env, corev1.EnvVar{Name: name, ValueFrom: &source})
}

// EnvFromConnection sets a variable from the ConnectionSecret.
func (p *Pod) EnvFromConnection(name, key string) { p.EnvFromSecret(name, ConnectionSecret, key) }

// EnvFromSecret sets a variable from a Secret.
func (p *Pod) EnvFromSecret(name, secret, key string) {
	p.EnvFrom(name, corev1.EnvVarSource{SecretKeyRef: &corev1.SecretKeySelector{
		LocalObjectReference: corev1.LocalObjectReference{Name: secret}, Key: key,
	}})
}

// Mount adds a volume and mounts it. For a path on the node, call it after Run.
func (p *Pod) Mount(mount corev1.VolumeMount, source corev1.VolumeSource) {
	p.Spec.Volumes = append(p.Spec.Volumes, corev1.Volume{Name: mount.Name, VolumeSource: source})
	p.Container().VolumeMounts = append(p.Container().VolumeMounts, mount)
	if source.HostPath != nil && p.hostPathsNeedPrivilege {
		p.Container().SecurityContext.Privileged = new(true)
	}
}

// Run makes the pod run one of the embedded scripts, as root: each drops to the ceph user where it can.
func (p *Pod) Run(script string, args ...string) {
	p.Container().Command = command(script, args...)
	p.Container().SecurityContext = &corev1.SecurityContext{RunAsUser: new(int64(0))}
	p.Mount(corev1.VolumeMount{Name: "scripts", MountPath: scriptsDir, ReadOnly: true}, corev1.VolumeSource{
		ConfigMap: &corev1.ConfigMapVolumeSource{LocalObjectReference: corev1.LocalObjectReference{Name: scriptsConfigMap}},
	})
}

func command(script string, args ...string) []string {
	interpreter := []string{"bash"}
	if path.Ext(script) == ".py" {
		// Without site packages Python starts in a few milliseconds.
		interpreter = []string{"python3", "-IS"}
	}
	return slices.Concat(interpreter, []string{path.Join(scriptsDir, script)}, args)
}

// Pin keeps the pod on one node.
func (p *Pod) Pin(hostname string) {
	p.Spec.NodeSelector = map[string]string{corev1.LabelHostname: hostname}
}

// Visit sends a one-off pod to a node, whatever the placement and the node's taints say.
func (p *Pod) Visit(hostname string) {
	p.Pin(hostname)
	kube.Place(&p.Spec, cephv1.Placement{Tolerations: []corev1.Toleration{{Operator: corev1.TolerationOpExists}}})
}

// NoteKey makes a new key change the template, for a daemon that reads its key only when it starts.
func (p *Pod) NoteKey(key string) { p.Env(EnvKeyDigest, kube.Hash(key)) }

// UseDisks gives the pod the node's block devices. Call it after Run.
func (p *Pod) UseDisks() {
	p.Container().SecurityContext.Privileged = new(true)
	p.Mount(corev1.VolumeMount{Name: "devices", MountPath: "/dev"}, corev1.VolumeSource{HostPath: &corev1.HostPathVolumeSource{Path: "/dev"}})
	p.Mount(corev1.VolumeMount{Name: "udev", MountPath: "/run/udev", ReadOnly: true}, kube.HostDir("/run/udev"))
}

// Connect gives the pod the mons' addresses and the administrator's ceph.conf.
func (p *Pod) Connect(fsid string) {
	p.Env("ROOK_FSID", fsid)
	p.EnvFromConnection("ROOK_CEPH_MON_HOST", "mon_host")
	p.Mount(corev1.VolumeMount{Name: OverrideConfigMap, MountPath: "/etc/ceph", ReadOnly: true}, corev1.VolumeSource{
		ConfigMap: &corev1.ConfigMapVolumeSource{
			LocalObjectReference: corev1.LocalObjectReference{Name: OverrideConfigMap},
			Items:                []corev1.KeyToPath{{Key: "config", Path: "ceph.conf"}},
			Optional:             new(true),
		},
	})
}

// Keyring mounts a Secret made by KeyringSecret.
func (p *Pod) Keyring(secret string) {
	p.Mount(corev1.VolumeMount{Name: "keyring", MountPath: "/rookery/keyring", ReadOnly: true},
		corev1.VolumeSource{Secret: &corev1.SecretVolumeSource{SecretName: secret}})
}
