package csi

import (
	"context"
	"errors"
	"maps"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/yaml"

	cephv1 "github.com/rookery-io/rookery/api/ceph/v1"
	"github.com/rookery-io/rookery/internal/ceph"
	"github.com/rookery-io/rookery/internal/daemon/ceph/crush"
	csiv1 "github.com/rookery-io/rookery/internal/daemon/ceph/csi/v1"
	"github.com/rookery-io/rookery/internal/daemon/ceph/identity"
	"github.com/rookery-io/rookery/internal/daemon/ceph/scope"
	"github.com/rookery-io/rookery/internal/kube"
	"github.com/rookery-io/rookery/internal/kube/status"
)

const (
	// ConditionMissing is the condition that is present while ceph-csi-operator's CRDs are missing.
	ConditionMissing = "CSIOperatorMissing"

	// labelOwner identifies the resource that an object was created for. An owner reference cannot cross namespaces.
	labelOwner = "rookery.io/csi-owner"
)

// Drivers writes ceph-csi-operator's resources, in the namespace where that operator looks for them.
type Drivers struct {
	Kube      *kube.Client
	Namespace string
	// Installed is true if the CephConnection and ClientProfile CRDs exist, and DriversServed if the Driver CRD exists.
	Installed, DriversServed bool
}

// ownerOf is the value of labelOwner. It omits a CephCluster's name, so that the namespace's next CephCluster adopts
// the objects.
func ownerOf(obj cephv1.Resource) string {
	if _, isCluster := obj.(*cephv1.CephCluster); isCluster {
		return kube.Hash(obj.GetNamespace())
	}
	return kube.Hash([]string{kube.KindOf(obj), obj.GetNamespace(), obj.GetName()})
}

func (d Drivers) meta(name string, owner cephv1.Resource) metav1.ObjectMeta {
	labels := map[string]string{labelOwner: ownerOf(owner), scope.LabelCluster: owner.GetNamespace()}
	return metav1.ObjectMeta{Namespace: d.Namespace, Name: name, Labels: labels}
}

// EnsureCluster applies the Drivers, a cluster's CephConnection, and the ClientProfile named after its namespace.
// osds has the versions that the OSDs run or are about to run.
func (d Drivers) EnsureCluster(
	ctx context.Context, c scope.Cluster, snap *scope.Snapshot, cluster *cephv1.CephCluster, mons identity.Mons,
	osds []ceph.Version, r *status.Report,
) {
	if d.DriversServed {
		d.install(ctx, r)
	}
	if d.Installed {
		connection := &csiv1.CephConnection{ObjectMeta: d.meta(c.Namespace, cluster), Spec: csiv1.ConnectionSpec{
			RBDMirrorDaemonCount: len(snap.DeploymentsOf(cephv1.ComponentRBDMirror)),
			ReadAffinity:         readAffinity(c.Spec, osds, r),
		}}
		for _, m := range mons {
			connection.Spec.Monitors = append(connection.Spec.Monitors, m.Endpoint())
		}
		_, err := kube.Apply(ctx, d.Kube, connection)
		r.Failed(err)
	}
	profile := csiv1.ProfileSpec{RBD: RBD(cluster, ""), CephFS: CephFS(cluster, "", "")}
	d.EnsureProfile(ctx, cluster, c.Namespace, profile, r)
}

func secrets(cluster *cephv1.CephCluster, role string) csiv1.Secrets {
	secret := corev1.SecretReference{Namespace: cluster.Namespace, Name: secretName(role)}
	return csiv1.Secrets{ControllerPublishSecret: secret}
}

// RBD returns a profile that puts block volumes in a RADOS namespace.
func RBD(cluster *cephv1.CephCluster, namespace string) *csiv1.RBDProfile {
	return &csiv1.RBDProfile{RadosNamespace: namespace, Secrets: secrets(cluster, rbdProvisioner)}
}

// CephFS returns a profile that puts volumes in a subvolume group, and the driver's metadata in a RADOS namespace.
func CephFS(cluster *cephv1.CephCluster, group, namespace string) *csiv1.CephFSProfile {
	spec := cluster.Spec.CSI.CephFS
	if mode := cluster.Spec.Network.KernelMode(); mode != "" && !strings.Contains(spec.KernelMountOptions, "ms_mode") {
		spec.KernelMountOptions += "," + mode
	}
	return &csiv1.CephFSProfile{
		SubVolumeGroup: group, RadosNamespace: namespace, Secrets: secrets(cluster, cephFSProvisioner),
		KernelMountOptions: mountOptions(spec.KernelMountOptions), FuseMountOptions: mountOptions(spec.FuseMountOptions),
	}
}

func mountOptions(list string) map[string]string {
	options := map[string]string{}
	for option := range strings.SplitSeq(list, ",") {
		if name, value, _ := strings.Cut(strings.TrimSpace(option), "="); name != "" {
			options[name] = value
		}
	}
	return options
}

