//go:build e2e

package e2e

import (
	"crypto/rand"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"strconv"
	"strings"
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	. "github.com/rookery-io/rookery/test/kit"
)

// startVM adds a node that can mount volumes, and sends every pod of the namespace "default" to such nodes.
func startVM(number string) {
	GinkgoHelper()
	lab("start", number)
	nameUpstreamImage(number)
	must("kubectl", "annotate", "--overwrite", "namespace", "default",
		"scheduler.alpha.kubernetes.io/node-selector=lab.local/vm=true",
		`scheduler.alpha.kubernetes.io/defaultTolerations=[{"key":"lab.local/vm","operator":"Exists"}]`)
}

func inDefault(name string) metav1.ObjectMeta {
	return metav1.ObjectMeta{Namespace: "default", Name: name}
}

// newPVC creates a PVC. The text more has further fields of its spec. The size defaults to 1 GiB.
func newPVC(name, class, more string) *corev1.PersistentVolumeClaim {
	GinkgoHelper()
	mode := "ReadWriteOnce"
	if strings.Contains(class, "filesystem") {
		mode = "ReadWriteMany"
	}
	if !strings.Contains(more, "resources:") {
		more = "resources: {requests: {storage: 1Gi}}, " + more
	}
	return apply(&corev1.PersistentVolumeClaim{ObjectMeta: inDefault(name)},
		"spec: {storageClassName: %s, accessModes: [%s], %s}", class, mode, more)
}

func volumeAttribute(pvc *corev1.PersistentVolumeClaim, key string) string {
	GinkgoHelper()
	volume := Read(&corev1.PersistentVolume{ObjectMeta: metav1.ObjectMeta{Name: Read(pvc).Spec.VolumeName}})
	Expect(volume.Spec.CSI.VolumeAttributes).To(HaveKey(key))
	return volume.Spec.CSI.VolumeAttributes[key]
}

// podWith runs a script with each PVC at /NAME, as a folder or as a block device.
func podWith(script string, pvcs ...string) corev1.PodSpec {
	GinkgoHelper()
	spec := corev1.PodSpec{
		TerminationGracePeriodSeconds: new(int64(1)),
		Containers: []corev1.Container{
			{Name: "app", Image: image, Command: []string{"bash", "-euo", "pipefail", "-c", script}},
		},
	}
	app := &spec.Containers[0]
	for _, name := range pvcs {
		spec.Volumes = append(spec.Volumes, corev1.Volume{Name: name, VolumeSource: corev1.VolumeSource{
			PersistentVolumeClaim: &corev1.PersistentVolumeClaimVolumeSource{ClaimName: name},
		}})
		if *Read(&corev1.PersistentVolumeClaim{ObjectMeta: inDefault(name)}).Spec.VolumeMode == corev1.PersistentVolumeBlock {
			app.VolumeDevices = append(app.VolumeDevices, corev1.VolumeDevice{Name: name, DevicePath: "/" + name})
		} else {
			app.VolumeMounts = append(app.VolumeMounts, corev1.VolumeMount{Name: name, MountPath: "/" + name})
		}
	}
	return spec
}

// app is a pod in the namespace "default", by name.
type app string

func startApp(name string, pvcs ...string) app {
	GinkgoHelper()
	Create(&corev1.Pod{ObjectMeta: inDefault(name), Spec: podWith("exec sleep infinity", pvcs...)})
	Eventually(field("pod/"+name, ".status.phase")).Should(Equal("Running"))
	return app(name)
}

func (a app) stop() {
	GinkgoHelper()
	deleteAndWait(&corev1.Pod{ObjectMeta: inDefault(string(a))})
}

// sh keeps the input open until the script ends. On a slow node, containerd drops what is unread when the input is
// closed.
func (a app) sh(stdin []byte, script string) (string, error) {
	input, feed, err := os.Pipe()
	if err != nil {
		return "", err
	}
	go func() { _, _ = feed.Write(stdin) }()
	script = fmt.Sprintf("head -c %d | { %s; }", len(stdin), script)
	out, err := run(input, "kubectl", "exec", "-i", string(a), "--", "bash", "-euo", "pipefail", "-c", script)
	return out, errors.Join(err, feed.Close(), input.Close())
}

