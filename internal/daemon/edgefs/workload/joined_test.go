package workload

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	. "github.com/onsi/gomega"
)

// daemonFiles is the part of /opt/nedge that the readiness probe reads.
type daemonFiles struct {
	*WithT
	t    *testing.T
	home string
}

func (d daemonFiles) write(name, text string, age time.Duration) {
	path, at := filepath.Join(d.home, name), time.Now().Add(-age)
	d.Expect(os.MkdirAll(filepath.Dir(path), 0o755)).To(Succeed())
	d.Expect(os.WriteFile(path, []byte(text), 0o700)).To(Succeed())
	d.Expect(os.Chtimes(path, at, at)).To(Succeed())
}

func (d daemonFiles) report(server string, state int, age time.Duration) {
	at := time.Now().Add(-age).Unix()
	d.write("var/run/stats.db", fmt.Sprintf("gauges.ccow.clengine.server.%s.__ffff_1.D|%d.0|%d\n", server, state, at), 0)
}

func (d daemonFiles) hashTable(age time.Duration, addresses ...string) {
	var text strings.Builder
	for _, address := range addresses {
		fmt.Fprintf(&text, "\t\"ip\": %q,\n", address)
	}
	d.write("var/run/flexhash.json", text.String(), age)
}

// probe returns why the daemon is not ready, or "ready".
func (d daemonFiles) probe() string {
	cmd := exec.CommandContext(d.t.Context(), "bash", "-c", strings.ReplaceAll(joinedScript, "/tmp/", d.home+"/"))
	cmd.Dir, cmd.Env = d.home, []string{"PATH=" + d.home + ":" + os.Getenv("PATH")}
	if out, err := cmd.CombinedOutput(); err != nil {
		return string(out)
	}
	return "ready"
}

func TestADaemonIsReadyOnceItIsOnlineAndHasJoined(t *testing.T) {
	d := daemonFiles{NewWithT(t), t, t.TempDir()}
	d.write("readiness.sh", "echo CCOW daemon not yet started; exit 1", 0)
	d.Expect(d.probe()).To(ContainSubstring("not yet started"))
	d.write("readiness.sh", "echo Skipping readiness probe for stub container", 0)
	d.Expect(d.probe()).To(Equal("ready"))

	d.write("readiness.sh", "true", 0)
	d.write("etc/config/nesetup.json", strings.Repeat(`{"nodeType":"target"},{"nodeType":"gateway"},`, 3), 0)
	d.write("var/run/serverid.cache", "OWN", 0)
	d.write("var/run/ccowd.ipc", "", time.Minute)
	d.report("OWN", 1, 0)
	d.hashTable(time.Hour, "a", "b", "c")
	d.Expect(d.probe()).To(ContainSubstring("has 0 of 3 targets"), "the table is that of the last run")
	d.hashTable(0, "a", "a")
	d.Expect(d.probe()).To(ContainSubstring("has 1 of 3 targets"), "both daemons are in one pod")
	d.hashTable(0, "a", "b")
	d.Expect(d.probe()).To(Equal("ready"))
	d.hashTable(0, "a")
	d.Expect(d.probe()).To(Equal("ready"), "the peers have failed since")

	d.report("OWN", 2, 0)
	d.Expect(d.probe()).To(Equal("ready"), "a read-only device still serves")
	d.report("OWN", 0, 0)
	d.Expect(d.probe()).To(ContainSubstring("no device"))
	d.report("OWN", 1, time.Minute)
	d.Expect(d.probe()).To(ContainSubstring("no device"))
	d.report("OTHER", 1, 0)
	d.Expect(d.probe()).To(ContainSubstring("no device"))
}
