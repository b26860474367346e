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
	"net"
	"net/netip"
	"slices"
	"sync"
	"syscall"
	"time"

	"github.com/go-logr/logr"
	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	cephv1 "github.com/rookery-io/rookery/api/ceph/v1"
	"github.com/rookery-io/rookery/internal/ceph"
	"github.com/rookery-io/rookery/internal/daemon/ceph/scope"
	"github.com/rookery-io/rookery/internal/kube"
	"github.com/rookery-io/rookery/internal/rgwadmin"
)

var (
	//go:embed bridge.py
	bridgeScript string
	//go:embed relay.py
	relayScript string
)

// readyMgrs lists the mgr pods that are ready. An empty namespace means all namespaces.
func (s *session) readyMgrs(ctx context.Context, namespace string) ([]corev1.Pod, error) {
	var pods corev1.PodList
	mgrs := client.MatchingLabels{scope.LabelDaemonType: string(cephv1.ComponentMgr)}
	err := s.api.List(ctx, &pods, mgrs, client.InNamespace(namespace))
	return slices.DeleteFunc(pods.Items, func(pod corev1.Pod) bool { return !kube.PodReady(&pod) }), err
}

// python starts a script in a pod, and returns its standard input and output.
func (s *session) python(ctx context.Context, pod *corev1.Pod, script string, args ...string) net.Conn {
	// client-go would log an error whenever one side closes before the other.
	ctx = logr.NewContext(ctx, logr.Discard())
	return startStream(func(stream io.ReadWriter) error {
		var stderr bytes.Buffer
		err := s.exec(ctx, pod, append([]string{"python3", "-c", script}, args...), stream, stream, &stderr)
		if err != nil {
			return fmt.Errorf("run Python in pod %s: %w %s", pod.Name, err, kube.LastLine(stderr.String()))
		}
		return nil
	})
}

// stream is a connection to a process. If the process fails, reads and writes return its error.
type stream struct {
	net.Conn
	failure func() error
}

func startStream(run func(io.ReadWriter) error) net.Conn {
	local, remote := net.Pipe()
	running, stop := context.WithCancelCause(context.Background())
	go func() {
		stop(cmp.Or(run(remote), io.EOF))
		_ = remote.Close() // cannot fail
	}()
	return stream{local, func() error { return context.Cause(running) }}
}

func (s stream) Read(p []byte) (int, error)  { return s.explain(s.Conn.Read(p)) }
func (s stream) Write(p []byte) (int, error) { return s.explain(s.Conn.Write(p)) }

func (s stream) explain(n int, err error) (int, error) {
	if err != nil {
		err = cmp.Or(s.failure(), err)
	}
	return n, err
}

// gatewayDialer connects to a Service from a mgr pod, because a user's machine can rarely reach a Service's IP address.
func (s *session) gatewayDialer(ctx context.Context) rgwadmin.Dialer {
	return func(namespace string, address netip.AddrPort) (net.Conn, error) {
		mgrs, err := s.readyMgrs(ctx, namespace)
		if err != nil {
			return nil, err
		}
		if len(mgrs) == 0 { // as in an external cluster
			return (&net.Dialer{Timeout: 10 * time.Second}).DialContext(ctx, "tcp", address.String())
		}
		conn := s.python(ctx, &mgrs[0], relayScript, address.Addr().String(), fmt.Sprint(address.Port()))
		// relay.py prints an empty line once it is connected.
		if _, err := conn.Read(make([]byte, 1)); err != nil {
			return nil, err
		}
		return conn, nil
	}
}

// bridge is a connection to Ceph through a running mgr pod, so that a plan needs neither librados nor a pod of its own.
type bridge struct {
	// Conn is nil. It only supplies the methods that write, which ceph.DryRun never calls.
	ceph.Conn

	// bridge.py serves one request and one listing of objects at a time.
	requesting, listing sync.Mutex
	requests            io.WriteCloser
	replies             *json.Decoder
}

// bridgeRequest is one request to bridge.py.
type bridgeRequest struct {
	Call     string `json:"call"`
	Argument string `json:"argument"`
	// Mon is the mon that must run a command. If it is empty, any mon can.
	Mon       string `json:"mon"`
	Pool      string `json:"pool"`
	Namespace string `json:"namespace"`
}

