package harness

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"strings"

	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	cephv1 "github.com/rookery-io/rookery/api/ceph/v1"
	"github.com/rookery-io/rookery/internal/ceph"
	"github.com/rookery-io/rookery/internal/daemon/ceph/recovery"
	"github.com/rookery-io/rookery/internal/node/seal"
)

// Remains is what a recovery finds in a site.
type Remains struct {
	// Surveys has the output of survey.py for each node that has a mon store.
	Surveys map[string]string
	// Epoch is that of each OSD's newest map, and OSDs has the ids in that map.
	Epoch int
	OSDs  []int
	// AdminKey and MonKey are the keys in the mon stores.
	AdminKey, MonKey string
	// Builds has the step and the input of each Job that has built a store. Cleared lists the nodes of the discard Jobs.
	Builds  []string
	Cleared []string
}

// runRecoveryJob returns false while the Job cannot start.
func (r *round) runRecoveryJob(ctx context.Context, job *batchv1.Job, pod *corev1.Pod) bool {
	if _, done := r.logs.Load(job.UID); done {
		return true
	}
	remains, command, report := &r.site.Remains, pod.Spec.Containers[0].Command, ""
	switch step := command[len(command)-1]; step {
	case "read":
		osds, _ := json.Marshal(remains.OSDs) //nolint:errchkjson // numbers
		report = fmt.Sprintf(`{"id": %s, "key": %q, "epoch": %d, "osds": %s}`,
			env(pod, "ROOK_DAEMON_ID"), ceph.NewKey(cephv1.KeyTypeAES256K), remains.Epoch, osds)
	case "discard":
		remains.Cleared = append(remains.Cleared, pod.Spec.NodeName)
	case "adopt", "rebuild":
		var secret corev1.Secret
		var input struct{ ID string }
		key := client.ObjectKey{Namespace: pod.Namespace, Name: recovery.SecretName + "-input"}
		if r.plane.Client.Get(ctx, key, &secret) != nil || json.Unmarshal(secret.Data["input.json"], &input) != nil {
			return false
		}
		r.site.Ceph.KeepOnlyMon(input.ID)
		remains.Builds = append(remains.Builds, step+" "+string(secret.Data["input.json"]))
		report = fmt.Sprintf(`{"adminKey": %q, "monKey": %q}`, remains.AdminKey, remains.MonKey)
	default:
		r.logs.Store(job.UID, []byte(cmp.Or(remains.Surveys[pod.Spec.NodeName], "{}")))
		return true
	}
	var log bytes.Buffer
	err := seal.Write(&log, strings.NewReader(report), env(pod, seal.EnvRecipient))
	r.logs.Store(job.UID, log.Bytes())
	return err == nil
}
