package osd

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/google/uuid"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/utils/ptr"

	cephv1 "github.com/rookery-io/rookery/api/ceph/v1"
	"github.com/rookery-io/rookery/internal/audit"
	"github.com/rookery-io/rookery/internal/ceph"
	"github.com/rookery-io/rookery/internal/daemon/ceph/crush"
	"github.com/rookery-io/rookery/internal/daemon/ceph/scope"
	"github.com/rookery-io/rookery/internal/daemon/ceph/workload"
	"github.com/rookery-io/rookery/internal/kube"
	"github.com/rookery-io/rookery/internal/kube/disks"
	"github.com/rookery-io/rookery/internal/redact"
)

// VolumePath is where a pod has the block device of a role.
func VolumePath(role string) string { return "/dev/rookery-" + role }

const (
	// EnvVolumeOSD has the id of the OSD that a Job makes.
	EnvVolumeOSD = "ROOK_OSD_ID"
	volumeRetry  = 30 * time.Second
)

// attach gives a pod the volumes as block devices, for which it needs no privilege.
func (v *volume) attach(pod *workload.Pod) {
	pod.Labels[LabelClaim], pod.Labels[labelSet] = v.data().Name, v.set.Name
	pod.Spec.SchedulerName = v.set.SchedulerName
	for _, role := range v.roles() {
		pod.Spec.Volumes = append(pod.Spec.Volumes, corev1.Volume{Name: role, VolumeSource: corev1.VolumeSource{
			PersistentVolumeClaim: &corev1.PersistentVolumeClaimVolumeSource{ClaimName: v.claims[role].Name},
		}})
		pod.Container().VolumeDevices = append(pod.Container().VolumeDevices, corev1.VolumeDevice{Name: role, DevicePath: VolumePath(role)})
	}
}

func (v *volume) placement(c scope.Cluster, own cephv1.Placement) cephv1.Placement {
	if c.Spec.Storage.OnlyApplyOSDPlacement {
		return *own.DeepCopy()
	}
	return workload.MergePlacements(c.Spec.Placement[cephv1.ComponentAll], own)
}

// stay keeps a pod on the volumes' first node. How pods are spread was settled when that was chosen.
func (v *volume) stay(pod *workload.Pod, placement cephv1.Placement) {
	kube.Place(&pod.Spec, cephv1.Placement{NodeAffinity: placement.NodeAffinity, Tolerations: placement.Tolerations})
	pod.PinToNode(v.state.Hostname)
}

func (v *volume) sizes() string {
	var sizes []string
	for _, role := range v.roles() {
		sizes = append(sizes, v.claims[role].Status.Capacity.Storage().String())
	}
	return strings.Join(sizes, " ")
}

func (v *volume) site(class string) site {
	at := site{path: VolumePath(cephv1.VolumeData), class: cmp.Or(class, v.state.DeviceType), deviceType: v.state.DeviceType, location: crush.ParseLocation(v.state.Location)}
	if !v.state.Portable {
		at.hostname = v.state.Hostname
	}
	return at
}

// equip makes an OSD's pod that of this volume.
func (v *volume) equip(c scope.Cluster, snap *scope.Snapshot, pod *workload.Pod) {
	v.attach(pod)
	pod.Labels["portable"] = strconv.FormatBool(v.state.Portable)
	pod.Env("ROOK_PVC_BACKED_OSD", "true")
	pod.Env(workload.EnvVolumeSizes, v.sizes())
	resources, own := &pod.Container().Resources, kube.CanonicalResources(v.set.Resources)
	resources.Limits, resources.Requests = overlay(resources.Limits, own.Limits), overlay(resources.Requests, own.Requests)
	if v.set.TuneDeviceClass {
		// A slow volume may not say that it is one.
		pod.Flag("default-osd-recovery-sleep", "0.1")
		pod.Flag("default-osd-snap-trim-sleep", "2")
		pod.Flag("default-osd-delete-sleep", "2")
	}
	placement := v.placement(c, v.set.Placement)
	if !v.state.Portable {
		v.stay(pod, placement)
		return
	}
	// It may move, but not out of the failure domain that CRUSH has it in.
	if requirement, bound := crush.ParseLocation(v.state.Location).Narrowest(snap.Nodes); bound {
		kube.Require(&placement, requirement)
	}
	kube.Place(&pod.Spec, placement)
}

func (v *volume) jobName(verb string) string {
	return kube.FitName("rook-ceph-osd-" + verb + "-" + v.data().Name)
}

func (v *volume) keyringName() string { return v.jobName("prepare") + "-keyring" }

func (v *volume) newJobPod(c scope.Cluster, verb string) *workload.Pod {
	pod := newPod(c)
	pod.Run("volume.py", verb)
	v.attach(pod)
	kube.Place(&pod.Spec, v.placement(c, ptr.Deref(v.set.PreparePlacement, v.set.Placement)))
	return pod
}

