//go:build e2e

// Package e2e runs the shipped manifests on the lab, against real Ceph. Start it with `make test-e2e`.
package e2e

import (
	"bytes"
	"context"
	"fmt"
	"io"
	"os"
	"os/exec"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/go-logr/logr"
	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/rookery-io/rookery/internal/operator"
	. "github.com/rookery-io/rookery/test/kit"
)

const (
	namespace  = "rook-ceph"
	image      = "lab.local/ceph:forky"
	deployment = "deployment/rookery-controller-manager"
)

var ctx = context.Background()

func TestE2E(t *testing.T) {
	if os.Getenv("LAB_NAME") != "e2e" {
		t.Fatal("this suite changes the cluster and its disks, so it runs only on its own lab: make test-e2e")
	}
	RegisterFailHandler(Fail)
	RepeatFailures(t)
	SetDefaultEventuallyTimeout(4 * time.Minute)
	SetDefaultEventuallyPollingInterval(500 * time.Millisecond)
	ctrl.SetLogger(logr.Discard())
	RunSpecs(t, "e2e")
}

var _ = BeforeSuite(func() {
	var err error
	API, err = client.New(ctrl.GetConfigOrDie(), client.Options{Scheme: operator.NewScheme()})
	Expect(err).NotTo(HaveOccurred())
	// The quick start makes the namespace itself.
	if GinkgoLabelFilter() == "volumes" {
		return
	}
	apply(&corev1.Namespace{ObjectMeta: metav1.ObjectMeta{Name: namespace}}, "spec: {}")
	// These install the operator in their own ways.
	if slices.Contains([]string{
		"takeover", "rooks-disks", "rooks-objects", "rooks-stretch", "shipping", "rook-cluster-chart", "rook-operator-chart",
	}, GinkgoLabelFilter()) {
		return
	}
	if GinkgoLabelFilter() == "release" {
		lab("load", "bin/released/dist/image.tar")
		must("make", "-C", "bin/released", "deploy", "IMG="+os.Getenv("RELEASED_IMG"))
	} else {
		must("make", "deploy")
	}
	configureOperator()
})

func configureOperator() {
	GinkgoHelper()
	apply(&corev1.ConfigMap{ObjectMeta: metav1.ObjectMeta{Namespace: "rookery-system", Name: operator.SettingsConfigMap}},
		`data: {ROOK_CEPH_ALLOW_LOOP_DEVICES: "true", ROOK_LOG_LEVEL: DEBUG}`)
	must("kubectl", "-n", "rookery-system", "rollout", "status", deployment, "--timeout=3m")
}

var _ = JustAfterEach(func() {
	if CurrentSpecReport().Failed() {
		const messages = "-ojsonpath={range .items[*]}{.metadata.name}: {.status.message}{'\\n'}{end}"
		for _, args := range [][]string{{"get", "pods", "-A", "-owide"},
			{"get", "events", "-A", "--field-selector=type=Warning,reason!=Unhealthy"},
			{"get", "cephcluster,cephblockpool,cephfs,cephoz,cephos,cephosu,cephbt,nfs,obc", "-A", messages},
			{"get", "clusters", "-A", messages},
			{"-n", "rookery-system", "logs", "--tail=15", deployment}, {"-n", namespace, "logs", "--tail=15", deployment}} {
			out, _ := run(nil, "kubectl", args...)
			GinkgoWriter.Println(out)
		}
	}
})

func run(stdin io.Reader, name string, args ...string) (string, error) {
	limited, cancel := context.WithTimeout(ctx, 20*time.Minute)
	defer cancel()
	var stderr bytes.Buffer
	cmd := exec.CommandContext(limited, name, args...)
	cmd.Stdin, cmd.Stderr = stdin, &stderr
	out, err := cmd.Output()
	if err != nil {
		// The error is not wrapped, because Gomega would print the whole process state.
		err = fmt.Errorf("%s %.600q: %s: %s%s", name, args, err.Error(), out, &stderr)
	}
	return strings.TrimSpace(string(out)), err
}

func must(name string, args ...string) string {
	GinkgoHelper()
	out, err := run(nil, name, args...)
	Expect(err).NotTo(HaveOccurred())
	return out
}

