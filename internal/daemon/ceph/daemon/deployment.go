package daemon

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/intstr"

	cephv1 "github.com/rookery-io/rookery/api/ceph/v1"
	"github.com/rookery-io/rookery/internal/kube"
	"github.com/rookery-io/rookery/internal/release"
)

const (
	// AnnotationTemplate holds the digest of the pod template that a Deployment was last given.
	AnnotationTemplate = "rookery.io/template-hash"
	// AnnotationRestarting is written together with a new template, so that a rollout survives the operator.
	AnnotationRestarting = "rookery.io/restarting"
	// LabelHandsOff leaves a daemon to the administrator.
	LabelHandsOff = "ceph.rook.io/do-not-reconcile"
	// LabelVersion has the Ceph version in a Deployment's image.
	LabelVersion = "ceph-version"
	// EnvKeyDigest stands for a daemon's key in its template.
	EnvKeyDigest = "ROOKERY_KEY_DIGEST"
	// EnvVolumeSizes makes a volume that has grown restart its OSD, which then grows into it.
	EnvVolumeSizes = "ROOKERY_VOLUME_SIZES"
)

// HandsOff reports whether a Deployment, which may be nil, is left to the administrator.
func HandsOff(d *appsv1.Deployment) bool {
	if d == nil {
		return false
	}
	_, set := d.Labels[LabelHandsOff]
	return set
}

// ByRook reports whether a Deployment, which may be nil, still has the template that Rook gave it.
func ByRook(d *appsv1.Deployment) bool {
	return d != nil && strings.HasPrefix(d.Labels["rook-version"], "v1.")
}

// Restarting reports whether the operator has stopped a daemon, and has not seen it up since.
func Restarting(d *appsv1.Deployment) bool {
	return d.Annotations[AnnotationRestarting] != "" && !HandsOff(d)
}

// Name identifies a daemon.
type Name struct {
	Type cephv1.Component
	ID   string
}

// String is the name that Ceph uses, such as osd.3.
func (n Name) String() string { return string(n.Type) + "." + n.ID }

// App is the value of the daemon's app label.
func (n Name) App() string { return "rook-ceph-" + string(n.Type) }

// Object is the name of the daemon's Deployment.
func (n Name) Object() string {
	switch n.Type {
	case cephv1.ComponentRGW:
		return n.App() + "-" + n.ID + "-a"
	case cephv1.ComponentFSMirror:
		return n.App()
	default:
		return n.App() + "-" + n.ID
	}
}

// Daemon is a daemon that should run.
type Daemon struct {
	Name
	Desired *appsv1.Deployment
	// Seen is Ceph's view of it.
	Seen Presence
	// Fresh marks one that has never run, and that its cluster is therefore still waiting for.
	Fresh bool
	// Domain names the group of daemons that it may be stopped with; "" if it goes alone.
	Domain string
}

// Tier is the daemons of one type that should run.
type Tier struct {
	Daemons []Daemon
	// Incomplete says why daemons may be missing from the list. No running daemon of this tier or a later tier is restarted then.
	Incomplete string
}

// Presence says whether Ceph counts a daemon as running.
type Presence int

// The presences.
const (
	Unknown Presence = iota
	Up
	Down
)

// PresenceOf converts Ceph's answer.
func PresenceOf(up bool) Presence {
	if up {
		return Up
	}
	return Down
}

// Labels are those of a daemon's pod, and of its Service if it has one.
func (c *Cluster) Labels(n Name) map[string]string {
	owner, kind := c.owner()
	plural, _ := meta.UnsafeGuessKindToResource(cephv1.GroupVersion.WithKind(kind))
	return kube.Merge(c.Selector(), map[string]string{
		LabelApp: n.App(), LabelDaemonID: n.ID, LabelDaemonType: string(n.Type), string(n.Type): n.ID,
		"app.kubernetes.io/name":       "ceph-" + string(n.Type),
		"app.kubernetes.io/instance":   n.ID,
		"app.kubernetes.io/component":  plural.GroupResource().String(),
		"app.kubernetes.io/part-of":    kube.FitName(owner.GetName()),
		"app.kubernetes.io/created-by": kube.ManagedBy,
	})
}

// OperatorLabels say which operator manages an object. They stay out of pod templates.
func (c *Cluster) OperatorLabels() map[string]string {
	return map[string]string{"rook.io/operator-namespace": c.OperatorNamespace}
}

