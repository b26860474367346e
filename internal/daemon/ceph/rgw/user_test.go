package rgw

import (
	"net/http"
	"net/http/httptest"
	"net/netip"
	"testing"

	. "github.com/onsi/gomega"
	"sigs.k8s.io/controller-runtime/pkg/client/fake"

	cephv1 "github.com/rookery-io/rookery/api/ceph/v1"
	"github.com/rookery-io/rookery/internal/kube"
	"github.com/rookery-io/rookery/internal/kube/status"
	"github.com/rookery-io/rookery/internal/rgwadmin"
)

func TestANamespaceThatWasNeverAllowedCausesNoRequest(t *testing.T) {
	gateway := httptest.NewServer(http.HandlerFunc(func(_ http.ResponseWriter, req *http.Request) {
		t.Errorf("the gateway got %s %s", req.Method, req.URL)
	}))
	defer gateway.Close()
	api := fake.NewClientBuilder().Build()
	user := User{Object: &cephv1.CephObjectStoreUser{}, Access: Access{
		Kube: &kube.Client{Client: api, Live: api}, Store: &cephv1.CephObjectStore{},
		Admin: &rgwadmin.Client{Address: netip.MustParseAddrPort(gateway.Listener.Addr().String())},
	}}
	user.Object.Namespace, user.Object.Name, user.Store.Namespace = "app", "alice", "ceph"

	var r status.Report
	user.Ensure(t.Context(), &r)
	NewWithT(t).Expect(r.Findings).To(ConsistOf(HaveField("Reason", "NamespaceNotAllowed")))
}
