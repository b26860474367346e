package envtest

import (
	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"

	. "github.com/rookery-io/rookery/test/kit"
)

var _ = Describe("A cluster's ServiceAccounts", func() {
	It("include the toolbox's, whose image pull secrets reach the daemons with no restart and "+
		"remain after it is deleted", func() {
		s, cluster := readySite()
		toolbox := &corev1.ServiceAccount{ObjectMeta: s.meta("rook-ceph-default")}
		Expect(Exists(toolbox)()).To(BeTrue())
		standard := Create(&corev1.ServiceAccount{
			ObjectMeta: s.meta("default"), ImagePullSecrets: []corev1.LocalObjectReference{{Name: "own"}},
		})
		secrets := func() []corev1.LocalObjectReference { return Read(standard).ImagePullSecrets }
		both := []corev1.LocalObjectReference{{Name: "own"}, {Name: "mirror"}}

		Patch(toolbox, `{"imagePullSecrets":[{"name":"mirror"},{"name":"own"}]}`)
		Eventually(secrets).Should(Equal(both))
		Expect(API.Delete(ctx, toolbox)).To(Succeed())
		Eventually(Exists(toolbox)).Should(BeTrue())
		s.expectIdle(cluster)
		Expect(secrets()).To(Equal(both))
		Expect(s.stops()).To(BeEmpty())
	})
})
