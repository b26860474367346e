package ceph

import (
	"testing"
	"time"

	. "github.com/onsi/gomega"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	cephv1 "github.com/rookery-io/rookery/api/ceph/v1"
)

// An API server lets no test backdate a deletion.
func TestAnOldDeletionNeedsAConfirmation(t *testing.T) {
	g := NewWithT(t)
	cluster := &cephv1.CephCluster{}
	cluster.DeletionTimestamp = new(metav1.Now())
	d := &Deletion{obj: cluster}
	g.Expect(d.Confirmed(false, "stop")).To(BeTrue())

	cluster.DeletionTimestamp = new(metav1.NewTime(time.Now().Add(-2 * time.Hour)))
	for _, guess := range []string{"", "true"} {
		cluster.Annotations = map[string]string{cephv1.AnnotationConfirmDeletion: guess}
		g.Expect(d.Confirmed(false, "stop")).To(BeFalse())
	}
	cluster.Annotations[cephv1.AnnotationConfirmDeletion] = cluster.Status.Deletion.Confirmation
	g.Expect(d.Confirmed(false, "stop")).To(BeTrue())
}
