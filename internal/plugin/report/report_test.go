package report

import (
	"archive/tar"
	"bytes"
	"compress/gzip"
	"context"
	"encoding/base64"
	"errors"
	"io"
	"net/url"
	"strings"
	"testing"

	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/client/fake"
	"sigs.k8s.io/controller-runtime/pkg/client/interceptor"

	cephv1 "github.com/rookery-io/rookery/api/ceph/v1"
	"github.com/rookery-io/rookery/internal/operator"
)

// Every planted secret contains the word LEAK, in plain text or in base64.
const (
	cephxKey = "AQALEAKaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa=="
	password = `LEAK "it's" a/password`
	pemLine  = "MIIEvLEAKbbbbbbbbbbbbbbbbbbbbbbbbbbbb=="
	fsid     = "0b6e9a3c-1111-2222-3333-444455556666"
	monHost  = "[v2:10.0.0.1:3300]"
	harmless = fsid + " client.admin " + monHost + " in rook-ceph, admin-secret"
)

func encode(text string) string { return base64.StdEncoding.EncodeToString([]byte(text)) }

// leakyText is what a daemon might print. Only the last line is recognised by its form.
func leakyText() string {
	return strings.Join([]string{
		harmless, password, encode(password), encode("u:" + password + "!"), url.QueryEscape(password), pemLine,
		"LEAK-option", "LEAK-override", "LEAK-backup", "LEAK-operator", "LEAK5",
		cephxKey + ` amqp://u:LEAK@host/?sig=LEAK password=LEAK {"prefix":"config set","value":"LEAK\"LEAK"}`,
	}, "\n")
}

func plantedObjects() []client.Object {
	named := func(name string) metav1.ObjectMeta { return metav1.ObjectMeta{Namespace: "rook-ceph", Name: name} }
	cluster, store := &cephv1.CephCluster{ObjectMeta: named("c")}, &cephv1.CephObjectStore{ObjectMeta: named("s")}
	cluster.Annotations = map[string]string{corev1.LastAppliedConfigAnnotation: `{"spec":{"x":"LEAK"}}`}
	cluster.Spec.CephConfig = map[string]map[string]string{"global": {"rgw_admin_password": "LEAK-option", "x": "LEAK"}}
	cluster.Spec.Security.KMS.ConnectionDetails = map[string]string{"X": "LEAK"}
	cluster.Status.Ceph = &cephv1.CephStatus{FSID: fsid}
	store.Spec.Gateway.RGWConfig = map[string]string{"x": "LEAK"}
	store.Spec.Gateway.RGWCommandFlags = map[string]string{"rgw_x": "LEAK"}
	topic := &cephv1.CephBucketTopic{ObjectMeta: named("t")}
	topic.Spec.OpaqueData, topic.Spec.Endpoint.HTTP = "LEAK", &cephv1.HTTPEndpoint{}
	topic.Spec.Endpoint.HTTP.URI = "https://u:LEAK/@LEAK@hooks.example/LEAK"
	pod := &corev1.Pod{ObjectMeta: named("rgw")}
	pod.Spec.Containers = []corev1.Container{{
		Name: "main", Args: []string{"--rgw-x=LEAK", "--id=a"}, Env: []corev1.EnvVar{{Name: "VAULT_TOKEN", Value: "LEAK"}},
	}}
	pod.Status.ContainerStatuses = []corev1.ContainerStatus{{
		Name: "main", LastTerminationState: corev1.ContainerState{Terminated: &corev1.ContainerStateTerminated{}},
	}}
	return []client.Object{
		cluster, store, topic, pod, &corev1.Node{ObjectMeta: metav1.ObjectMeta{Name: "n1"}},
		&corev1.Event{ObjectMeta: named("e"), Message: strings.Repeat("word ", 14) + leakyText()},
		&corev1.ConfigMap{ObjectMeta: named("rook-config-override"), Data: map[string]string{
			"config": "[global]\nrgw keystone admin password = LEAK-override\nx = LEAK\n",
		}},
		&corev1.Secret{ObjectMeta: named("all"), Data: map[string][]byte{
			"fsid": []byte(fsid), "ceph-username": []byte("client.admin"), "mon_host": []byte(monHost),
			"cluster-name": []byte("rook-ceph"), "copy": []byte(fsid), "admin-secret": []byte("admin-secret"),
			"anything": []byte(password + "\n"), "password": []byte("LEAK5"),
			"cert":   []byte("-----BEGIN KEY-----\n" + pemLine + "\n-----END KEY-----\n"),
			"backup": []byte(`{"data": {"disk-key": "` + encode("LEAK-backup") + `"}}`),
		}},
		&corev1.Secret{
			ObjectMeta: metav1.ObjectMeta{Namespace: "system", Name: "s"}, Data: map[string][]byte{"x": []byte("LEAK-operator")},
		},
	}
}