// put writes 2 MiB of new data, and returns their checksum.
func (a app) put(path string) string {
	GinkgoHelper()
	data := make([]byte, 2<<20)
	_, _ = rand.Read(data)
	Expect(a.sh(data, "dd status=none bs=1M iflag=fullblock conv=fsync of="+path)).To(BeEmpty())
	return fmt.Sprintf("%x", sha256.Sum256(data))
}

// sum reads what put wrote, bypassing the page cache.
func (a app) sum(path string) (string, error) {
	return a.sh(nil, "dd status=none bs=1M count=2 iflag=direct if="+path+" | sha256sum | cut -c -64")
}

// mountType is the kernel's name for the filesystem at a path, and its source.
func (a app) mountType(path string) (string, error) {
	return a.sh(nil, "findmnt -nro FSTYPE,SOURCE "+path)
}

// volumeWriter writes a file to each of the PVCs "journal-block" and "journal-shared" every second, and logs the
// checksum of each file once that is synced. A failed write ends the container.
type volumeWriter struct {
	pod *corev1.Pod
	// earlier has the log of the pods before.
	earlier string
}

func startVolumeWriter() *volumeWriter {
	GinkgoHelper()
	newPVC("journal-block", "ceph-block", "")
	newPVC("journal-shared", "ceph-filesystem", "")
	const script = `while sleep 1; do
		for file in /journal-{block,shared}/$EPOCHREALTIME; do head -c 65536 /dev/urandom >$file; files+=($file); done
		sync "${files[@]}" /journal-{block,shared}; sha256sum "${files[@]}"; files=()
	done`
	spec := podWith(script, "journal-block", "journal-shared")
	apply(&appsv1.Deployment{ObjectMeta: inDefault("volume-writer")},
		"spec: {selector: {matchLabels: {app: writer}}, template: {metadata: {labels: {app: writer}}, spec: %s}}",
		asJSON(spec))
	w := &volumeWriter{}
	w.awaitPodOn("v4")
	return w
}

func asJSON(spec corev1.PodSpec) []byte {
	GinkgoHelper()
	text, err := json.Marshal(spec)
	Expect(err).NotTo(HaveOccurred())
	return text
}

func (w *volumeWriter) awaitPodOn(node string) {
	GinkgoHelper()
	var running corev1.PodList
	Eventually(func() ([]corev1.Pod, error) {
		err := API.List(ctx, &running, client.InNamespace("default"), client.MatchingLabels{"app": "writer"},
			client.MatchingFields{"spec.nodeName": node, "status.phase": "Running"})
		return running.Items, err
	}).Should(HaveLen(1))
	w.pod = &running.Items[0]
}

func (w *volumeWriter) log() string { return must("kubectl", "logs", w.pod.Name) }

// expectIntact waits for further writes by the same container, and reads every acknowledged write back from Ceph.
func (w *volumeWriter) expectIntact() {
	GinkgoHelper()
	before := len(w.log())
	Eventually(func() int { return len(w.log()) }).WithPolling(2 * time.Second).Should(BeNumerically(">", before))
	Expect(Read(w.pod).Status.ContainerStatuses).To(ConsistOf(HaveField("RestartCount", BeZero())))
	sums := strings.TrimSpace(w.earlier + "\n" + w.log())
	count := strings.Count(sums, "\n") + 1
	// Opened for direct I/O, so that no page cache answers.
	const check = `python3 -IS -c 'import hashlib, mmap, os, sys
buffer, good = mmap.mmap(-1, 65536), 0
for line in sys.stdin:
    digest, path = line.split()
    file = os.open(path, os.O_RDONLY | os.O_DIRECT)
    good += os.readv(file, [buffer]) == 65536 and hashlib.sha256(buffer).hexdigest() == digest
    os.close(file)
print(good)'`
	Expect(app(w.pod.Name).sh([]byte(sums), check)).To(Equal(strconv.Itoa(count)))
	AddReportEntry("files read back", count)
}
