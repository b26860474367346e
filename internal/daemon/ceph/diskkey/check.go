package diskkey

import (
	"context"
	"fmt"
	"slices"
	"time"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"

	cephv1 "github.com/rookery-io/rookery/api/ceph/v1"
	"github.com/rookery-io/rookery/internal/daemon/ceph/scope"
	"github.com/rookery-io/rookery/internal/daemon/ceph/workload"
	"github.com/rookery-io/rookery/internal/kms/request"
	"github.com/rookery-io/rookery/internal/kube"
	"github.com/rookery-io/rookery/internal/kube/disks"
	"github.com/rookery-io/rookery/internal/kube/job"
)

const (
	// CheckApp is the app label of the Jobs that check whether keys can be fetched from a KMS.
	CheckApp = "rookery-key-check"
	// A check is made for new settings, or before a restart.
	settingsCheck, restartCheck = "settings", "restart"

	// maxChecked is the most keys that one Job checks for new settings.
	maxChecked = 20
	// checkLifetime is how long the result of a check counts.
	checkLifetime = time.Minute
)

// WhyNotRestart says why some running OSDs could not get their keys if they were restarted now, or returns "".
// It takes the Deployments that the OSDs would get.
func (m *Keeper) WhyNotRestart(ctx context.Context, batch []*appsv1.Deployment) (string, error) {
	var all []request.KMS
	pvcs := map[request.KMS][]string{}
	for _, d := range batch {
		switch pvc, kms := d.Labels[labelOSDPVC], requestIn(&d.Spec.Template.Spec).KMS; {
		case m.deployments[pvc] == nil:
		case m.err != nil:
			return "", m.err
		case kms.Provider != "":
			if pvcs[kms] == nil {
				all = append(all, kms)
			}
			pvcs[kms] = append(pvcs[kms], pvc)
		case usesKMSForRook(m.deployments[pvc]):
			return "its encryption key is in a KMS that spec.security.kms does not name", nil
		case len(m.record(pvc).Value) == 0:
			return fmt.Sprintf("the encryption key in Secret %s is missing", request.KeyName(pvc)), nil
		}
	}
	why := ""
	for _, kms := range all {
		switch passed, problem, err := m.check(ctx, restartCheck, kms, pvcs[kms]); {
		case err != nil:
			return "", err
		case problem != "":
			why = "it could not fetch its encryption key: " + problem
		case !passed && why == "":
			why = "a Job must first check that the encryption key can be fetched from the KMS"
		}
	}
	return why, nil
}

// check runs a Job that fetches the keys of some PVCs. While the Job runs, it has neither passed nor has a problem.
func (m *Keeper) check(
	ctx context.Context, purpose string, kms request.KMS, pvcs []string,
) (passed bool, problem string, err error) {
	pod := workload.For(m.c, cephv1.ComponentVersionJob).NewPod("check", map[string]string{scope.LabelApp: CheckApp})
	// On an OSD's node, the Job also shows that this node can reach the KMS and pull the image.
	if node := m.nodeOf(m.deployments[pvcs[0]]); node != "" {
		pod.ForceOntoNode(node)
	}
	*pod.Container() = disks.OperatorContainer(&pod.Spec, "check", m.c.Operator.Image, "/"+program, request.Check)
	giveRequest(&pod.Spec, pod.Container(), request.Request{FSID: m.c.FSID, KMS: kms, PVCs: pvcs})
	name := CheckApp + "-" + purpose + "-" + kube.Hash(kms)[:8]
	m.checks = append(m.checks, name)

	step, state, err := m.jobs.Run(ctx, job.Spec{
		Meta: m.c.Owner().Meta(name, pod.Labels), Pod: pod.PodTemplateSpec, InputHash: pod.Hash(),
		Purpose: "check that encryption keys can be fetched from the KMS",
		// The kubelet's retries keep the error in the status while the KMS is down.
		Interruptible: true, KubeletRetries: true, NeedsPod: true,
	})
	switch {
	case step.Failing():
		return false, state.Problem.Text, err
	case step == job.Done && m.now.Sub(finishedAt(state.Pod)) > checkLifetime:
		return false, "", m.jobs.Delete(ctx, name)
	default:
		return step == job.Done, "", err
	}
}

// finishedAt is when the container of a Job's pod has ended.
func finishedAt(pod *corev1.Pod) time.Time {
	for _, c := range pod.Status.ContainerStatuses {
		if end := c.State.Terminated; end != nil && end.FinishedAt.After(pod.CreationTimestamp.Time) {
			return end.FinishedAt.Time
		}
	}
	return pod.CreationTimestamp.Time
}

// nodeOf returns the hostname of the ready node that an OSD's pod is on, or "".
func (m *Keeper) nodeOf(d *appsv1.Deployment) string {
	for _, pod := range m.snap.PodsOf(scope.NameFromLabels(d.Labels)) {
		if pod.DeletionTimestamp == nil && pod.Status.Phase != corev1.PodFailed && m.snap.OnReadyNode(pod) {
			return kube.Hostname(m.snap.Node(pod.Spec.NodeName))
		}
	}
	return ""
}

// unusedChecks names the check Jobs to delete. A rollout does not ask for its check in every reconcile.
func (m *Keeper) unusedChecks(rollingOut bool) (names []string) {
	for i := range m.snap.Jobs {
		j := &m.snap.Jobs[i]
		awaited := rollingOut && m.now.Sub(j.CreationTimestamp.Time) < 5*checkLifetime
		if j.Labels[scope.LabelApp] == CheckApp && !slices.Contains(m.checks, j.Name) && !awaited {
			names = append(names, j.Name)
		}
	}
	return names
}
