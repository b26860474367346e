package envtest

import (
	"encoding/base64"
	"fmt"
	"io"
	"net/http"
	"slices"
	"strings"
	"sync"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	appsv1 "k8s.io/api/apps/v1"
	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/runtime/serializer"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/yaml"

	cephv1 "github.com/rookery-io/rookery/api/ceph/v1"
	"github.com/rookery-io/rookery/internal/ceph"
	"github.com/rookery-io/rookery/internal/daemon/ceph/osd"
	"github.com/rookery-io/rookery/internal/daemon/ceph/workload"
	"github.com/rookery-io/rookery/internal/kms/request"
	"github.com/rookery-io/rookery/internal/kube"
	"github.com/rookery-io/rookery/internal/node/device"
	"github.com/rookery-io/rookery/test/harness"
	. "github.com/rookery-io/rookery/test/kit"
)

// templates is the field volumeClaimTemplates, with a template for each name.
func templates(names ...string) string {
	var all []string
	for _, name := range names {
		all = append(all, "{metadata: {name: "+name+"}, spec: {resources: {requests: {storage: 16Gi}}}}")
	}
	return "volumeClaimTemplates: [" + strings.Join(all, ", ") + "]"
}

func flash(node string) device.Device {
	d := disk(node, "nvme0n1")
	d.Rotational = false
	return d
}

// clusterWith creates a cluster with some fields of a spec, in YAML.
func (s site) clusterWith(fields string, args ...any) *cephv1.CephCluster {
	GinkgoHelper()
	return create(&cephv1.CephCluster{ObjectMeta: s.meta("ceph")},
		"{cephVersion: {image: %q}, dataDirHostPath: /var/lib/rook, crashCollector: {disable: true}, %s}", image,
		oneLine(fields, args...))
}

// oneLine formats YAML, which may not be indented with tabs.
func oneLine(format string, args ...any) string {
	return strings.Join(strings.Fields(fmt.Sprintf(format, args...)), " ")
}

// patchSpec sends a merge patch for some fields of a spec, in YAML.
func patchSpec(obj client.Object, fields string, args ...any) {
	GinkgoHelper()
	patch, err := yaml.YAMLToJSON([]byte("spec: {" + oneLine(fields, args...) + "}"))
	Expect(err).NotTo(HaveOccurred())
	Patch(obj, "%s", patch)
}

// parts lists what OSDs have on a node's disk.
func (s site) parts(node, path string) (parts []device.Part) {
	world.With(s.name, func(w *harness.Site) {
		for _, d := range w.Disks[node] {
			if d.Path == path {
				parts = d.Parts()
			}
		}
	})
	return parts
}

func (s site) detach(node, path string) {
	world.With(s.name, func(w *harness.Site) {
		w.Disks[node] = slices.DeleteFunc(w.Disks[node], func(d device.Device) bool { return d.Path == path })
	})
}

// awaitOSDs waits until Ceph has this many OSDs, all of them are up, and the cluster is Ready.
func (s site) awaitOSDs(cluster *cephv1.CephCluster, count int) {
	GinkgoHelper()
	Eventually(s.osds).Should(And(HaveLen(count), HaveEach(HaveField("Up", 1))), func() string {
		return fmt.Sprint(Condition(cluster, "Ready")(), Outcomes(cluster), cluster.Status.Storage.Volumes)
	})
	AwaitReady(cluster)
}

// volumeOf returns the status of the first PVC whose name has a prefix.
func volumeOf(cluster *cephv1.CephCluster, prefix string) cephv1.DeviceStatus {
	if storage := Read(cluster).Status.Storage; storage != nil {
		for _, v := range storage.Volumes {
			if strings.HasPrefix(v.Name, prefix) {
				return v
			}
		}
	}
	return cephv1.DeviceStatus{}
}

// startedJob is a Job that the operator has created.
type startedJob struct {
	Job *batchv1.Job
	// Secrets has the Secrets that the Job mounts, and that existed before the Job did.
	Secrets []string
}

