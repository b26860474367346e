//go:build e2e

package e2e

import (
	"encoding/json"
	"fmt"
	"strings"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	cephv1 "github.com/rookery-io/rookery/api/ceph/v1"
	. "github.com/rookery-io/rookery/test/kit"
)

// startObjects starts a cluster with a store, a user and the other servers, unless an earlier run has left them.
func startObjects() {
	apply(&corev1.Namespace{ObjectMeta: metav1.ObjectMeta{Name: "apps"}}, "spec: {}")
	if !Exists(&corev1.Pod{ObjectMeta: inApps("services")})() {
		startServices()
	}
	singleNodeCluster(namespace, "n1", "dashboard: {enabled: true},")
	apply(store(), `spec: {metadataPool: %s, dataPool: %[1]s, allowUsersInNamespaces: [apps], gateway: {port: 80}}`,
		singleCopy)
	alice := apply(objectUser(namespace, "alice"), "spec: {store: first}")
	AwaitReady(alice)
	Expect(s3(alice, `s3.create_bucket(Bucket="old"); s3.put_object(Bucket="old", Key="k", Body=b"alice's")`)).
		To(BeEmpty())
	bucketClass("deleting", "Delete", "")
}

// changeStore patches the store's spec, and waits until only gateways with the new spec run.
func changeStore(spec string, args ...any) {
	GinkgoHelper()
	Patch(store(), `{"spec":`+spec+`}`, args...)
	AwaitReady(store())
	must("kubectl", "-n", namespace, "rollout", "status", "deployment/rook-ceph-rgw-first-a", "--timeout=3m")
	Eventually(func() []corev1.Pod { return pods(client.MatchingLabels{"rgw": "first"}) }).Should(HaveLen(1))
}

