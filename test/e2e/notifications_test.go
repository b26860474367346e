//go:build e2e

package e2e

import (
	"fmt"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"

	cephv1 "github.com/rookery-io/rookery/api/ceph/v1"
	. "github.com/rookery-io/rookery/test/kit"
)

func notifications() {
	const put = `for key in %q.split(): s3.put_object(Bucket=bucket, Key=key, Body=b"x", Metadata={"color": "blue"})`
	claim := obc("watched")
	topic := func(name string) *cephv1.CephBucketTopic { return &cephv1.CephBucketTopic{ObjectMeta: inApps(name)} }
	const ofStore = "objectStoreName: first, objectStoreNamespace: " + namespace
	label := func(change string) {
		must("kubectl", "-n", "apps", "label", "obc/watched", cephv1.LabelNotificationPrefix+change)
	}
	configured := zoneSite{namespace, "first"}.admin("notification list --bucket watched")

	It("sends the events that match a filter to an HTTPS server, which the store's caBundleRef vouches for", func() {
		awaitServices()
		changeStore(`{"gateway":{"caBundleRef":"ca"}}`)
		apply(topic("web"), `spec: {%s, opaqueData: "a&b c", endpoint: {http: {uri: "https://%s:8443"}}}`,
			ofStore, servicesHost)
		apply(&cephv1.CephBucketNotification{ObjectMeta: inApps("photos")}, `spec: {topic: web,
			events: ["s3:ObjectCreated:*", "s3:LifecycleExpiration:*"], filter: {
			keyFilters: [{name: suffix, value: .png}, {name: prefix, value: a}],
			metadataFilters: [{name: x-amz-meta-color, value: blue}]}}`)
		AwaitReady(apply(claim, "spec: {storageClassName: deleting, bucketName: watched}"))
		label("photos=photos")
		Eventually(configured).Should(ContainSubstring("photos"))
		Expect(asApplication(claim, fmt.Sprintf(put, "a.txt a.png"))).To(BeEmpty())
		Eventually(func() string { return must("kubectl", "-n", "apps", "logs", "services", "-c", "receiver") }).
			Should(And(ContainAll(`"key":"a.png"`, `"opaqueData":"a&b c"`), Not(ContainSubstring("a.txt"))))
		expectNoWrites(claim, topic("web"))
		label("photos-")
		Eventually(configured).ShouldNot(ContainSubstring("photos"))
	})

	It("sends events to RabbitMQ, with a password that follows its Secret", func() {
		const next, newPassword = `print(channel.basic_get("events", auto_ack=True)[2])`, "p@ss:w/rd 2&"
		Expect(withQueue("first-password", "")()).To(BeEmpty())
		apply(&corev1.Secret{ObjectMeta: inApps("broker")}, "stringData: {user: events, password: first-password}")
		apply(topic("broker"), `spec: {%s, persistent: true, endpoint: {amqp: {uri: "amqp://%s", exchange: buckets,
			userSecretRef: {name: broker, key: user}, passwordSecretRef: {name: broker, key: password}}}}`,
			ofStore, servicesHost)
		Eventually(Condition(topic("broker"), "Stalled")).Should(ContainAll("True PasswordNeedsTLS"))
		Patch(store(), `{"spec":{"gateway":{"rgwConfig":{"rgw_allow_notification_secrets_in_cleartext":"true"}}}}`)
		apply(&cephv1.CephBucketNotification{ObjectMeta: inApps("all")}, "spec: {topic: broker}")
		label("all=all")
		Eventually(configured).Should(ContainSubstring("broker"))
		Expect(asApplication(claim, fmt.Sprintf(put, "one"))).To(BeEmpty())
		Eventually(withQueue("first-password", next)).Should(ContainSubstring(`"key":"one"`))

		Expect(inService("rabbitmq", fmt.Sprintf(`export PATH=/usr/lib/rabbitmq/bin:$PATH
			rabbitmqctl -n rabbit@localhost change_password events %q </dev/null
			rabbitmqctl -n rabbit@localhost close_all_connections rotated </dev/null`, newPassword))).NotTo(BeEmpty())
		before := Read(topic("broker")).Status.Secrets
		Patch(&corev1.Secret{ObjectMeta: inApps("broker")}, `{"stringData":{"password":%q}}`, newPassword)
		Eventually(func() []cephv1.KeySource { return Read(topic("broker")).Status.Secrets }).ShouldNot(Equal(before))
		Expect(asApplication(claim, fmt.Sprintf(put, "two"))).To(BeEmpty())
		Eventually(withQueue(newPassword, next)).Should(ContainSubstring(`"key":"two"`))
		Expect(operatorLog() + must("kubectl", "-n", "apps", "get", "events,cephbt", "-oyaml")).
			NotTo(ContainSubstring("first-password"))
		expectNoWrites(claim, topic("broker"))
	})

	It("keeps a topic from another namespace, and removes it after its notifications", func() {
		thief := apply(&cephv1.CephBucketTopic{ObjectMeta: named("web")},
			`spec: {%s, endpoint: {kafka: {uri: "kafka://127.0.0.1:9"}}}`, ofStore)
		Eventually(Condition(thief, "Stalled")).Should(ContainAll("True NameTaken"))
		deleteAndWait(thief)
		topics := zoneSite{namespace, "first"}.admin("topic list")
		Expect(topics()).To(ContainSubstring(servicesHost + ":8443"))
		must("kubectl", "-n", "apps", "delete", "cephbn,cephbt,obc", "--all", "--timeout=2m")
		Expect(topics()).NotTo(ContainSubstring(servicesHost))
	})
}
