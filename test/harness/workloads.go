package harness

import (
	"cmp"
	"context"
	"encoding/json"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/google/uuid"
	appsv1 "k8s.io/api/apps/v1"
	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/equality"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/rookery-io/rookery/internal/ceph"
	"github.com/rookery-io/rookery/internal/daemon/ceph/cleanup"
	"github.com/rookery-io/rookery/internal/daemon/ceph/diskkey"
	"github.com/rookery-io/rookery/internal/daemon/ceph/identity"
	"github.com/rookery-io/rookery/internal/daemon/ceph/mon"
	"github.com/rookery-io/rookery/internal/daemon/ceph/osd"
	"github.com/rookery-io/rookery/internal/daemon/ceph/recovery"
	"github.com/rookery-io/rookery/internal/daemon/ceph/rgw"
	"github.com/rookery-io/rookery/internal/daemon/ceph/scope"
	"github.com/rookery-io/rookery/internal/daemon/ceph/workload"
	edgefs "github.com/rookery-io/rookery/internal/daemon/edgefs/workload"
	"github.com/rookery-io/rookery/internal/kube"
	"github.com/rookery-io/rookery/internal/kube/disks"
	"github.com/rookery-io/rookery/internal/node/device"
	"github.com/rookery-io/rookery/test/diskmodel"
	"github.com/rookery-io/rookery/test/fakeceph"
)

// Images that the world treats specially. Any other image has the Ceph version in its tag, as in ceph:20.2.4.
const (
	ImageMissing = "example.invalid/missing:1"
	ImageNotCeph = "example.invalid/nginx:1"
)

// A daemon takes this long to start, so that two restarts which overlap are seen to.
const startTime = 100 * time.Millisecond

// schedule binds the pods that have no node.
func (r *round) schedule(ctx context.Context) {
	i := slices.IndexFunc(kube.Items[*corev1.Pod](&r.pods), func(p *corev1.Pod) bool { return p.Spec.NodeName == "" })
	var live corev1.PodList
	if i < 0 || r.plane.Client.List(ctx, &live, client.InNamespace(r.pods.Items[i].Namespace)) != nil {
		return
	}
	pods := kube.Items[*corev1.Pod](&live)
	for _, pod := range pods {
		if pod.Spec.NodeName != "" {
			continue
		}
		if node := r.fit(pod, pods); node != "" {
			binding := &corev1.Binding{ObjectMeta: metav1.ObjectMeta{Name: pod.Name}, Target: corev1.ObjectReference{Name: node}}
			if r.plane.Client.SubResource("binding").Create(ctx, pod, binding) == nil {
				pod.Spec.NodeName = node
			}
		} else if len(pod.Status.Conditions) == 0 {
			pod.Status.Conditions = []corev1.PodCondition{
				{Type: corev1.PodScheduled, Status: corev1.ConditionFalse, Message: "0/3 nodes are available. preemption: none"},
			}
			_ = r.plane.Client.Status().Update(ctx, pod)
		}
	}
}

// fit honours node affinity, taints, and required anti-affinity among pods of one app.
func (r *round) fit(pod *corev1.Pod, others []*corev1.Pod) string {
	var terms []corev1.PodAffinityTerm
	if a := pod.Spec.Affinity; a != nil && a.PodAntiAffinity != nil {
		terms = a.PodAntiAffinity.RequiredDuringSchedulingIgnoredDuringExecution
	}
	for i := range r.nodes.Items {
		node := &r.nodes.Items[i]
		clash := func(other *corev1.Pod) bool {
			at := r.nodeNamed[other.Spec.NodeName]
			return at != nil && other.Labels[scope.LabelApp] == pod.Labels[scope.LabelApp] &&
				slices.ContainsFunc(terms, func(t corev1.PodAffinityTerm) bool {
					return node.Labels[t.TopologyKey] != "" && at.Labels[t.TopologyKey] == node.Labels[t.TopologyKey]
				})
		}
		if kube.Unfit(node, &pod.Spec) == "" && !slices.ContainsFunc(others, clash) {
			return node.Name
		}
	}
	return ""
}

