package v1

import (
	"encoding/json"
	"testing"

	. "github.com/onsi/gomega"
)

func TestMonAndNetworkValidation(t *testing.T) {
	const (
		zones    = `zones: [{name: a}, {name: b}, {name: c, arbiter: true}]`
		floating = `floatingMon: {name: c, configmapName: drbd}`
		multus   = `network: {provider: multus, `
	)
	for spec, want := range map[string]string{
		`mon: {count: 5, stretchCluster: {` + zones + `}}`:                   "",
		`mon: {count: 4, stretchCluster: {` + zones + `}}`:                   "spec.mon.count",
		`mon: {stretchCluster: {zones: [{name: a}, {name: b}, {name: c}]}}`:  "spec.mon.stretchCluster.zones",
		`mon: {stretchCluster: {subFailureDomain: region, ` + zones + `}}`:   "spec.mon.stretchCluster.subFailureDomain",
		`mon: {stretchCluster: {failureDomainLabel: a/site, ` + zones + `}}`: "spec.mon.stretchCluster.failureDomainLabel",
		`mon: {externalMonIDs: ["a b"]}`:                                     "spec.mon.externalMonIDs[0]",
		`mon: {` + floating + `}`:                                            "",
		`network: {provider: host}, mon: {` + floating + `}`:                 "spec.mon.floatingMon",
		multus + `selectors: {public: a, cluster: "ns/a"}}`:                  "",
		multus + `selectors: {}}`:                                            "spec.network.selectors",
		multus + `selectors: {public: a@x, cluster: b@x}}`:                   "spec.network.selectors",
		multus + `selectors: {public: "a,b"}}`:                               "spec.network.selectors.public",
		multus + `selectors: {public: "a@x --debug"}}`:                       "spec.network.selectors.public",
		multus + `hostNetwork: true, selectors: {public: a}}`:                "spec.network.hostNetwork",
		`network: {multiClusterService: {enabled: true}}`:                    "spec.network.multiClusterService.clusterID",

		`network: {provider: host, dualStack: true,
			addressRanges: {public: [10.0.0.0/8]}}`: "spec.network.addressRanges.public",
	} {
		t.Run(spec, func(t *testing.T) { expectInvalid(t, cluster(t, spec), want) })
	}
}

func TestAnAttachmentIsTheSameInEveryForm(t *testing.T) {
	for selector, want := range map[string]string{
		"fast":                               `{"interface":"public","name":"fast","namespace":"own"}`,
		"net/fast@eth9":                      `{"interface":"eth9","name":"fast","namespace":"net"}`,
		`{"name":"fast","interface":"eth9"}`: `{"interface":"eth9","name":"fast","namespace":"own"}`,
		`[{"name":"fast","mac":"02:00"}]`:    `{"interface":"public","name":"fast","namespace":"own","mac":"02:00"}`,
	} {
		spec := NetworkSpec{Provider: "multus", Selectors: map[string]string{"public": selector}}
		NewWithT(t).Expect(json.Marshal(spec.Attachment(NetworkPublic, "own"))).To(MatchJSON(want))
	}
}

func TestGatewayAndKerberosValidation(t *testing.T) {
	for spec, want := range map[string]string{
		`group: g`:                                  "",
		`group: 'g", "prefix": "x'`:                 "spec.group",
		`group: g, ports: {ioPort: 5499}`:           "spec.ports",
		`group: g, nvmeofConfig: {a: {"b = c": d}}`: "spec.nvmeofConfig[a]",
	} {
		expectInvalid(t, parse[CephNVMeOFGateway](t, `{metadata: {name: a}, spec: {instances: 1, pool: p, `+spec+`}}`), want)
	}
	expectInvalid(t, parse[CephNFS](t, `{metadata: {name: a}, spec: {server: {active: 1},
		security: {kerberos: {principalName: 'nfs"; }'}}}}`), "spec.security.kerberos.principalName")
}
