//go:build e2e

package e2e

import (
	"fmt"
	"os"
	"path"
	"regexp"
	"strings"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	. "github.com/rookery-io/rookery/test/kit"
)

func doctorAndReport() {
	doctor := func(manifest string) (string, error) {
		if manifest == "" {
			return rookery("", "rookery", "doctor")
		}
		return rookery("---\n"+manifest, "rookery", "-n", namespace, "doctor", "-f", "-")
	}
	healthy, err := doctor("")
	Expect(err).NotTo(HaveOccurred())
	GinkgoWriter.Println(healthy)
	for _, check := range []string{"nodes", "network", "clocks", "disks", "failure-domains"} {
		Expect(healthy).To(MatchRegexp(`(?m)^%s +passed$`, check))
	}
	Expect(healthy).To(ContainAll("[modules]", "rbd"))

	By("judging a manifest that cannot work, on a network that loses large packets")
	onNode("n3", "iptables -t raw -A PREROUTING -p tcp --dport 7290:7300 -m length --length 1200: -j DROP")
	DeferCleanup(lab, "unsplit")
	_, err = doctor(fmt.Sprintf(`{apiVersion: ceph.rook.io/v1, kind: CephCluster, metadata: {name: rook-ceph},
		spec: {cephVersion: {image: %q}, dataDirHostPath: /var/lib/rook, mon: {count: 5},
		storage: {nodes: [{name: n1, devices: [{name: sdz}]}]}, cephConfig: {mon: {mon_data_avail_crit: "99"}}}}`, image))
	GinkgoWriter.Println(err)
	Expect(err).To(MatchError(ContainAll("ERROR [network]", "MTU", "ERROR [mon-disk]", "sdz",
		"ERROR [failure-domains]", "Fix:")))
	Eventually(func() string { return must("kubectl", "get", "pods", "-A") }).ShouldNot(ContainSubstring("doctor"))

	By("writing a report")
	archive := GinkgoT().TempDir() + "/report.tar.gz"
	Expect(rookery("", "rookery", "report", "-f", archive)).To(ContainSubstring(archive))
	GinkgoWriter.Println(must("tar", "-tzf", archive))
	text := must("tar", "-xzOf", archive)
	for _, part := range []string{"HEALTH_", "active+clean", "kind: CephFilesystem", currentSecrets().FSID} {
		Expect(strings.Contains(text, part)).To(BeTrue(), part)
	}
	Expect(regexp.MustCompile(KeyPattern).MatchString(text)).To(BeFalse())
	for _, secret := range []string{"AccessKey", "SecretKey"} {
		value := secretOf(namespace, "rook-ceph-object-user-first-alice")[secret]
		Expect(strings.Contains(text, string(value))).To(BeFalse(), secret)
	}
}

// doctorWithImage judges a cluster with no help from an installed operator.
func doctorWithImage(storage string) (string, error) {
	return rookery(fmt.Sprintf(`---
{apiVersion: ceph.rook.io/v1, kind: CephCluster, metadata: {name: rook-ceph},
 spec: {cephVersion: {image: %q}, dataDirHostPath: /var/lib/rook, storage: %s,
 placement: {all: {tolerations: [{key: lab.local/vm, operator: Exists}]}},
 cephConfig: {global: {mon_data_avail_warn: "1", mon_data_avail_crit: "0"}}}}`, image, storage),
		"rookery", "-n", "default", "doctor", "-f", "-", "--image", os.Getenv("IMG"), "--allow-loop-devices")
}

// doctorBeforeInstall needs a Kubernetes without the CRDs, on nodes whose disks have OSDs.
func doctorBeforeInstall() {
	GinkgoHelper()
	Expect(must("kubectl", "get", "crd", "-oname")).To(BeEmpty())
	out, _ := doctorWithImage(fmt.Sprintf("{nodes: [{name: n1, devices: [{name: %q}]}]}", loop("n1", 1)))
	GinkgoWriter.Println(out)
	Expect(out).To(And(MatchRegexp(`(?m)^network +passed$`), MatchRegexp(`(?m)^clocks +passed$`),
		ContainAll("[disks]", path.Base(loop("n1", 1)))))
}

// doctorFindsSkew needs the virtual machine, which is the only node with a clock of its own.
func doctorFindsSkew() {
	onNode(vm, `date -s "+20 seconds"`)
	DeferCleanup(onNode, vm, `date -s "-20 seconds"`)
	_, err := doctorWithImage("{useAllNodes: true}")
	GinkgoWriter.Println(err)
	Expect(err).To(MatchError(MatchRegexp(`ERROR \[clocks\].*v4`)))
}