// podFor returns a workload's pod. If it has none, one is created, to be found next round.
func (r *round) podFor(
	ctx context.Context, owner client.Object, ref *metav1.OwnerReference, template *corev1.PodTemplateSpec,
) *corev1.Pod {
	if pod := r.podOf[owner.GetUID()]; pod != nil {
		return pod
	}
	pod := &corev1.Pod{ObjectMeta: *template.ObjectMeta.DeepCopy(), Spec: *template.Spec.DeepCopy()}
	pod.Namespace, pod.Name, pod.OwnerReferences = owner.GetNamespace(), owner.GetName()+"-"+string(owner.GetUID())[:5],
		[]metav1.OwnerReference{*ref}
	pod.Spec.NodeName = "n1"
	if pod.Labels[osd.LabelPVC] != "" {
		pod.Spec.NodeName = cmp.Or(r.fit(pod, nil), "n1")
	}
	for _, node := range slices.Backward(r.nodes.Items) {
		if len(pod.Spec.NodeSelector) > 0 && labels.SelectorFromSet(pod.Spec.NodeSelector).Matches(labels.Set(node.Labels)) {
			pod.Spec.NodeName = node.Name
		}
	}
	if hostname := pod.Spec.NodeSelector[corev1.LabelHostname]; hostname != "" &&
		kube.FindNode(r.nodes.Items, hostname) == nil {
		pod.Spec.NodeName = hostname
	}
	kube.Annotate(pod, "template", kube.Hash(template))
	kube.Annotate(pod, "created", time.Now().Format(time.RFC3339Nano))
	_ = r.plane.Client.Create(ctx, pod)
	return nil
}

func env(pod *corev1.Pod, name string) string {
	return workload.EnvOf(&appsv1.Deployment{
		Spec: appsv1.DeploymentSpec{Template: corev1.PodTemplateSpec{Spec: pod.Spec}},
	}, name)
}

func (r *round) report(ctx context.Context, pod *corev1.Pod, phase corev1.PodPhase, state corev1.ContainerState) bool {
	container, ready := &pod.Spec.Containers[0], corev1.ConditionFalse
	if state.Running != nil {
		ready = corev1.ConditionTrue
	}
	pod.Status.Phase = phase
	pod.Status.Conditions = []corev1.PodCondition{{Type: corev1.PodReady, Status: ready}}
	pod.Status.ContainerStatuses = []corev1.ContainerStatus{
		{Name: container.Name, Image: container.Image, State: state, Ready: state.Running != nil},
	}
	return r.plane.Client.Status().Update(ctx, pod.DeepCopy()) == nil
}