// recordJobs restarts the operator, and returns a function that lists the site's Jobs since then.
func (s site) recordJobs() func() []startedJob {
	var mu sync.Mutex
	var jobs []startedJob
	restartOperator(func(req *http.Request) (*http.Response, error) {
		if req.Method != http.MethodPost || !strings.HasSuffix(req.URL.Path, s.name+"/jobs") {
			return nil, nil
		}
		body, err := req.GetBody()
		if err != nil {
			return nil, err
		}
		text, _ := io.ReadAll(body)
		started := startedJob{Job: &batchv1.Job{}}
		_, _, err = serializer.NewCodecFactory(plane.Scheme).UniversalDeserializer().Decode(text, nil, started.Job)
		for _, v := range started.Job.Spec.Template.Spec.Volumes {
			if v.Secret != nil && Exists(&corev1.Secret{ObjectMeta: s.meta(v.Secret.SecretName)})() {
				started.Secrets = append(started.Secrets, v.Secret.SecretName)
			}
		}
		mu.Lock()
		defer mu.Unlock()
		jobs = append(jobs, started)
		return nil, err
	})
	DeferCleanup(func() { op.SetFault(nil) })
	return func() []startedJob {
		mu.Lock()
		defer mu.Unlock()
		return slices.Clone(jobs)
	}
}

