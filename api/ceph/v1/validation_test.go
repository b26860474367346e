package v1

import (
	"testing"

	. "github.com/onsi/gomega"
	"sigs.k8s.io/yaml"

	"github.com/rookery-io/rookery/api/common"
)

func parse[T any](t *testing.T, manifest string) *T {
	t.Helper()
	obj := new(T)
	NewWithT(t).Expect(yaml.UnmarshalStrict([]byte(manifest), obj)).To(Succeed())
	return obj
}

func cluster(t *testing.T, spec string) *CephCluster {
	t.Helper()
	c := parse[CephCluster](t, "spec: {"+spec+"}")
	c.Spec.CephVersion.Image = "ceph:20.2.4"
	if c.Spec.DataDirHostPath == "" {
		c.Spec.DataDirHostPath = "/var/lib/rook"
	}
	return c
}

func expectInvalid(t *testing.T, obj Resource, want string) {
	t.Helper()
	if want == "" {
		NewWithT(t).Expect(obj.Validate()).To(BeEmpty())
	} else {
		NewWithT(t).Expect(obj.Validate()).To(ConsistOf(MatchError(HavePrefix(want + ":"))))
	}
}

func TestClusterValidation(t *testing.T) {
	for spec, want := range map[string]string{
		`mon: {count: 2}, storage: {nodes: [{name: not-there-yet}]}`:             "",
		`network: {provider: host}, mon: {count: 1, allowMultiplePerNode: true}`: "",
		`network: {hostNetwork: true}, mon: {allowMultiplePerNode: true}`:        "spec.mon.allowMultiplePerNode",
		`mon: {zones: [{name: a}, {name: b}]}`:                                   "spec.mon.zones",
		`dataDirHostPath: /etc/ceph/x/`:                                          "spec.dataDirHostPath",
		`dataDirHostPath: /rookery`:                                              "",
		`dataDirHostPath: /var/../x`:                                             "spec.dataDirHostPath",
		`storage: {nodes: [{name: a}, {name: a}]}`:                               "spec.storage.nodes[1].name",
		`storage: {nodes: [{name: a, devicePathFilter: "("}]}`:                   "spec.storage.nodes[0].devicePathFilter",
		`storage: {devices: [{name: " "}]}`:                                      "spec.storage.devices[0].name",
		`storage: {config: {crushRoot: "a host=b"}}`:                             "spec.storage.config.crushRoot",
		`cephConfig: {"[global]": {a: b}}`:                                       "spec.cephConfig",
		`cephConfigFromSecret: {mgr: {a: {key: k}}}`:                             "spec.cephConfigFromSecret[mgr][a]",
		`labels: {osd: {team: "a b"}}`:                                           "spec.labels[osd]",
		`resources: {mon: {requests: {cpu: 2}, limits: {cpu: 1}}}`:               "spec.resources[mon].requests.cpu",
		`mgr: {modules: [{name: x, enabled: true}, {name: x}]}`:                  "spec.mgr.modules[1].name",

		`storage: {devices: [{name: sdb, config: {deviceClass: "--dmcrypt"}}]}`: "spec.storage.devices[0].config.deviceClass",

		`healthCheck: {daemonHealth: {status: {interval: "60"}}}`: "spec.healthCheck.daemonHealth.status.interval",
	} {
		t.Run(spec, func(t *testing.T) { expectInvalid(t, cluster(t, spec), want) })
	}
	expectInvalid(t, parse[CephCluster](t, `spec: {cephVersion: {image: x}}`), "spec.dataDirHostPath")
	expectInvalid(t, parse[CephCluster](t, `spec: {dataDirHostPath: /x}`), "spec.cephVersion.image")
}

