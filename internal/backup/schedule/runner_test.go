package schedule

import (
	"bytes"
	"context"
	"crypto/sha256"
	"encoding/pem"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"slices"
	"sync"
	"testing"
	"time"

	"filippo.io/age"
	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	clientgoscheme "k8s.io/client-go/kubernetes/scheme"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/client/fake"

	cephv1 "github.com/rookery-io/rookery/api/ceph/v1"
	bucketv1 "github.com/rookery-io/rookery/api/objectbucket/v1alpha1"
	"github.com/rookery-io/rookery/internal/audit"
	"github.com/rookery-io/rookery/internal/backup"
	"github.com/rookery-io/rookery/internal/kube/status"
)

type upload struct {
	*http.Request
	content []byte
}

// fixture is a cluster with a daily backup, an S3 server with its own CA, and a clock.
type fixture struct {
	*WithT
	ctx     context.Context
	runner  *Runner
	api     client.Client
	cluster *cephv1.CephCluster
	key     *age.X25519Identity
	now     time.Time
	actions []audit.Action

	mutex    sync.Mutex
	received []upload
	answer   http.HandlerFunc
}

func newFixture(t *testing.T) *fixture {
	t.Helper()
	f := &fixture{WithT: NewWithT(t), runner: NewRunner(), now: time.Date(2030, 1, 1, 12, 0, 0, 0, time.UTC)}
	log := audit.Log{Action: func(a audit.Action) { f.actions = append(f.actions, a) }}
	f.ctx, f.runner.now = audit.WithLog(t.Context(), log, ""), func() time.Time { return f.now }
	server := httptest.NewTLSServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		content, _ := io.ReadAll(r.Body)
		f.mutex.Lock()
		f.received = append(f.received, upload{r, content})
		answer := f.answer
		f.mutex.Unlock()
		if answer != nil {
			answer(w, r)
		}
	}))
	t.Cleanup(server.Close)
	var err error
	f.key, err = age.GenerateX25519Identity()
	f.Expect(err).NotTo(HaveOccurred())

	named := func(name string) metav1.ObjectMeta { return metav1.ObjectMeta{Namespace: "ceph", Name: name} }
	f.cluster = &cephv1.CephCluster{ObjectMeta: named("ceph")}
	f.cluster.Spec.External.Enable, f.cluster.Status.FirstQuorum = true, new(metav1.Now())
	f.cluster.Spec.Backup = &cephv1.BackupSpec{
		Schedule: "0 3 * * *", Recipients: []string{f.key.Recipient().String()}, S3: cephv1.BackupS3Spec{
			Endpoint: server.URL, Bucket: "backups", Prefix: "prod/", Region: "north", SecretName: "s3",
			CABundleSecretName: "ca",
		},
	}
	scheme := runtime.NewScheme()
	builder := runtime.NewSchemeBuilder(clientgoscheme.AddToScheme, cephv1.AddToScheme, bucketv1.AddToScheme)
	f.Expect(builder.AddToScheme(scheme)).To(Succeed())
	certificate := pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: server.Certificate().Raw})
	f.api = fake.NewClientBuilder().WithScheme(scheme).WithObjects(f.cluster.DeepCopy(),
		&corev1.Namespace{ObjectMeta: metav1.ObjectMeta{Name: "ceph"}},
		&corev1.Secret{ObjectMeta: named("rook-ceph-mon"), Data: map[string][]byte{"fsid": []byte("the-fsid")}},
		&corev1.Secret{ObjectMeta: named("ca"), Data: map[string][]byte{"ca.crt": certificate}},
		&corev1.Secret{ObjectMeta: named("s3"), Data: map[string][]byte{
			"AWS_ACCESS_KEY_ID": []byte("ACCESS"), "AWS_SECRET_ACCESS_KEY": []byte("SECRET"),
		}}).Build()
	return f
}

func (f *fixture) answerWith(answer http.HandlerFunc) {
	f.mutex.Lock()
	defer f.mutex.Unlock()
	f.answer = answer
}

func (f *fixture) uploads() []upload {
	f.mutex.Lock()
	defer f.mutex.Unlock()
	return slices.Clone(f.received)
}

func (f *fixture) reconcile() []status.Finding {
	var r status.Report
	f.runner.Ensure(f.ctx, f.api, f.cluster, &r)
	return r.Findings
}

func (f *fixture) isRunning() bool {
	a := f.runner.byNamespace["ceph"]
	return a != nil && a.running != nil
}

// after advances the clock, and reconciles until no backup is running.
func (f *fixture) after(d time.Duration) (findings []status.Finding) {
	f.now = f.now.Add(d)
	f.Eventually(func() bool {
		findings = f.reconcile()
		return f.isRunning()
	}, "20s", "5ms").Should(BeFalse())
	return findings
}

func failedWith(text string) OmegaMatcher {
	return ConsistOf(And(HaveField("Level", status.Degraded), HaveField("Reason", "BackupFailed"),
		HaveField("Message", And(ContainSubstring(text), Not(ContainSubstring("ACCESS<"))))))
}

