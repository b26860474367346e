//go:build e2e

package e2e

import (
	"encoding/base64"
	"fmt"
	"net"
	"os"
	"time"

	"filippo.io/age"
	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	cephv1 "github.com/rookery-io/rookery/api/ceph/v1"
	. "github.com/rookery-io/rookery/test/kit"
)

// scheduleBackup sends a daily backup to a bucket of the cluster's own store.
func scheduleBackup(bucket string) *age.X25519Identity {
	GinkgoHelper()
	key, err := age.GenerateX25519Identity()
	Expect(err).NotTo(HaveOccurred())
	access := secretOf(namespace, Read(objectUser(namespace, "alice")).Status.Info["secretName"])
	apply(&corev1.Secret{ObjectMeta: named("backup-s3")}, "stringData: {AWS_ACCESS_KEY_ID: %q, AWS_SECRET_ACCESS_KEY: %q}",
		access["AccessKey"], access["SecretKey"])
	Patch(theCluster(), `{"spec":{"backup":{"schedule":"@daily","recipients":[%q],
		"s3":{"endpoint":%q,"bucket":%q,"prefix":"lab/","secretName":"backup-s3"}}}}`,
		key.Recipient(), access["Endpoint"], bucket)
	return key
}

// watchFailingBackup starts a Prometheus with the operator's rules, and a backup to a bucket that does not exist.
func watchFailingBackup() prometheusServer {
	GinkgoHelper()
	scheduleBackup("missing")
	Eventually(Condition(theCluster(), "Degraded")).Should(ContainAll("BackupFailed", "NoSuchBucket"))
	// This stands for an hour of failures.
	must("kubectl", "-n", namespace, "patch", "cephcluster", theCluster().Name, "--subresource=status", "--type=merge",
		fmt.Sprintf(`-p={"status":{"backup":{"nextDue":%q}}}`, time.Now().Add(-time.Hour).UTC().Format(time.RFC3339)))

	dir := GinkgoT().TempDir()
	scrape := scrapeConfig{
		Name: "rookery-metrics", Scheme: "https", HonorLabels: true,
		TokenFile: writeInto(dir, "token", []byte(scraperToken())),
		Static:    []staticConfig{{Targets: []string{net.JoinHostPort(operatorPod().Status.PodIP, "8443")}}},
	}
	scrape.TLS.SkipVerify = true
	rules := writeInto(dir, "rules.yaml", []byte(must("sed", "1,/^spec:$/d", "config/prometheus/rules.yaml")))
	return startPrometheus(dir, prometheusConfig{RuleFiles: []string{rules}, Scrapes: []scrapeConfig{scrape}})
}

func expectStaleBackupAlert(server prometheusServer) {
	alert := fmt.Sprintf(`ALERTS{alertname="RookeryBackupStale", alertstate="firing", namespace=%q}`, namespace)
	Eventually(server.query).WithArguments(alert).WithTimeout(7 * time.Minute).WithPolling(5 * time.Second).
		Should(HaveLen(1))
	scheduleBackup("kept")
	Eventually(server.query).WithArguments(alert).Should(BeEmpty())
	Expect(Read(theCluster()).Status.Backup.LastSuccess).NotTo(BeNil())
	Patch(theCluster(), `{"spec":{"backup":null}}`)
}

func restoreFromBackup() {
	alice, folder := objectUser(namespace, "alice"), GinkgoT().TempDir()
	apply(&corev1.Namespace{ObjectMeta: metav1.ObjectMeta{Name: "apps"}}, "spec: {}")
	bucketClass("buckets", "Delete", "")
	claim := apply(obc("photos"), "spec: {storageClassName: buckets, generateBucketName: photos}")
	Expect(asApplication(claim, `s3.put_object(Bucket=bucket, Key="k", Body=b"a photo")`)).To(BeEmpty())
	// No CSI driver runs here. The handle names the filesystem's id, which a rebuilt store must keep.
	volume := apply(&corev1.PersistentVolume{ObjectMeta: metav1.ObjectMeta{Name: "shared"}},
		`spec: {capacity: {storage: 1Gi},
		accessModes: [ReadWriteMany], persistentVolumeReclaimPolicy: Delete, csi: {driver: rook-ceph.cephfs.csi.ceph.com,
		volumeHandle: 0001-0009-rook-ceph-0000000000000007-6bc1e9a2-5f0c-4d7e-9a51-0c2f7d3b8e44,
		volumeAttributes: {clusterID: rook-ceph, fsName: files}}}`)
	pvc := apply(&corev1.PersistentVolumeClaim{ObjectMeta: metav1.ObjectMeta{Namespace: "apps", Name: "data"}},
		"spec: {accessModes: [ReadWriteMany], resources: {requests: {storage: 1Gi}}}")
	phase := func() corev1.PersistentVolumeClaimPhase { return Read(pvc).Status.Phase }
	Eventually(phase).Should(Equal(corev1.ClaimBound))

	By("uploading a backup to a real S3 server")
	key := scheduleBackup("kept")
	Eventually(func() *cephv1.BackupStatus { return Read(theCluster()).Status.Backup }).
		Should(HaveValue(HaveField("LastSuccess", Not(BeNil()))))
	encoded, err := s3(alice, fmt.Sprintf(
		`import base64; print(base64.b64encode(s3.get_object(Bucket="kept", Key=%q)["Body"].read()).decode())`,
		Read(theCluster()).Status.Backup.Object))
	Expect(err).NotTo(HaveOccurred())
	file, err := base64.StdEncoding.DecodeString(encoded)
	Expect(err).NotTo(HaveOccurred())
	Expect(os.WriteFile(folder+"/key", []byte(key.String()), 0o600)).To(Succeed())

	By("losing everything but the OSDs, and applying the manifests before the restore")
	before, bucket := currentSecrets(), Read(claim).Status.BucketName
	deleteMonStores()
	loseKubernetes(func() {})
	applyManifests()
	Eventually(Condition(theCluster(), "Ready")).Should(ContainSubstring("RecoveryNotConfirmed"))
	Expect(rookery(string(file), "rookery", "restore", "-f", "-", "--identity", folder+"/key", "--yes")).
		To(ContainAll("replace", "kubectl rookery recover"))
	Expect(recoverCluster("--yes")).To(And(ContainSubstring("no mon store"), Not(ContainSubstring("get new keys"))))
	expectEverything()
	Expect(currentSecrets()).To(Equal(before))
	Expect(toolbox("ceph fs get files -f json | jq .id")).To(Equal("7"))
	Eventually(phase).Should(Equal(corev1.ClaimBound))
	Expect(Read(volume).Spec).To(And(HaveField("ClaimRef.UID", pvc.UID),
		HaveField("PersistentVolumeReclaimPolicy", corev1.PersistentVolumeReclaimDelete)))
	Expect(asApplication(claim, `print(bucket, get(bucket, "k"))`)).To(Equal(bucket + " a photo"))
}