func TestPoolValidation(t *testing.T) {
	for spec, want := range map[string]string{
		`replicated: {size: 3}, erasureCoded: {dataChunks: 0, codingChunks: 0}`: "",
		`replicated: {size: 3}, erasureCoded: {dataChunks: 2, codingChunks: 1}`: "spec.erasureCoded",
		`erasureCoded: {dataChunks: 1, codingChunks: 1}`:                        "spec.erasureCoded.dataChunks",
		`erasureCoded: {dataChunks: 2, codingChunks: 0}`:                        "spec.erasureCoded.codingChunks",
		`replicated: {size: 1}`:                                                   "",
		`replicated: {size: 1, requireSafeReplicaSize: true}`:                     "spec.replicated.size",
		`replicated: {size: 4, replicasPerFailureDomain: 2}`:                      "spec.failureDomain",
		`replicated: {size: 4, replicasPerFailureDomain: 2}, failureDomain: zone`: "",
		`replicated: {size: 3, replicasPerFailureDomain: 2}`:                      "spec.replicated.replicasPerFailureDomain",
		`erasureCoded: {dataChunks: 4, codingChunks: 2, crushNumFailureDomains: 3}`: "spec.erasureCoded." +
			"crushNumFailureDomains",
		`replicated: {size: 3, hybridStorage: {primaryDeviceClass: a, secondaryDeviceClass: a}}`: "spec.replicated." +
			"hybridStorage.secondaryDeviceClass",

		`replicated: {size: 3}, parameters: {size: "1"}`:  "spec.parameters.size",
		`replicated: {size: 3}, deviceClass: "a k=9"`:     "spec.deviceClass",
		`replicated: {size: 3}, quotas: {maxObjects: -1}`: "spec.quotas.maxObjects",
	} {
		t.Run(spec, func(t *testing.T) { expectInvalid(t, parse[CephBlockPool](t, "spec: {"+spec+"}"), want) })
	}
}

func TestClientValidation(t *testing.T) {
	for spec, want := range map[string]string{
		`caps: {mon: allow r}, name: administrator`: "",
		`caps: {mon: allow r}, name: admin`:         "spec.name",
		`caps: {mon: allow r}, name: bootstrap-osd`: "spec.name",
		`caps: {mon: allow r}, name: "a]\n[b"`:      "spec.name",
		`caps: {mon: allow r}, secretName: A_B`:     "spec.secretName",
		`caps: {mon: allow r, rgw: allow r}`:        "spec.caps",
		`caps: {mon: " "}`:                          "spec.caps",
	} {
		t.Run(spec, func(t *testing.T) {
			expectInvalid(t, parse[CephClient](t, "{metadata: {name: c}, spec: {"+spec+"}}"), want)
		})
	}
}

func TestUpdateRefusesOnlyNewErrors(t *testing.T) {
	g, v := NewWithT(t), common.NewValidator(GroupVersion.WithKind("CephCluster").GroupKind(), Checks[*CephCluster]{})
	stored := cluster(t, `storage: {nodes: [{name: a, deviceFilter: "("}]}`)
	sameError := cluster(t, `storage: {nodes: [{name: b}, {name: a, deviceFilter: "("}]}`)
	newError := cluster(t, `storage: {nodes: [{name: a, deviceFilter: "["}]}`)
	g.Expect(v.ValidateUpdate(t.Context(), stored, sameError)).To(BeEmpty())
	g.Expect(v.ValidateUpdate(t.Context(), stored, newError)).Error().To(HaveOccurred())
}

func TestWarnsOfImageTagsThatMove(t *testing.T) {
	for image, moves := range map[string]bool{
		"quay.io/ceph/ceph:v20": true, "quay.io/ceph/ceph:v20.2": true, "ceph:latest": true, "registry:5000/ceph": true,
		"ceph/daemon-base:latest-main": true, "quay.io/ceph/ceph:v20.2.4": false, "ceph:v20.2.4-20260818": false,
		"ceph:v20@sha256:0123": false, "ceph@sha256:20": false, "registry:5000/ceph:own": false, "ceph:20260818": false,
	} {
		c := cluster(t, "")
		c.Spec.CephVersion.Image = image
		if warnings := c.Warnings(); (len(warnings) > 0) != moves {
			t.Errorf("%s: the warnings are %q", image, warnings)
		}
	}
}

