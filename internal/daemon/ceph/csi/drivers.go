package csi

import (
	"context"
	"errors"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	cephv1 "github.com/rookery-io/rookery/api/ceph/v1"
	"github.com/rookery-io/rookery/internal/ceph"
	csiv1 "github.com/rookery-io/rookery/internal/daemon/ceph/csi/v1"
	"github.com/rookery-io/rookery/internal/daemon/ceph/identity"
	"github.com/rookery-io/rookery/internal/daemon/ceph/scope"
	"github.com/rookery-io/rookery/internal/kube"
	"github.com/rookery-io/rookery/internal/kube/status"
)

const (
	// ConditionMissing is present while ceph-csi-operator's CRDs are not.
	ConditionMissing = "CSIOperatorMissing"

	// The objects are in another namespace than the resource that they are for, so no owner reference can say which that is.
	labelOwner = "rookery.io/csi-owner"
)

// Drivers is where ceph-csi-operator looks for its resources.
type Drivers struct {
	Kube      *kube.Client
	Namespace string
	// Installed says that the CRDs of connections and profiles are served, and DriversServed that the CRD of Drivers is.
	Installed, DriversServed bool
}

// ownerOf leaves a cluster's name out: a namespace has only one, and its successor takes its objects over.
func ownerOf(obj cephv1.Resource) string {
	if _, isCluster := obj.(*cephv1.CephCluster); isCluster {
		return kube.Hash(obj.GetNamespace())
	}

	return kube.Hash([]string{kube.KindOf(obj), obj.GetNamespace(), obj.GetName()})
}

func (d Drivers) meta(name string, owner cephv1.Resource) metav1.ObjectMeta {
	return metav1.ObjectMeta{Namespace: d.Namespace, Name: name, Labels: map[string]string{labelOwner: ownerOf(owner), scope.LabelCluster: owner.GetNamespace()}}
}

// EnsureCluster keeps the Drivers, a cluster's connection, and the profile that is named after its namespace.
// osds has the versions that the OSDs run or are about to run.
func (d Drivers) EnsureCluster(ctx context.Context, c scope.Cluster, snap *scope.Snapshot, cluster *cephv1.CephCluster, mons identity.Mons, osds []ceph.Version, r *status.Report) {
	if d.DriversServed {
		d.install(ctx, r)
	}
	if d.Installed {
		connection := &csiv1.CephConnection{ObjectMeta: d.meta(c.Namespace, cluster), Spec: csiv1.ConnectionSpec{
			RBDMirrorDaemonCount: len(snap.DeploymentsOf(cephv1.ComponentRBDMirror)), ReadAffinity: readAffinity(c.Spec, osds, r),
		}}
		for _, m := range mons {
			connection.Spec.Monitors = append(connection.Spec.Monitors, m.Endpoint())
		}
		_, err := kube.Apply(ctx, d.Kube, connection)
		r.Failed(err)
	}
	d.EnsureProfile(ctx, cluster, c.Namespace, csiv1.ProfileSpec{RBD: RBD(cluster, ""), CephFS: CephFS(cluster, "", "")}, r)
}

func secrets(cluster *cephv1.CephCluster, role string) csiv1.Secrets {
	return csiv1.Secrets{ControllerPublishSecret: corev1.SecretReference{Namespace: cluster.Namespace, Name: secretName(role)}}
}

// RBD puts block volumes in a RADOS namespace.
func RBD(cluster *cephv1.CephCluster, namespace string) *csiv1.RBDProfile {
	return &csiv1.RBDProfile{RadosNamespace: namespace, Secrets: secrets(cluster, rbdProvisioner)}
}

// CephFS puts shared volumes in a group, and the driver's records of them in a RADOS namespace.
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

// EnsureProfile keeps the profile of a resource, or says in its status what is missing for that.
func (d Drivers) EnsureProfile(ctx context.Context, owner cephv1.Resource, id string, spec csiv1.ProfileSpec, r *status.Report) {
	var missing status.Report
	if !d.Installed {
		missing.Degrade("NoCRDs", "no volume can be provisioned, as the CRDs cephconnections.csi.ceph.io and clientprofiles.csi.ceph.io are not served; install ceph-csi-operator")
	}
	status.Conditions{List: &owner.Common().Conditions, Generation: owner.GetGeneration()}.Optional(ConditionMissing, missing.Findings)
	if !d.Installed {
		return
	}

	spec.CephConnectionRef.Name = owner.GetNamespace()
	live := &csiv1.ClientProfile{}
	found, err := d.Kube.FindLive(ctx, d.Namespace, id, live)
	if r.Failed(err) {
		return
	}
	// One that was made by hand, for this cluster, is as good as ours.
	if theirs := live.Labels[labelOwner]; found && theirs != ownerOf(owner) && (theirs != "" || live.Spec.CephConnectionRef != spec.CephConnectionRef) {
		r.Stall("ClusterIDTaken", "the ClientProfile %s/%s belongs to something else; delete it, or create this resource again with another spec.clusterID", d.Namespace, id)
		return
	}
	if _, err := kube.Apply(ctx, d.Kube, &csiv1.ClientProfile{ObjectMeta: d.meta(id, owner), Spec: spec}); !r.Failed(err) {
		r.Failed(d.prune(ctx, client.MatchingLabels{labelOwner: ownerOf(owner)}, d.Namespace))
	}
}

// Remove deletes what was made for a resource.
func (d Drivers) Remove(ctx context.Context, owner cephv1.Resource) error {
	return d.prune(ctx, client.MatchingLabels{labelOwner: ownerOf(owner)}, "")
}

// RemoveCluster deletes all that was made for a namespace whose cluster is gone.
func (d Drivers) RemoveCluster(ctx context.Context, namespace string) error {
	return d.prune(ctx, client.MatchingLabels{scope.LabelCluster: namespace}, "")
}

// prune deletes objects in all namespaces but one. A connection goes only after the profiles that name it:
// ceph-csi-operator cannot take its finalizer off a profile whose connection is missing.
func (d Drivers) prune(ctx context.Context, labels client.MatchingLabels, keep string) error {
	if !d.Installed {
		return nil
	}
	var profiles csiv1.ClientProfileList
	var connections csiv1.CephConnectionList
	if err := errors.Join(d.Kube.List(ctx, &profiles, labels), d.Kube.List(ctx, &connections, labels)); err != nil {
		return err
	}
	for _, profile := range kube.Items[*csiv1.ClientProfile](&profiles) {
		if profile.Namespace != keep {
			if err := d.Kube.Remove(ctx, profile); err != nil {
				return err
			}
		}
	}
	for _, connection := range kube.Items[*csiv1.CephConnection](&connections) {
		if connection.Namespace != keep {
			if err := d.removeUnnamed(ctx, connection); err != nil {
				return err
			}
		}
	}
	return nil
}

// removeUnnamed deletes a connection unless a profile names it. The cache lacks the profiles that were made by hand.
func (d Drivers) removeUnnamed(ctx context.Context, connection *csiv1.CephConnection) error {
	var profiles csiv1.ClientProfileList
	if err := d.Kube.Live.List(ctx, &profiles, client.InNamespace(connection.Namespace)); err != nil {
		return err
	}
	if slices.ContainsFunc(profiles.Items, func(p csiv1.ClientProfile) bool { return p.Spec.CephConnectionRef.Name == connection.Name }) {
		return nil
	}
	return d.Kube.Remove(ctx, connection)
}
