//go:build e2e

package e2e

import (
	"fmt"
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
