package plugin

import (
	"bytes"
	"cmp"
	"context"
	_ "embed"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"slices"
	"sync"
	"syscall"

	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	cephv1 "github.com/rookery-io/rookery/api/ceph/v1"
	"github.com/rookery-io/rookery/internal/ceph"
	"github.com/rookery-io/rookery/internal/daemon/ceph/scope"
	"github.com/rookery-io/rookery/internal/kube"
)

//go:embed bridge.py
var bridgeScript string

// bridge reaches Ceph through a running mgr's pod, so that a plan needs neither librados nor a pod of its own.
type bridge struct {
	// Conn is nil: a preview sends only commands.
	ceph.Conn

	mu       sync.Mutex
	requests *io.PipeWriter
	answers  *json.Decoder
}

func (s *session) bridge(ctx context.Context, target ceph.Target) (ceph.Conn, error) {
	var pods corev1.PodList
	if err := s.api.List(ctx, &pods, client.MatchingLabels{scope.LabelDaemonType: string(cephv1.ComponentMgr)}); err != nil {
		return nil, err
	}
	i := slices.IndexFunc(pods.Items, func(pod corev1.Pod) bool {
		return kube.PodReady(&pod) && slices.Contains(pod.Spec.Containers[0].Env, corev1.EnvVar{Name: "ROOK_FSID", Value: target.FSID})
	})
	if i < 0 {
		return nil, errors.New("a plan asks Ceph through a mgr that Rookery runs, and none is ready")
	}
	stdin, requests := io.Pipe()
	answers, stdout := io.Pipe()
	go func() {
		var stderr bytes.Buffer
		err := s.exec(ctx, &pods.Items[i], []string{"python3", "-c", bridgeScript}, stdin, stdout, &stderr)
		err = fmt.Errorf("ask Ceph in the pod %s: %w %s", pods.Items[i].Name, cmp.Or(err, io.EOF), kube.LastLine(stderr.String()))
		_, _ = stdin.CloseWithError(err), stdout.CloseWithError(err) // neither can fail
	}()
	return &bridge{requests: requests, answers: json.NewDecoder(answers)}, nil
}

func (b *bridge) MonCommand(command []byte) ([]byte, error) { return b.send(command, false) }
func (b *bridge) MgrCommand(command []byte) ([]byte, error) { return b.send(command, true) }
func (b *bridge) Close()                                    { _ = b.requests.Close() }

func (b *bridge) send(command []byte, mgr bool) ([]byte, error) {
	b.mu.Lock()
	defer b.mu.Unlock()
	var answer struct {
		Code         syscall.Errno
		Output, Text string
	}
	err := json.NewEncoder(b.requests).Encode(struct {
		Command string `json:"command"`
		Mgr     bool   `json:"mgr"`
	}{string(command), mgr})
	if err == nil {
		err = b.answers.Decode(&answer)
	}
	if err == nil && answer.Code != 0 {
		err = &ceph.Error{Errno: answer.Code, Text: answer.Text}
	}
	return []byte(answer.Output), err
}