func (r *round) runJob(ctx context.Context, job *batchv1.Job) {
	pod := r.podFor(ctx, job, metav1.NewControllerRef(job, batchv1.SchemeGroupVersion.WithKind("Job")), &job.Spec.Template)
	if pod == nil || len(pod.Status.ContainerStatuses) > 0 ||
		(r.site.JobsRun && (job.Annotations[disks.AnnotationFormats] == "true" || job.Labels[scope.LabelChild] != "")) {
		return
	}
	first := !r.handled[string(job.UID)]
	r.handled[string(job.UID)] = true
	end := &corev1.ContainerStateTerminated{FinishedAt: metav1.Now()}
	switch image := pod.Spec.Containers[0].Image; {
	case image == ImageMissing:
		r.report(ctx, pod, corev1.PodPending,
			corev1.ContainerState{Waiting: &corev1.ContainerStateWaiting{Reason: "ErrImagePull", Message: "not found"}})
		return
	case slices.ContainsFunc(pod.Spec.InitContainers, func(c corev1.Container) bool { return c.Image == ImageMissing }):
		waiting := corev1.ContainerState{Waiting: &corev1.ContainerStateWaiting{Reason: "ErrImagePull", Message: "not found"}}
		pod = pod.DeepCopy()
		pod.Status.InitContainerStatuses = []corev1.ContainerStatus{
			{Name: pod.Spec.InitContainers[0].Name, Image: ImageMissing, State: waiting},
		}
		r.report(ctx, pod, corev1.PodPending,
			corev1.ContainerState{Waiting: &corev1.ContainerStateWaiting{Reason: "PodInitializing"}})
		return
	case job.Labels[edgefs.LabelPart] != "":
		end = r.runEdgeJob(job, pod, first)
	case image == ImageNotCeph:
		end.ExitCode, end.Message = 127, "bash: ceph: command not found"
	case job.Name == mon.RestoreJob:
		step := pod.Spec.Containers[0].Command[len(pod.Spec.Containers[0].Command)-1]
		if first {
			r.site.RestoreSteps = append(r.site.RestoreSteps, step)
		}
		if failure := cmp.Or(r.site.Crash[job.Name], r.site.Crash[job.Name+" "+step]); failure.ExitCode != 0 {
			end = &failure
		} else if first && step == string(identity.StepInject) {
			r.site.Ceph.KeepOnlyMon(env(pod, "ROOK_DAEMON_ID"))
			r.site.Restores++
		}
	case job.Labels[scope.LabelApp] == recovery.App:
		if failure, fails := r.site.Crash[job.Name]; fails {
			end = &failure
		} else if !r.runRecoveryJob(ctx, job, pod) {
			return
		}
	case job.Labels[scope.LabelApp] == cleanup.JobApp:
		if first {
			r.destroy(pod)
		}
	case job.Labels[scope.LabelChild] != "":
		if failure, fails := r.site.Crash[job.Name]; fails {
			end = &failure
		} else if job.Labels[rgw.LabelStore] != "" && !r.setUpRealm(ctx, pod) {
			return
		} else if job.Labels[rgw.LabelZone] != "" && !r.setUpZone(ctx, pod) {
			return
		}
	case job.Labels[scope.LabelApp] == diskkey.RotationApp || job.Labels[scope.LabelApp] == diskkey.CheckApp:
		end = r.runKeyJob(ctx, pod)
	case job.Labels[scope.LabelApp] != osd.JobApp:
		end.Message = "ceph version " + image[strings.LastIndex(image, ":")+1:] + " (abc) name (stable)"
		if first {
			r.site.VersionRuns++
		}
	case first && pod.Labels[osd.LabelPVC] != "":
		r.logs.Store(job.UID, r.provisionVolumes(pod))
	case first:
		r.logs.Store(job.UID, r.provision(pod))
	}
	r.report(ctx, pod, corev1.PodSucceeded, corev1.ContainerState{Terminated: end})
}

// provision formats whatever it is told to, with few of rookery-node's checks, so that the operator's own are tested.
func (r *round) provision(pod *corev1.Pod) []byte {
	var request struct {
		device.FormatRequest
		// Format is what release 3cef81a asks ceph-volume for.
		Format []struct{ Path, DeviceClass string }
	}
	if err := json.Unmarshal([]byte(env(pod, device.EnvRequest)), &request); err != nil {
		return nil
	}
	node := pod.Spec.NodeName
	report := device.Report{Devices: r.site.Disks[node], Failures: map[string]string{}}
	if request.Files != "" {
		report.Files = r.site.Files[node]
	}
	for i := range report.Devices {
		d := &report.Devices[i]
		if volume, ok := request.Volumes[d.Path]; ok {
			d.UsedBy = "the PersistentVolume " + volume
		}
		for _, old := range request.Format {
			if id := uuid.NewString(); old.Path == d.Path {
				order := device.Order{UUID: id, ID: r.site.Ceph.NewOSD(id, old.DeviceClass)}
				order.Devices = map[device.Role]device.Target{device.Data: {Path: d.Path}}
				r.format(node+" "+d.Path, env(pod, "ROOK_FSID"), order, &report)
			}
		}
	}
	for _, order := range request.OSDs {
		path := order.Devices[device.Data].Path
		if i := slices.IndexFunc(report.Devices, func(d device.Device) bool { return d.Path == path }); i < 0 {
			report.Failures[path], report.Untouched = "the device is gone", append(report.Untouched, order.UUID)
		} else if !order.Done(request.FSID, report.Devices) {
			r.format(node+" "+path, request.FSID, order, &report)
		}
	}
	return logOf(report)
}

