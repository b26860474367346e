//go:build e2e

package e2e

import (
	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"

	. "github.com/rookery-io/rookery/test/kit"
)

var _ = Describe("EdgeFS's other backends", Label("real-edgefs"), Ordered, ContinueOnFailure, func() {
	const oneCopy = "sysRepCount: 1, failureDomain: device, "
	expectRoundTrip := func(e *realEdgeFS, devices int) {
		GinkgoHelper()
		e.awaitReady()
		Expect(e.deviceStates()).To(And(HaveLen(devices), HaveEach("ONLINE")))
		e.initialise()
		e.put("first")
		e.expectObjects()
		e.delete()
	}
	// deviceFile is what `efscli config file` has made of the operator's nesetup.json.
	deviceFile := func(e *realEdgeFS, name string) func() string {
		return func() string { return onNode("n4", "cat /var/lib/"+e.name+"/.etc/ccow/"+name+" || true") }
	}
	BeforeAll(func() {
		for disk, rotates := range map[int]bool{2: true, 3: false, 4: false, 5: true} {
			addDisk("n4", disk)
			linkDisk("n4", disk, rotates)
		}
		linkPartitions("n4")
	})

	It("stores objects in a data directory that has a lost+found, on the host's network", func() {
		e := &realEdgeFS{name: "auto"}
		onNode("n4", "mkdir -p /var/lib/auto/lost+found")
		e.create(oneCopy + "network: {provider: host, selectors: {server: eth0}}, storage: {nodes: [{name: n4}]}")
		expectRoundTrip(e, 4)
	})

	It("stores objects on a disk whose metadata is on an SSD", func() {
		e := &realEdgeFS{name: "hybrid"}
		e.create(oneCopy + `storage: {config: {useMetadataOffload: "true"},
  nodes: [{name: n4, deviceFilter: "loop34[23]$"}]}`)
		Eventually(deviceFile(e, "rt-rd.json")).Should(MatchRegexp(`"journal": *"ata-LAB_n4_3"`))
		expectRoundTrip(e, 1)
	})

	It("configures a key-value disk, which the daemon cannot open without the hardware", func() {
		e := &realEdgeFS{name: "kvs"}
		e.create(oneCopy + `storage: {directories: [{path: /var/lib/journal}], config: {useRtkvsBackend: kvssd},
  nodes: [{name: n4, devices: [{name: loop344}]}]}`)
		Eventually(deviceFile(e, "rt-kvs.json")).
			Should(And(MatchRegexp(`"backend": *"kvssd"`), MatchRegexp(`"journal": *"/var/lib/journal"`)))
		e.delete()
	})

	It("configures payloads in an S3 bucket", func() {
		e := &realEdgeFS{name: "payloads"}
		e.create(oneCopy + `storage: {nodes: [{name: n4, devices: [{name: loop345}]}],
  config: {payloadS3URL: "http://127.0.0.1:9000/bucket", payloadS3Secret: keys, payloadS3CapacityGB: "7"}}`)
		Create(&corev1.Secret{ObjectMeta: e.meta("keys"), StringData: map[string]string{"cred": "key,secret"}})
		Eventually(deviceFile(e, "rt-rd.json")).
			Should(ContainAll("http://127.0.0.1:9000/bucket", "/opt/nedge/etc/secrets/keys/secret.key", "payload_s3_capacity"))
		e.delete()
	})
})