func TestTheFirstBackupRunsAtOnceAndTheNextOnSchedule(t *testing.T) {
	f := newFixture(t)
	f.Expect(f.after(0)).To(BeEmpty())
	f.Expect(f.uploads()).To(HaveLen(1))
	sent, st := f.uploads()[0], f.cluster.Status.Backup
	f.Expect(sent.Method + " " + sent.URL.Path).To(Equal("PUT /backups/prod/ceph-20300101T120000Z.json.gz.age"))
	f.Expect(sent.Header.Get("Authorization")).To(MatchRegexp(`^AWS4-HMAC-SHA256 Credential=ACCESS/\d+/north/s3/`))
	f.Expect(sent.Header.Get("X-Amz-Content-Sha256")).To(Equal(fmt.Sprintf("%x", sha256.Sum256(sent.content))))
	f.Expect(backup.Open(bytes.NewReader(sent.content), f.key)).To(HaveField("FSID()", "the-fsid"))
	f.Expect(st.Object).To(Equal("prod/ceph-20300101T120000Z.json.gz.age"))
	f.Expect(st.LastSuccess.Time).To(BeTemporally("==", f.now))
	f.Expect(st.NextDue.Time).To(BeTemporally("==", f.now.Add(15*time.Hour)))

	// Neither a lost write of the status nor a restart of the operator causes another backup.
	f.cluster.Status.Backup = nil
	f.after(time.Hour)
	clear(f.runner.byNamespace)
	f.after(13 * time.Hour)
	f.Expect(f.uploads()).To(HaveLen(1))
	f.Expect(f.actions).To(ConsistOf(HaveField("Reason", "BackupUploaded")))
	f.after(time.Hour)
	f.Expect(f.uploads()).To(HaveLen(2))

	f.cluster.Spec.Backup.S3.Bucket = "other"
	f.after(time.Minute)
	f.Expect(f.uploads()).To(HaveLen(3))
	f.cluster.Spec.Backup = nil
	f.after(48 * time.Hour)
	f.Expect(f.cluster.Status.Backup).To(BeNil())
}

func TestAFailureDegradesAndIsRetriedWithBackOff(t *testing.T) {
	f := newFixture(t)
	due := f.now
	f.answerWith(func(w http.ResponseWriter, _ *http.Request) {
		http.Error(w, "<Error><Code>InvalidAccessKeyId</Code><Key>ACCESS</Key></Error>", http.StatusForbidden)
	})
	for _, step := range []struct{ seconds, uploads int }{{0, 1}, {29, 1}, {1, 2}, {59, 2}, {1, 3}} {
		f.Expect(f.after(time.Duration(step.seconds) * time.Second)).To(failedWith("403 InvalidAccessKeyId"))
		f.Expect(f.uploads()).To(HaveLen(step.uploads))
	}
	f.Expect(f.cluster.Status.Backup).To(Equal(&cephv1.BackupStatus{NextDue: metav1.NewTime(due)}))
	f.answerWith(nil)
	f.Expect(f.after(2 * time.Minute)).To(BeEmpty())
	f.Expect(f.cluster.Status.Backup.LastSuccess).NotTo(BeNil())
}

func TestAReconcileDoesNotWaitForS3(t *testing.T) {
	f := newFixture(t)
	f.runner.timeout = 3 * time.Second
	f.answerWith(func(_ http.ResponseWriter, r *http.Request) { <-r.Context().Done() })
	f.Expect(f.reconcile()).To(BeEmpty())
	f.Eventually(f.uploads, "3s").Should(HaveLen(1))
	f.Expect(f.reconcile()).To(BeEmpty())
	f.Expect(f.after(0)).To(failedWith("deadline exceeded"))
	f.Expect(f.uploads()).To(HaveLen(1))
}

func TestAWrongSettingIsNamed(t *testing.T) {
	for want, change := range map[string]func(*cephv1.BackupS3Spec){
		"spec.backup.s3.secretName names":  func(s *cephv1.BackupS3Spec) { s.SecretName = "missing" },
		"lacks AWS_ACCESS_KEY_ID":          func(s *cephv1.BackupS3Spec) { s.SecretName = "ca" },
		"the Secret s3 has no certificate": func(s *cephv1.BackupS3Spec) { s.CABundleSecretName = "s3" },
		"unknown authority":                func(s *cephv1.BackupS3Spec) { s.CABundleSecretName = "" },
	} {
		t.Run(want, func(t *testing.T) {
			f := newFixture(t)
			change(&f.cluster.Spec.Backup.S3)
			f.Expect(f.after(0)).To(failedWith(want))
			f.Expect(f.uploads()).To(BeEmpty())
		})
	}
}

func TestNoBackupStarts(t *testing.T) {
	dryRun := audit.Log{Expected: func(audit.Action) {}}
	for name, change := range map[string]func(*fixture){
		"before the first quorum": func(f *fixture) { f.cluster.Status.FirstQuorum = nil },
		"during a recovery":       func(f *fixture) { f.cluster.Status.Recovery = &cephv1.RecoveryStatus{} },
		"in a dry run":            func(f *fixture) { f.ctx = audit.WithLog(f.ctx, dryRun, "") },
	} {
		t.Run(name, func(t *testing.T) {
			f := newFixture(t)
			change(f)
			f.Expect(f.reconcile()).To(BeEmpty())
			f.Expect(f.isRunning()).To(BeFalse())
		})
	}
}