var _ = Describe("A cluster with every layout", Ordered, ContinueOnFailure, func() {
	const (
		osdCount = 7
		byPath   = "/dev/disk/by-path/pci-0000:00:1f.2-ata-3"
	)
	var (
		s       site
		cluster *cephv1.CephCluster
		jobs    func() []startedJob
	)
	nodes := func(n2Config string) string {
		return fmt.Sprintf(`nodes: [
			{name: n1, devices: [{name: sdb}, {name: sdc}], config: {encryptedDevice: "true", metadataDevice: nvme0n1}},
			{name: n2, devices: [{name: sdb}], config: {osdsPerDevice: "2", %s}},
			{name: n3, devices: [{name: sdb}], %s}]`, n2Config, templates("data"))
	}
	lockbox := func(d cephv1.DeviceStatus) *corev1.Secret {
		return &corev1.Secret{ObjectMeta: s.meta(osdDeployment(d) + "-lockbox")}
	}
	lockboxKey := func(d cephv1.DeviceStatus) string {
		user, found, err := s.admin().User(ctx, "client.osd-lockbox."+d.UUID)
		Expect(found, err).To(BeTrue())
		return user.Key
	}
	expectCurrentLockboxes := func() {
		GinkgoHelper()
		Expect(osdsOn(cluster, "n1")).To(HaveLen(2))
		for _, d := range osdsOn(cluster, "n1") {
			Eventually(Exists(lockbox(d))).Should(BeTrue())
			Eventually(func() string { return string(Read(lockbox(d)).Data["keyring"]) }).Should(ContainAll(lockboxKey(d)))
			Expect(s.deployment(osdDeployment(d)).Spec.Template.Spec.Volumes).
				To(ContainElement(HaveField("Secret", And(Not(BeNil()), HaveField("SecretName", lockbox(d).Name)))))
		}
	}
	mainContainer := func(d cephv1.DeviceStatus) corev1.Container {
		return s.deployment(osdDeployment(d)).Spec.Template.Spec.Containers[0]
	}
	diskKey := func() []byte { return s.secret(request.KeyName(volumeOf(cluster, "secret").Name)).Data["dmcrypt-key"] }

	BeforeAll(func() {
		s = newSite()
		labelled := disk("n1", "sdc")
		labelled.Model, labelled.Serial, labelled.Links = "Spinner 16", "S3R14L", []string{"/dev/disk/by-id/ata-x", byPath}
		s.attach("n1", labelled, flash("n1"))
		jobs = s.recordJobs()
		cluster = s.clusterWith(`security: {kms: {connectionDetails: {KMS_PROVIDER: shoebox}}},
			storage: {flappingRestartIntervalHours: 12, %s,
				storageClassDeviceSets: [{name: secret, count: 1, encrypted: true, tuneFastDeviceClass: true, %s}]}`,
			nodes(`initialWeight: "0.5", primaryAffinity: "0.25"`), templates("data", "metadata"))
		Eventually(s.fake).ShouldNot(BeNil())
	})

	It("formats no encrypted PVC until security.kms is valid, and everything else meanwhile", func() {
		Eventually(s.formatted).Should(ConsistOf("n1 /dev/sdb", "n1 /dev/sdc", "n2 /dev/sdb", "n2 /dev/sdb", "n3 /dev/sdb",
			HavePrefix("node--n3-")))
		Expect(volumeOf(cluster, "secret")).
			To(And(HaveField("State", cephv1.DeviceRefused), HaveField("Message", ContainAll("KMS_PROVIDER"))))

		patchSpec(cluster, "security: null")
		s.awaitOSDs(cluster, osdCount)
		Expect(s.formatted()).To(HaveLen(osdCount))
		Expect(s.deployment(osdDeployment(volumeOf(cluster, "node--n3-"))).Spec.Template.Spec.NodeSelector).
			To(HaveKeyWithValue(corev1.LabelHostname, "n3"))
	})

	It("says in the status which disk each OSD is on, and how healthy that disk is", func() {
		Expect(osdsOn(cluster, "n1")).
			To(And(HaveLen(2), HaveEach(And(HaveField("Encrypted", true), HaveField("MetadataDevice", "/dev/nvme0n1")))))
		Expect(osdsOn(cluster, "n2")).
			To(And(HaveLen(2), HaveEach(And(HaveField("Name", "/dev/sdb"), HaveField("Encrypted", false)))))
		Expect(Outcomes(cluster)).To(HaveKeyWithValue("n1 /dev/nvme0n1", HavePrefix(string(cephv1.DeviceMetadata))))

		s.fake().SetDevices(ceph.Device{
			ID: "disk", Daemons: []string{fmt.Sprint("osd.", *osdsOn(cluster, "n1")[1].OSD)}, WearLevel: new(0.5),
		})
		// The running operator remembers the health for a minute.
		restartOperator(nil)
		Eventually(func() cephv1.DeviceStatus { return osdsOn(cluster, "n1")[1] }).Should(And(HaveField("Health", "50% worn"),
			HaveField("Model", "Spinner 16"), HaveField("Serial", "S3R14L"), HaveField("Path", byPath)))
	})

	It("stores a PVC's key before its Job starts, and shows no key anywhere else", func() {
		secret := volumeOf(cluster, "secret")
		Expect(secret.Encrypted).To(BeTrue())
		var formatting startedJob
		Expect(jobs()).To(ContainElement(HaveField("Job.Name", osd.JobApp+"-"+secret.Name), &formatting))
		Expect(formatting.Secrets).To(ContainElement(request.KeyName(secret.Name)))
		privileged := HaveField("SecurityContext.Privileged", Equal(new(true)))
		Expect(formatting.Job.Spec.Template.Spec.Containers[0]).To(privileged)
		Expect(mainContainer(secret)).To(privileged)
		Expect(mainContainer(volumeOf(cluster, "node--n3-"))).NotTo(privileged)
		expectCurrentLockboxes()

		var deployments appsv1.DeploymentList
		var configMaps corev1.ConfigMapList
		var pvcs corev1.PersistentVolumeClaimList
		for _, list := range []client.ObjectList{&deployments, &configMaps, &pvcs} {
			Expect(API.List(ctx, list, client.InNamespace(s.name))).To(Succeed())
		}
		public := fmt.Sprint(jobs(), deployments.String(), configMaps.String(), pvcs.String(), Read(cluster).Status,
			s.events(), op.Log())
		Expect(public).To(ContainAll("DiskKeyCreated", "ROOKERY_REQUEST", "ROOKERY_MAPPING_METADATA"))
		Expect(diskKey()).NotTo(BeEmpty())
		for _, key := range []string{
			string(diskKey()), base64.StdEncoding.EncodeToString(diskKey()), lockboxKey(osdsOn(cluster, "n1")[0]),
		} {
			Expect(strings.Contains(public, key)).To(BeFalse(), "a key is outside its Secret")
		}
	})

	It("gives the OSDs their settings, restarts none for a new weight or affinity, and then writes nothing", func() {
		divided := osdsOn(cluster, "n2")[0]
		affinity := func() float64 { return s.osds()[*divided.OSD].PrimaryAffinity }
		Eventually(affinity).Should(Equal(0.25))
		Expect(s.osds()[*osdsOn(cluster, "n3")[0].OSD].PrimaryAffinity).To(Equal(1.0))
		Expect(mainContainer(divided).Env).To(ContainElement(corev1.EnvVar{Name: "ROOK_OSD_RESTART_INTERVAL", Value: "12"}))
		Expect(mainContainer(volumeOf(cluster, "secret")).Args).To(ContainElement("--default-osd-op-num-shards=8"))

		patchSpec(cluster, "storage: {%s}", nodes(`initialWeight: "2", primaryAffinity: "0"`))
		Eventually(affinity).Should(BeZero())
		AwaitReady(cluster)
		s.expectIdle(cluster)
		Expect(mainContainer(divided).Args).To(ContainElement("--osd-crush-initial-weight=0.5"))
		Expect(s.stops()).To(BeEmpty())
		Expect(Condition(cluster, "Degraded")()).NotTo(HavePrefix("True"))
	})

	It("replaces one failed disk of a shared metadata device, and leaves the other OSD alone", func() {
		kept, failed := osdsOn(cluster, "n1")[0], osdsOn(cluster, "n1")[1]
		before, formats := s.parts("n1", "/dev/nvme0n1"), len(s.formatted())
		mend := s.crash(osdDeployment(failed), 1, "dead disk")
		s.detach("n1", failed.Name)
		replacement := disk("n1", "sdc")
		replacement.Identities = []string{"replacement"}
		s.attach("n1", replacement)
		Annotate(cluster, cephv1.AnnotationRescanDevices, "1")
		outcome := func() string { return Outcomes(cluster)["n1 /dev/sdc"] }
		Eventually(outcome).Should(ContainAll("Refused", "metadata device", "are free"))
		Expect(Outcomes(cluster)).To(HaveKeyWithValue("n1 formerly /dev/sdc", HavePrefix("NotFound")))

		declare(cluster, `{"uuids":[%q]}`, failed.UUID)
		Eventually(s.osds).ShouldNot(withUUID(failed))
		Eventually(Exists(lockbox(failed))).Should(BeFalse())
		Eventually(outcome).Should(ContainAll("Refused", failed.UUID, "reuseDisks"))
		Expect(s.parts("n1", "/dev/nvme0n1")).To(Equal(before))

		mend()
		declare(cluster, `{"uuids":[%q],"reuseDisks":true}`, failed.UUID)
		s.awaitOSDs(cluster, osdCount)
		Expect(s.formatted()[formats:]).To(ConsistOf("n1 /dev/sdc"))
		Expect(before[0].UUID).To(Equal(kept.UUID))
		Expect(s.parts("n1", "/dev/nvme0n1")).To(ConsistOf(before[0],
			And(HaveField("UUID", osdsOn(cluster, "n1")[1].UUID), HaveField("Size", before[1].Size))))
		Expect(s.stops()).To(BeEmpty())
		expectCurrentLockboxes()
	})

	It("makes new OSDs on the PVCs of removed OSDs, with reuseDisks", func() {
		secret, plain, formats := volumeOf(cluster, "secret"), volumeOf(cluster, "node--n3-"), len(s.formatted())
		declare(cluster, `{"uuids":[%q,%q],"reuseDisks":true}`, secret.UUID, plain.UUID)
		Eventually(func() []string { return s.formatted()[formats:] }).Should(ConsistOf(secret.Name, plain.Name))
		s.awaitOSDs(cluster, osdCount)
		Expect(s.osds()).NotTo(Or(withUUID(secret), withUUID(plain)))
		Expect(volumeOf(cluster, "secret").Encrypted).To(BeTrue())
		Expect(volumeOf(cluster, "node--n3-").Encrypted).To(BeFalse())
		declare(cluster, "")
	})

	It("keeps the lockbox Secrets current when the cephx keys are rotated", func() {
		first := osdsOn(cluster, "n1")[0]
		before := lockboxKey(first)
		patchSpec(cluster, "security: {cephx: {daemon: {keyRotationPolicy: KeyGeneration, keyGeneration: 2}}}")
		Eventually(lockboxKey).WithArguments(first).ShouldNot(Equal(before))
		AwaitReady(cluster)
		expectCurrentLockboxes()
		Expect(s.fake().Violations()).To(BeEmpty())
	})

	It("is taken over from Rook with the same OSDs and the same key", func() {
		patchSpec(cluster, "security: null")
		AwaitReady(cluster)
		secret, key, osds, formatted := volumeOf(cluster, "secret"), diskKey(), s.osds(), s.formatted()
		encrypted, opened := osdsOn(cluster, "n1"), s.deployment(osdDeployment(secret))
		s.takeOver(cluster, func() {
			Patch(opened, `{"spec":{"template":{"spec":{"initContainers":[{"name":"encryption-open","image":%q}]}}}}`, image)
			Eventually(s.stops).Should(ContainElement(opened.Name))
			Eventually(func() bool { return kube.DeploymentReady(Read(opened)) }).Should(BeTrue())
			Patch(&corev1.PersistentVolumeClaim{ObjectMeta: s.meta(secret.Name)}, `{"metadata":{"annotations":null}}`)
			Patch(s.secret(request.KeyName(secret.Name)),
				`{"metadata":{"annotations":null,"labels":{"app.kubernetes.io/managed-by":null}}}`)
			deleted(lockbox(encrypted[0]), lockbox(encrypted[1]))
			Expect(API.DeleteAllOf(ctx, &corev1.ConfigMap{}, client.InNamespace(s.name),
				client.MatchingLabels{"app": "rookery-devices"})).To(Succeed())
		})
		for _, o := range osds {
			name := fmt.Sprint("rook-ceph-osd-", o.ID)
			Eventually(func() bool { return workload.HasRookTemplate(s.deployment(name)) }).Should(BeFalse(), name)
		}
		s.awaitOSDs(cluster, osdCount)
		Expect(s.osds()).To(Equal(osds))
		Expect(s.formatted()).To(Equal(formatted))
		Expect(diskKey()).To(Equal(key))
		Expect(workload.EnvOf(Read(opened), "ROOKERY_MAPPING_DATA")).To(Equal(secret.Name + "-block-dmcrypt"))
		Expect(workload.EnvOf(s.deployment(osdDeployment(encrypted[0])), "ROOK_CV_MODE")).To(Equal("lvm"))
		expectCurrentLockboxes()
		Expect(s.fake().Violations()).To(BeEmpty())
	})

	It("has its disks wiped and its keys deleted by the cleanup", func() {
		key := s.secret(request.KeyName(volumeOf(cluster, "secret").Name))
		patchSpec(cluster, "cleanupPolicy: {confirmation: yes-really-destroy-data}")
		deleted(cluster)
		for node, devices := range s.state().Disks {
			for _, d := range devices {
				Expect(d.InUse()).To(BeEmpty(), "%s %s", node, d.Path)
			}
		}
		Eventually(Exists(key)).Should(BeFalse())
	})
})