func storeIntegrations() {
	alice := objectUser(namespace, "alice")
	gatewayLog := func(container string) func() string {
		return func() string {
			return must("kubectl", "-n", namespace, "logs", "--tail=-1", "-l", "rgw=first", "-c", container)
		}
	}

	It("behaves as the fake gateway does", func() {
		keys, ip := secretOf(namespace, "rook-ceph-rgw-first-operator"),
			Read(&corev1.Service{ObjectMeta: named("rook-ceph-rgw-first")}).Spec.ClusterIP
		expectContract("TestGateway",
			fmt.Sprintf("GATEWAY=%s:80 ACCESS=%s SECRET=%s", ip, keys["AccessKey"], keys["SecretKey"]))
	})

	It("shows the store's buckets in the dashboard, until dashboardEnabled is false", func() {
		password := secretOf(namespace, "rook-ceph-dashboard-password")["password"]
		Eventually(try(fmt.Sprintf(`call() { curl -sS -H 'Accept: application/vnd.ceph.api.v1.'$1'+json' \
			-H 'Content-Type: application/json' http://rook-ceph-mgr-dashboard:7000/api/"${@:2}"; }
			token=$(call 0 auth -d '{"username":"admin","password":"%s"}' | jq -r .token)
			call 1 rgw/bucket -H "Authorization: Bearer $token"`, password))).Should(ContainSubstring(`"old"`))
		Patch(store(), `{"spec":{"gateway":{"dashboardEnabled":false}}}`)
		Eventually(zoneSite{namespace, "first"}.admin("user list")).ShouldNot(ContainSubstring(cephv1.DashboardUser))
	})

	It("prints the operations log, and reads from the nearest replica", func() {
		changeStore(`{"gateway":{"opsLogSidecar":{},"readAffinity":{"type":"localize"}}}`)
		Expect(s3(alice, `print(get("old", "k"))`)).To(Equal("alice's"))
		Eventually(gatewayLog("ops-log")).Should(ContainAll(`"operation":"get_obj"`, `"user":"alice"`))
		for line := range strings.Lines(gatewayLog("ops-log")()) {
			Expect(json.Valid([]byte(line))).To(BeTrue(), line)
		}
		gateway := pods(client.MatchingLabels{"rgw": "first"})[0]
		Expect(must("kubectl", "-n", namespace, "exec", gateway.Name, "-c", "rgw", "--", "sh", "-c",
			"ceph --admin-daemon /run/ceph/*$HOSTNAME.asok config show; ls /var/log/ceph")).To(And(
			ContainAll(`"rados_replica_read_policy": "localize"`, `"crush_location": "host=`+gateway.Spec.NodeName),
			Not(ContainSubstring("ops-log-"))))
	})

	It("encrypts objects with keys from Vault, and follows a new token", func() {
		startVault()
		vault("secrets", "enable", "transit")
		vault("kv", "put", "secret/mine", "key=c2V2ZW50ZWVuIGJ5dGVzIGFuZCBmaWZ0ZWVuIG1vcmU=")
		vault("write", "sys/policy/rgw", `policy=path "*" { capabilities = ["create", "read", "update", "delete"] }`)
		newToken := func() string {
			token := vault("token", "create", "-policy=rgw", "-field=token")
			apply(&corev1.Secret{ObjectMeta: named("vault")}, "stringData: {token: %q}", token+"\n")
			return token
		}
		first := newToken()
		settings := func(engine string) string {
			return fmt.Sprintf(`{"tokenSecretName":"vault","connectionDetails":{"KMS_PROVIDER":"vault",
				"VAULT_ADDR":"https://10.77.0.1:%s","VAULT_SECRET_ENGINE":%q,"VAULT_CACERT":"ca"}}`, vaultPort, engine)
		}
		changeStore(`{"gateway":{"rgwConfig":{"rgw_crypt_require_ssl":"false"}},"security":{"kms":%s,"s3":%s}}`,
			settings("kv"), settings("transit"))
		const read = `print(get("old", "kms"), get("old", "s3"))`
		Expect(s3(alice, `put = lambda key, **how: s3.put_object(Bucket="old", Key=key, Body=b"plain text", **how)
put("kms", ServerSideEncryption="aws:kms", SSEKMSKeyId="mine"); put("s3", ServerSideEncryption="AES256")
`+read)).To(Equal("plain text plain text"))
		Expect(toolbox(`p="rados -p first.rgw.buckets.data"; for name in $($p ls | grep -E '_(kms|s3)$'); do
			$p get $name - | grep -ac 'plain text' || true; done | xargs`)).To(Equal("0 0"))

		vault("token", "revoke", first)
		Expect(s3(alice, read)).Error().To(HaveOccurred())
		second := newToken()
		Eventually(func() (string, error) { return s3(alice, read) }).Should(Equal("plain text plain text"))
		Expect(operatorLog() + must("kubectl", "-n", namespace, "get", "pods", "-oyaml")).NotTo(ContainSubstring(second))
		changeStore(`{"security":null}`)
	})

	It("serves Swift and S3 to a user of Keystone", func() {
		awaitServices()
		apply(&corev1.Secret{ObjectMeta: named("keystone")}, `stringData: {OS_USERNAME: admin, OS_PASSWORD: %q,
			OS_PROJECT_NAME: admin, OS_USER_DOMAIN_NAME: Default, OS_PROJECT_DOMAIN_NAME: Default}`, keystonePassword)
		changeStore(`{"protocols":{"s3":{"authUseKeystone":true}},"auth":{"keystone":{"url":%q,
			"serviceUserSecretName":"keystone","acceptedRoles":["member"],"tokenCacheSize":10}}}`, keystoneURL)
		login := fmt.Sprintf(`export OS_AUTH_URL=%s/v3 OS_IDENTITY_API_VERSION=3 OS_USERNAME=admin OS_PASSWORD=%q \
			OS_PROJECT_NAME=admin SWIFT=%s/swift/v1; cd /tmp; `, keystoneURL, keystonePassword,
			Read(store()).Status.Info["endpoint"])
		By("listing the store in Keystone's catalog, and asking Keystone for S3 keys")
		keys, err := inService("keystone", login+`python3 - <<'EOF'
import os
from keystoneauth1 import identity, session
from keystoneclient.v3 import client
login = session.Session(identity.Password(os.environ["OS_AUTH_URL"], "admin", password=os.environ["OS_PASSWORD"],
    project_name="admin", user_domain_id="default", project_domain_id="default"))
keystone = client.Client(session=login, interface="public")
keystone.endpoints.create(keystone.services.create("swift", "object-store"), os.environ["SWIFT"], "public")
pair = keystone.ec2.create(login.get_user_id(), login.get_project_id())
print(f"AWS_ACCESS_KEY_ID={pair.access} AWS_SECRET_ACCESS_KEY={pair.secret}")
EOF`)
		Expect(err).NotTo(HaveOccurred())
		Expect(inService("keystone", login+`echo by swift >f; swift -q upload box f; swift download box f -o -`)).
			To(Equal("by swift"))
		Expect(toolbox("curl -so /dev/null -w '%{http_code}' -H 'X-Auth-Token: wrong' rook-ceph-rgw-first/swift/v1/box/f")).
			To(Equal("401"))
		Expect(s3(alice, `print(get("box", "f"), refusal(lambda: get("old", "k")))`, strings.Fields(keys)...)).
			To(Equal("by swift\n AccessDenied"))
		Expect(must("kubectl", "-n", namespace, "get", "pods", "-oyaml")).NotTo(ContainSubstring(keystonePassword))
		changeStore(`{"protocols":null,"auth":null}`)
	})
}

// expectNoWrites has resources reconciled, and expects the operator to take no action for them.
func expectNoWrites(resources ...cephv1.Resource) {
	GinkgoHelper()
	actions := func() int { return strings.Count(operatorLog(), `"subject"`) }
	for _, obj := range resources {
		AwaitReady(obj)
	}
	before := actions()
	Expect(before).To(BeNumerically(">", 0))
	for _, obj := range resources {
		TriggerReconcile(obj)
	}
	Consistently(actions, "3s").Should(Equal(before))
}
