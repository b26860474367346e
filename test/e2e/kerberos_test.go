//go:build e2e

package e2e

import (
	_ "embed"
	"strings"
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"

	cephv1 "github.com/rookery-io/rookery/api/ceph/v1"
	. "github.com/rookery-io/rookery/test/kit"
)

//go:embed kerberos.sh
var kerberosScript string

const (
	kerberosImage = "lab.local/kerberos:1"
	krb5Conf      = "[libdefaults]\ndefault_realm = LAB.TEST\nrdns = false\nudp_preference_limit = 1\n" +
		"[realms]\nLAB.TEST = {\nkdc = directory.rook-ceph.svc.cluster.local\n}\n"
	sssdConf = "[sssd]\nservices = nss\ndomains = lab\n[domain/lab]\nid_provider = ldap\nldap_search_base = dc=lab\n" +
		"ldap_uri = ldap://directory.rook-ceph.svc.cluster.local\nldap_id_use_start_tls = false\n"
	withKrb5Conf = `{name: conf, mountPath: /etc/krb5.conf, subPath: krb5.conf}`
)

// startDirectory runs a KDC and an LDAP server, and stores the keytabs in the Secret keytabs.
func startDirectory() {
	GinkgoHelper()
	apply(&corev1.ConfigMap{ObjectMeta: named("krb5")}, "data: {krb5.conf: %q}", krb5Conf)
	apply(&corev1.ConfigMap{ObjectMeta: named("sssd")}, "data: {sssd.conf: %q}", sssdConf)
	apply(&corev1.Service{ObjectMeta: named("directory")},
		"spec: {selector: {app: directory}, ports: [{name: kdc, port: 88}, {name: ldap, port: 389}]}")
	applyText(`{apiVersion: v1, kind: Pod, metadata: {namespace: %s, name: directory, labels: {app: directory}},
		spec: {volumes: [{name: conf, configMap: {name: krb5}}], containers: [{name: directory, image: %q,
		command: [bash, -c, %q], volumeMounts: [%s], readinessProbe: {tcpSocket: {port: 88}, periodSeconds: 1}}]}}`,
		namespace, kerberosImage, kerberosScript, withKrb5Conf)
	must("kubectl", "-n", namespace, "wait", "--for=condition=Ready", "pod/directory", "--timeout=2m")
	keytab := func(name string) string {
		return must("kubectl", "-n", namespace, "exec", "directory", "--", "base64", "-w0", "/keytabs/"+name)
	}
	apply(&corev1.Secret{ObjectMeta: named("server-keytab")}, "data: {krb5.keytab: %s}", keytab("nfs"))
	apply(&corev1.Secret{ObjectMeta: named("keytabs")}, "data: {host: %s, alice: %s}", keytab("host"), keytab("alice"))
}

func kerberos() {
	const asAlice = "setpriv --reuid 5001 --regid 6001 --clear-groups "
	nfs := &cephv1.CephNFS{ObjectMeta: named("share")}
	onClient := func(script string) func() (string, error) {
		return func() (string, error) {
			return run(nil, "kubectl", "-n", namespace, "exec", "client", "--", "timeout", "200", "bash", "-ec", script)
		}
	}
	mount := func(flavor string) func() (string, error) {
		return onClient("mount -t nfs4 -o retry=0,sec=" + flavor + " rook-ceph-share:/export /mnt")
	}

	It("starts a server with a keytab and an SSSD sidecar", func() {
		archives := strings.Fields(lab("kerberos-image"))
		lab(append([]string{"load"}, archives...)...)
		startDirectory()
		singleNodeCluster(namespace, "n1", "")
		AwaitReady(apply(files(), "spec: {metadataPool: %s, dataPools: [%[1]s], metadataServer: {activeCount: 1}}",
			`{replicated: {size: 1, requireSafeReplicaSize: false}}`))
		AwaitReady(apply(nfs, `spec: {server: {active: 1, image: "lab.local/ceph-sss:1"}, security: {
			kerberos: {domainName: lab.test, configFiles: {volumeSource: {configMap: {name: krb5}}},
			keytabFile: {volumeSource: {secret: {secretName: server-keytab, defaultMode: 0600}}}},
			sssd: {sidecar: {image: %q, sssdConfigFile: {volumeSource: {configMap: {name: sssd, defaultMode: 0600}}}}}}}`,
			kerberosImage))
		toolbox(mounted("files", "") + "chmod 777 .")
		Eventually(try("ceph nfs export create cephfs --cluster-id share --pseudo-path /export --fsname files " +
			"--sectype krb5p")).Should(ContainSubstring("/export"))

		lab("start", vm)
		loadOnVM(archives[0])
		onNode(vm, "modprobe -a nfsv4 rpcsec_gss_krb5")
		apply(&corev1.Pod{ObjectMeta: named("client")}, `spec: {nodeName: v4, tolerations: [%s],
			hostAliases: [{ip: %s, hostnames: [rook-ceph-share]}],
			volumes: [{name: conf, configMap: {name: krb5}}, {name: keytabs, secret: {secretName: keytabs}}],
			containers: [{name: client, image: %q, securityContext: {privileged: true},
			volumeMounts: [%s, {name: keytabs, mountPath: /keytabs}], command: [sh, -ec, %q]}]}`,
			vmToleration, Read(&corev1.Service{ObjectMeta: named("rook-ceph-nfs-share-a")}).Spec.ClusterIP, kerberosImage,
			withKrb5Conf, `mkdir -p /run/rpc_pipefs; mount -t rpc_pipefs none /run/rpc_pipefs
			exec rpc.gssd -f -v -p /run/rpc_pipefs -k /keytabs/host`)
		must("kubectl", "-n", namespace, "wait", "--for=condition=Ready", "pod/client", "--timeout=4m")
	})

	It("refuses a kernel client without Kerberos, and a user without a ticket", func() {
		Eventually(mount("krb5p")).WithPolling(5 * time.Second).Should(BeEmpty())
		Expect(onClient(asAlice + "touch /mnt/early")()).Error().To(MatchError(ContainSubstring("Permission denied")))
		Expect(onClient("umount /mnt")()).To(BeEmpty())
		Expect(mount("sys")()).Error().To(MatchError(ContainSubstring("mount.nfs4:")))
	})

	It("stores a user's file under the ids that LDAP has for the user, also after the server has restarted", func() {
		Expect(mount("krb5p")()).To(BeEmpty())
		Expect(onClient(asAlice + "kinit -k -t /keytabs/alice alice")()).To(BeEmpty())
		for _, name := range []string{"before", "after"} {
			Eventually(onClient(asAlice + "sh -c 'echo secret >/mnt/" + name + "'")).Should(BeEmpty())
			Expect(toolbox(mounted("files", "") + "stat -c %u:%g " + name + "; cat " + name)).To(Equal("5001:6001\nsecret"))
			if name == "before" {
				Patch(nfs, `{"spec":{"server":{"annotations":{"example.com/round":"2"}}}}`)
				AwaitReady(nfs)
			}
		}
	})
}
