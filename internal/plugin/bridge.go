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

// bridge is a connection to Ceph through a running mgr pod, so that a plan needs neither librados nor a pod of its own.
type bridge struct {
	// Conn is nil. It only supplies the methods that write, which ceph.DryRun never calls.
	ceph.Conn

	mu       sync.Mutex
	requests *io.PipeWriter
	replies  *json.Decoder
}

// bridgeRequest is one request to bridge.py.
type bridgeRequest struct {
	Command string `json:"command"`
	Mgr     bool   `json:"mgr"`
	// Mon is the mon that must run the command. If it is empty, any mon can.
	Mon string `json:"mon"`
}

var errNoPoolAccess = errors.New("the plugin cannot read objects or RBD metadata, so the plan may be incomplete")

func (s *session) bridge(ctx context.Context, target ceph.Target) (ceph.Conn, error) {
	var pods corev1.PodList
	mgrs := client.MatchingLabels{scope.LabelDaemonType: string(cephv1.ComponentMgr)}
	if err := s.api.List(ctx, &pods, mgrs); err != nil {
		return nil, err
	}
	fsid := corev1.EnvVar{Name: "ROOK_FSID", Value: target.FSID}
	i := slices.IndexFunc(pods.Items, func(pod corev1.Pod) bool {
		return kube.PodReady(&pod) && slices.Contains(pod.Spec.Containers[0].Env, fsid)
	})
	if i < 0 {
		return nil, errors.New("a plan reads Ceph through a mgr pod, and this Kubernetes cluster has none that is ready")
	}
	stdin, requests := io.Pipe()
	replies, stdout := io.Pipe()
	go func() {
		var stderr bytes.Buffer
		pod := &pods.Items[i]
		err := cmp.Or(s.exec(ctx, pod, []string{"python3", "-c", bridgeScript}, stdin, stdout, &stderr), io.EOF)
		err = fmt.Errorf("read Ceph through pod %s: %w %s", pod.Name, err, kube.LastLine(stderr.String()))
		_, _ = stdin.CloseWithError(err), stdout.CloseWithError(err) // neither can fail
	}()
	return &bridge{requests: requests, replies: json.NewDecoder(replies)}, nil
}

func (b *bridge) MonCommand(command []byte) ([]byte, error)    { return b.MonCommandTo("", command) }
func (b *bridge) OpenRBD(_, _ string) (ceph.RBD, error)        { return nil, errNoPoolAccess }
func (b *bridge) Objects(string, func(_, _ string) bool) error { return errNoPoolAccess }
func (b *bridge) Close()                                       { _ = b.requests.Close() }

func (b *bridge) MonCommandTo(mon string, command []byte) ([]byte, error) {
	return b.send(bridgeRequest{Command: string(command), Mon: mon})
}

func (b *bridge) MgrCommand(command []byte) ([]byte, error) {
	return b.send(bridgeRequest{Command: string(command), Mgr: true})
}

func (b *bridge) send(request bridgeRequest) ([]byte, error) {
	b.mu.Lock()
	defer b.mu.Unlock()
	var reply struct {
		Code         syscall.Errno
		Output, Text string
	}
	err := json.NewEncoder(b.requests).Encode(request)
	if err == nil {
		err = b.replies.Decode(&reply)
	}
	if err == nil && reply.Code != 0 {
		err = &ceph.Error{Errno: reply.Code, Text: reply.Text}
	}
	return []byte(reply.Output), err
}
