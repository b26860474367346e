package v1

import (
	"fmt"
	"strings"
	"testing"

	. "github.com/onsi/gomega"
	"sigs.k8s.io/yaml"
)

func parse[T Cluster | S3X | ISGW | SMB](t *testing.T, name, spec string) *T {
	obj := new(T)
	NewWithT(t).Expect(yaml.UnmarshalStrict([]byte("{metadata: {name: "+name+"}, spec: {"+spec+"}}"), obj)).To(Succeed())
	return obj
}

func TestBadClustersAreRefusedByField(t *testing.T) {
	const dir, all = "dataDirHostPath: /d, ", "storage: {useAllNodes: true}"
	var zoned strings.Builder
	for zone := range 31 {
		fmt.Fprintf(&zoned, `{name: n%d, config: {zone: "%[1]d"}},`, zone+1)
	}
	for _, c := range []struct{ spec, want string }{
		{dir + "storage: {nodes: [" + zoned.String() + "]}", "nodes[29].config.zone: Forbidden"},
		{dir + `storage: {useAllNodes: true, config: {zone: "256"}}`, "use 1 to 255"},
		{dir + `storage: {useAllNodes: true, useAllDevices: true, config: {rtPLevelOverride: "65"}}`, "at most 64"},
		{dir + "storage: {useAllNodes: true, directories: [{path: '/mnt/disk*'}]}", "shell syntax"},
		{all, "spec.dataDirHostPath: Required"},
		{dir + "dataVolumeSize: 1Gi, " + all, "spec.dataVolumeSize"},
		{"dataDirHostPath: /, " + all, "spec.dataDirHostPath: Invalid"},
		{"dataVolumeSize: 1Gi, devicesResurrectMode: restoreZap, " + all, "a wipe needs dataDirHostPath"},
		{dir, "spec.storage.nodes: Required"},
		{dir + "failureDomain: rack, " + all, "spec.failureDomain"},
		{dir + "trlogProcessingInterval: 7, " + all, "divisor of 60"},
		{dir + "devicesResurrectMode: zap, " + all, "spec.devicesResurrectMode"},
		{dir + "edgefsImageName: 'a b', " + all, "spec.edgefsImageName"},
		{dir + "edgefsImageName: 'a@sha256:" + strings.Repeat("0", 64) + "', " + all, "put their tag before the digest"},
		{dir + "resourceProfile: performance, resources: {limits: {memory: 4Gi}}, " + all, "at least 8Gi"},
		{dir + "resources: {requests: {memory: 1Mi}}, " + all, "at least 256Mi"},
		{dir + "network: {provider: multus, selectors: {server: fast}}, " + all, "spec.network.selectors.server"},
		{dir + `network: {provider: multus, selectors: {server: a@n, broker: '{"name":"b","interface":"m"}'}}, ` + all,
			"the same form for both"},
		{dir + "storage: {useAllNodes: true, directories: [{path: /d/}]}", "overlaps dataDirHostPath"},
		{dir + "storage: {useAllNodes: true, useAllDevices: true, directories: [{path: /e}]}", "devices are selected too"},
		{dir + "storage: {nodes: [{name: a, deviceFilter: (}]}", "spec.storage.nodes[0].deviceFilter"},
		{dir + "storage: {nodes: [{name: a}, {name: a}]}", "spec.storage.nodes[1].name"},
		{dir + "storage: {nodes: [{name: a}], config: {useRtkvsBackend: kvssd}}", "directory for the journals"},
		{dir + "storage: {useAllDevices: true, nodes: [{name: a, config: {payloadS3URL: u}}]}", "payloadS3Secret"},
		{dir + "storage: {useAllDevices: true, useAllNodes: true, config: {payloadS3URL: u, payloadS3Secret: s}}",
			"payloadS3CapacityGB"},
		{dir + "network: {provider: host, selectors: {server: 'eth0;eth1'}}, " + all, "one interface"},
		{dir + "sysRepCount: 9, " + all, "at most 8"},
		{dir + "sysMaxChunkSize: 128, " + all, "256 to 8388608"},
		{dir + "sysMaxChunkSize: 16777216, " + all, "256 to 8388608"},
	} {
		NewWithT(t).Expect(parse[Cluster](t, "c", c.spec).Validate()).
			To(ConsistOf(MatchError(ContainSubstring(c.want))), c.spec)
	}
}

func TestBadServicesAreRefusedByField(t *testing.T) {
	for want, obj := range map[string]Service{
		"spec.localAddr":        parse[ISGW](t, "a", `remoteURL: u, localAddr: "14000"`),
		"spec.dynamicFetchAddr": parse[ISGW](t, "a", `remoteURL: u, dynamicFetchAddr: host`),
		"spec.remoteURL":        parse[ISGW](t, "a", ``),
		"spec.port":             parse[S3X](t, "a", `port: 9982`),
		"spec.serviceType":      parse[S3X](t, "a", `serviceType: ExternalName`),
		"metadata.name":         parse[S3X](t, "a.b", ``),
		"spec.ads.nameservers":  parse[SMB](t, "a", `ads: {domainName: d, userSecret: s, nameservers: dns}`),
	} {
		NewWithT(t).Expect(obj.Validate()).To(ConsistOf(HaveField("Field", want)))
	}
}

func TestFieldsWithNoEffectAreReported(t *testing.T) {
	c := parse[Cluster](t, "c", `dashboard: {localAddr: 0.0.0.0}, storage: {nodeCount: 2, `+
		`config: {noIP4Frag: "true", useAllSDD: "true"}, nodes: [{name: a, config: {sync: "9"}}]}`)
	NewWithT(t).Expect(fmt.Sprint(c.Unhonoured())).To(Equal("[spec.storage.nodeCount is not supported and has no effect " +
		"spec.dashboard.localAddr has no effect; use an IP address of a node " +
		"spec.storage.config.noIP4Frag has no effect; set the field of that name directly under spec " +
		"spec.storage.config.useAllSDD has no effect; the nearest known key is useAllSSD " +
		"spec.storage.nodes[0].config.sync has no effect; use a whole number from 0 to 3]"))
	iscsi := &ISCSI{Spec: ISCSISpec{TargetParams: TargetParams{MaxQueueCmd: 8}}}
	NewWithT(t).Expect(iscsi.Unhonoured()).To(ConsistOf(HaveField("Field", HavePrefix("spec.targetParams"))))
	NewWithT(t).Expect(parse[SMB](t, "a", `ads: {domainName: d, userSecret: s, dcName: dc}`).Unhonoured()).
		To(ConsistOf(HaveField("Field", "spec.ads")))
}

func TestMultusInJSON(t *testing.T) {
	const selector = `{"name": "fast", "interfaceRequest": "net1"}`
	NewWithT(t).Expect((&NetworkSpec{Provider: "multus", Selectors: map[string]string{"broker": selector}}).Interfaces()).
		To(Equal(Interfaces{Server: "net1", Broker: "net1", Multus: "[" + selector + "]"}))
}
