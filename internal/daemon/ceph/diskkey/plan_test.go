package diskkey

import (
	"testing"
	"time"

	. "github.com/onsi/gomega"
	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	cephv1 "github.com/rookery-io/rookery/api/ceph/v1"
	"github.com/rookery-io/rookery/internal/daemon/ceph/scope"
	"github.com/rookery-io/rookery/internal/daemon/ceph/workload"
	"github.com/rookery-io/rookery/internal/kms/request"
	"github.com/rookery-io/rookery/internal/kube/disks"
	"github.com/rookery-io/rookery/internal/kube/job"
)

var (
	noKMS = request.KMS{}
	vault = request.KMS{Provider: request.Vault, Address: "https://a", Role: "osd"}
	moved = request.KMS{Provider: request.Vault, Address: "https://b", Role: "osd"}
	kmip  = request.KMS{Provider: request.KMIP, Address: "k:5696", TokenSecret: "kmip"}

	aKey, anID = []byte(request.NewKey()), []byte("17")
	t1, t2     = time.Date(2026, 1, 1, 0, 0, 0, 0, time.UTC), time.Date(2026, 1, 2, 0, 0, 0, 0, time.UTC)
)

func clusterWith(operatorImage string) scope.Cluster {
	obj := &cephv1.CephCluster{ObjectMeta: metav1.ObjectMeta{Namespace: "ns", Name: "ceph"}}
	return scope.NewCluster(obj, scope.Operator{Image: operatorImage}).With("ours", scope.Images{Target: "ceph"})
}

// deployment builds the Deployment of an OSD whose key is in a KMS, or else in its Secret.
func deployment(kms request.KMS, operatorImage string, snap scope.Snapshot) *appsv1.Deployment {
	c, n := clusterWith(operatorImage), scope.OSDName(0)
	pod := workload.For(c, n.Type).NewDaemonPod(n, nil)
	(&Keys{c: c, wanted: kms}).Mount(pod, "pvc", false)
	return pod.Deployment(n, scope.NewSnapshot(snap))
}

func rooks(env string) *appsv1.Deployment {
	d := &appsv1.Deployment{ObjectMeta: metav1.ObjectMeta{Labels: map[string]string{"rook-version": "v1.20.6"}}}
	d.Spec.Template.Spec.InitContainers = []corev1.Container{{Env: []corev1.EnvVar{{Name: env, Value: "x"}}}}
	return d
}

func TestWhereTheKeyOfAnExistingOSDIs(t *testing.T) {
	inVault := deployment(vault, "op", scope.Snapshot{})
	for name, c := range map[string]struct {
		stored         record
		d              *appsv1.Deployment
		wanted, want   request.KMS
		ready, adopted bool
	}{
		"a KMS was added":         {record{Value: aKey, Written: t1}, nil, vault, noKMS, false, true},
		"the KMS was removed":     {record{KMS: vault, Written: t1}, nil, noKMS, vault, false, true},
		"the KMS was edited":      {record{KMS: vault, Written: t1}, inVault, moved, vault, false, true},
		"the record was lost":     {record{}, inVault, noKMS, vault, true, true},
		"a guess that fails":      {record{}, inVault, vault, vault, false, false},
		"a Secret beats a guess":  {record{Value: aKey}, inVault, vault, noKMS, false, true},
		"the Secret was lost":     {record{}, deployment(noKMS, "op", scope.Snapshot{}), vault, noKMS, true, false},
		"Rook's Secret":           {record{Value: aKey}, rooks("OTHER"), kmip, noKMS, true, true},
		"Rook's Vault":            {record{Value: aKey}, rooks("KMS_PROVIDER"), vault, vault, true, true},
		"Rook's KMIP":             {record{Value: anID}, rooks("KMIP_KMS_PROVIDER"), kmip, kmip, false, true},
		"Rook's KMIP, no spec":    {record{Value: anID}, rooks("KMIP_KMS_PROVIDER"), noKMS, noKMS, true, false},
		"only an identifier":      {record{Value: anID}, nil, kmip, kmip, false, true},
		"a key, and KMIP is used": {record{Value: aKey}, nil, kmip, noKMS, false, true},
	} {
		g := NewWithT(t)
		next, known := planAdoption(c.stored, c.d, c.wanted, true, c.ready)
		g.Expect(locate(c.stored, c.d, c.wanted)).To(Equal(c.want), name)
		g.Expect(next).To(Equal(record{Value: c.stored.Value, Written: c.stored.Written, KMS: c.want}), name)
		g.Expect(known).To(Equal(c.adopted), name)
	}
	_, known := planAdoption(record{}, rooks("KMS_PROVIDER"), vault, false, true)
	NewWithT(t).Expect(known).To(BeFalse(), "invalid settings must not be recorded")
}

func TestATakeoverNeedsTheKMSThatRookUses(t *testing.T) {
	g, inKMS := NewWithT(t), []appsv1.Deployment{*rooks("OTHER"), *rooks("KMS_PROVIDER")}
	spec := cephv1.KMSSpec{ConnectionDetails: map[string]string{"KMS_PROVIDER": "vault", "VAULT_ADDR": "https://v"}}
	g.Expect(TakeoverObstacle(cephv1.KMSSpec{}, inKMS)).To(HaveSuffix("set spec.security.kms again"))
	g.Expect(TakeoverObstacle(spec, inKMS)).To(ContainSubstring("tokenSecretName"))
	g.Expect(TakeoverObstacle(spec, inKMS[:1])).To(BeEmpty())
	spec.TokenSecretName = "token"
	g.Expect(TakeoverObstacle(spec, inKMS)).To(BeEmpty())
}

