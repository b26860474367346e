package plugin

import (
	"bytes"
	"encoding/json"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"filippo.io/age"
	. "github.com/onsi/gomega"
	"github.com/spf13/cobra"
	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/cli-runtime/pkg/genericclioptions"
	"k8s.io/cli-runtime/pkg/genericiooptions"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/client/fake"

	cephv1 "github.com/rookery-io/rookery/api/ceph/v1"
	"github.com/rookery-io/rookery/internal/ceph"
	"github.com/rookery-io/rookery/internal/operator"
)

// backupRig runs backup and restore against a fake Kubernetes, which has a cluster in the namespace ceph at first.
type backupRig struct {
	*WithT
	api     client.WithWatch
	dir     string
	key     *age.X25519Identity
	keyFile string
}

func newBackupRig(t *testing.T) *backupRig {
	t.Helper()
	key, err := age.GenerateX25519Identity()
	r := &backupRig{WithT: NewWithT(t), dir: t.TempDir(), key: key}
	r.Expect(err).NotTo(HaveOccurred())
	r.keyFile = r.write("key", "# made by age-keygen\n"+key.String()+"\n")
	cephKey := []byte(ceph.NewKey(ceph.Version{Major: 18}.KeyType()))
	r.reset(&corev1.Namespace{ObjectMeta: metav1.ObjectMeta{Name: "ceph"}},
		&cephv1.CephCluster{ObjectMeta: metav1.ObjectMeta{Namespace: "ceph", Name: "ceph"}},
		&corev1.Secret{ObjectMeta: metav1.ObjectMeta{Namespace: "ceph", Name: "rook-ceph-mon"}, Data: map[string][]byte{
			"fsid": []byte("11111111-1111-4111-8111-111111111111"), "mon-secret": cephKey, "ceph-secret": cephKey,
		}})
	return r
}

func (r *backupRig) reset(objects ...client.Object) {
	r.api = fake.NewClientBuilder().WithScheme(operator.NewScheme()).WithObjects(objects...).Build()
}

func (r *backupRig) write(name, content string) string {
	path := filepath.Join(r.dir, name)
	r.Expect(os.WriteFile(path, []byte(content), 0o600)).To(Succeed())
	return path
}

func (r *backupRig) run(stdin string, args ...string) (stdout, stderr string, err error) {
	var out, errOut bytes.Buffer
	s := &session{
		IOStreams: genericiooptions.IOStreams{In: strings.NewReader(stdin), Out: &out, ErrOut: &errOut},
		flags:     genericclioptions.NewConfigFlags(false), api: r.api,
	}
	root := &cobra.Command{SilenceUsage: true, SilenceErrors: true}
	s.flags.AddFlags(root.PersistentFlags())
	root.PersistentFlags().VarP(&s.output, "output", "o", "")
	root.AddCommand(s.backupCommand(), s.restoreBackupCommand())
	kubeconfig := r.write("kubeconfig", `{apiVersion: v1, kind: Config, current-context: c,
contexts: [{name: c, context: {cluster: c}}], clusters: [{name: c, cluster: {server: "https://127.0.0.1:1"}}]}`)
	root.SetArgs(append(args, "--kubeconfig", kubeconfig))
	err = root.Execute()
	return out.String(), errOut.String(), err
}

func TestBackupWritesAPrivateFileAndReplacesNone(t *testing.T) {
	r, dir := newBackupRig(t), t.TempDir()
	path := filepath.Join(dir, "backup.age")
	args := []string{"backup", "-f", path, "--recipients-file", r.write("to", "# us\n\n"+r.key.Recipient().String())}
	out, _, err := r.run("", args...)
	r.Expect(err).NotTo(HaveOccurred())
	r.Expect(out).To(ContainSubstring("in namespace ceph to " + path))
	r.Expect(os.Stat(path)).To(HaveField("Mode()", os.FileMode(0o600)))

	first, err := os.ReadFile(path)
	r.Expect(err).NotTo(HaveOccurred())
	_, _, err = r.run("", args...)
	r.Expect(err).To(MatchError(ContainSubstring("exists; choose another name")))
	r.Expect(os.ReadFile(path)).To(Equal(first))
	r.Expect(os.ReadDir(dir)).To(HaveLen(1))
}

