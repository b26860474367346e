package osd

import (
	"slices"
	"strconv"
	"time"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/utils/ptr"

	cephv1 "github.com/rookery-io/rookery/api/ceph/v1"
	"github.com/rookery-io/rookery/internal/daemon/ceph/scope"
	"github.com/rookery-io/rookery/internal/daemon/ceph/workload"
	"github.com/rookery-io/rookery/internal/kube"
	"github.com/rookery-io/rookery/internal/kube/disks"
	"github.com/rookery-io/rookery/internal/kube/job"
	"github.com/rookery-io/rookery/internal/node/device"
)

const (
	// JobApp is the app label of the Jobs that scan and format devices.
	JobApp = "rook-ceph-osd-prepare"

	verbScan, verbPrepare = "scan", "prepare"
	// keyringSuffix turns the name of a format Job into the name of its Secret.
	keyringSuffix = "-keyring"
	// bootstrapSecret is mounted only by Jobs from earlier releases, which run ceph-volume.
	bootstrapSecret = "rook-ceph-osd-bootstrap-keyring"

	bootstrapUser = "client.bootstrap-osd"

	annotationBootID = "rookery.io/boot-id"
	annotationPod    = "rookery.io/pod-settings"
	annotationDisks  = "rookery.io/disks"
	annotationLeft   = "rookery.io/left-claims"

	volumeRetry = 30 * time.Second
)

// jobName names the Job for a node or a data PVC.
func jobName(verb, place string) string { return kube.FitName("rook-ceph-osd-" + verb + "-" + place) }

// nodeOf returns the node that a Job is for, or "" for the Job of a PVC.
func nodeOf(j job.State) string { return j.Object.Annotations[disks.AnnotationNode] }

// formats reports whether a Job exists and formats a node's disks.
func formats(j job.State) bool {
	return j.Object != nil && j.Object.Annotations[disks.AnnotationFormats] == "true"
}

func (o *OSD) order() device.Order {
	order := device.Order{UUID: o.UUID, ID: o.ID, Encrypted: o.Encrypted, Devices: o.Devices}
	if o.Layout == device.OnLVM {
		order.Layout, order.Class, order.Registered = o.Layout, o.Class, o.Phase == Registered
	}
	return order
}

// newJobPod starts the pod of a Job.
func newJobPod(c scope.Cluster) *workload.Pod {
	return workload.For(c, cephv1.ComponentPrepareOSD).NewPod("provision", map[string]string{scope.LabelApp: JobApp})
}

// newJob finishes a pod as a Job that formats some OSDs or, without OSDs, only scans.
func newJob(c scope.Cluster, pod *workload.Pod, place string, scan device.ScanRequest, osds ...*OSD) job.Spec {
	name := jobName(verbScan, place)
	if len(osds) == 0 {
		disks.Run(&pod.Spec, "scan", scan)
	} else {
		name = jobName(verbPrepare, place)
		request := device.FormatRequest{ScanRequest: scan, FSID: c.FSID}
		for _, o := range osds {
			request.OSDs = append(request.OSDs, o.order())
		}
		disks.Run(&pod.Spec, "format", request)
		pod.Connect()
		pod.MountKeyring(name + keyringSuffix)
	}
	spec := job.Spec{
		Meta: c.Owner().Meta(name, pod.Labels), InputHash: pod.Hash(), Interruptible: len(osds) == 0,
		RetryAfter: volumeRetry, NeedsPod: true,
	}
	disks.Install(&pod.Spec, c.Operator.Image)
	spec.Pod = pod.PodTemplateSpec
	return spec
}

// nodeJob builds the Job of a node. volumes has the paths of the node's PersistentVolumes.
func nodeJob(s *state, n *node, osds []*OSD, volumes map[string]string) job.Spec {
	pod := newJobPod(s.c)
	settings := kube.Hash(pod) + kube.Hash(slices.Concat(n.levels, n.unused)) + kube.Hash(s.c.Spec.Security)
	if slices.ContainsFunc(osds, func(o *OSD) bool { return o.Layout == device.OnLVM }) {
		// rookery-node runs this script, which newJob replaces as the command.
		pod.Run("volume.py")
		mountLVMLocks(pod)
	}
	pod.MountNode()
	pod.PinToNode(kube.Hostname(n.object))
	scan := device.ScanRequest{Formats: true, Volumes: volumes}
	if s.c.Spec.CleanupPolicy.WipeDevicesFromOtherClusters && s.c.Spec.DataDirHostPath != "" {
		scan.Folder, scan.Files = s.c.HostPath(), monMarkers
	}
	spec := newJob(s.c, pod, n.object.Name, scan, osds...)
	spec.InputHash = n.request(s.c)
	spec.Meta.Annotations = kube.Merge(pod.Annotations, map[string]string{
		disks.AnnotationNode: n.object.Name, disks.AnnotationFormats: strconv.FormatBool(len(osds) > 0),
		annotationBootID: kube.Boot(n.object), annotationPod: settings, annotationLeft: s.reservations.Left(),
		annotationDisks: s.fingerprints[n.object.Name],
	})
	return spec
}

// volumeJob builds the Job of a volume, which has one OSD to format or none.
func volumeJob(s *state, v *volume, osds ...*OSD) job.Spec {
	c := s.c
	pod := newJobPod(c)
	v.attach(pod)
	placement := v.placement(c, ptr.Deref(v.set.PreparePlacement, v.set.Placement))
	if kube.Place(&pod.Spec, placement); v.pending() {
		v.pin(pod, placement)
	}
	encrypts := len(osds) > 0 && osds[0].Encrypted
	// Only a privileged pod can create a dm-crypt mapping, or remove the mapping of an earlier OSD.
	if encrypts || (len(osds) > 0 && v.state.Encrypted) {
		pod.Container().SecurityContext = &corev1.SecurityContext{RunAsUser: new(int64(0)), Privileged: new(true)}
	}
	if encrypts {
		s.keys.Mount(pod, v.name(), true)
	}
	spec := newJob(c, pod, v.name(), device.ScanRequest{PVCs: true, Formats: true}, osds...)
	if len(osds) == 0 {
		spec.InputHash = kube.Hash([]string{spec.InputHash, v.request(c), v.state.UUID})
	}
	return spec
}