// EnsureProfile applies the ClientProfile of a resource, or says in the resource's status that the CRDs are missing.
func (d Drivers) EnsureProfile(
	ctx context.Context, owner cephv1.Resource, id string, spec csiv1.ProfileSpec, r *status.Report,
) {
	var missing status.Report
	if !d.Installed {
		missing.Degrade("NoCRDs", "no volume can be provisioned, because the CRDs cephconnections.csi.ceph.io and "+
			"clientprofiles.csi.ceph.io are missing; install ceph-csi-operator")
	}
	conditions := status.Conditions{List: &owner.Common().Conditions, Generation: owner.GetGeneration()}
	conditions.Optional(ConditionMissing, missing.Findings)
	if !d.Installed {
		return
	}

	spec.CephConnectionRef.Name = owner.GetNamespace()
	live := &csiv1.ClientProfile{}
	found, err := d.Kube.FindLive(ctx, d.Namespace, id, live)
	if r.Failed(err) {
		return
	}
	// A profile for this cluster that the administrator has created is adopted.
	liveOwner := live.Labels[labelOwner]
	adoptable := liveOwner == "" && live.Spec.CephConnectionRef == spec.CephConnectionRef
	if found && liveOwner != ownerOf(owner) && !adoptable {
		r.Stall("ClusterIDTaken", "the ClientProfile %s/%s belongs to something else; "+
			"delete it, or create this resource again with another spec.clusterID", d.Namespace, id)
		return
	}
	if _, err := kube.Apply(ctx, d.Kube, &csiv1.ClientProfile{ObjectMeta: d.meta(id, owner), Spec: spec}); !r.Failed(err) {
		r.Failed(d.prune(ctx, client.MatchingLabels{labelOwner: ownerOf(owner)}, d.Namespace))
	}
}

// Remove deletes the objects that were created for a resource.
func (d Drivers) Remove(ctx context.Context, owner cephv1.Resource) error {
	return d.prune(ctx, client.MatchingLabels{labelOwner: ownerOf(owner)}, "")
}

// RemoveCluster deletes all objects that were created for a namespace whose cluster is gone.
func (d Drivers) RemoveCluster(ctx context.Context, namespace string) error {
	return d.prune(ctx, client.MatchingLabels{scope.LabelCluster: namespace}, "")
}

// prune deletes the matching objects in all namespaces except keep. It deletes profiles before their connection,
// because ceph-csi-operator cannot remove its finalizer from a profile whose connection is missing.
func (d Drivers) prune(ctx context.Context, labels client.MatchingLabels, keep string) error {
	if !d.Installed {
		return nil
	}
	var profiles csiv1.ClientProfileList
	var connections csiv1.CephConnectionList
	err := errors.Join(d.Kube.List(ctx, &profiles, labels), d.Kube.List(ctx, &connections, labels))
	for _, profile := range kube.Items[*csiv1.ClientProfile](&profiles) {
		if err == nil && profile.Namespace != keep {
			err = d.Kube.Remove(ctx, profile)
		}
	}
	for _, connection := range kube.Items[*csiv1.CephConnection](&connections) {
		if err == nil && connection.Namespace != keep {
			err = d.removeIfUnused(ctx, connection)
		}
	}
	return err
}

// removeIfUnused deletes a connection unless a profile names it. The cache lacks the profiles that users created.
func (d Drivers) removeIfUnused(ctx context.Context, connection *csiv1.CephConnection) error {
	var profiles csiv1.ClientProfileList
	if err := d.Kube.Live.List(ctx, &profiles, client.InNamespace(connection.Namespace)); err != nil {
		return err
	}
	usesIt := func(p csiv1.ClientProfile) bool { return p.Spec.CephConnectionRef.Name == connection.Name }
	if slices.ContainsFunc(profiles.Items, usesIt) {
		return nil
	}
	return d.Kube.Remove(ctx, connection)
}

// readAffinity converts spec.csi.readAffinity. osds has the versions that the OSDs run or are about to run.
func readAffinity(spec *cephv1.ClusterSpec, osds []ceph.Version, r *status.Report) *csiv1.ReadAffinity {
	affinity := spec.CSI.ReadAffinity
	switch {
	case !affinity.Enabled:
		return nil
	case slices.ContainsFunc(osds, ceph.Version.CorruptsWithReadAffinity):
		r.Degrade("ReadAffinityOff", "spec.csi.readAffinity is not applied, because it corrupts data on Ceph 20.2.0; "+
			"upgrade to 20.2.1 or later, and restart the pods whose volumes were mounted with read affinity")
		return nil
	case len(affinity.CrushLocationLabels) == 0:
		return &csiv1.ReadAffinity{CrushLocationLabels: crush.Labels()}
	default:
		return &csiv1.ReadAffinity{CrushLocationLabels: affinity.CrushLocationLabels}
	}
}

// DriversConfigMap is in the drivers' namespace, and maps the name of each Driver to its spec. The Helm chart writes
// it instead of the Drivers, because Helm cannot create a resource in the same release as the resource's CRD.
const DriversConfigMap = "rookery-csi-drivers"

// install applies the Drivers that the ConfigMap lists. It skips a Driver that something else has created, in any
// namespace. It never deletes a Driver, because a volume cannot be unmounted without its driver.
func (d Drivers) install(ctx context.Context, r *status.Report) {
	wanted, found, err := d.Kube.Named.ConfigMap(ctx, d.Namespace, DriversConfigMap)
	var existing csiv1.DriverList
	if r.Failed(err) || !found || r.Failed(d.Kube.List(ctx, &existing)) {
		return
	}
	for _, name := range slices.Sorted(maps.Keys(wanted.Data)) {
		if slices.ContainsFunc(existing.Items, func(driver csiv1.Driver) bool {
			ours := driver.Namespace == d.Namespace && driver.Labels[kube.LabelManagedBy] == kube.ManagedBy
			return driver.Name == name && !ours
		}) {
			continue
		}
		spec, err := yaml.YAMLToJSON([]byte(wanted.Data[name]))
		if err == nil {
			_, err = kube.Apply(ctx, d.Kube, &csiv1.Driver{
				ObjectMeta: metav1.ObjectMeta{Namespace: d.Namespace, Name: name}, Spec: runtime.RawExtension{Raw: spec},
			})
		}
		if err != nil {
			r.Degrade("CSINotConfigured", "the Driver %s cannot be written: %v; "+
				"correct it in the ConfigMap %s/%s, or in the chart's values under csi", name, err, d.Namespace, DriversConfigMap)
		}
	}
}
