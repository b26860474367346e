package recovery

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"path"
	"strings"
	"time"

	"filippo.io/age"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"

	cephv1 "github.com/rookery-io/rookery/api/ceph/v1"
	"github.com/rookery-io/rookery/internal/audit"
	"github.com/rookery-io/rookery/internal/daemon/ceph/osd"
	"github.com/rookery-io/rookery/internal/daemon/ceph/scope"
	"github.com/rookery-io/rookery/internal/daemon/ceph/workload"
	"github.com/rookery-io/rookery/internal/kube"
	"github.com/rookery-io/rookery/internal/kube/disks"
	"github.com/rookery-io/rookery/internal/kube/job"
	"github.com/rookery-io/rookery/internal/node/seal"
	"github.com/rookery-io/rookery/internal/redact"
)

// App is the app label of a recovery's Jobs.
const App = "rookery-recovery"

const storesDir = "/rookery/stores"

// outcome is the state of a Job.
type outcome struct {
	done bool
	// node is the hostname of the node on which a Job that is done has run.
	node    string
	problem string
}

// result is what the Jobs report.
type result interface {
	survey | reading | keys | struct{}
}

// runJob takes the next step for a Job, and reads the Job's report once the Job is done.
func runJob[R result](ctx context.Context, rec *Recovery, want job.Spec, report *R) (outcome, error) {
	step, have, err := rec.Snapshot.JobRunner(rec.Kube).Run(ctx, want)
	if err != nil || step != job.Done {
		if step.Failing() {
			return outcome{problem: redact.Keys(have.Problem.Text)}, err
		}
		return outcome{}, err
	}
	out := outcome{done: true, node: have.Pod.Spec.NodeName}
	if node := rec.Snapshot.Node(out.node); node != nil {
		out.node = kube.Hostname(node)
	}
	if report == nil {
		return out, nil
	}
	text, err := rec.Kube.Logs(ctx, have.Pod)
	if err == nil {
		text, err = rec.lastReport(text, isSurvey(want.Meta.Name))
	}
	if err == nil {
		err = json.Unmarshal(text, report)
	}
	if err != nil {
		return outcome{}, fmt.Errorf("read the report of Job %s; delete the Job to run it again: %w", want.Meta.Name, err)
	}
	return out, nil
}

func (rec *Recovery) lastReport(log []byte, plain bool) ([]byte, error) {
	if plain {
		return kube.ReportLine(log), nil
	}
	key, err := age.ParseX25519Identity(rec.record.ReportKey)
	if err != nil {
		return nil, err
	}
	return seal.Read(log, key)
}

func (rec *Recovery) deleteJobs(ctx context.Context, match func(name string) bool) (err error) {
	for i := range rec.Snapshot.Jobs {
		if j := &rec.Snapshot.Jobs[i]; j.Labels[scope.LabelApp] == App && match(j.Name) {
			err = errors.Join(err, rec.Kube.Remove(audit.Record(ctx), j))
		}
	}
	return err
}

// newPod starts a pod that works on mon stores.
func (rec *Recovery) newPod(script string, args ...string) *workload.Pod {
	b := workload.For(rec.Cluster, cephv1.ComponentMon)
	// The pod may run next to a mon, on a node that has no room for a second mon.
	b.Settings.Resources.Requests = corev1.ResourceList{
		corev1.ResourceCPU: resource.MustParse("10m"), corev1.ResourceMemory: resource.MustParse("64Mi"),
	}
	pod := b.NewPod("recover", nil)
	pod.Run(script, args...)
	return pod
}

// osdPod starts a pod that opens an OSD.
func osdPod(o osd.Found, step string) *workload.Pod {
	pod := o.NewPod()
	pod.Container().Command = []string{"bash", workload.ScriptPath("recover.sh"), step}
	if o.Hostname != "" {
		pod.ForceOntoNode(o.Hostname)
	}
	return pod
}

// mountStores shows a pod the stores of a place, each at storesDir/mon-ID/data.
func (rec *Recovery) mountStores(pod *workload.Pod, at place, readOnly bool) {
	mount := corev1.VolumeMount{Name: "stores", MountPath: storesDir, ReadOnly: readOnly}
	if !at.isPVC {
		pod.ForceOntoNode(at.name)
		pod.Mount(mount, kube.HostDir(rec.Cluster.HostPath()))
		return
	}
	id := strings.TrimPrefix(at.name, monName("").Deployment())
	mount.MountPath = path.Join(storesDir, "mon-"+id)
	pvc := &corev1.PersistentVolumeClaimVolumeSource{ClaimName: at.name}
	pod.Mount(mount, corev1.VolumeSource{PersistentVolumeClaim: pvc})
	kube.Place(&pod.Spec, workload.NodeRules(workload.Placement(rec.Cluster.Spec, cephv1.ComponentMon)))
	// The volume can be attached to one node only. A new cluster's mon may have the same id, and no PVC.
	for _, user := range rec.Snapshot.PodsOf(monName(id)) {
		if node := rec.Snapshot.Node(user.Spec.NodeName); node != nil && kube.MountsPVC(&user.Spec, at.name) {
			pod.ForceOntoNode(kube.Hostname(node))
		}
	}
}

// jobSpec finishes a pod as a Job. The Job is replaced when one of its inputs changes.
func (rec *Recovery) jobSpec(name string, pod *workload.Pod, purpose string, inputs ...string) job.Spec {
	meta := rec.Cluster.Owner().Meta(name, map[string]string{scope.LabelApp: App})
	// The pod must not pass for a daemon's, and needs no network of Multus.
	pod.Labels, pod.Annotations = kube.Merge(meta.Labels), nil
	kube.MarkManaged(&pod.ObjectMeta)
	if !isSurvey(name) {
		// The mon that completes a store accepts anyone on its loopback address, which must not be the node's.
		pod.SetHostNetwork(false)
		if key, err := age.ParseX25519Identity(rec.record.ReportKey); err == nil {
			pod.Env(seal.EnvRecipient, key.Recipient().String())
		}
		disks.Install(&pod.Spec, rec.Cluster.Operator.Image)
	}
	return job.Spec{
		Meta: meta, Pod: pod.PodTemplateSpec, Purpose: purpose, RetryAfter: time.Minute, NeedsPod: true,
		InputHash:     kube.Hash(append(inputs, rec.record.Nonce, rec.record.Confirmed, pod.Container().Image)),
		Interruptible: isSurvey(name),
	}
}
