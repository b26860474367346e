package owner

import (
	"context"
	"fmt"
	"testing"

	. "github.com/onsi/gomega"
	"k8s.io/apimachinery/pkg/runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/client/fake"

	cephv1 "github.com/rookery-io/rookery/api/ceph/v1"
	"github.com/rookery-io/rookery/internal/kube"
)

type fakeIndexer struct{ client.Client }

func (f fakeIndexer) IndexField(_ context.Context, obj client.Object, field string, keys client.IndexerFunc) error {
	return fake.AddIndex(f.Client, obj, field, keys)
}

// If every new resource read all the others, creating a batch would take quadratic time.
func TestRivalsLeavesOutUnrelatedResources(t *testing.T) {
	g, scheme := NewWithT(t), runtime.NewScheme()
	g.Expect(cephv1.AddToScheme(scheme)).To(Succeed())
	rival := wanting("rival", 1)
	builder := fake.NewClientBuilder().WithScheme(scheme).WithObjects(rival)
	for i := range 20 {
		unrelated := &cephv1.CephClient{}
		unrelated.Name = fmt.Sprint("unrelated-", i)
		builder.WithObjects(unrelated)
	}
	k := &kube.Client{Client: builder.Build()}
	indexed, user := &Registry{Cache: fakeIndexer{k.Client}}, Main(rival)

	g.Expect(indexed.rivals(t.Context(), k, "", user, Name{})).To(ConsistOf(HaveField("Name", "rival")))
	g.Expect(indexed.rivals(t.Context(), k, "", user, Name{Kind: "CephClient", Name: "unrelated-3"})).
		To(ContainElements(HaveField("Name", "rival"), HaveField("Name", "unrelated-3")))
	g.Expect((&Registry{}).rivals(t.Context(), k, "", user, Name{})).To(ContainElement(HaveField("Name", "rival")))
}