func newSources(funcs interceptor.Funcs) Sources {
	api := fake.NewClientBuilder().WithScheme(operator.NewScheme()).WithObjects(plantedObjects()...)
	return Sources{
		API: api.WithInterceptorFuncs(funcs).Build(), Namespaces: []string{"rook-ceph", "system"},
		KubernetesVersion: func(context.Context) (string, error) { return "v1.34.0", nil },
		Log: func(context.Context, *corev1.Pod, *corev1.PodLogOptions) ([]byte, error) {
			return []byte(leakyText()), nil
		},
		StartCeph: func(context.Context) (CephTool, error) {
			return func(_ context.Context, args ...string) (string, error) {
				if args[0] == "fs" {
					return "", errors.New("refused " + password)
				}
				return leakyText(), nil
			}, nil
		},
	}
}

func collect(t *testing.T, from Sources) map[string]string {
	g, files := NewWithT(t), map[string]string{}
	var out bytes.Buffer
	g.Expect(Write(t.Context(), from, &out)).Error().NotTo(HaveOccurred())
	uncompressed, err := gzip.NewReader(&out)
	g.Expect(err).NotTo(HaveOccurred())
	for reader := tar.NewReader(uncompressed); ; {
		header, err := reader.Next()
		if err != nil {
			g.Expect(err).To(MatchError(io.EOF))
			return files
		}
		text, err := io.ReadAll(reader)
		g.Expect(err).NotTo(HaveOccurred())
		files[strings.TrimPrefix(header.Name, folder)] = string(text)
	}
}

func TestTheArchiveHasNoPlantedSecret(t *testing.T) {
	g, files := NewWithT(t), collect(t, newSources(interceptor.Funcs{}))
	for name, text := range files {
		for _, secret := range []string{"LEAK", encode(password)[:16], encode("u:" + password)[8:24]} {
			g.Expect(text).NotTo(ContainSubstring(secret), name)
		}
	}
	for name, part := range map[string]string{
		"about.txt": "v1.34.0", "node.yaml": "name: n1", "ceph/crash-ls.txt": harmless,
		"missing.txt":                                            "ceph/fs-dump.txt: refused [redacted]",
		"namespaces/rook-ceph/logs/rgw/main.log":                 harmless,
		"namespaces/rook-ceph/logs/rgw/main.previous.log":        harmless,
		"namespaces/rook-ceph/event.yaml":                        harmless,
		"namespaces/rook-ceph/pod.yaml":                          "--id=a",
		"namespaces/rook-ceph/cephcluster.ceph.rook.io.yaml":     "fsid: " + fsid,
		"namespaces/rook-ceph/cephobjectstore.ceph.rook.io.yaml": "rgw_x: '[redacted]'",
		"namespaces/rook-ceph/cephbuckettopic.ceph.rook.io.yaml": "uri: https://hooks.example\n",
	} {
		g.Expect(files).To(HaveKeyWithValue(name, ContainSubstring(part)))
	}
}

func TestLogsAndEventsAreLeftOutIfTheSecretsCannotBeRead(t *testing.T) {
	g, files := NewWithT(t), collect(t, newSources(interceptor.Funcs{
		List: func(ctx context.Context, c client.WithWatch, list client.ObjectList, opts ...client.ListOption) error {
			kind := list.GetObjectKind().GroupVersionKind().Kind
			if _, isSecrets := list.(*corev1.SecretList); isSecrets || kind == "NodeList" {
				return errors.New("forbidden")
			}
			return c.List(ctx, list, opts...)
		},
	}))
	g.Expect(files).NotTo(HaveKey(MatchRegexp("logs|event")))
	g.Expect(files).To(HaveKey("namespaces/rook-ceph/pod.yaml"))
	g.Expect(files[MissingFile]).To(And(ContainSubstring("all logs and Events"), ContainSubstring("node.yaml: forbidden")))
}

func TestWithoutAQuorumCephIsAskedOnce(t *testing.T) {
	g, from, calls := NewWithT(t), newSources(interceptor.Funcs{}), 0
	from.StartCeph = func(context.Context) (CephTool, error) {
		return func(ctx context.Context, _ ...string) (string, error) {
			calls++
			_, limited := ctx.Deadline()
			g.Expect(limited).To(BeTrue())
			return "", context.DeadlineExceeded
		}, nil
	}
	g.Expect(collect(t, from)).To(And(HaveKey("node.yaml"), HaveKeyWithValue(MissingFile, HavePrefix("ceph/: the mons"))))
	g.Expect(calls).To(Equal(1))
}

func TestALogThatTheLimitCutsEndsWithAWholeLine(t *testing.T) {
	g, from := NewWithT(t), newSources(interceptor.Funcs{})
	from.Log = func(_ context.Context, _ *corev1.Pod, options *corev1.PodLogOptions) ([]byte, error) {
		log := "first\n" + strings.Repeat(" ", logBytes-len("first\n")-4) + password
		return []byte(log)[:*options.LimitBytes], nil
	}
	files := collect(t, from)
	g.Expect(files["namespaces/rook-ceph/logs/rgw/main.log"]).To(HaveLen(len("first\n")))
	g.Expect(files[MissingFile]).To(ContainSubstring("the end of namespaces/rook-ceph/logs/rgw/main.log"))
}
