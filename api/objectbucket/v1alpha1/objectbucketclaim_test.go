package v1alpha1

import (
	"testing"

	. "github.com/onsi/gomega"
	"sigs.k8s.io/yaml"

	cephv1 "github.com/rookery-io/rookery/api/ceph/v1"
)

func TestOBCReportsUnsupportedFields(t *testing.T) {
	g, claim := NewWithT(t), &ObjectBucketClaim{}
	g.Expect(yaml.Unmarshal([]byte(`{metadata: {labels: {app: a, bucket-notification-uploads: uploads,
  bucket-notification-b: c}},
  spec: {additionalConfig: {maxObjects: 5, maxSize: " 1Ki ", bucketPolicy: "{}", color: red}}}`), claim)).To(Succeed())
	g.Expect(claim.Unhonoured()).To(ConsistOf(
		cephv1.Unhonoured{Field: "spec.additionalConfig.color", Support: cephv1.Ignored},
		HaveField("Field", "metadata.labels.bucket-notification-b")))
	g.Expect(claim.Notifications()).To(ConsistOf("uploads"))
	g.Expect(claim.Validate()).To(ConsistOf(HaveField("Field", "spec.additionalConfig.bucketPolicy")))
	for name, want := range map[string]int64{MaxObjects: 5, MaxSize: 1024, BucketMaxSize: -1} {
		g.Expect(claim.Spec.AdditionalConfig.Limit(name)).To(Equal(want), name)
	}
}
