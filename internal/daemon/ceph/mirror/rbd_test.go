package mirror

import (
	"testing"

	. "github.com/onsi/gomega"

	cephv1 "github.com/rookery-io/rookery/api/ceph/v1"
	"github.com/rookery-io/rookery/internal/audit"
	"github.com/rookery-io/rookery/internal/ceph"
	"github.com/rookery-io/rookery/internal/kube/status"
	"github.com/rookery-io/rookery/test/fakeceph"
)

func TestDryRunOfAPoolThatDoesNotExistYet(t *testing.T) {
	g := NewWithT(t)
	cluster := fakeceph.New("fsid", "key", ceph.Version{Major: 19}, "a")
	cluster.SetUp(fakeceph.Daemon{Type: "mon", ID: "a"}, true)
	conn, err := cluster.Dial("key", nil)
	g.Expect(err).NotTo(HaveOccurred())
	var listed []string
	list := func(a audit.Action) { listed = append(listed, a.Reason+" "+a.Subject) }
	log := audit.Log{Action: list, Expected: list, Write: func(audit.Write, audit.Action) {}}
	ctx := audit.WithLog(t.Context(), log, "")
	m := &Images{Site: Site{Client: ceph.NewClient(ceph.DryRun(conn))}, Status: &cephv1.RBDMirrorStatus{}}
	m.Level.Pool = "new"

	var r status.Report
	schedules := []cephv1.SnapshotSchedule{{Interval: "1h"}}
	m.EnsureNamespace(ctx, &cephv1.NamespaceMirroringSpec{Mode: ceph.MirrorImage, SnapshotSchedules: schedules}, &r)
	m.ensurePeers(ctx, []token{{FSID: "peer"}}, true, &r)
	g.Expect(r.Findings).To(BeEmpty())
	g.Expect(listed).To(Equal([]string{"MirroringChanged pool new", "MirroringChanged pool new", "PeerAdded pool new"}))
	g.Expect(cluster.Writes()).To(BeEmpty())
}
