package envtest

import (
	"encoding/base64"
	"fmt"
	"slices"
	"strings"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	cephv1 "github.com/rookery-io/rookery/api/ceph/v1"
	"github.com/rookery-io/rookery/internal/daemon/ceph/diskkey"
	"github.com/rookery-io/rookery/internal/daemon/ceph/workload"
	"github.com/rookery-io/rookery/internal/kms/request"
	"github.com/rookery-io/rookery/test/harness"
	. "github.com/rookery-io/rookery/test/kit"
)

const (
	vaultAt = `{"connectionDetails": {"KMS_PROVIDER": "vault", "VAULT_ADDR": %q, "VAULT_AUTH_METHOD": "kubernetes", ` +
		`"VAULT_AUTH_KUBERNETES_ROLE": "osd"}}`
	rotateNow = `{"spec": {"security": {"keyRotation": {"enabled": true, "schedule": "@every 1s"}}}}`
)

// encryptedSet makes a cluster with one encrypted OSD on a PVC.
func (s site) encryptedSet(kms string) *cephv1.CephCluster {
	return create(&cephv1.CephCluster{ObjectMeta: s.meta("ceph")}, `{cephVersion: {image: %q},
 dataDirHostPath: /var/lib/rook, crashCollector: {disable: true},
 security: {kms: %s}, storage: {storageClassDeviceSets: [{name: a, count: 1,
 encrypted: true, volumeClaimTemplates: [{metadata: {name: data}, spec: {resources: {requests: {storage: 16Gi}}}}]}]}}`,
		image, kms)
}

func (s site) dataPVC() string {
	GinkgoHelper()
	var list corev1.PersistentVolumeClaimList
	Expect(API.List(ctx, &list, client.InNamespace(s.name))).To(Succeed())
	Expect(list.Items).To(HaveLen(1))
	return list.Items[0].Name
}

func (s site) keySecret() *corev1.Secret {
	return &corev1.Secret{ObjectMeta: s.meta(request.KeyName(s.dataPVC()))}
}

// diskKey is "" if the Secret is missing.
func (s site) diskKey() string {
	secret := s.keySecret()
	Expect(client.IgnoreNotFound(API.Get(ctx, client.ObjectKeyFromObject(secret), secret))).To(Succeed())
	return string(secret.Data["dmcrypt-key"])
}

func keyBackup(cluster *cephv1.CephCluster) *corev1.Secret {
	name := "rookery-osd-keys-" + Read(cluster).Status.Ceph.FSID
	return &corev1.Secret{ObjectMeta: metav1.ObjectMeta{Namespace: harness.Namespace, Name: name}}
}

func (s site) withKeys(use func(*harness.DiskKeys)) {
	world.With(s.name, func(w *harness.Site) { use(&w.Keys) })
}

// encryptWithStoredKey makes the key in the Secret the only key that opens the data PVC, and returns that key.
func (s site) encryptWithStoredKey() string {
	pvc, key := s.dataPVC(), s.diskKey()
	s.withKeys(func(k *harness.DiskKeys) { k.Opening = map[string][]string{pvc: {key}} })
	return key
}

// opening lists the keys that open an OSD's devices.
func (s site) opening(osd string) (keys []string) {
	s.withKeys(func(k *harness.DiskKeys) { keys = slices.Clone(k.Opening[osd]) })
	return keys
}

func (s site) jobsOf(app string) func() []batchv1.Job {
	return func() []batchv1.Job {
		var list batchv1.JobList
		Expect(API.List(ctx, &list, client.InNamespace(s.name), client.MatchingLabels{"app": app})).To(Succeed())
		return list.Items
	}
}

// rerun makes the Jobs of an app run again, as the kubelet or the operator would after a while.
func (s site) rerun(app string) {
	Expect(API.DeleteAllOf(ctx, &corev1.Pod{}, client.InNamespace(s.name), client.MatchingLabels{"app": app},
		client.GracePeriodSeconds(0))).To(Succeed())
}

func rotationOf(cluster *cephv1.CephCluster) func() *cephv1.KeyRotationStatus {
	return func() *cephv1.KeyRotationStatus { return Read(cluster).Status.KeyRotation }
}

var rotationEnded = And(Not(BeNil()), HaveField("LastRotation", Not(BeNil())), HaveField("Pending", 0),
	HaveField("Failures", BeEmpty()))

