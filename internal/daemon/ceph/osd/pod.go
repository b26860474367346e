package osd

import (
	"cmp"
	"maps"
	"slices"
	"strconv"
	"strings"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/util/validation"

	cephv1 "github.com/rookery-io/rookery/api/ceph/v1"
	"github.com/rookery-io/rookery/internal/daemon/ceph/crush"
	"github.com/rookery-io/rookery/internal/daemon/ceph/scope"
	"github.com/rookery-io/rookery/internal/daemon/ceph/workload"
	"github.com/rookery-io/rookery/internal/kube"
	"github.com/rookery-io/rookery/internal/node/device"
)

const (
	envPath     = "ROOK_BLOCK_PATH"
	envClass    = "ROOK_OSD_DEVICE_CLASS"
	envLocation = "ROOK_CRUSH_LOCATION"
	envLayout   = "ROOK_CV_MODE"

	labelType, labelEncrypted = "device-type", "encrypted"
	flagInitialWeight         = "osd-crush-initial-weight"
)

// pvcPath is the path at which a pod has the block device of a PVC.
func pvcPath(role device.Role) string { return device.PVCPrefix + string(role) }

// isEncrypted reads a Deployment. Rook also labels an OSD as encrypted if only the spec asks for that.
func isEncrypted(d *appsv1.Deployment) bool {
	if d.Labels[LabelPVC] != "" && workload.HasRookTemplate(d) {
		opens := func(c corev1.Container) bool { return c.Name == "encryption-open" }
		return slices.ContainsFunc(d.Spec.Template.Spec.InitContainers, opens)
	}
	canBe := d.Labels[LabelPVC] != "" || workload.EnvOf(d, envLayout) == string(device.OnLVM)
	return canBe && d.Spec.Template.Labels[labelEncrypted] == "true"
}

// mountLVMLocks lets LVM in a pod take the same locks as LVM on the node and in other pods.
func mountLVMLocks(pod *workload.Pod) {
	pod.Mount(corev1.VolumeMount{Name: "lvm-locks", MountPath: "/run/lock/lvm"}, kube.HostDir("/run/lock/lvm"))
}

// initialWeight is the weight that an OSD's first Deployment has, so that a later edit restarts no OSD.
func (s *state) initialWeight(o *OSD) string {
	if live := s.snap.DeploymentOf(scope.OSDName(o.ID)); live != nil && workload.OSDUUID(live) == o.UUID {
		return flagOf(live, flagInitialWeight)
	}
	if o.settings.InitialWeight == nil {
		return ""
	}
	return strconv.FormatFloat(*o.settings.InitialWeight, 'f', -1, 64)
}

func flagOf(d *appsv1.Deployment, name string) string {
	for _, arg := range d.Spec.Template.Spec.Containers[0].Args {
		if value, ok := strings.CutPrefix(arg, "--"+name+"="); ok {
			return value
		}
	}
	return ""
}

// osdOf reads an OSD, except for its id, back from its Deployment.
func osdOf(d *appsv1.Deployment) *OSD {
	// Rook passes the location as a flag.
	location := cmp.Or(workload.EnvOf(d, envLocation), flagOf(d, "crush-location"))
	layout, encrypted := device.Layout(cmp.Or(workload.EnvOf(d, envLayout), string(device.Raw))), isEncrypted(d)
	return &OSD{
		UUID: workload.OSDUUID(d), Phase: Formatted, Layout: layout, Encrypted: encrypted,
		path:     workload.EnvOf(d, envPath),
		Hostname: workload.PinnedNode(d), Location: crush.ParseLocation(location),
		Class: workload.EnvOf(d, envClass), DeviceType: d.Spec.Template.Labels[labelType],
	}
}

// deployment builds the Deployment of a formatted OSD.
func (s *state) deployment(o *OSD) *appsv1.Deployment {
	return s.daemonPod(o).Deployment(scope.OSDName(o.ID), s.snap, "ceph-osd-id")
}

func (s *state) daemonPod(o *OSD) *workload.Pod {
	n, host := scope.OSDName(o.ID), o.Location.Name("host")
	labels := map[string]string{
		"ceph-osd-id": n.ID, "device-class": o.Class, labelType: o.DeviceType, "failure-domain": host,
		labelEncrypted: strconv.FormatBool(o.Encrypted), "portable": "false", "osd-store": "bluestore",
	}
	for _, step := range o.Location {
		labels["topology-location-"+step.Type] = step.Name
	}
	// CRUSH allows names that a label does not.
	maps.DeleteFunc(labels, func(_, value string) bool { return len(validation.IsValidLabelValue(value)) > 0 })

	pod := workload.For(s.c, n.Type).NewDaemonPod(n, labels)
	if o.volume == nil {
		pod.MountDevices()
		pod.PinToNode(o.Hostname)
	}
	pod.Mount(corev1.VolumeMount{Name: "osd", MountPath: "/var/lib/ceph/osd/ceph-" + n.ID},
		corev1.VolumeSource{EmptyDir: &corev1.EmptyDirVolumeSource{Medium: corev1.StorageMediumMemory}})
	for _, env := range [][2]string{
		{workload.EnvOSDUUID, o.UUID}, {envPath, o.dataPath()}, {envClass, o.Class}, {envLocation, o.Location.String()},
		{"ROOK_OSD_ID", n.ID}, {"ROOK_NODE_NAME", o.Hostname}, {envLayout, string(o.Layout)},
		{"ROOK_OSDS_PER_DEVICE", "1"}, {"ROOK_OSD_CRUSH_DEVICE_CLASS", o.Class},
		{"ROOK_CRUSHMAP_ROOT", o.Location.Name("root")}, {"ROOK_CRUSHMAP_HOSTNAME", host},
	} {
		pod.Env(env[0], env[1])
	}
	if o.Layout == device.OnLVM {
		mountLVMLocks(pod)
	}
	if o.hasLockbox() {
		pod.MountKeyring(lockboxSecret(o.ID))
	}
	if hours := s.c.Spec.Storage.FlappingRestartIntervalHours; hours > 0 {
		pod.Env("ROOK_OSD_RESTART_INTERVAL", strconv.FormatInt(hours, 10))
	}
	if s.c.Spec.Network.Exported() {
		pod.Env(workload.EnvExportedName, s.c.ExportedName(n.Deployment()))
	}
	if weight := s.initialWeight(o); weight != "" {
		pod.Flag(flagInitialWeight, weight)
	}
	if byClass, ok := s.c.Spec.Resources[cephv1.Component("osd-"+o.Class)]; ok {
		pod.Container().Resources = byClass
	}
	if o.volume != nil {
		s.configurePodForPVCs(pod, o)
	} else if own := s.node(o.Hostname); own != nil {
		overrideResources(pod, own.resources)
	}
	return pod
}