// provisionVolumes does the same for a pod's PVCs.
func (r *round) provisionVolumes(pod *corev1.Pod) []byte {
	var request device.FormatRequest
	if err := json.Unmarshal([]byte(env(pod, device.EnvRequest)), &request); err != nil {
		return nil
	}
	report := device.Report{Failures: map[string]string{}}
	var pvcs []string
	for _, volume := range pod.Spec.Volumes {
		if pvc := volume.PersistentVolumeClaim; pvc != nil {
			pvcs = append(pvcs, pvc.ClaimName)
			report.Devices = append(report.Devices, device.Device{
				Path: device.PVCPrefix + volume.Name, Type: "disk", Size: 1 << 34,
				Label: r.site.Volumes[pvc.ClaimName], LUKS: r.site.Headers[pvc.ClaimName],
			})
		}
	}
	if len(request.OSDs) > 0 && !request.OSDs[0].Done(request.FSID, report.Devices) {
		r.format(pod.Labels[osd.LabelPVC], request.FSID, request.OSDs[0], &report)
	}
	for i, name := range pvcs {
		r.site.Volumes[name], r.site.Headers[name] = report.Devices[i].Label, report.Devices[i].LUKS
	}
	return logOf(report)
}

// format makes an OSD on the report's devices. name is what Site.Formatted and Site.MkfsFails call the data device.
func (r *round) format(name, fsid string, order device.Order, report *device.Report) {
	if order.Layout == device.OnLVM {
		order.ID = r.site.Ceph.NewOSD(order.UUID, order.Class)
		if order.Encrypted {
			r.site.Ceph.NewLockbox(order.UUID)
		}
	}
	steps := diskmodel.Steps(fsid, order, report.Devices)
	if slices.Contains(r.site.MkfsFails, name) {
		report.Failures[order.Devices[device.Data].Path], steps = "ceph-osd --mkfs failed", steps[:len(steps)-1]
	} else {
		r.site.Formatted = append(r.site.Formatted, name)
	}
	for _, step := range steps {
		step()
	}
}

func logOf(report device.Report) []byte {
	text, _ := json.Marshal(report) //nolint:errchkjson // plain structs
	return append([]byte("some output\n"+device.ReportPrefix), text...)
}

type templateKey struct {
	uid        types.UID
	generation int64
}

func (r *round) templateOf(d *appsv1.Deployment) string {
	key := templateKey{d.UID, d.Generation}
	if r.templates[key] == "" {
		r.templates[key] = kube.Hash(&d.Spec.Template)
	}
	return r.templates[key]
}