var _ = Describe("The encryption key of an OSD", func() {
	It("outlives its Secret and the CephCluster, and is deleted by the cleanup", func() {
		s := newSite()
		cluster := s.encryptedSet("{}")
		AwaitReady(cluster)
		key, backup := s.diskKey(), keyBackup(cluster)
		Expect(request.IsKey(key)).To(BeTrue())
		Eventually(Exists(backup)).Should(BeTrue())
		s.expectIdle(cluster)

		deleted(cluster)
		Eventually(s.deployments).Should(BeEmpty())
		Expect(s.diskKey()).To(Equal(key))
		Expect(API.Delete(ctx, s.keySecret())).To(Succeed())
		cluster = s.encryptedSet(fmt.Sprintf(vaultAt, "https://vault"))
		Eventually(Condition(cluster, "Degraded")).Should(ContainAll("DiskKeysElsewhere", s.dataPVC()))
		AwaitReady(cluster)
		Expect(s.diskKey()).To(Equal(key))
		Expect(s.deployment("rook-ceph-osd-0").Spec.Template.Spec.InitContainers).To(BeEmpty())

		Patch(cluster, `{"spec": {"cleanupPolicy": {"confirmation": "yes-really-destroy-data"}}}`)
		deleted(cluster)
		Expect(s.diskKey()).To(BeEmpty())
		Expect(Exists(backup)()).To(BeFalse())
	})

	It("is rotated in its Secret, and a restored Secret does not bring the old key back", func() {
		s := newSite()
		cluster := s.encryptedSet("{}")
		AwaitReady(cluster)
		old := Read(s.keySecret())
		oldKey := s.encryptWithStoredKey()
		mend := s.crash("rookery-key-rotation-osd-0 add-key", 1, "the device is gone")
		Patch(cluster, rotateNow)
		Eventually(Condition(cluster, "Degraded")).Should(ContainAll("DiskKeyNotRotated", "osd.0", "the device is gone"))
		Expect(s.diskKey()).To(Equal(oldKey))

		mend()
		s.rerun(diskkey.RotationApp)
		Eventually(rotationOf(cluster)).Should(rotationEnded)
		key := s.diskKey()
		Expect(s.opening(s.dataPVC())).To(And(ConsistOf(key), Not(ConsistOf(oldKey))))
		Expect(string(Read(keyBackup(cluster)).Data[s.dataPVC()])).
			To(ContainSubstring(`"value":"` + base64.StdEncoding.EncodeToString([]byte(key))))
		Eventually(s.jobsOf(diskkey.RotationApp)).Should(BeEmpty())
		s.expectIdle(cluster)
		Expect(s.stops()).To(BeEmpty())
		Expect(op.Log() + strings.Join(s.events(), "")).NotTo(Or(ContainSubstring(key), ContainSubstring(oldKey)))

		old.ResourceVersion = ""
		Expect(API.Update(ctx, old)).To(Succeed())
		TriggerReconcile(cluster)
		Eventually(s.diskKey).Should(Equal(key))
	})

	It("keeps the time of its rotation while the seed cannot be deleted", func() {
		s := newSite()
		cluster := s.encryptedSet("{}")
		AwaitReady(cluster)
		s.encryptWithStoredKey()
		mend := s.crash("rookery-key-rotation-osd-0 add-key", 1, "the device is gone")
		Patch(cluster, rotateNow)
		Eventually(Condition(cluster, "Degraded")).Should(ContainSubstring("DiskKeyNotRotated"))
		uuid := workload.OSDUUID(s.deployment("rook-ceph-osd-0"))
		seed := s.secret(diskkey.RotationApp + "-" + uuid)
		Patch(seed, `{"metadata": {"finalizers": ["example.com/backup"]}}`)

		mend()
		s.rerun(diskkey.RotationApp)
		rotated := func() string {
			TriggerReconcile(cluster)
			return s.configMap(diskkey.RotationApp).Data[uuid]
		}
		Eventually(rotated).ShouldNot(BeEmpty())
		// The time is stored in whole seconds.
		Consistently(rotated, "2s").Should(Equal(rotated()))

		Patch(seed, `{"metadata": {"finalizers": null}}`)
		Eventually(rotationOf(cluster)).Should(rotationEnded)
	})

	It("is rotated in the mons, for an OSD on a node's disk", func() {
		s, cluster := readySite(func(c *cephv1.ClusterSpec) {
			c.Storage.Config = map[string]string{"encryptedDevice": "true"}
		})
		stored := func(uuid string) string {
			key, err := s.admin().ConfigKey(ctx, "dm-crypt/osd/"+uuid+"/luks")
			Expect(err).NotTo(HaveOccurred())
			return string(key)
		}
		old, opening := map[string]string{}, map[string][]string{}
		for _, o := range s.osds() {
			// ceph-volume stores the key.
			key := request.NewKey()
			Expect(s.admin().SetConfigKey(ctx, "dm-crypt/osd/"+o.UUID+"/luks", []byte(key))).To(Succeed())
			old[o.UUID], opening[o.UUID] = key, []string{key}
		}
		TriggerReconcile(cluster)
		for uuid := range old {
			Eventually(Exists(&corev1.Secret{ObjectMeta: s.meta(diskkey.CopyName(uuid))})).Should(BeTrue())
		}
		s.withKeys(func(k *harness.DiskKeys) { k.Opening = opening })
		Patch(cluster, rotateNow)
		Eventually(rotationOf(cluster)).Should(rotationEnded)
		for uuid, key := range old {
			Expect(s.opening(uuid)).To(And(ConsistOf(stored(uuid)), Not(ConsistOf(key))))
			Expect(s.secret(diskkey.CopyName(uuid)).Data).To(HaveKeyWithValue(diskkey.CopyKey, BeEquivalentTo(stored(uuid))))
		}
		Expect(s.state().Keys.Ran).
			To(ConsistOf("add-key n1", "add-key n2", "add-key n3", "remove-key n1", "remove-key n2", "remove-key n3"))
	})

	It("stays within reach in Vault, through an outage, edits and a rotation", func() {
		s := newSite()
		cluster := s.encryptedSet(fmt.Sprintf(vaultAt, "https://first"))
		AwaitReady(cluster)
		settings := func() string { return workload.KeyRequest(&s.deployment("rook-ceph-osd-0").Spec.Template.Spec) }
		Expect(settings()).To(ContainSubstring("https://first"))
		Expect(s.diskKey()).To(BeEmpty())
		Expect(Exists(&corev1.ServiceAccount{ObjectMeta: s.meta("rook-ceph-osd")})()).To(BeTrue())
		s.expectIdle(cluster)

		By("restarting no OSD while Vault is down")
		s.withKeys(func(k *harness.DiskKeys) { k.Unreachable = "https://first" })
		Patch(cluster, `{"spec": {"annotations": {"osd": {"a": "b"}}}}`)
		Eventually(Condition(cluster, "Ready")).Should(ContainAll("NotSafeToStop", "https://first is sealed"))
		Consistently(s.stops).Should(BeEmpty())
		s.withKeys(func(k *harness.DiskKeys) { k.Unreachable = "https://typo" })
		s.rerun(diskkey.CheckApp)
		Eventually(s.stops).Should(HaveLen(1))
		AwaitReady(cluster)

		By("keeping the settings that work")
		for kms, message := range map[string]string{
			fmt.Sprintf(vaultAt, "https://typo"): "https://typo is sealed",
			fmt.Sprintf(vaultAt, "no URL"):       "VAULT_ADDR must be a URL",
			"null":                               "are not where spec.security.kms says",
		} {
			Patch(cluster, `{"spec": {"security": {"kms": %s}}}`, kms)
			Eventually(Condition(cluster, "Degraded")).Should(ContainSubstring(message))
			Expect(settings()).To(ContainSubstring("https://first"))
		}
		Patch(cluster, `{"spec": {"security": {"kms": %s}}}`, fmt.Sprintf(vaultAt, "https://second"))
		Eventually(settings).Should(ContainSubstring("https://second"))
		AwaitReady(cluster)
		Eventually(s.jobsOf(diskkey.CheckApp)).Should(BeEmpty())

		By("rotating the key in one Job")
		s.withKeys(func(k *harness.DiskKeys) {
			k.Opening, k.InKMS = map[string][]string{s.dataPVC(): {"old"}}, map[string]string{s.dataPVC(): "old"}
		})
		Patch(cluster, rotateNow)
		Eventually(rotationOf(cluster)).Should(rotationEnded)
		Expect(s.state().Keys.Ran).To(ConsistOf("rotate n1"))
		Expect(s.stops()).To(HaveLen(2))
	})

	It("gets its KMIP identifier from a pod, once the credentials exist", func() {
		s := newSite()
		cluster := s.encryptedSet(`{tokenSecretName: kmip, connectionDetails: {KMS_PROVIDER: kmip, KMIP_ENDPOINT: "k:1"}}`)
		Eventually(func() string { return fmt.Sprint(Read(cluster).Status.Storage) }).
			Should(ContainSubstring("the key CA_CERT in Secret kmip"))
		Expect(s.formatted()).To(BeEmpty())
		Create(&corev1.Secret{
			ObjectMeta: s.meta("kmip"), StringData: map[string]string{"CA_CERT": "a", "CLIENT_CERT": "b", "CLIENT_KEY": "c"},
		})
		Eventually(s.formatted).Should(HaveLen(1))
		AwaitReady(cluster)

		var pods corev1.PodList
		Expect(API.List(ctx, &pods, client.InNamespace(s.name), client.MatchingLabels{"app": "rook-ceph-osd"})).To(Succeed())
		pods.Items[0].Status.InitContainerStatuses = []corev1.ContainerStatus{{
			Name:  workload.KeyFetcherName,
			State: corev1.ContainerState{Terminated: &corev1.ContainerStateTerminated{Message: request.IDMessage + "17"}},
		}}
		Expect(API.Status().Update(ctx, &pods.Items[0])).To(Succeed())
		Patch(cluster, rotateNow)
		Eventually(s.diskKey).Should(Equal("17"))
		Eventually(Condition(cluster, "Degraded")).Should(ContainAll("DiskKeyNotRotated", "cannot change a key"))
		Expect(s.stops()).To(BeEmpty())
	})

	It("is taken over from Rook once Rook's rotation has ended", func() {
		s := newSite()
		cluster := s.encryptedSet("{}")
		AwaitReady(cluster)
		key := s.diskKey()
		Expect(op.Stop()).To(Succeed())
		Expect(client.IgnoreNotFound(API.Delete(ctx, keyBackup(cluster)))).To(Succeed())
		s.asRooks(cluster)
		secret := Read(s.keySecret())
		secret.Labels, secret.Annotations = map[string]string{"pvc_name": s.dataPVC()}, nil
		secret.OwnerReferences = s.secret("rook-ceph-mon").OwnerReferences
		Expect(API.Update(ctx, secret)).To(Succeed())
		const app, spec = "rook-ceph-osd-key-rotation", "{template: {spec: {restartPolicy: OnFailure, " +
			"containers: [{name: a, image: 'rook:1'}]}}}"
		rooks := s.meta(app + "-0")
		rooks.Labels = map[string]string{"app": app}
		cronJob := create(&batchv1.CronJob{ObjectMeta: rooks}, "{schedule: '@weekly', jobTemplate: {spec: %s}}", spec)
		job := create(&batchv1.Job{ObjectMeta: rooks}, spec)
		DeferCleanup(func() {
			settings := metav1.ObjectMeta{Namespace: harness.Namespace, Name: "rook-ceph-operator-config"}
			Expect(client.IgnoreNotFound(API.Delete(ctx, &corev1.ConfigMap{ObjectMeta: settings}))).To(Succeed())
			restartOperator(nil)
		})
		restartOperator(nil)

		Eventually(Condition(cluster, "Ready")).Should(ContainAll("TakingOver", "waiting for Rook's Job "+job.Name))
		Expect(Read(cronJob).DeletionTimestamp).NotTo(BeNil())
		Expect(s.stops()).To(BeEmpty())
		now := metav1.Now()
		Read(job).Status = batchv1.JobStatus{StartTime: &now, CompletionTime: &now, Succeeded: 1,
			Conditions: []batchv1.JobCondition{
				{Type: batchv1.JobSuccessCriteriaMet, Status: corev1.ConditionTrue},
				{Type: batchv1.JobComplete, Status: corev1.ConditionTrue},
			}}
		Expect(API.Status().Update(ctx, job)).To(Succeed())
		awaitTakeover(cluster)
		Expect(s.stops()).To(ContainElement("rook-ceph-osd-0"))
		Expect(Exists(job)()).To(BeFalse())
		Expect(Read(secret).OwnerReferences).To(BeEmpty())
		Expect(s.diskKey()).To(Equal(key))
		Expect(Exists(keyBackup(cluster))()).To(BeTrue())
	})

	It("always opens the devices while operators are stopped after every write", Label("crash"), func() {
		s := newSite()
		cluster := s.encryptedSet("{}")
		AwaitReady(cluster)
		old := s.encryptWithStoredKey()
		Expect(op.Stop()).To(Succeed())
		Patch(cluster, rotateNow)
		stopAfterEachWrite(8, func() bool {
			Expect(s.opening(s.dataPVC())).To(ContainElement(s.diskKey()))
			ended, _ := rotationEnded.Match(rotationOf(cluster)())
			return ended
		})
		Expect(s.opening(s.dataPVC())).To(And(HaveLen(1), Not(ConsistOf(old))))
	})
})
