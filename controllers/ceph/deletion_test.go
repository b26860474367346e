package ceph

import (
	"context"
	"testing"
	"time"

	. "github.com/onsi/gomega"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/client/fake"

	cephv1 "github.com/rookery-io/rookery/api/ceph/v1"
	"github.com/rookery-io/rookery/internal/kube"
	"github.com/rookery-io/rookery/internal/kube/pass"
)

func TestOnlyAResourceThatTheAPIServerStillHasIsFinalized(t *testing.T) {
	scheme := runtime.NewScheme()
	NewWithT(t).Expect(cephv1.AddToScheme(scheme)).To(Succeed())
	deleted := &cephv1.CephClient{ObjectMeta: metav1.ObjectMeta{
		Namespace: "ns", Name: "a", UID: "old", Finalizers: []string{"f"}, DeletionTimestamp: new(metav1.Now()),
	}}
	recreated := &cephv1.CephClient{ObjectMeta: metav1.ObjectMeta{Namespace: "ns", Name: "a", UID: "new"}}
	with := func(objects ...client.Object) client.Client {
		return fake.NewClientBuilder().WithScheme(scheme).WithObjects(objects...).Build()
	}
	for name, c := range map[string]struct {
		live client.Client
		want bool
	}{"present": {with(kube.Copy(deleted)), true}, "gone": {with(), false}, "recreated": {with(recreated), false}} {
		finalized := false
		finalize := func(context.Context, *cephv1.CephClient) pass.Deletion {
			finalized = true
			return pass.Deletion{Done: true}
		}
		steps := pass.Steps[*cephv1.CephClient]{Finalizer: "f", Finalize: finalize}
		frame := pass.Frame{Kube: &kube.Client{Client: with(kube.Copy(deleted)), Live: c.live}, Timeout: time.Minute}
		request := ctrl.Request{NamespacedName: client.ObjectKeyFromObject(deleted)}
		_, err := pass.Run(t.Context(), frame, steps, request, &cephv1.CephClient{})
		NewWithT(t).Expect(finalized, err).To(Equal(c.want), name)
	}
}
