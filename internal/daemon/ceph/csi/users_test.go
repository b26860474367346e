package csi

import (
	"context"
	"testing"

	. "github.com/onsi/gomega"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/client/fake"
	"sigs.k8s.io/controller-runtime/pkg/client/interceptor"

	cephv1 "github.com/rookery-io/rookery/api/ceph/v1"
	"github.com/rookery-io/rookery/internal/audit"
	"github.com/rookery-io/rookery/internal/ceph"
	"github.com/rookery-io/rookery/internal/daemon/ceph/scope"
	"github.com/rookery-io/rookery/internal/kube"
	"github.com/rookery-io/rookery/internal/kube/status"
	"github.com/rookery-io/rookery/test/fakeceph"
)

// Draining every node can take days, and the volumes are not cached.
func TestVolumesAreNotListedWhileClientsUseTheOldKeys(t *testing.T) {
	g := NewWithT(t)
	cluster := fakeceph.New("fsid", "key", ceph.Version{Major: 19}, "a")
	cluster.SetUp(fakeceph.Daemon{Type: "mon", ID: "a"}, true)
	cluster.SetSessions("a", "192.0.2.1", "client.csi-rbd-node")
	conn, err := cluster.Dial("key", nil)
	g.Expect(err).NotTo(HaveOccurred())
	k := &kube.Client{Live: interceptor.NewClient(fake.NewFakeClient(), interceptor.Funcs{
		List: func(_ context.Context, _ client.WithWatch, list client.ObjectList, _ ...client.ListOption) error {
			t.Errorf("%T was read", list)
			return nil
		},
	})}

	var r status.Report
	c := scope.NewCluster(&cephv1.CephCluster{}, scope.Operator{})
	revokeOldest(t.Context(), k, c, ceph.NewClient(conn), &userSets{Sets: []int64{1, 2}}, &r)
	g.Expect(r.Findings).To(ConsistOf(HaveField("Message", ContainSubstring("clients use them from 192.0.2.1"))))
}

func TestDryRunListsEveryRevocation(t *testing.T) {
	g := NewWithT(t)
	cluster := fakeceph.New("fsid", "key", ceph.Version{Major: 19}, "a")
	cluster.SetUp(fakeceph.Daemon{Type: "mon", ID: "a"}, true)
	conn, err := cluster.Dial("key", nil)
	g.Expect(err).NotTo(HaveOccurred())
	_, err = ceph.NewClient(conn).EnsureUser(t.Context(), "client.csi-rbd-node", ceph.Caps{"mon": "allow r"})
	g.Expect(err).NotTo(HaveOccurred())
	writes := cluster.Writes()
	var listed []string
	list := func(a audit.Action) { listed = append(listed, a.Reason+" "+a.Subject) }
	log := audit.Log{Action: list, Expected: list, Write: func(audit.Write, audit.Action) {}}
	ctx := audit.WithLog(t.Context(), log, "")

	var r status.Report
	k, c := &kube.Client{Live: fake.NewFakeClient()}, scope.NewCluster(&cephv1.CephCluster{}, scope.Operator{})
	revokeOldest(ctx, k, c, ceph.NewClient(ceph.DryRun(conn)), &userSets{Sets: []int64{1, 2, 3}}, &r)
	g.Expect(r.Findings).To(BeEmpty())
	g.Expect(listed).To(ConsistOf("KeysRevoked CSI users of set 1", "KeysRevoked CSI users of set 2"))
	g.Expect(cluster.Writes()).To(Equal(writes))
}