// NewDaemon starts the pod of a long-running daemon, which runs the script named after its type.
func (c *Cluster) NewDaemon(n Name, labels map[string]string) *Pod {
	p := c.NewPod(n.Type, string(n.Type), kube.Merge(c.Labels(n), labels))
	p.Run(string(n.Type) + ".sh")
	p.Connect(c.FSID)
	p.Env("ROOK_DAEMON_ID", n.ID)
	p.EnvFrom("ROOK_POD_IP", corev1.EnvVarSource{FieldRef: &corev1.ObjectFieldSelector{APIVersion: "v1", FieldPath: "status.podIP"}})
	p.EnvFrom("NODE_NAME", corev1.EnvVarSource{FieldRef: &corev1.ObjectFieldSelector{APIVersion: "v1", FieldPath: "spec.nodeName"}})
	c.MountShared(p)
	ask := func(check string) corev1.ProbeHandler {
		return corev1.ProbeHandler{Exec: &corev1.ExecAction{Command: command("probe.py", check, n.String())}}
	}
	// The admin socket opens before a daemon loads its store, so 15 minutes is ample for any of them.
	p.Container().StartupProbe = Probe(ask("alive"), 2, 450, c.Spec.HealthCheck.StartupProbe[n.Type])
	p.Container().LivenessProbe = Probe(ask("alive"), 20, 3, c.Spec.HealthCheck.LivenessProbe[n.Type])
	p.Container().ReadinessProbe = Probe(ask("ready"), 5, 3, cephv1.ProbeSpec{})
	return p
}

// MountShared mounts what the daemons of a node share with its collectors.
func (c *Cluster) MountShared(p *Pod) {
	c.MountNodeDir(p, "sockets", "/run/ceph", "exporter")
	c.MountNodeDir(p, "log", "/var/log/ceph", c.Namespace(), "log")
	c.MountNodeDir(p, "crash", "/var/lib/ceph/crash", c.Namespace(), "crash")
}

// Probe has the timings of the override, and otherwise those given. It is nil if the override disables it.
func Probe(handler corev1.ProbeHandler, period, failures int32, override cephv1.ProbeSpec) *corev1.Probe {
	if override.Disabled {
		return nil
	}
	o := cmp.Or(override.Probe, &corev1.Probe{})
	return &corev1.Probe{
		ProbeHandler:                  handler,
		InitialDelaySeconds:           o.InitialDelaySeconds,
		TimeoutSeconds:                cmp.Or(o.TimeoutSeconds, 5),
		PeriodSeconds:                 cmp.Or(o.PeriodSeconds, period),
		SuccessThreshold:              cmp.Or(o.SuccessThreshold, 1),
		FailureThreshold:              cmp.Or(o.FailureThreshold, failures),
		TerminationGracePeriodSeconds: o.TerminationGracePeriodSeconds,
	}
}

// Listens checks that a port is open.
func Listens(port int32) corev1.ProbeHandler {
	return corev1.ProbeHandler{TCPSocket: &corev1.TCPSocketAction{Port: intstr.FromInt32(port)}}
}

// NewDeployment wraps a daemon's pod. The selector is made of the pod's app and cluster labels and those named.
func (c *Cluster) NewDeployment(n Name, p *Pod, selectorKeys ...string) *appsv1.Deployment {
	// Ceph sizes its caches from these.
	resources := p.Container().Resources
	if limit, ok := resources.Limits[corev1.ResourceMemory]; ok {
		p.Env("POD_MEMORY_LIMIT", fmt.Sprint(limit.Value()))
	}
	if request, ok := resources.Requests[corev1.ResourceMemory]; ok {
		p.Env("POD_MEMORY_REQUEST", fmt.Sprint(request.Value()))
	}

	selector := maps.Clone(p.Labels)
	maps.DeleteFunc(selector, func(key, _ string) bool {
		return key != LabelApp && key != LabelCluster && !slices.Contains(selectorKeys, key)
	})
	if live := c.Deployment(n.Object()); live != nil && !maps.Equal(live.Spec.Selector.MatchLabels, selector) {
		// A selector cannot change, and Rook's differ in places.
		selector = live.Spec.Selector.MatchLabels
		p.Labels = kube.Merge(p.Labels, selector)
	}
	object := c.Owned(n.Object(), p.Labels, c.OperatorLabels(),
		map[string]string{LabelVersion: c.ImageOf(n.Type).Version, "rook-version": "v" + release.Version})
	object.Annotations = kube.Merge(p.Annotations, map[string]string{AnnotationTemplate: kube.Hash(p.PodTemplateSpec)})
	return &appsv1.Deployment{ObjectMeta: object, Spec: appsv1.DeploymentSpec{
		Replicas:             new(int32(1)),
		RevisionHistoryLimit: new(int32(2)),
		Strategy:             appsv1.DeploymentStrategy{Type: appsv1.RecreateDeploymentStrategyType},
		Selector:             &metav1.LabelSelector{MatchLabels: selector},
		Template:             p.PodTemplateSpec,
	}}
}

// EnvOf reads a plain variable back from a Deployment.
func EnvOf(d *appsv1.Deployment, name string) string {
	for _, container := range d.Spec.Template.Spec.Containers {
		for _, env := range container.Env {
			if env.Name == name {
				return strings.ReplaceAll(env.Value, "$$", "$")
			}
		}
	}
	return ""
}

// Letters names the daemon at an index: a to z, then aa.
func Letters(index int) string {
	const alphabet = "abcdefghijklmnopqrstuvwxyz"
	letter := string(alphabet[index%len(alphabet)])
	if index < len(alphabet) {
		return letter
	}
	return Letters(index/len(alphabet)-1) + letter
}

// LetterIndex undoes Letters.
func LetterIndex(id string) int {
	index := 0
	for _, letter := range id {
		index = 26*index + int(letter-'a') + 1
	}
	return index - 1
}
