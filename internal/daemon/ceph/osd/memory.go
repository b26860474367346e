package osd

import (
	"reflect"
	"slices"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"

	cephv1 "github.com/rookery-io/rookery/api/ceph/v1"
	"github.com/rookery-io/rookery/internal/ceph"
	"github.com/rookery-io/rookery/internal/daemon/ceph/scope"
	"github.com/rookery-io/rookery/internal/daemon/ceph/workload"
	"github.com/rookery-io/rookery/internal/kube"
	"github.com/rookery-io/rookery/internal/kube/memo"
	"github.com/rookery-io/rookery/internal/node/device"
)

// Memory has results of earlier reconciles, so that only what has changed is decoded, built and compared again. Its
// inputs are pointers, because the cache and the Ceph client replace what changes. The zero value is ready for use.
type Memory struct {
	inventories memo.Table[string, *corev1.ConfigMap, *inventory]
	deployed    memo.Table[int, *appsv1.Deployment, *OSD]
	deployments memo.Table[int, deploymentInput, *appsv1.Deployment]
	lastVolumes []corev1.Volume
	osds        memo.Value[*ceph.OSDMap, map[string]ceph.OSD]
	classes     memo.Value[*ceph.CrushMap, map[int]string]
	// settled is by the names of the Nodes.
	settled     map[string]*settledNode
	nodes       memo.Table[string, string, string]
	statusSizes memo.Table[*cephv1.DeviceStatus, struct{}, int]
}

func (m *Memory) sweep(anySettled bool) {
	m.inventories.Sweep()
	m.nodes.Sweep()
	m.statusSizes.Sweep()
	// Nothing asks for the Deployments of a settled node until its next scan. A removal edits the spec, which leaves no
	// node settled.
	if !anySettled {
		m.deployed.Sweep()
		m.deployments.Sweep()
	}
}

// deploymentInput has everything that an OSD's Deployment is built from.
type deploymentInput struct {
	live *appsv1.Deployment
	// common is the result of commonInput, and place is the hash of the node's resources or of the volume.
	common, place string

	uuid, path, hostname, location, class, deviceType string
	layout                                            device.Layout
	encrypted                                         bool
}

// commonInput is the hash of what the Deployments of all OSDs share. It builds the Deployment of an empty OSD, so that
// it covers every setting of the cluster that the pods have.
func (s *state) commonInput() string {
	return kube.Hash(s.deployment(&OSD{ID: -1})) + kube.Hash(s.c.Spec.Resources) + kube.Hash(workload.Revisions(s.snap))
}

// desired returns the Deployment that an OSD should have. That is the live Deployment if it needs no write, so that an
// up-to-date OSD takes no memory of its own.
func (s *state) desired(o *OSD, common string) *appsv1.Deployment {
	live := s.snap.DeploymentOf(scope.OSDName(o.ID))
	// The pod of an encrypted PVC also depends on its key, and on whether the operator's image can be pulled.
	if live == nil || (o.volume != nil && o.Encrypted) || workload.OSDUUID(live) != o.UUID {
		return s.deployment(o)
	}
	input := deploymentInput{
		live: live, common: common, place: s.placeInput(o), uuid: o.UUID, path: o.dataPath(), hostname: o.Hostname,
		location: o.Location.String(), class: o.Class, deviceType: o.DeviceType, layout: o.Layout, encrypted: o.Encrypted,
	}
	return s.memory.deployments.Get(o.ID, input, func() *appsv1.Deployment {
		desired := s.deployment(o)
		if kube.IsApplied(live, desired) {
			return live
		}
		s.memory.shareEqualParts(desired, live)
		return desired
	})
}

// shareEqualParts makes a desired Deployment small, because an upgrade keeps that of every OSD until the OSD's turn.
// The API server adds defaults to the live volumes, so the volumes are shared with another desired Deployment.
func (m *Memory) shareEqualParts(desired, live *appsv1.Deployment) {
	want, have := &desired.Spec.Template, &live.Spec.Template
	share(&desired.OwnerReferences, live.OwnerReferences)
	share(&desired.Spec.Selector, live.Spec.Selector)
	share(&want.Labels, have.Labels)
	share(&want.Spec.NodeSelector, have.Spec.NodeSelector)
	share(&want.Spec.Volumes, m.lastVolumes)
	m.lastVolumes = want.Spec.Volumes
	wanted, running := &want.Spec.Containers[0], &have.Spec.Containers[0]
	share(&wanted.Env, running.Env)
	share(&wanted.VolumeMounts, running.VolumeMounts)
	share(&wanted.StartupProbe, running.StartupProbe)
	share(&wanted.LivenessProbe, running.LivenessProbe)
	share(&wanted.ReadinessProbe, running.ReadinessProbe)
}

func share[T any](own *T, other T) {
	if reflect.DeepEqual(*own, other) {
		*own = other
	}
}

func (s *state) placeInput(o *OSD) string {
	if o.volume != nil {
		pod := &workload.Pod{}
		pod.Labels, pod.Spec.Containers = map[string]string{}, make([]corev1.Container, 1)
		s.configurePodForPVCs(pod, o)
		return kube.Hash(&pod.PodTemplateSpec)
	}
	if n := s.node(o.Hostname); n != nil && len(n.resources.Limits)+len(n.resources.Requests) > 0 {
		return kube.Hash(&n.resources)
	}
	return ""
}

// deployed is osdOf for the Deployment of the OSD with an id. The caller may set the result's fields.
func (s *state) deployed(id int, live *appsv1.Deployment) *OSD {
	o := *s.memory.deployed.Get(id, live, func() *OSD { return osdOf(live) })
	o.ID, o.Location = id, slices.Clip(o.Location)
	return &o
}
