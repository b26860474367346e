// Package scope has the values that the steps of one reconcile read: the cluster, the owner of the objects that a
// step writes, and a snapshot of the workloads. The values contain no clients, and never change once built.
package scope

import (
	"cmp"
	"path"
	"regexp"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	cephv1 "github.com/rookery-io/rookery/api/ceph/v1"
	"github.com/rookery-io/rookery/internal/ceph"
	"github.com/rookery-io/rookery/internal/kube/status"
)

var defaultCleanPGStates = regexp.MustCompile(`^active(\+(clean|deep|scrubbing|snaptrim|snaptrim_wait))+$`)

// Cluster describes a CephCluster. Pass it by value.
type Cluster struct {
	// Object is the resource as stored, with the status that the previous reconcile wrote.
	Object *cephv1.CephCluster
	// Spec is the spec of Object in canonical form. Its network is the one that has passed the network check.
	Spec      *cephv1.ClusterSpec
	Namespace string
	FSID      string
	Images    Images
	Operator  Operator
}

// Operator has the operator's own settings that affect a cluster.
type Operator struct {
	Namespace string
	// Image is the operator's image. Jobs copy rookery-node from this image.
	Image                  string
	AllowLoopDevices       bool
	HostPathsNeedPrivilege bool
	// ServiceMonitors is true if the ServiceMonitor CRD is installed.
	ServiceMonitors bool
	// ServiceExports is true if the ServiceExport CRD is installed.
	ServiceExports bool
	Discovery      Discovery
}

// Discovery has the settings of the pods that watch for new disks, as the user wrote them.
type Discovery struct {
	Enabled, HotplugDisabled bool

	NodeAffinity, PodLabels, PriorityClassName, Resources string
}

// Runs reports whether the settings ask for the pods.
func (d Discovery) Runs() bool { return d.Enabled && !d.HotplugDisabled }

// Images says which Ceph image each type of daemon gets.
type Images struct {
	// Target is the image that all daemons run or are being upgraded to, and Version is its Ceph version.
	// A new image in the spec becomes the target only after its version has been detected and accepted.
	Target  string
	Version ceph.Version
	// ByType has the image that an upgrade has assigned to each daemon type so far.
	ByType map[cephv1.Component]cephv1.ImageVersion
}

// Of returns the image for the pods of a component.
func (i Images) Of(component cephv1.Component) cephv1.ImageVersion {
	if component == cephv1.ComponentPrepareOSD {
		component = cephv1.ComponentOSD
	}
	if image := i.ByType[component]; image != (cephv1.ImageVersion{}) {
		return image
	}
	return cephv1.ImageVersion{Image: i.Target, Version: i.Version.String()}
}

// NewCluster describes a cluster whose FSID and images are not known yet.
func NewCluster(obj *cephv1.CephCluster, operator Operator) Cluster {
	c := Cluster{Object: obj, Spec: new(Canonical(&obj.Spec)), Namespace: obj.Namespace, Operator: operator}
	if obj.Status.Network == nil {
		return c
	}
	return c.WithNetwork(obj.Status.Network)
}

// WithNetwork returns a copy of the cluster whose daemons have other addresses.
func (c Cluster) WithNetwork(addressing *cephv1.NetworkStatus) Cluster {
	c.Spec = new(*c.Spec)
	c.Spec.Network = c.Spec.Network.With(addressing)
	return c
}

// With returns a copy of the cluster with its FSID and images.
func (c Cluster) With(fsid string, images Images) Cluster {
	c.FSID, c.Images = fsid, images
	return c
}

// Owner is the owner of the objects that are deleted with the CephCluster.
func (c Cluster) Owner() Owner { return Owner{Object: c.Object} }

// UnownedMeta is the metadata of an object that must remain when the CephCluster is deleted.
func (c Cluster) UnownedMeta(name string) metav1.ObjectMeta {
	return metav1.ObjectMeta{Name: name, Namespace: c.Namespace, Labels: c.Owner().Selector()}
}

// HostPath is a path under spec.dataDirHostPath.
func (c Cluster) HostPath(elements ...string) string {
	return path.Join(c.Spec.DataDirHostPath, path.Join(elements...))
}

// CleanPGStates matches the states in which the data of a placement group is safe.
func (c Cluster) CleanPGStates() *regexp.Regexp {
	if own := c.Spec.DisruptionManagement.PGHealthyRegex; own != "" {
		// Validation has already compiled the expression.
		return regexp.MustCompile(own)
	}
	return defaultCleanPGStates
}

// CSIKeyType is the type of the CSI drivers' first keys. The default is the type that kernels before Linux 7.0 support.
func (c Cluster) CSIKeyType() cephv1.KeyType {
	spec := &c.Spec.Security.Cephx
	if !spec.Permits(cephv1.KeyTypeAES) {
		return cmp.Or(spec.CSI.KeyType, cephv1.KeyTypeAES256K)
	}
	return cmp.Or(spec.CSI.KeyType, cephv1.KeyTypeAES)
}

// ConnectionOptions are the Ceph options that spec.network.connections asks for. Daemons and clients both need them.
func (c Cluster) ConnectionOptions() map[string]string {
	options, connections := map[string]string{}, c.Spec.Network.Connections
	if connections.Encryption.Enabled {
		options["ms_cluster_mode"], options["ms_service_mode"], options["ms_client_mode"] = "secure", "secure", "secure"
	}
	if connections.Compression.Enabled {
		options["ms_osd_compress_mode"] = "force"
	}
	return options
}

// IPFamilies is for a Service in front of the daemons. Nil leaves the choice to Kubernetes.
func (c Cluster) IPFamilies() []corev1.IPFamily {
	if c.Spec.Network.IPv6() {
		return []corev1.IPFamily{corev1.IPv6Protocol}
	}
	return nil
}

// IPFamilyPolicy is for a Service in front of daemons other than the mons. Nil means a single IP family.
func (c Cluster) IPFamilyPolicy() *corev1.IPFamilyPolicy {
	if c.Spec.Network.DualStack {
		return new(corev1.IPFamilyPolicyPreferDualStack)
	}
	return nil
}

// ExportedName is the DNS name that an exported Service has in the set of Kubernetes clusters.
func (c Cluster) ExportedName(service string) string {
	return c.Spec.Network.MultiClusterService.ClusterID + "." + service + "." + c.Namespace + ".svc.clusterset.local."
}

// OperatorLabels say which operator manages an object. They must stay out of pod templates.
func (c Cluster) OperatorLabels() map[string]string {
	return map[string]string{"rook.io/operator-namespace": c.Operator.Namespace}
}

// RolloutPaused reports whether the administrator has paused all restarts.
func (c Cluster) RolloutPaused() bool { return cephv1.IsSet(c.Object, cephv1.AnnotationPauseRollout) }

// DaemonDownLevel is the level at which to report a daemon that is down while Ceph still works.
// A new cluster does not become Ready until all of its daemons have run.
func (c Cluster) DaemonDownLevel() status.Level {
	if c.Object.Status.FirstReady == nil {
		return status.Waiting
	}
	return status.Degraded
}
