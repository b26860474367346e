package envtest

import (
	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"

	edgefsv1 "github.com/rookery-io/rookery/api/edgefs/v1"
	"github.com/rookery-io/rookery/internal/kube"
	. "github.com/rookery-io/rookery/test/kit"
)

var _ = Describe("An EdgeFS service", Label("edgefs"), func() {
	It("follows its own edits and its Cluster's, and is deleted without the operator (fault 16)", func() {
		s, cluster := readyEdge(`storage: {useAllNodes: true}`)
		s3 := create(&edgefsv1.S3{ObjectMeta: s.meta("a")}, `{instances: 2, sslCertificateRef: tls}`)
		Eventually(Condition(s3, "Ready")).Should(ContainAll("False SecretMissing", "tls", "sslkey"))
		Create(&corev1.Secret{ObjectMeta: s.meta("tls"), StringData: map[string]string{"sslkey": "k", "sslcert": "c"}})
		AwaitReady(s3)
		service := &corev1.Service{ObjectMeta: s.meta("rook-edgefs-s3-a")}
		Patch(s3, `{"spec":{"port":80,"serviceType":"NodePort","externalPort":30080}}`)
		AwaitReady(s3)
		Expect(Read(service).Spec.Ports).
			To(And(HaveLen(3), ContainElement(And(HaveField("Port", int32(80)), HaveField("NodePort", int32(30080))))))
		s.expectIdle(s3)
		Patch(s3, `{"spec":{"externalPort":81}}`)
		Eventually(Condition(s3, "Stalled")).Should(ContainAll("True RefusedByKubernetes", "81"))
		Patch(s3, `{"spec":{"serviceType":"ClusterIP"}}`)
		AwaitReady(s3)
		Expect(Condition(s3, "FieldsIgnored")()).To(ContainAll("spec.externalPort has no effect"))

		Patch(cluster, `{"spec":{"serviceAccount":"other","useHostLocalTime":true,"network":{"provider":"host"}}}`)
		Eventually(func() corev1.PodSpec { return s.deployment(service.Name).Spec.Template.Spec }).Should(And(
			HaveField("ServiceAccountName", "other"), HaveField("HostNetwork", true),
			HaveField("Volumes", ContainElement(HaveField("Name", "host-local-time")))))
		Expect(op.Stop()).To(Succeed())
		DeferCleanup(func() { restartOperator(nil) })
		Expect(API.Delete(ctx, s3)).To(Succeed())
		Eventually(Exists(service)).Should(BeFalse())
		Eventually(s.deployments).Should(ConsistOf("rook-edgefs-mgr", "rookery-edgefs-health"))
	})

	It("of every kind gets its annotations, network, account and cache size, "+
		"and stops with its Cluster (fault 17)", func() {
		s, cluster := readyEdge(
			`serviceAccount: own, network: {provider: multus, selectors: {server: "fast@net1"}}, storage: {useAllNodes: true}`)
		services := []edgefsv1.Service{&edgefsv1.NFS{}, &edgefsv1.SMB{}, &edgefsv1.S3{}, &edgefsv1.S3X{}, &edgefsv1.SWIFT{},
			&edgefsv1.ISCSI{}, &edgefsv1.ISGW{}}
		for _, obj := range services {
			obj.SetNamespace(s.name)
			obj.SetName("a")
			create(obj, `{instances: 1, annotations: {k: v}, chunkCacheSize: 1Mi, %s}`,
				map[string]string{"ISGW": `direction: send, remoteURL: "ccow://b"`}[kube.KindOf(obj)])
		}
		for _, obj := range services {
			AwaitReady(obj)
			pod := s.deployment(edgefsv1.ObjectName(kube.KindOf(obj), "a")).Spec.Template
			Expect(pod.Annotations).To(Equal(map[string]string{
				"k": "v", "k8s.v1.cni.cncf.io/networks": "fast@net1",
				"rookery.io/targets-hash": Read(cluster).Status.Shared.TargetsHash,
			}))
			Expect(pod.Spec.ServiceAccountName).To(Equal("own"))
			Expect(variables(pod.Spec.Containers[0])).
				To(And(HaveKeyWithValue("CCOW_MEMORY_LIMIT", "1048576"), HaveKeyWithValue("CCOW_SVCNAME", "a")))
		}
		s.expectIdle(services[0], services[1], services[3], services[6])
		deleteEdge(cluster)
		Eventually(s.deployments).Should(BeEmpty())
		Eventually(Condition(services[0], "Ready")).Should(ContainAll("False NoCluster"))
	})
})