var _ = It("An OSD gets the class of its node's label only if the spec allows that and its pools have room", func() {
	s := newSite()
	s.attach("n1", disk("n1", "sdc"))
	cluster := s.cluster(func(c *cephv1.ClusterSpec) { c.Mon.Count = 1 })
	AwaitReady(cluster)
	pool := threeCopies()
	pool.DeviceClass = "hdd"
	AwaitReady(s.pool("slow", pool))
	admin, osds := s.admin(), osdsOn(cluster, "n1")
	classes := func() []string {
		m, err := admin.CrushMap(ctx)
		Expect(err).NotTo(HaveOccurred())
		return []string{m.Classes()[*osds[0].OSD], m.Classes()[*osds[1].OSD]}
	}

	n1 := &corev1.Node{}
	n1.Name = "n1"
	Patch(n1, `{"metadata":{"labels":{%q:"ssd"}}}`, cephv1.LabelDeviceClass)
	DeferCleanup(func() { Patch(n1, `{"metadata":{"labels":{%q:null}}}`, cephv1.LabelDeviceClass) })
	Eventually(Condition(cluster, "Degraded")).Should(ContainAll("DeviceClassNotChanged", "allowDeviceClassUpdate"))
	Expect(classes()).To(ConsistOf("hdd", "hdd"))

	patchSpec(cluster, "storage: {allowDeviceClassUpdate: true}")
	Eventually(Condition(cluster, "Degraded")).Should(ContainAll("DeviceClassNotChanged", "pool slow needs 3 hosts"))
	Eventually(s.stops).Should(HaveLen(1), "the OSD's pod gets the new class as a label")
	s.awaitOSDs(cluster, 4)
	s.expectIdle(cluster)
	Expect(classes()).To(ConsistOf("hdd", "ssd"))
})
