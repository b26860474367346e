package mgr

import (
	"errors"
	"strings"
	"testing"

	. "github.com/onsi/gomega"
	"sigs.k8s.io/controller-runtime/pkg/client/fake"

	cephv1 "github.com/rookery-io/rookery/api/ceph/v1"
	"github.com/rookery-io/rookery/internal/ceph"
	"github.com/rookery-io/rookery/internal/daemon/ceph/scope"
	"github.com/rookery-io/rookery/internal/kube"
	"github.com/rookery-io/rookery/internal/kube/status"
	"github.com/rookery-io/rookery/test/fakeceph"
)

func TestUnusableModuleBlocksRestarts(t *testing.T) {
	g := NewWithT(t)
	cluster := fakeceph.New("fsid", "key", ceph.Version{Major: 19}, "a")
	cluster.SetUp(fakeceph.Daemon{Type: "mon", ID: "a"}, true)
	conn, err := cluster.Dial("key", func(request string) error {
		if strings.Contains(request, "mgr module disable") {
			return errors.New("no answer")
		}
		return nil
	})
	g.Expect(err).NotTo(HaveOccurred())
	client, k := ceph.NewClient(conn), &kube.Client{Client: fake.NewFakeClient()}
	c := scope.NewCluster(&cephv1.CephCluster{}, scope.Operator{})
	ensure := func() string {
		return Ensure(t.Context(), k, c, scope.NewSnapshot(scope.Snapshot{}), client, &status.Report{}).Incomplete
	}

	g.Expect(ensure()).To(BeEmpty())
	g.Expect(client.EnableModule(t.Context(), "rook", true)).To(Succeed())
	g.Expect(ensure()).To(ContainSubstring("cannot be disabled"))
}
