package ceph

import (
	"context"
	"reflect"
	"testing"

	. "github.com/onsi/gomega"

	cephv1 "github.com/rookery-io/rookery/api/ceph/v1"
	bucketv1 "github.com/rookery-io/rookery/api/objectbucket/v1alpha1"
	"github.com/rookery-io/rookery/internal/kube/status"
)

func TestEveryKindHasItsReconciler(t *testing.T) {
	g, table := NewWithT(t), reconcilers(&Env{})
	g.Expect(table).To(HaveLen(len(cephv1.Kinds())))
	for _, kind := range cephv1.Kinds() {
		g.Expect(table).To(HaveKey(kind.Name()))
		converge := reflect.ValueOf(table[kind.Name()]).MethodByName("Converge")
		g.Expect(converge.Type().In(1)).To(Equal(reflect.TypeOf(kind.Object)))
	}
}

func TestFinalizerIsNamedAfterTheKind(t *testing.T) {
	name := row[*cephv1.CephNFS]{Reconciler: &nfsReconciler{}}.finalizer(&cephv1.CephNFS{})
	NewWithT(t).Expect(name).To(Equal("cephnfs.ceph.rook.io"))
}

// The Env has no clients, so any read or write would panic.
func TestDryRunValidatesFirst(t *testing.T) {
	g := NewWithT(t)
	var r status.Report
	g.Expect(DryRun(context.Background(), &Env{}, &bucketv1.ObjectBucket{}, &r)).To(BeFalse())
	g.Expect(DryRun(context.Background(), &Env{}, &cephv1.CephBlockPool{}, &r)).To(BeTrue())
	g.Expect(r.Findings).To(ContainElement(HaveField("Reason", "InvalidSpec")))
}