func (r *round) runDeployment(ctx context.Context, d *appsv1.Deployment) {
	if *d.Spec.Replicas == 0 && d.Labels[scope.LabelChild] == "" && d.Labels[scope.LabelDaemonType] != "" {
		if pod := r.podOf[d.UID]; pod != nil {
			r.remove(ctx, pod)
		} else if d.Status.ObservedGeneration != d.Generation {
			d.Status = appsv1.DeploymentStatus{ObservedGeneration: d.Generation}
			_ = r.plane.Client.Status().Update(ctx, d.DeepCopy())
		}
		return
	}
	pod := r.podFor(ctx, d, metav1.NewControllerRef(d, appsv1.SchemeGroupVersion.WithKind("Deployment")), &d.Spec.Template)
	status := appsv1.DeploymentStatus{ObservedGeneration: d.Generation}
	crash, crashes := r.site.Crash[d.Name]
	if bad := r.site.Bad; bad != "" && slices.Contains(append(slices.Collect(maps.Values(d.Spec.Template.Annotations)),
		d.Name+" "+d.Spec.Template.Spec.Containers[0].Image), bad) {
		crash, crashes = corev1.ContainerStateTerminated{ExitCode: 1}, true
	}
	if pod != nil && r.nodeNamed[pod.Spec.NodeName] == nil {
		crash, crashes = corev1.ContainerStateTerminated{ExitCode: 137}, true
	}
	switch {
	case pod == nil:
	case pod.DeletionTimestamp != nil && pod.Labels[edgefs.LabelPart] != "":
		r.remove(ctx, pod)
	case pod.Annotations["template"] != r.templateOf(d):
		// EdgeFS's Deployments store no data, and restart together.
		if r.remove(ctx, pod) && kube.PodReady(pod) && pod.Labels[edgefs.LabelPart] == "" {
			r.site.Stops, r.site.stopped[d.Name] = append(r.site.Stops, d.Name), true
			r.site.MostStopped = max(r.site.MostStopped, len(r.site.stopped))
		}
	case crashes:
		if state := pod.Status.ContainerStatuses; len(state) == 0 || state[0].Ready {
			r.setUp(ctx, pod, false)
			r.report(ctx, pod, corev1.PodRunning, corev1.ContainerState{Terminated: &crash})
		}
	case kube.PodReady(pod):
		// One pod represents all replicas.
		n := max(*d.Spec.Replicas, 1)
		status.Replicas, status.UpdatedReplicas, status.ReadyReplicas = n, n, n
	default:
		created, _ := time.Parse(time.RFC3339Nano, pod.Annotations["created"])
		if time.Since(created) > startTime &&
			r.report(ctx, pod, corev1.PodRunning, corev1.ContainerState{Running: &corev1.ContainerStateRunning{}}) {
			r.setUp(ctx, pod, true)
			delete(r.site.stopped, d.Name)
		}
	}
	if !equality.Semantic.DeepEqual(d.Status, status) {
		d.Status = status
		_ = r.plane.Client.Status().Update(ctx, d.DeepCopy())
	}
}

func (r *round) setUp(ctx context.Context, pod *corev1.Pod, up bool) {
	image := pod.Spec.Containers[0].Image
	version, _ := ceph.ParseVersion(image[strings.LastIndex(image, ":")+1:])
	d := fakeceph.Daemon{
		Type: pod.Labels[scope.LabelDaemonType], ID: pod.Labels[scope.LabelDaemonID], Version: version,
		Location: env(pod, "ROOK_CRUSH_LOCATION"), KeyHash: env(pod, workload.EnvKeyHash),
	}
	for _, arg := range pod.Spec.Containers[0].Args {
		if location, found := strings.CutPrefix(arg, "--set-crush-location="); found {
			d.Location = location
		}
	}
	if up && d.Type == "rgw" {
		r.serveZone(ctx, pod)
	}
	if r.site.Ceph == nil && d.Type == "mon" {
		var id, connection corev1.Secret
		if r.plane.Client.Get(ctx, client.ObjectKey{Namespace: pod.Namespace, Name: identity.SecretName}, &id) != nil ||
			r.plane.Client.Get(ctx, client.ObjectKey{Namespace: pod.Namespace, Name: scope.ConnectionSecret},
				&connection) != nil {
			return
		}
		r.site.fsid = env(pod, "ROOK_FSID")
		r.site.Ceph = fakeceph.New(r.site.fsid, string(id.Data["ceph-secret"]), version,
			strings.Split(string(connection.Data["mon_initial_members"]), ",")...)
	}
	if d.Type != "" && r.site.Ceph != nil && env(pod, "ROOK_FSID") == r.site.fsid {
		r.site.Ceph.SetUp(d, up)
	}
}

// destroy wipes a node's disks of one cluster. With the last of them, that cluster is gone.
func (r *round) destroy(pod *corev1.Pod) {
	var request device.WipeRequest
	if json.Unmarshal([]byte(env(pod, device.EnvRequest)), &request) != nil {
		return
	}
	devices := r.site.Disks[pod.Spec.NodeName]
	uuids := request.OSDs(devices)
	for i := range devices {
		diskmodel.Erase(&devices[i], func(p device.Part) bool { return request.Covers(p, uuids) })
	}
	r.site.Wiped = append(r.site.Wiped, pod.Spec.NodeName)
	if request.FSID == r.site.fsid {
		r.site.Ceph, r.site.fsid = nil, ""
	}
}
