package kube

import (
	"context"
	"testing"

	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/client-go/tools/cache"
)

func TestTheFirstListComesInPagesWithoutManagedFields(t *testing.T) {
	g := NewWithT(t)
	var asked []string
	list := func(_ context.Context, options metav1.ListOptions) (runtime.Object, error) {
		asked = append(asked, options.ResourceVersion)
		at := metav1.ObjectMeta{Name: "a", ManagedFields: []metav1.ManagedFieldsEntry{{Manager: "kubelet"}}}
		return &corev1.PodList{Items: []corev1.Pod{{ObjectMeta: at}}}, nil
	}
	source := cache.ToListerWatcherWithContext(inPages(&cache.ListWatch{ListWithContextFunc: list}))
	for _, version := range []string{"0", "17"} {
		g.Expect(source.ListWithContext(t.Context(), metav1.ListOptions{ResourceVersion: version})).
			To(HaveField("Items", ConsistOf(HaveField("ObjectMeta", metav1.ObjectMeta{Name: "a"}))))
	}
	g.Expect(asked).To(Equal([]string{"", "17"}))
}