// runJob returns the pod of a Job that has succeeded. Until then it says in st what is known.
func (p *pass) runJob(ctx context.Context, name string, pod *workload.Pod, st *cephv1.DeviceStatus) *corev1.Pod {
	c := p.c
	desired := kube.NewJob(c.Owner().Meta(name, pod.Labels), pod.PodTemplateSpec)
	kube.Annotate(desired, workload.AnnotationRequest, pod.Hash())
	job := p.snap.Job(name)
	if job == nil {
		p.r.Failed(p.kube.Add(ctx, desired))
		return nil
	}
	state := p.kube.ObserveJob(ctx, job, p.snap.Pods)
	current := job.Annotations[workload.AnnotationRequest] == desired.Annotations[workload.AnnotationRequest]
	if current && state.Phase == kube.JobSucceeded {
		return state.Pod
	}
	if st.Message = redact.Keys(state.Problem.Text); state.Phase == kube.JobFailed {
		st.State, st.Message = cephv1.DeviceFailed, "the Job "+name+" failed: "+st.Message
	}
	if (!current && state.Phase != kube.JobRunning) || (state.Phase == kube.JobFailed && time.Since(job.CreationTimestamp.Time) > volumeRetry) {
		p.r.Failed(p.kube.Remove(ctx, job))
	}
	return nil
}

func (p *pass) endJobs(ctx context.Context, v *volume) error {
	err := p.kube.RemoveNamed(ctx, p.c.Namespace, v.keyringName(), &corev1.Secret{})
	for _, verb := range []string{"scan", "prepare"} {
		if job := p.snap.Job(v.jobName(verb)); job != nil {
			err = errors.Join(err, p.kube.Remove(ctx, job))
		}
	}
	return err
}

// scanVolume lets the scheduler bind the claims, and looks at what is on them.
func (p *pass) scanVolume(ctx context.Context, v *volume, st *cephv1.DeviceStatus) {
	c := p.c
	uids := []string{c.Object.Annotations[cephv1.AnnotationRescanDevices]}
	for _, role := range v.roles() {
		uids = append(uids, string(v.claims[role].UID))
	}
	request := kube.Hash(uids)
	if v.state.Request == request {
		st.State, st.Message = cephv1.DeviceRefused, v.state.Refusal
		p.r.Failed(p.endJobs(ctx, v))
		return
	}
	pod := v.newJobPod(c, "scan")
	pod.Env(disks.EnvRequest, request)
	done := p.runJob(ctx, v.jobName("scan"), pod, st)
	if done == nil {
		return
	}
	node := p.snap.Node(done.Spec.NodeName)
	report, err := readReport(ctx, p.kube, done)
	data := slices.IndexFunc(report.Devices, func(d disks.Device) bool { return d.Path == VolumePath(cephv1.VolumeData) })
	if p.r.Failed(err) || node == nil || data < 0 {
		p.r.Failed(p.endJobs(ctx, v))
		return
	}
	location := crush.LocationOf(node, c.Spec.Storage.CrushRoot())
	if v.set.Portable {
		location[0].Name = crush.BucketName(v.data().Name)
	}
	v.state = volumeState{Request: request, Hostname: kube.Hostname(node), Portable: v.set.Portable, Location: location.String(), DeviceType: report.Devices[data].Class()}
	if label := report.Devices[data].Label; label != nil && label.Complete && label.FSID == c.FSID {
		v.state.UUID, v.state.Formatted = label.UUID, true
	} else if v.state.Refusal = cmp.Or(whyNotBlank(report.Devices), location.Conflict(p.judge.crush)); v.state.Refusal == "" {
		v.state.UUID = uuid.NewString()
	}
	p.r.Failed(v.save(ctx, p.kube))
	p.r.Poll()
}

func whyNotBlank(devices []disks.Device) string {
	for i := range devices {
		if why := devices[i].InUse(); why != "" {
			return "its " + strings.TrimPrefix(devices[i].Path, VolumePath("")) + " volume is not blank: " + why
		}
	}
	return ""
}

// formatVolume registers the OSD, which may be repeated, and has a Job write it to the volumes.
func (p *pass) formatVolume(ctx context.Context, v *volume, st *cephv1.DeviceStatus) {
	c, client := p.c, p.view.Client
	o, known := p.judge.osds[v.state.UUID]
	if !known {
		if !p.r.Failed(client.NewOSD(ctx, v.state.UUID)) {
			audit.Note(ctx, "FormattingDisks", "", "%s", "formatting the claim "+v.data().Name)
		}
		p.r.Poll()
		return
	}
	user, err := client.EnsureUser(ctx, o.Name(), ceph.Caps{"mon": "allow profile osd", "mgr": "allow profile osd", "osd": "allow *"})
	if err == nil {
		_, err = kube.Apply(ctx, p.kube, c.Owner().KeyringSecret(v.keyringName(), user))
	}
	if p.r.Failed(err) {
		return
	}
	pod := v.newJobPod(c, "format")
	v.stay(pod, v.placement(c, ptr.Deref(v.set.PreparePlacement, v.set.Placement)))
	pod.Connect()
	pod.MountKeyring(v.keyringName())
	pod.Env(envUUID, o.UUID)
	pod.Env(EnvVolumeOSD, strconv.Itoa(o.ID))
	if p.runJob(ctx, v.jobName("prepare"), pod, st) == nil {
		return
	}
	class := cmp.Or(v.set.Templates()[cephv1.VolumeData].Metadata.Annotations[cephv1.AnnotationDeviceClass],
		v.set.Config[cephv1.OSDConfigDeviceClass], c.Spec.Storage.Config[cephv1.OSDConfigDeviceClass], v.state.DeviceType)
	if p.view.Crush.Classes()[o.ID] == "" && p.r.Failed(client.SetClass(ctx, &o, class)) {
		return
	}
	v.state.Formatted = true
	p.r.Failed(v.save(ctx, p.kube))
	p.r.Poll()
}