func (s *session) bridge(ctx context.Context, target ceph.Target) (ceph.Conn, error) {
	mgrs, err := s.readyMgrs(ctx, "")
	if err != nil {
		return nil, err
	}
	fsid := corev1.EnvVar{Name: "ROOK_FSID", Value: target.FSID}
	i := slices.IndexFunc(mgrs, func(pod corev1.Pod) bool { return slices.Contains(pod.Spec.Containers[0].Env, fsid) })
	if i < 0 {
		return nil, errors.New("a plan reads Ceph through a mgr pod, and this Kubernetes cluster has none that is ready")
	}
	return newBridge(s.python(ctx, &mgrs[i], bridgeScript)), nil
}

// newBridge returns a connection that never sends a write to the script.
func newBridge(script io.ReadWriteCloser) ceph.Conn {
	return ceph.DryRun(&bridge{requests: script, replies: json.NewDecoder(script)})
}

func ask[T any](b *bridge, request bridgeRequest) (T, error) {
	b.requesting.Lock()
	defer b.requesting.Unlock()
	var reply struct {
		Code   syscall.Errno
		Text   string
		Result T
	}
	err := json.NewEncoder(b.requests).Encode(request)
	if err == nil {
		err = b.replies.Decode(&reply)
	}
	if err == nil && reply.Code != 0 {
		err = &ceph.Error{Errno: reply.Code, Text: reply.Text}
	}
	return reply.Result, err
}

func (b *bridge) Close()                                    { _ = b.requests.Close() }
func (b *bridge) MonCommand(command []byte) ([]byte, error) { return b.MonCommandTo("", command) }

func (b *bridge) MonCommandTo(mon string, command []byte) ([]byte, error) {
	output, err := ask[string](b, bridgeRequest{Call: "MonCommand", Argument: string(command), Mon: mon})
	return []byte(output), err
}

func (b *bridge) MgrCommand(command []byte) ([]byte, error) {
	output, err := ask[string](b, bridgeRequest{Call: "MgrCommand", Argument: string(command)})
	return []byte(output), err
}

func (b *bridge) Objects(pool string, visit func(namespace, name string) bool) error {
	b.listing.Lock()
	defer b.listing.Unlock()
	for call := "Objects"; ; call = "MoreObjects" {
		page, err := ask[[]ceph.Object](b, bridgeRequest{Call: call, Pool: pool})
		if err != nil || len(page) == 0 {
			return err
		}
		for _, object := range page {
			if !visit(object.Namespace, object.Name) {
				return nil
			}
		}
	}
}

// bridgeRBD reads the RBD metadata of a pool or RADOS namespace.
type bridgeRBD struct {
	// RBDWriter is nil, like the bridge's Conn.
	ceph.RBDWriter

	bridge          *bridge
	pool, namespace string
}

func (b *bridge) OpenRBD(pool, namespace string) (ceph.RBD, error) {
	r := bridgeRBD{bridge: b, pool: pool, namespace: namespace}
	_, err := read[struct{}](r, "OpenRBD", "")
	return r, err
}

func read[T any](r bridgeRBD, call, argument string) (T, error) {
	return ask[T](r.bridge, bridgeRequest{Call: call, Argument: argument, Pool: r.pool, Namespace: r.namespace})
}

func (r bridgeRBD) HasNamespace(name string) (bool, error) {
	return read[bool](r, "HasNamespace", name)
}
func (r bridgeRBD) MirrorMode() (string, error)      { return read[string](r, "MirrorMode", "") }
func (r bridgeRBD) RemoteNamespace() (string, error) { return read[string](r, "RemoteNamespace", "") }
func (r bridgeRBD) SiteName() (string, error)        { return read[string](r, "SiteName", "") }
func (r bridgeRBD) Close()                           {}

func (r bridgeRBD) ImageStates() (map[string]int, error) {
	return read[map[string]int](r, "ImageStates", "")
}

func (r bridgeRBD) Peers() ([]cephv1.MirrorPeer, error) {
	return read[[]cephv1.MirrorPeer](r, "Peers", "")
}

func (r bridgeRBD) PeerAccess(uuid string) (ceph.PeerAccess, error) {
	return read[ceph.PeerAccess](r, "PeerAccess", uuid)
}
