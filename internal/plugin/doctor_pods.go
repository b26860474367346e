package plugin

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"strings"
	"time"

	"golang.org/x/sync/errgroup"
	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/util/wait"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/rookery-io/rookery/internal/daemon/ceph/scope"
	"github.com/rookery-io/rookery/internal/kube"
	"github.com/rookery-io/rookery/internal/node/inspect"
	"github.com/rookery-io/rookery/internal/plugin/doctor"
)

const (
	// parallelNodes limits the load on the API server.
	parallelNodes  = 32
	requestTimeout = 30 * time.Second
)

// inspector runs doctor's pods.
type inspector struct {
	api  client.Client
	log  func(context.Context, *corev1.Pod, *corev1.PodLogOptions) ([]byte, error)
	exec func(ctx context.Context, pod *corev1.Pod, args []string, in io.Reader, out, errs io.Writer) error
	// timeout is the time that the pods have to start and report.
	timeout time.Duration
}

// run fills in facts.Inspections, and deletes its pods before it returns.
func (in inspector) run(ctx context.Context, facts *doctor.Facts, namespace string) {
	in.deleteEndedPods(ctx, namespace)
	pods := facts.Pods(namespace)
	facts.Inspections = map[string]*doctor.Inspection{}
	for _, pod := range pods {
		facts.Inspections[pod.Spec.NodeName] = &doctor.Inspection{}
	}
	forEachPod := func(ctx context.Context, do func(context.Context, *corev1.Pod, *doctor.Inspection)) {
		var running errgroup.Group
		running.SetLimit(parallelNodes)
		for _, pod := range pods {
			running.Go(func() error { do(ctx, pod, facts.Inspections[pod.Spec.NodeName]); return nil })
		}
		_ = running.Wait() // no function returns an error
	}
	defer forEachPod(context.WithoutCancel(ctx), func(ctx context.Context, pod *corev1.Pod, _ *doctor.Inspection) {
		in.delete(ctx, pod)
	})
	forEachPod(ctx, in.create)
	deadline := time.Now().Add(in.timeout)
	forEachPod(ctx, func(ctx context.Context, pod *corev1.Pod, result *doctor.Inspection) {
		if result.Failure == "" {
			in.awaitReport(ctx, pod, deadline, result)
		}
	})
	peers := facts.Peers()
	forEachPod(ctx, func(ctx context.Context, pod *corev1.Pod, result *doctor.Inspection) {
		if own := peers[pod.Spec.NodeName]; len(own) > 0 {
			if err := in.testPeers(ctx, pod, own, result); err != nil {
				result.PeersFailure = err.Error()
			}
		}
	})
}

// deleteEndedPods removes what a plugin that was killed has left. The pods of a plugin that still runs have not ended.
func (in inspector) deleteEndedPods(ctx context.Context, namespace string) {
	var pods corev1.PodList
	// If the list is refused, creating the pods is refused too, and that is reported.
	_ = in.api.List(ctx, &pods, client.InNamespace(namespace), client.MatchingLabels{scope.LabelApp: doctor.App})
	for i := range pods.Items {
		if pod := &pods.Items[i]; pod.Status.Phase == corev1.PodSucceeded || pod.Status.Phase == corev1.PodFailed {
			in.delete(ctx, pod)
		}
	}
}

func (in inspector) delete(ctx context.Context, pod *corev1.Pod) {
	ctx, cancel := context.WithTimeout(ctx, requestTimeout)
	defer cancel()
	if pod.Name != "" {
		_ = in.api.Delete(ctx, pod) // a pod that stays ends by itself, and the next run deletes it
	}
}

func (in inspector) create(ctx context.Context, pod *corev1.Pod, result *doctor.Inspection) {
	err := in.api.Create(ctx, pod)
	switch {
	case err == nil:
	case strings.Contains(err.Error(), "violates PodSecurity"):
		result.Failure = "Pod Security refuses privileged pods in namespace " + pod.Namespace + ", which OSDs need too"
		result.Fix = "run `kubectl label --overwrite namespace " + pod.Namespace +
			" pod-security.kubernetes.io/enforce=privileged`, or choose another namespace with --namespace"
	case apierrors.IsNotFound(err):
		result.Failure = "namespace " + pod.Namespace + " does not exist"
		result.Fix = "create the namespace, or choose another namespace for the pods with --namespace"
	default:
		result.Failure = "the pod cannot be created: " + err.Error()
		result.Fix = "get permission to create privileged pods in namespace " + pod.Namespace
	}
}

// awaitReport reads the pod at least once, also after the deadline, because the pod may have waited for its turn.
func (in inspector) awaitReport(ctx context.Context, pod *corev1.Pod, deadline time.Time, result *doctor.Inspection) {
	_ = wait.PollUntilContextCancel(ctx, time.Second, true, func(ctx context.Context) (bool, error) {
		var final bool
		var err error
		if result.Report, final, err = in.readReport(ctx, pod); err != nil && (final || time.Now().After(deadline)) {
			result.Failure = err.Error()
			result.Fix = "check that the node can pull the image " + pod.Spec.Containers[0].Image + ", that the image is " +
				"from the plugin's release, and the Events in namespace " + pod.Namespace + "; or raise --timeout"
		}
		return err == nil || result.Failure != "", nil
	}) // the caller notices an interrupt
}

// readReport returns the pod's report, or says why there is none. final is true if waiting cannot help.
func (in inspector) readReport(ctx context.Context, pod *corev1.Pod) (report *inspect.Report, final bool, err error) {
	ctx, cancel := context.WithTimeout(ctx, requestTimeout)
	defer cancel()
	live := &corev1.Pod{}
	if err := in.api.Get(ctx, client.ObjectKeyFromObject(pod), live); err != nil {
		return nil, apierrors.IsNotFound(err) || apierrors.IsForbidden(err), err
	}
	if problem := kube.PodProblem(live); problem.Cause != kube.NoCause {
		return nil, true, errors.New(problem.Text)
	}
	if live.Status.Phase != corev1.PodRunning {
		return nil, false, fmt.Errorf("the pod did not start within %v", in.timeout)
	}
	log, err := in.log(ctx, live, &corev1.PodLogOptions{Container: pod.Spec.Containers[0].Name})
	if err != nil {
		return nil, apierrors.IsForbidden(err), fmt.Errorf("the pod's log cannot be read: %w", err)
	}
	report = &inspect.Report{}
	if json.Unmarshal(kube.ReportLine(log), report) != nil {
		return nil, false, fmt.Errorf("the pod printed no report within %v", in.timeout)
	}
	return report, true, nil
}

func (in inspector) testPeers(
	ctx context.Context, pod *corev1.Pod, peers []inspect.Peer, result *doctor.Inspection,
) error {
	ctx, cancel := context.WithTimeout(ctx, 2*requestTimeout)
	defer cancel()
	input, _ := json.Marshal(peers) //nolint:errchkjson // plain structs
	var out, errs bytes.Buffer
	command := []string{"/rookery-node", "inspect", "peers"}
	if err := in.exec(ctx, pod, command, bytes.NewReader(input), &out, &errs); err != nil {
		if ctx.Err() != nil { // the streams may still be written to
			return err
		}
		return fmt.Errorf("%w %s", err, kube.LastLine(errs.String()))
	}
	return json.Unmarshal(out.Bytes(), &result.Peers)
}