func (s *state) configurePodForPVCs(pod *workload.Pod, o *OSD) {
	v := o.volume
	v.attach(pod)
	pod.Labels["portable"] = strconv.FormatBool(v.state.Portable)
	pod.Env("ROOK_PVC_BACKED_OSD", "true")
	pod.Env(workload.EnvVolumeSizes, v.sizes())
	overrideResources(pod, kube.CanonicalResources(v.set.Resources))
	if v.set.TuneDeviceClass {
		// A slow volume may not report that it is rotational.
		pod.Flag("default-osd-recovery-sleep", "0.1")
		pod.Flag("default-osd-snap-trim-sleep", "2")
		pod.Flag("default-osd-delete-sleep", "2")
	} else if v.set.TuneFastDeviceClass {
		// A fast volume may report that it is rotational, so these are Ceph's own defaults for SSDs.
		for _, option := range [][2]string{
			{"osd-op-num-shards", "8"}, {"osd-op-num-threads-per-shard", "2"}, {"osd-recovery-sleep-hdd", "0"},
			{"osd-snap-trim-sleep-hdd", "0"}, {"osd-delete-sleep-hdd", "0"}, {"bluestore-prefer-deferred-size-hdd", "0"},
			{"bluestore-deferred-batch-ops", "16"}, {"bluestore-throttle-cost-per-io", "4000"},
			{"bluestore-max-blob-size", "65536"}, {"bluestore-compression-min-blob-size", "8192"},
			{"bluestore-compression-max-blob-size", "65536"}, {"bluestore-cache-size-hdd", "3221225472"},
		} {
			pod.Flag("default-"+option[0], option[1])
		}
	}
	if o.Encrypted {
		pod.Container().SecurityContext.Privileged = new(true)
		for _, role := range v.roles() {
			pod.Env("ROOKERY_MAPPING_"+strings.ToUpper(string(role)), device.MappingName(v.pvcs[role].Name, role))
		}
		s.keys.Mount(pod, v.name(), false)
	}
	placement := v.placement(s.c, v.set.Placement)
	if !v.state.Portable {
		v.pin(pod, placement)
		return
	}
	// A portable OSD may move, but only within its failure domain in the CRUSH map.
	if requirement, found := o.Location.Narrowest(s.snap.Nodes); found {
		kube.Require(&placement, requirement)
	}
	kube.Place(&pod.Spec, placement)
}

func overrideResources(pod *workload.Pod, own corev1.ResourceRequirements) {
	merge := func(base, override corev1.ResourceList) corev1.ResourceList {
		merged := corev1.ResourceList{}
		maps.Copy(merged, base)
		maps.Copy(merged, override)
		return merged
	}
	r := &pod.Container().Resources
	r.Limits, r.Requests = merge(r.Limits, own.Limits), merge(r.Requests, own.Requests)
}

// attach gives a pod the PVCs as block devices, for which the pod needs no privilege.
func (v *volume) attach(pod *workload.Pod) {
	pod.Labels[LabelPVC], pod.Labels[labelSet] = v.name(), v.set.Name
	pod.Spec.SchedulerName = v.set.SchedulerName
	for _, role := range v.roles() {
		pod.Spec.Volumes = append(pod.Spec.Volumes, corev1.Volume{Name: string(role), VolumeSource: corev1.VolumeSource{
			PersistentVolumeClaim: &corev1.PersistentVolumeClaimVolumeSource{ClaimName: v.pvcs[role].Name},
		}})
		pod.Container().VolumeDevices = append(pod.Container().VolumeDevices,
			corev1.VolumeDevice{Name: string(role), DevicePath: pvcPath(role)})
	}
}

func (v *volume) placement(c scope.Cluster, own cephv1.Placement) cephv1.Placement {
	placement := *own.DeepCopy()
	if !c.Spec.Storage.OnlyApplyOSDPlacement {
		placement = workload.MergePlacements(c.Spec.Placement[cephv1.ComponentAll], own)
	}
	workload.RequireDataZone(&placement, c.Spec)
	return placement
}

// pin keeps a pod on the node where the PVCs were scanned. The rules about other pods applied to that scan.
func (v *volume) pin(pod *workload.Pod, placement cephv1.Placement) {
	kube.Place(&pod.Spec, workload.NodeRules(placement))
	pod.PinToNode(v.state.Hostname)
}
