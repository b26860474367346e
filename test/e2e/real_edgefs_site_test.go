//go:build e2e

package e2e

import (
	"crypto/rand"
	"crypto/sha256"
	"fmt"
	"regexp"
	"strings"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	edgefsv1 "github.com/rookery-io/rookery/api/edgefs/v1"
	. "github.com/rookery-io/rookery/test/kit"
)

const edgefsEntryPoint = "/opt/nedge/sbin/edgefs-start.sh"

// On a busy machine, efscli sometimes hangs while it closes its connection, so a command that times out is repeated.
// What the first attempt created may exist by then.
const edgefsPrelude = `set -euo pipefail; cd /tmp
efscli() { timeout 20 efscli "$@" || { [ $? = 124 ] && { timeout 60 efscli "$@" || [[ $2 =~ create|serve ]]; }; }; }
`

// realEdgeFS is a Cluster of the real daemons, in a namespace of its own.
type realEdgeFS struct {
	name    string
	cluster *edgefsv1.Cluster
	// sums has the SHA-256 sum of each object that efscli has stored.
	sums map[string]string
}

func (e *realEdgeFS) meta(name string) metav1.ObjectMeta {
	return metav1.ObjectMeta{Namespace: e.name, Name: name}
}

// create applies the Cluster. The prepare Job is skipped, because the lab's nodes share the machine's /etc and kernel.
func (e *realEdgeFS) create(spec string) {
	GinkgoHelper()
	apply(&corev1.Namespace{ObjectMeta: metav1.ObjectMeta{Name: e.name}}, "spec: {}")
	e.cluster = apply(&edgefsv1.Cluster{ObjectMeta: e.meta(e.name)}, `spec: {edgefsImageName: "lab.local/edgefs:1",
  dataDirHostPath: /var/lib/%s, skipHostPrepare: true, resourceProfile: embedded, %s}`, e.name, spec)
}

func (e *realEdgeFS) awaitReady() {
	GinkgoHelper()
	Eventually(Condition(e.cluster, "Ready"), "8m").Should(HavePrefix("True"))
}

// delete deletes the Cluster, and waits until its pods have stopped.
func (e *realEdgeFS) delete() {
	GinkgoHelper()
	must("kubectl", "-n", e.name, "delete", "clusters", "--all")
	Eventually(func() string { return must("kubectl", "-n", e.name, "get", "pods", "-oname") }).Should(BeEmpty())
}

// in runs a script with EdgeFS's programs in a container.
func (e *realEdgeFS) in(pod, container, input, script string) (string, error) {
	return run(strings.NewReader(input), "kubectl", "-n", e.name, "exec", "-i", pod, "-c", container, "--",
		"timeout", "240", edgefsEntryPoint, "toolbox", edgefsPrelude+script)
}

// try runs a script in the manager. It is for Eventually.
func (e *realEdgeFS) try(format string, args ...any) func() (string, error) {
	return func() (string, error) {
		return e.in("deploy/rook-edgefs-mgr", "grpc", "", fmt.Sprintf(format, args...))
	}
}

func (e *realEdgeFS) must(format string, args ...any) string {
	GinkgoHelper()
	out, err := e.try(format, args...)()
	Expect(err).NotTo(HaveOccurred())
	return out
}

// deviceStates has the state of each device, as `efscli system status` gives it. A gateway's row has no usage.
func (e *realEdgeFS) deviceStates() (states []string) {
	table := e.must("efscli system status -v1")
	for _, row := range regexp.MustCompile(`\.\d\d +\| +(\w+)`).FindAllStringSubmatch(table, -1) {
		states = append(states, row[1])
	}
	return states
}

// initialise makes the bucket cl/t/b in a new cluster.
func (e *realEdgeFS) initialise() {
	GinkgoHelper()
	Expect(e.must("efscli system init -f")).NotTo(ContainSubstring("Already initialized"))
	e.must("efscli cluster create cl; efscli tenant create cl/t; efscli bucket create cl/t/b")
	e.sums = map[string]string{}
}

// rebuildHashTable takes the steps that docs/edgefs.md gives for a new set of targets, with one device each.
func (e *realEdgeFS) rebuildHashTable(targets int) {
	GinkgoHelper()
	before := e.must("efscli system fhtable print | grep genid")
	e.must("efscli system fhtable rediscover -f")
	Eventually(e.try("efscli system fhtable print")).
		Should(And(ContainSubstring(fmt.Sprint("servercount ", targets)), Not(ContainSubstring(before))))
	e.must("efscli system fhtable set -f")
	Eventually(e.deviceStates).Should(And(HaveLen(targets), HaveEach("ONLINE")))
}

// newFile writes 4 MiB of random text to the manager's file /tmp/in, and returns the file's sum.
func (e *realEdgeFS) newFile() string {
	GinkgoHelper()
	var text strings.Builder
	for text.Len() < 4<<20 {
		text.WriteString(rand.Text()[:16])
	}
	_, err := e.in("deploy/rook-edgefs-mgr", "grpc", text.String(), "cat >in")
	Expect(err).NotTo(HaveOccurred())
	return fmt.Sprintf("%x", sha256.Sum256([]byte(text.String())))
}

// put stores several objects, so that every device gets chunks.
func (e *realEdgeFS) put(prefix string) {
	GinkgoHelper()
	for i := range 3 {
		name := fmt.Sprint(prefix, "-", i)
		e.sums[name] = e.newFile()
		e.must("efscli object put cl/t/b/%s in", name)
	}
}

func (e *realEdgeFS) expectObjects() {
	GinkgoHelper()
	Expect(e.sums).NotTo(BeEmpty())
	for name, sum := range e.sums {
		Eventually(e.try("rm -f out; efscli object get cl/t/b/%s out; sha256sum out", name)).Should(HavePrefix(sum), name)
	}
}

// linkPartitions does udev's work for the partitions that EdgeFS makes on a node's disks, until the node stops.
func linkPartitions(node string) {
	GinkgoHelper()
	onNode(node, `setsid bash -s >/dev/null 2>&1 <<'END' &
shopt -s nullglob
while sleep 0.5; do
	for link in /dev/disk/by-id/ata-LAB_n?_?; do
		disk=$(readlink "$link")
		for part in /sys/block/${disk#/dev/}/loop*p*; do
			number=$(<"$part/dev") device=/dev/${part##*/}
			[ "$(stat -c %Hr:%Lr "$device")" = "$number" ] || { rm -f "$device"; mknod "$device" b ${number/:/ }; }
			[ -L "$link-part${part##*p}" ] || ln -s "$device" "$link-part${part##*p}"
		done
		for device in "$disk"p*; do
			[ -e "/sys/class/block/${device#/dev/}" ] || rm "$device" "$link-part${device##*p}"
		done
	done
done
END`)
}