func TestWarnsOfReadAffinityOnlyWhereItCorruptsData(t *testing.T) {
	for image, corrupts := range map[string]bool{
		"quay.io/ceph/ceph:v20.2.0": true, "ceph:v20.2.0-20251104": true, "registry:5000/ceph:20.2.0@sha256:0123": true,
		"ceph:v20.2.1": false, "ceph:v19.2.0": false, "ceph:v20.2.01": false,
	} {
		for _, enabled := range []bool{true, false} {
			c := cluster(t, "")
			c.Spec.CephVersion.Image, c.Spec.CSI.ReadAffinity.Enabled = image, enabled
			if warnings := c.Warnings(); (len(warnings) > 0) != (corrupts && enabled) {
				t.Errorf("%s, with read affinity %t: the warnings are %q", image, enabled, warnings)
			}
		}
	}
}

func TestUnhonoured(t *testing.T) {
	for spec, want := range map[string][]Unhonoured{
		`dashboard: {enabled: false}, crashCollector: {disable: true}, network: {ipFamily: IPv4}`:       nil,
		`storage: {config: {encryptedDevice: "False", osdsPerDevice: "1", deviceClass: ssd}}`:           nil,
		`resources: {osd-nvme: {limits: {cpu: 1}}}, annotations: {all: {"a.b/c": d}}`:                   nil,
		`dashboard: {enabled: true}, network: {provider: host}`:                                         nil,
		`resources: {mgr-sidecar: {limits: {cpu: 1}}}, placement: {cleanup: {tolerations: [{key: a}]}}`: nil,
		`security: {keyRotation: {enabled: false, schedule: "@weekly"}}`:                                nil,
		`disruptionManagement: {pgHealthCheckTimeout: 5, machineDisruptionBudgetNamespace: a}`:          nil,
		`mgr: {modules: [{name: rook, enabled: false}]}`:                                                nil,
		`storage: {config: {databaseSizeMB: "1024"}}`: {
			{Field: "spec.storage.config.databaseSizeMB", Support: Ignored, Hint: "it applies only to a metadataDevice"},
		},
		`resources: {osds: {limits: {cpu: 1}}}`: {
			{Field: "spec.resources.osds", Support: Ignored},
		},
		`mon: {preferredCount: 5}`: {
			{Field: "spec.mon.preferredCount", Support: Ignored, Hint: "use mon.count"},
		},
		`storage: {config: {devceClass: ssd}}`: {
			{Field: "spec.storage.config.devceClass", Support: Ignored, Hint: "the nearest known key is deviceClass"},
		},
		`storage: {config: {encrypted: "True"}}`: {
			{Field: "spec.storage.config.encrypted", Support: HoldsDisks, Hint: "the nearest known key is encryptedDevice"},
		},
		`storage: {nodes: [{name: a}, {name: b, devices: [{name: sdb, config: {encryptedDevice: luks}}]}]}`: {
			{
				Field: `spec.storage.nodes[1].devices[0].config.encryptedDevice="luks"`, Support: HoldsDisks,
				Hint: "write true or false",
			},
		},
	} {
		t.Run(spec, func(t *testing.T) { NewWithT(t).Expect(cluster(t, spec).Unhonoured()).To(Equal(want)) })
	}
}

func TestParseOSDConfig(t *testing.T) {
	g := NewWithT(t)
	got, problems := ParseOSDConfig(
		OSDConfig{"encryptedDevice": " Yes", "osdsPerDevice": "2", "databaseSizeMB": "1024", "initialWeight": "1"},
		OSDConfig{"encryptedDevice": "false", "osdsPerDevice": "0", "metadataDevice": "nvme0n1", "deviceClass": ""},
		OSDConfig{"walSizeMB": "2GiB", "initialWeight": "0 TiB", "primaryAffinity": ".5"})
	g.Expect(got, problems).To(Equal(OSDSettings{
		Encrypted: new(true), MetadataDevice: "/dev/nvme0n1", DatabaseSize: 1 << 30, WALSize: 2 << 30, OSDsPerDevice: 2,
		InitialWeight: new(0.0), PrimaryAffinity: new(0.5),
	}))
	for key, values := range map[string][]string{
		"databaseSizeMB": {"-1", "1G", "1e999999999", "99999999999"}, "osdsPerDevice": {"65", "1.5"},
		"initialWeight": {"NaN", "-1", "1001"},
	} {
		for _, value := range values {
			_, problems := ParseOSDConfig(OSDConfig{key: value, "metadataDevice": "sdb"})
			g.Expect(problems).To(ConsistOf(HaveField("Support", HoldsDisks)), value)
		}
	}
}
