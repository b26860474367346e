//go:build e2e

package e2e

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/rookery-io/rookery/internal/release"
)

const (
	operatorChart = "dist/charts/rookery-" + release.Version + ".tgz"
	// upstreamImage is the charts' default. On the lab, it is a second name of the lab's own image.
	upstreamImage = "quay.io/ceph/ceph:v20.2.4"

	// csiImages are values that Rookery's chart and Rook's both take.
	csiImages = `
ceph-csi-operator:
  controllerManager: {manager: {image: {repository: lab.local/csi/operator, tag: "1"}}}
csi:
  cephcsi: {repository: lab.local/csi/plugin, tag: "1"}
  registrar: {repository: lab.local/csi/registrar, tag: "1"}
  provisioner: {repository: lab.local/csi/provisioner, tag: "1"}
  snapshotter: {repository: lab.local/csi/snapshotter, tag: "1"}
  attacher: {repository: lab.local/csi/attacher, tag: "1"}
  resizer: {repository: lab.local/csi/resizer, tag: "1"}
`
	vmToleration = `{key: lab.local/vm, operator: Exists}`
	// onlyOnVMs places a node plugin: no other node has a kernel that can mount a volume.
	onlyOnVMs = `{tolerations: [` + vmToleration + `],
      affinity: {nodeAffinity: {requiredDuringSchedulingIgnoredDuringExecution:
      {nodeSelectorTerms: [{matchExpressions: [{key: lab.local/vm, operator: Exists}]}]}}}}`
	// operatorValues ends inside the map csi.
	operatorValues = "allowLoopDevices: true" + csiImages + `  driverSpec:
    controllerPlugin: {replicas: 1}
    nodePlugin: ` + onlyOnVMs + "\n"
)

// The CSI drivers are not part of the repository, and come in the folder that $CSI names.
func csiFile(name string) string { return filepath.Join(os.Getenv("CSI"), name) }

// userFolder is where a user would type the commands of the docs. It has the charts, and the files that are written to
// it.
type userFolder string

func newUserFolder() userFolder {
	GinkgoHelper()
	dir := GinkgoT().TempDir()
	Expect(os.Symlink(filepath.Join(must("pwd"), "dist"), filepath.Join(dir, "dist"))).To(Succeed())
	return userFolder(dir)
}

// write returns the file's path.
func (u userFolder) write(name, text string) string {
	GinkgoHelper()
	path := filepath.Join(string(u), name)
	Expect(os.WriteFile(path, []byte(text), 0o600)).To(Succeed())
	return path
}

// documented lists the shell blocks under a heading of a docs page.
func documented(page, heading string) (blocks []string) {
	GinkgoHelper()
	text, err := os.ReadFile(filepath.Join("docs", page))
	Expect(err).NotTo(HaveOccurred())
	_, section, _ := strings.Cut(string(text), "# "+heading+"\n")
	section, _, _ = strings.Cut(section, "\n##")
	for _, match := range regexp.MustCompile("(?ms)^ *```sh\n(.*?)^ *```").FindAllStringSubmatch(section, -1) {
		blocks = append(blocks, match[1])
	}
	Expect(blocks).NotTo(BeEmpty(), "%s has no commands under %q", page, heading)
	return blocks
}

// follow runs those blocks word for word, and returns what they print.
func (u userFolder) follow(page, heading string) string {
	GinkgoHelper()
	var printed []string
	for _, block := range documented(page, heading) {
		printed = append(printed, must("env", "-C", string(u), "bash", "-euo", "pipefail", "-c", block))
	}
	return strings.Join(printed, "\n")
}

func nameUpstreamImage(nodes ...string) {
	GinkgoHelper()
	for _, node := range nodes {
		onNode(node, "ctr -n k8s.io images tag --force "+image+" "+upstreamImage)
	}
}

// applyText is for kinds that have no Go type here, and for several objects at once.
func applyText(format string, args ...any) {
	GinkgoHelper()
	Expect(run(strings.NewReader("---\n"+fmt.Sprintf(format, args...)), "kubectl", "apply", "-f", "-")).Error().
		NotTo(HaveOccurred())
}

// field is for Eventually. The object is KIND/NAME, in the namespace "default" unless a flag follows.
func field(object, path string, flags ...string) func() (string, error) {
	return func() (string, error) {
		return run(nil, "kubectl", append([]string{"get", object, "-ojsonpath={" + path + "}"}, flags...)...)
	}
}

// inChartsToolbox runs a script in the toolbox of a cluster chart. It is for Eventually.
func inChartsToolbox(script string) func() (string, error) {
	return func() (string, error) {
		return run(nil, "kubectl", "-n", namespace, "exec", "deployment/rook-ceph-tools", "--", "timeout", "60", "bash",
			"-euo", "pipefail", "-c", script)
	}
}

func startSnapshotController() {
	GinkgoHelper()
	must("kubectl", "apply", "--server-side", "-f", csiFile("snapshot-crds.yaml"))
	must("kubectl", "wait", "--for=condition=Established", "-f", csiFile("snapshot-crds.yaml"))
	background(csiFile("snapshot-controller"), "--kubeconfig", os.Getenv("KUBECONFIG"))
}

// bindAfterOneStep installs the drivers beside an operator in rookery-system, and has them make a volume in the pool
// "journal".
func bindAfterOneStep() {
	GinkgoHelper()
	if os.Getenv("CSI") == "" {
		Skip("CSI names no folder with the drivers")
	}
	user := newUserFolder()
	user.write("operator-values.yaml", operatorValues)
	user.follow("install.md", "Add the CSI drivers")
	class := must("cat", "config/samples/classes/ceph-block.yaml")
	applyText("%s", strings.Replace(class, "pool: images", "pool: journal", 1))
	volume := newPVC("block", "ceph-block", "")
	Eventually(field("pvc/block", ".status.phase")).Should(Equal("Bound"))
	name := volumeAttribute(volume, "imageName")
	Expect(rookery("", "rookery", "-n", namespace, "rbd", "ls", "journal")).To(ContainSubstring(name))
	deleteAndWait(volume)
	Eventually(field("pv", ".items[*].metadata.name")).Should(BeEmpty())

	// The next way to install starts without drivers, and without what Rookery has written for them.
	must("helm", "uninstall", "-n", operatorHome, "rookery-csi", "--wait")
	must("bash", "-euo", "pipefail", "-c", `kubectl -n "$0" get clientprofiles -oname |
		xargs kubectl -n "$0" patch --type=merge -p '{"metadata":{"finalizers":null}}'
		kubectl get crds -oname | grep csi.ceph.io | xargs kubectl delete`, operatorHome)
	Eventually(field("deployments", ".items[*].metadata.name", "-n", operatorHome)).
		ShouldNot(ContainSubstring("ctrlplugin"))
}
