// Package daemon holds what the packages for Ceph's daemons and jobs share: one pass's view of a
// cluster, and the pods that run its image.
package daemon

import (
	"cmp"
	"path"
	"regexp"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	cephv1 "github.com/rookery-io/rookery/api/ceph/v1"
	"github.com/rookery-io/rookery/internal/ceph"
	"github.com/rookery-io/rookery/internal/kube"
	"github.com/rookery-io/rookery/internal/kube/disks"
	"github.com/rookery-io/rookery/internal/kube/status"
)

// Names that users' tools rely on.
const (
	LabelApp        = "app"
	LabelCluster    = "rook_cluster"
	LabelDaemonID   = "ceph_daemon_id"
	LabelDaemonType = "ceph_daemon_type"

	// AnnotationRequest holds the digest of what a Job or one-off pod was made for.
	AnnotationRequest = "rookery.io/request"

	// OverrideConfigMap holds the administrator's ceph.conf.
	OverrideConfigMap = "rook-config-override"
	// ConnectionSecret tells daemons where the mons are.
	ConnectionSecret = "rook-ceph-config"

	SecretType corev1.SecretType = "kubernetes.io/rook"
)

// Versions are the oldest and the newest Ceph that may have written a cluster's data as it is now.
type Versions struct{ Oldest, Newest ceph.Version }

// Tiers lists the types of daemon in the order of a rollout.
func Tiers() []cephv1.Component {
	return []cephv1.Component{cephv1.ComponentMon, cephv1.ComponentMgr, cephv1.ComponentOSD}
}

// Cluster is one pass's view of a CephCluster. Steps that run at once share it, and only read it.
type Cluster struct {
	// Object is the resource as stored. Spec is its spec in canonical form.
	Object *cephv1.CephCluster
	Spec   cephv1.ClusterSpec

	Kube                   *kube.Client
	OperatorNamespace      string
	AllowLoopDevices       bool
	HostPathsNeedPrivilege bool
	// ServiceMonitors says that their CRD is served.
	ServiceMonitors bool
	Claims          *disks.Registry

	// Image is what daemons run or are on their way to. It lags the spec while a new image is examined.
	Image   string
	Version ceph.Version
	// Reached has the image that each of the Tiers gets for now.
	Reached map[cephv1.Component]cephv1.ImageVersion
	FSID    string
	// Child, if set, narrows the view to the daemons of one resource.
	Child *Child

	Observed
}

// Namespace is where the cluster's objects live.
func (c *Cluster) Namespace() string { return c.Object.Namespace }

// HostPath is a path under the cluster's directory on each node.
func (c *Cluster) HostPath(elements ...string) string {
	return path.Join(append([]string{c.Spec.DataDirHostPath}, elements...)...)
}

// ImageOf is the image that a component's pods get for now.
func (c *Cluster) ImageOf(component cephv1.Component) cephv1.ImageVersion {
	if component == cephv1.ComponentPrepareOSD {
		component = cephv1.ComponentOSD
	}
	return cmp.Or(c.Reached[component], cephv1.ImageVersion{Image: c.Image, Version: c.Version.String()})
}

// CleanStates matches the states in which a placement group's data is safe.
func (c *Cluster) CleanStates() *regexp.Regexp {
	return regexp.MustCompile(cmp.Or(c.Spec.DisruptionManagement.PGHealthyRegex, `^active(\+(clean|deep|scrubbing|snaptrim|snaptrim_wait))+$`)) // validated
}

// CSIKeyType is the type for the CSI drivers' first keys: unless the spec says otherwise, the one that kernels before Linux 7.0 know.
func (c *Cluster) CSIKeyType() cephv1.KeyType {
	spec := &c.Spec.Security.Cephx
	if !spec.Permits(cephv1.KeyTypeAES) {
		return cmp.Or(spec.CSI.KeyType, cephv1.KeyTypeAES256K)
	}
	return cmp.Or(spec.CSI.KeyType, cephv1.KeyTypeAES)
}

// Kept is the metadata of an object that outlives the CephCluster.
func (c *Cluster) Kept(name string) metav1.ObjectMeta {
	return metav1.ObjectMeta{Name: name, Namespace: c.Namespace(), Labels: map[string]string{LabelCluster: c.Namespace()}}
}

// Owned is the metadata of an object that goes with the resource that the view is for.
func (c *Cluster) Owned(name string, labels ...map[string]string) metav1.ObjectMeta {
	meta := c.Kept(name)
	owner, kind := c.owner()
	meta.Labels = kube.Merge(append(labels, c.Selector())...)
	meta.OwnerReferences = []metav1.OwnerReference{*metav1.NewControllerRef(owner, cephv1.GroupVersion.WithKind(kind))}
	return meta
}

// KeyringSecret is a Secret for a pod's Keyring.
func (c *Cluster) KeyringSecret(name string, users ...ceph.User) *corev1.Secret {
	return &corev1.Secret{ObjectMeta: c.Owned(name), Type: SecretType, Data: map[string][]byte{"keyring": ceph.Keyring(users...)}}
}

// Event records a decision on the resource that the view is for.
func (c *Cluster) Event(reason, message string) {
	owner, _ := c.owner()
	c.Kube.Event(owner, corev1.EventTypeNormal, reason, message)
}

// Outage is the level for a daemon that is down while Ceph still works.
// A new cluster is not Ready until all of it has run.
func (c *Cluster) Outage() status.Level {
	if (c.Child == nil && c.Object.Status.FirstReady == nil) || (c.Child != nil && !c.Child.Usable) {
		return status.Waiting
	}
	return status.Degraded
}