func TestRestoreShowsItsPlanAndWritesOnlyWhenConfirmed(t *testing.T) {
	r := newBackupRig(t)
	path := filepath.Join(r.dir, "backup.age")
	_, _, err := r.run("", "backup", "-f", path, "--recipient", r.key.Recipient().String())
	r.Expect(err).NotTo(HaveOccurred())
	r.reset()
	restore := func(stdin string, args ...string) (string, error) {
		out, _, err := r.run(stdin, append([]string{"restore", "-f", path, "--identity", r.keyFile}, args...)...)
		return out, err
	}
	unchanged := MatchRegexp(`create +Namespace ceph`)

	out, err := restore("yes\n")
	r.Expect(err).To(MatchError("nothing was changed"))
	r.Expect(out).To(And(unchanged, ContainSubstring("the Rookery operator is not installed")))
	r.Expect(restore("", "--yes", "-n", "other")).Error().To(MatchError(ContainSubstring("leave out --namespace")))
	r.Expect(restore("", "--yes", "--dry-run")).To(unchanged)

	const lastLine = "Run `kubectl rookery recover -n ceph` to bring the cluster back.\n"
	r.Expect(restore("ceph\n")).To(And(unchanged, HaveSuffix(lastLine)))
	r.Expect(restore("")).To(And(MatchRegexp(`keep +CephCluster ceph/ceph`), HaveSuffix(lastLine)))

	r.reset(&corev1.Secret{ObjectMeta: metav1.ObjectMeta{Namespace: "ceph", Name: "rook-ceph-mon"}})
	_, err = restore("", "--dry-run")
	r.Expect(err).To(MatchError(ContainSubstring("has the identity of another cluster")))
}

func TestBackupAndRestoreThroughAPipeWithAPassphrase(t *testing.T) {
	r := newBackupRig(t)
	file, summary, err := r.run("", "backup", "-f", "-", "--passphrase-file", r.write("a", "two words\n"), "-o", "json")
	r.Expect(err).NotTo(HaveOccurred())
	r.Expect(summary).To(ContainSubstring(`"CephCluster": 1`))

	r.reset(&appsv1.Deployment{ObjectMeta: metav1.ObjectMeta{
		Namespace: "ops", Name: "renamed",
		Labels: map[string]string{"app.kubernetes.io/name": "rookery", "control-plane": "controller-manager"},
	}})
	args := []string{"restore", "-f", "-", "--passphrase-file", r.write("b", "two words"), "-o", "json"}
	_, _, err = r.run(file, args...)
	r.Expect(err).To(MatchError(ContainSubstring("add --dry-run or --yes")))
	out, plan, err := r.run(file, append(args, "--yes")...)
	r.Expect(err).NotTo(HaveOccurred())
	r.Expect(plan).To(ContainSubstring("Secret ceph/rook-ceph-mon"))
	var result restoreResult
	r.Expect(json.Unmarshal([]byte(out), &result)).To(Succeed())
	r.Expect(result.Applied && result.NeedsRecovery).To(BeTrue())
	r.Expect(result.Steps).To(HaveLen(3))
	r.Expect(result.Warnings).To(BeEmpty())
	r.Expect(out).NotTo(ContainSubstring("ceph-secret"))
}

func TestAMisplacedKeyIsRefusedAndNotShown(t *testing.T) {
	r := newBackupRig(t)
	for want, args := range map[string][]string{
		"recipient 1: this is a private key": {"backup", "--recipient", r.key.String()},
		"this is a private key":              {"backup", "--recipients-file", r.keyFile},
		"no recipient is given":              {"backup", "--recipients-file", r.write("empty", "")},
		"put the passphrase there":           {"backup", "--passphrase-file", r.write("empty", "")},
		"--identity names: no such file":     {"restore", "--identity", r.key.String()},
		"is not an age key file":             {"restore", "--identity", r.write("cut", r.key.String()[:40])},
	} {
		r.Expect(r.run("", append(args, "-f", filepath.Join(r.dir, "backup.age"))...)).Error().
			To(MatchError(And(ContainSubstring(want), Not(ContainSubstring("AGE-SECRET")))))
	}
}
