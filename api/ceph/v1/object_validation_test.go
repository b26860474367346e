package v1

import (
	"testing"

	. "github.com/onsi/gomega"
)

func TestStoreSecurityValidation(t *testing.T) {
	const vault = "KMS_PROVIDER: vault, VAULT_ADDR: 'https://vault:8200/', "
	for spec, want := range map[string]string{
		`security: {kms: {tokenSecretName: t, connectionDetails: {` + vault + `vault_secret_engine: " KV "}}}`:       "",
		`security: {s3: {connectionDetails: {` + vault + `VAULT_SECRET_ENGINE: transit, VAULT_AUTH_METHOD: Agent}}}`: "",

		`security: {s3: {tokenSecretName: t, connectionDetails: {` + vault + `VAULT_SECRET_ENGINE: kv}}}`: "spec." +
			"security.s3.connectionDetails.VAULT_SECRET_ENGINE",
		`security: {kms: {connectionDetails: {` + vault + `VAULT_SECRET_ENGINE: kv}}}`: "spec.security.kms.tokenSecretName",

		`security: {tlsGroups: ["X25519:P-256"], cipherSuites: ["a port=1"]}`: "spec.security.cipherSuites[0]",
		`protocols: {s3: {authUseKeystone: true}}`:                            "spec.auth.keystone",

		`auth: {keystone: {url: keystone, serviceUserSecretName: s, implicitTenants: Swift}}`: "spec.auth.keystone.url",
	} {
		t.Run(spec, func(t *testing.T) {
			expectInvalid(t, parse[CephObjectStore](t, "{metadata: {name: s}, spec: {gateway: {port: 80}, "+spec+"}}"), want)
		})
	}
}

func TestAStoreWithDataJoinsOnlyTheZoneOfItsName(t *testing.T) {
	store := func(zone string) *CephObjectStore {
		return parse[CephObjectStore](t, "{metadata: {name: s}, spec: {gateway: {port: 80}, "+zone+"}, "+
			"status: {realm: r, conditions: [{type: Ready}]}}")
	}
	g := NewWithT(t)
	g.Expect(validateObjectStoreUpdate(store(""), store("zone: {name: s}"))).To(BeEmpty())
	g.Expect(validateObjectStoreUpdate(store(""), store("zone: {name: other}"))).To(HaveLen(1))
	g.Expect(validateObjectStoreUpdate(store("zone: {name: a}"), store("zone: {name: b}"))).To(BeEmpty())
}

func TestTopicValidation(t *testing.T) {
	for endpoint, want := range map[string]string{
		`http: {uri: " HTTPS://user:word@server/path "}`:                            "",
		`kafka: {uri: "kafka://user@broker", passwordSecretRef: {name: s, key: k}}`: "",

		``: "spec.endpoint",
		`http: {uri: "http://a"}, kafka: {uri: "kafka://b"}`:     "spec.endpoint",
		`http: {uri: "amqp://user:word@broker"}`:                 "spec.endpoint.http.uri",
		`kafka: {uri: "kafka://user@broker"}`:                    "spec.endpoint.kafka",
		`amqp: {uri: "amqp://b", exchange: "a&rookery-owner=b"}`: "spec.endpoint.amqp.exchange",
	} {
		t.Run(endpoint, func(t *testing.T) {
			topic := parse[CephBucketTopic](t, "{metadata: {name: t}, spec: {endpoint: {"+endpoint+"}}}")
			expectInvalid(t, topic, want)
			NewWithT(t).Expect(topic.Validate()).NotTo(ContainElement(MatchError(ContainSubstring(":word@"))))
		})
	}
}

func TestZoneValidation(t *testing.T) {
	for spec, want := range map[string]string{
		`customEndpoints: ["https://s3.example.com/", "http://[fd00::1]:80"]`: "",
		`customEndpoints: [s3.example.com]`:                                   "spec.customEndpoints[0]",
		`promotion: {lostMaster: z}`:                                          "spec.promotion.lostMaster",
		`sharedPools: {dataPoolName: data}`:                                   "spec.sharedPools",
	} {
		t.Run(spec, func(t *testing.T) {
			expectInvalid(t, parse[CephObjectZone](t, "{metadata: {name: z}, spec: {zoneGroup: g, "+spec+"}}"), want)
		})
	}
}
