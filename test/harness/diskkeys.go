package harness

import (
	"context"
	"encoding/json"
	"errors"
	"slices"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/rookery-io/rookery/internal/kms/request"
)

// DiskKeys is what the Jobs of rookery-keys work on.
type DiskKeys struct {
	// Opening has the keys that open an OSD's devices, and InKMS has the key in the KMS. Both are indexed by the data
	// PVC or, for an OSD on a node's disks, by the UUID. A test fills them in.
	Opening map[string][]string
	InKMS   map[string]string
	// Unreachable is the address of a KMS that is down.
	Unreachable string
	// Ran lists the command and the node of each Job that has changed devices.
	Ran []string
}

// runKeyJob simulates rookery-keys. Site.Crash makes a Job fail, by its name and its command with a space between.
func (r *round) runKeyJob(ctx context.Context, pod *corev1.Pod) *corev1.ContainerStateTerminated {
	command := pod.Spec.Containers[0].Command[1]
	if failure, fails := r.site.Crash[metav1.GetControllerOf(pod).Name+" "+command]; fails {
		return &failure
	}
	if err := r.runKeyCommand(ctx, pod, command); err != nil {
		return &corev1.ContainerStateTerminated{ExitCode: 1, Message: err.Error()}
	}
	return &corev1.ContainerStateTerminated{FinishedAt: metav1.Now()}
}

func (r *round) runKeyCommand(ctx context.Context, pod *corev1.Pod, command string) error {
	var asked request.Request
	keys := &r.site.Keys
	if err := json.Unmarshal([]byte(env(pod, request.Env)), &asked); err != nil {
		return err
	}
	if asked.KMS.Provider != "" && asked.KMS.Address == keys.Unreachable {
		return errors.New("the KMS at " + asked.KMS.Address + " is sealed")
	}
	if command == request.Check {
		return nil
	}
	var input corev1.Secret
	for _, volume := range pod.Spec.Volumes {
		if volume.Projected != nil && volume.Name == "kms" {
			key := client.ObjectKey{Namespace: pod.Namespace, Name: volume.Projected.Sources[0].Secret.Name}
			if err := r.plane.Client.Get(ctx, key, &input); err != nil {
				return err
			}
		}
	}
	osd, old, seed := asked.OSDUUID, string(input.Data[request.OldKeyFile]), string(input.Data[request.SeedFile])
	if len(asked.Devices) > 0 {
		osd = asked.PVCs[0]
	}
	switch next := request.NextKey(old, seed); {
	case command == request.Rotate && slices.Contains(keys.Opening[osd], keys.InKMS[osd]):
		if !request.Rotated(keys.InKMS[osd], seed) {
			keys.InKMS[osd] = request.NextKey(keys.InKMS[osd], seed)
		}
		keys.Opening[osd] = []string{keys.InKMS[osd]}
	case command == request.AddKey && slices.Contains(keys.Opening[osd], old):
		keys.Opening[osd] = []string{old, next}
	case command == request.RemoveKey && slices.Contains(keys.Opening[osd], next):
		keys.Opening[osd] = []string{next}
	default:
		return errors.New("the stored key opens neither key slot 0 nor key slot 1")
	}
	keys.Ran = append(keys.Ran, command+" "+pod.Spec.NodeName)
	return nil
}