func lab(args ...string) string {
	GinkgoHelper()
	return must("hack/lab/lab", args...)
}

func onNode(node, script string) string {
	GinkgoHelper()
	return lab("node", strings.TrimPrefix(node, "n"), "bash", "-euo", "pipefail", "-c", script)
}

// loop names a node's disk.
func loop(node string, disk int) string {
	return fmt.Sprintf("/dev/loop3%s%d", strings.TrimPrefix(node, "n"), disk)
}

func addDisk(node string, disk int) string {
	GinkgoHelper()
	lab("add-disk", strings.TrimPrefix(node, "n"), fmt.Sprint(disk))
	return loop(node, disk)
}

func named(name string) metav1.ObjectMeta { return metav1.ObjectMeta{Namespace: namespace, Name: name} }

func operatorLog() string { return must("kubectl", "-n", "rookery-system", "logs", deployment) }

func fromSecret(name, secret, key string) corev1.EnvVar {
	return corev1.EnvVar{Name: name, ValueFrom: &corev1.EnvVarSource{SecretKeyRef: &corev1.SecretKeySelector{
		LocalObjectReference: corev1.LocalObjectReference{Name: secret}, Key: key,
	}}}
}

// startToolbox runs a pod that connects as Rook's toolbox does.
func startToolbox(ns string) {
	GinkgoHelper()
	Create(&corev1.Pod{ObjectMeta: metav1.ObjectMeta{Namespace: ns, Name: "toolbox"},
		Spec: corev1.PodSpec{Containers: []corev1.Container{{
			Name: "toolbox", Image: image,
			// For FUSE.
			SecurityContext: &corev1.SecurityContext{Privileged: new(true)},
			Command: []string{"sh", "-c", `printf '[global]\nmon_host = %s\nkey = %s\nkeyring = /dev/null\n' "$MONS" ` +
				`"$KEY" >/etc/ceph/ceph.conf; exec sleep infinity`},
			Env: []corev1.EnvVar{
				fromSecret("MONS", "rook-ceph-config", "mon_host"), fromSecret("KEY", "rook-ceph-mon", "ceph-secret"),
				fromSecret("FSID", "rook-ceph-mon", "fsid"),
			},
		}}}})
	must("kubectl", "-n", ns, "wait", "--for=condition=Ready", "pod/toolbox", "--timeout=2m")
}

func tryIn(ns string, stdin io.Reader, script string) (string, error) {
	return run(stdin, "kubectl", "-n", ns, "exec", "-i", "toolbox", "--", "timeout", "200", "bash", "-euo", "pipefail",
		"-c", script)
}

// try runs a script in the first cluster's toolbox. It is for Eventually.
func try(script string) func() (string, error) {
	return func() (string, error) { return tryIn(namespace, nil, script) }
}

func toolbox(script string) string {
	GinkgoHelper()
	out, err := try(script)()
	Expect(err).NotTo(HaveOccurred())
	return out
}

func pods(labels client.MatchingLabels) []corev1.Pod {
	var list corev1.PodList
	Expect(API.List(ctx, &list, client.InNamespace(namespace), labels)).To(Succeed())
	return list.Items
}

// daemonRuns identifies each run of each daemon.
func daemonRuns() map[types.UID]int32 {
	runs := map[types.UID]int32{}
	for _, pod := range pods(client.MatchingLabels{"app.kubernetes.io/component": "cephclusters.ceph.rook.io"}) {
		runs[pod.UID] = 0
		for _, container := range pod.Status.ContainerStatuses {
			runs[pod.UID] += container.RestartCount
		}
	}
	return runs
}

// expectContract runs a test of the contract suite in the toolbox.
func expectContract(test, variables string) {
	GinkgoHelper()
	binary, err := os.ReadFile("bin/contract.test")
	Expect(err).NotTo(HaveOccurred())
	Expect(tryIn(namespace, bytes.NewReader(binary), "cat >/tmp/contract; chmod +x /tmp/contract; "+variables+
		" /tmp/contract -test.v -test.run "+test)).
		To(ContainSubstring("--- PASS: " + test))
}