func TestANewOSDDiscardsNoKey(t *testing.T) {
	for name, c := range map[string]struct {
		stored  record
		wanted  request.KMS
		value   []byte
		archive bool
	}{
		"the first key":         {record{}, noKMS, []byte("new"), false},
		"a retry":               {record{Value: aKey, FSID: "ours", Written: t1}, noKMS, aKey, false},
		"the user's own key":    {record{Value: []byte("phrase")}, noKMS, []byte("phrase"), false},
		"another cluster's key": {record{Value: aKey, FSID: "theirs", Written: t1}, noKMS, []byte("new"), true},
		"a KMS was added":       {record{Value: aKey, FSID: "ours", Written: t1}, vault, nil, true},
		"a corrected address":   {record{KMS: vault, FSID: "ours", Written: t1}, moved, nil, false},
		"a retry with KMIP":     {record{Value: anID, KMS: kmip, FSID: "ours", Written: t1}, kmip, anID, false},
		"KMIP was removed":      {record{Value: anID, KMS: kmip, FSID: "ours", Written: t1}, noKMS, []byte("new"), true},
	} {
		g := NewWithT(t)
		next, archive := planNewKey(c.stored, "ours", c.wanted, "new")
		next = next.at(clusterWith(""), t1)
		g.Expect(next).To(And(HaveField("Value", c.value), HaveField("KMS", c.wanted), HaveField("FSID", "ours")), name)
		g.Expect(next.Written).To(BeTemporally(">", c.stored.Written), name)
		g.Expect(archive).To(Equal(c.archive), name)
	}
}

func TestTheBackupKeepsTheNewerKey(t *testing.T) {
	older, newer := record{Value: []byte("older"), Written: t1}, record{Value: []byte("newer"), Written: t2}
	inVault := record{KMS: vault, Written: t1}
	for name, c := range map[string]struct {
		live, backup record
		restore      bool
		next         backupEntry
	}{
		"no backup yet":       {older, record{}, false, backupEntry{record: older}},
		"nothing at all":      {record{}, record{}, false, backupEntry{}},
		"a rotation":          {newer, older, false, backupEntry{newer, older.Value}},
		"an old copy":         {older, newer, true, backupEntry{record: newer}},
		"a deleted Secret":    {record{}, newer, true, backupEntry{record: newer}},
		"an emptied Secret":   {record{Written: t2}, newer, true, backupEntry{record: newer}},
		"a hand-made Secret":  {record{Value: aKey}, newer, false, backupEntry{record: newer}},
		"a deleted record":    {record{}, inVault, true, backupEntry{record: inVault}},
		"an unchanged record": {inVault, inVault, false, backupEntry{record: inVault}},
	} {
		g := NewWithT(t)
		g.Expect(mustRestore(c.live, backupEntry{record: c.backup})).To(Equal(c.restore), name)
		g.Expect(nextBackup(c.live, backupEntry{record: c.backup})).To(Equal(c.next), name)
	}
}

func TestAnOperatorUpgradeKeepsTheImageThatFetchesTheKey(t *testing.T) {
	g, live := NewWithT(t), deployment(vault, "op:1", scope.Snapshot{})
	snap := scope.Snapshot{Deployments: []*appsv1.Deployment{live}}
	g.Expect(deployment(vault, "op:2", snap)).To(Equal(live))
	g.Expect(workload.KeyFetcherImage(deployment(moved, "op:2", snap))).To(Equal("op:2"))

	snap.Pods = []*corev1.Pod{{ObjectMeta: live.Spec.Template.ObjectMeta, Status: corev1.PodStatus{
		InitContainerStatuses: []corev1.ContainerStatus{{
			Name:  workload.KeyFetcherName,
			State: corev1.ContainerState{Waiting: &corev1.ContainerStateWaiting{Reason: "ImagePullBackOff"}},
		}},
	}}}
	g.Expect(workload.KeyFetcherImage(deployment(vault, "op:2", snap))).To(Equal("op:2"))
}

func TestOnlyTheInitContainerGetsTheCredentials(t *testing.T) {
	g, pod := NewWithT(t), deployment(vault, "op", scope.Snapshot{}).Spec.Template.Spec
	disks.Install(&pod, "op")
	g.Expect(pod.InitContainers).To(HaveExactElements(HaveField("Name", job.InstallContainer), And(
		HaveField("Name", workload.KeyFetcherName),
		HaveField("VolumeMounts", ContainElement(HaveField("Name", inputVolume))))))
	g.Expect(pod.Containers[0].VolumeMounts).
		To(And(ContainElement(keyMount()), Not(ContainElement(HaveField("Name", inputVolume)))))
	g.Expect(pod.ServiceAccountName).To(Equal("rook-ceph-osd"))
	g.Expect(pod.AutomountServiceAccountToken).To(HaveValue(BeFalse()))
}
