//go:build e2e

package e2e

import (
	_ "embed"
	"fmt"
	"os"
	"strings"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/client-go/util/cert"
)

var (
	//go:embed services.sh
	servicesScript string
	//go:embed receiver.py
	receiverScript string
)

const (
	servicesHost     = "services.apps.svc"
	keystoneURL      = "http://" + servicesHost + ":5000"
	keystonePassword = "a keystone password"
)

func inApps(name string) metav1.ObjectMeta { return metav1.ObjectMeta{Namespace: "apps", Name: name} }

// startServices runs RabbitMQ, Keystone and an HTTPS server in one pod. The Secret ca has the certificates of the HTTPS
// server and of Vault.
func startServices() {
	GinkgoHelper()
	lab("load", lab("services-image"))
	chain, key, err := cert.GenerateSelfSignedCertKey(servicesHost, nil, nil)
	Expect(err).NotTo(HaveOccurred())
	ofVault, err := os.ReadFile(labFile("tls.crt"))
	Expect(err).NotTo(HaveOccurred())
	apply(&corev1.Secret{ObjectMeta: inApps("tls")}, "stringData: {tls.crt: %q, tls.key: %q}", chain, key)
	apply(&corev1.Secret{ObjectMeta: named("ca")}, "stringData: {cabundle: %q, cert: %q}", chain, ofVault)
	server := func(name string, port int) string {
		return fmt.Sprintf(`{name: %s, image: "lab.local/services:1", command: [bash, -c, %q, services.sh, %[1]s],
			env: [{name: URL, value: %[3]q}, {name: PASSWORD, value: %q}], readinessProbe: {tcpSocket: {port: %d}}}`,
			name, servicesScript, keystoneURL, keystonePassword, port)
	}
	apply(&corev1.Pod{ObjectMeta: inApps("services")}, `spec: {volumes: [{name: tls, secret: {secretName: tls}}],
		containers: [%s, %s, {name: receiver, image: %q, command: [python3, -c, %q],
		volumeMounts: [{name: tls, mountPath: /tls}]}]}`,
		server("rabbitmq", 5672), server("keystone", 5000), image, receiverScript)
	must("kubectl", "-n", "apps", "label", "pod/services", "app=services")
	apply(&corev1.Service{ObjectMeta: inApps("services")}, `spec: {selector: {app: services},
		ports: [{name: amqp, port: 5672}, {name: keystone, port: 5000}, {name: https, port: 8443}]}`)
}

func awaitServices() {
	GinkgoHelper()
	must("kubectl", "-n", "apps", "wait", "--for=condition=Ready", "pod/services", "--timeout=5m")
}

func inService(container, script string) (string, error) {
	return run(strings.NewReader(script), "kubectl", "-n", "apps", "exec", "-i", "services", "-c", container, "--",
		"bash", "-euo", "pipefail")
}

// withQueue runs Python with a channel to RabbitMQ, whose queue events gets the messages of the exchange buckets.
func withQueue(password, code string) func() (string, error) {
	return func() (string, error) {
		return inService("rabbitmq", fmt.Sprintf(`python3 - <<'EOF'
import pika
login = pika.PlainCredentials("events", %q)
channel = pika.BlockingConnection(pika.ConnectionParameters(credentials=login)).channel()
channel.exchange_declare("buckets", "topic")
channel.queue_declare("events")
channel.queue_bind("events", "buckets", "#")
%s
EOF`, password, code))
	}
}
