package edgefs

import (
	"maps"
	"slices"
	"testing"

	. "github.com/onsi/gomega"
	"k8s.io/apimachinery/pkg/runtime"
	clientgoscheme "k8s.io/client-go/kubernetes/scheme"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/client/fake"

	edgefsv1 "github.com/rookery-io/rookery/api/edgefs/v1"
	"github.com/rookery-io/rookery/internal/kube"
	"github.com/rookery-io/rookery/internal/kube/disks"
	"github.com/rookery-io/rookery/internal/kube/pass"
	"github.com/rookery-io/rookery/internal/kube/status"
)

func newAPI(t *testing.T, objects ...client.Object) client.WithWatch {
	scheme, groups := runtime.NewScheme(), runtime.NewSchemeBuilder(clientgoscheme.AddToScheme, edgefsv1.AddToScheme)
	NewWithT(t).Expect(groups.AddToScheme(scheme)).To(Succeed())
	return fake.NewClientBuilder().WithScheme(scheme).WithObjects(objects...).Build()
}

func newEnv(api client.Client) *Env {
	k, no := &kube.Client{Client: api, Live: api}, func() bool { return false }
	return &Env{
		Frame: pass.Frame{Kube: k}, Reservations: &disks.Registry{Kube: k, Namespace: "operator"},
		AllowLoopDevices: no, HostPathsNeedPrivilege: no,
	}
}

func TestEveryKindHasItsOwnReconciler(t *testing.T) {
	g, table := NewWithT(t), reconcilers(newEnv(newAPI(t)))
	var names []string
	for _, kind := range edgefsv1.Kinds() {
		names = append(names, kube.KindOf(kind.Object))
	}
	g.Expect(slices.Collect(maps.Keys(table))).To(ConsistOf(names))
	for i, kind := range edgefsv1.Kinds() {
		converge := func() { table[names[i]].convergeAny(t.Context(), kind.Object, &status.Report{}) }
		g.Expect(converge).NotTo(Panic(), "the reconciler of %s is for another kind", names[i])
	}
}

func TestConvergeValidatesFirst(t *testing.T) {
	var r status.Report
	Converge(t.Context(), newEnv(newAPI(t)), &edgefsv1.Cluster{}, &r)
	NewWithT(t).Expect(r.Findings).To(HaveEach(HaveField("Reason", "InvalidSpec")))
}
