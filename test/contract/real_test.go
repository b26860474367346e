//go:build e2e

package contract

import (
	"net/netip"
	"os"
	"os/exec"
	"testing"

	. "github.com/onsi/gomega"

	"github.com/rookery-io/rookery/internal/ceph"
	"github.com/rookery-io/rookery/internal/ceph/librados"
	"github.com/rookery-io/rookery/internal/rgwadmin"
)

// TestReal runs in the end-to-end suite's toolbox pod.
func TestReal(t *testing.T) {
	g := NewWithT(t)
	target := ceph.Target{FSID: "another", MonHost: os.Getenv("MONS"), User: "client.admin", Key: os.Getenv("KEY")}
	g.Expect(target.MonHost).NotTo(BeEmpty())
	g.Expect(librados.Dial(target)).Error().To(MatchError(ContainSubstring("the mons belong to cluster")))

	target.FSID = os.Getenv("FSID")
	conn, err := librados.Dial(target)
	g.Expect(err).NotTo(HaveOccurred())
	client := ceph.NewClient(conn)
	defer client.Close()

	contract(t, cluster{
		Client: client,
		putObject: func(pool string, object ceph.Object) error {
			return exec.CommandContext(t.Context(), "rados", "-p", pool, "-N", object.Namespace, "create", object.Name).Run()
		},
		setImage: func(pool, namespace string, exists bool) error {
			image := pool + "/" + namespace + "/image"
			if exists {
				return exec.CommandContext(t.Context(), "rbd", "create", "--size", "4M", image).Run()
			}
			return exec.CommandContext(t.Context(), "rbd", "rm", "--no-progress", image).Run()
		},
	})
}

// TestGateway runs in the objects suite's toolbox pod.
func TestGateway(t *testing.T) {
	keys := rgwadmin.Keys{Access: os.Getenv("ACCESS"), Secret: os.Getenv("SECRET")}
	gateway(t, &rgwadmin.Client{Address: netip.MustParseAddrPort(os.Getenv("GATEWAY")), Keys: keys})
}
