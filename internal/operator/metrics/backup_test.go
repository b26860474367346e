package metrics

import (
	"testing"
	"time"

	. "github.com/onsi/gomega"
	"github.com/prometheus/client_golang/prometheus"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"sigs.k8s.io/controller-runtime/pkg/client/fake"

	cephv1 "github.com/rookery-io/rookery/api/ceph/v1"
)

func TestBackupMetricsExistBeforeTheFirstSuccess(t *testing.T) {
	g, scheme := NewWithT(t), runtime.NewScheme()
	g.Expect(cephv1.AddToScheme(scheme)).To(Succeed())
	api := fake.NewClientBuilder().WithScheme(scheme)
	for namespace, backup := range map[string]*cephv1.BackupStatus{
		"off":   nil,
		"never": {NextDue: metav1.NewTime(time.Unix(100, 0))},
		"once":  {NextDue: metav1.NewTime(time.Unix(300, 0)), LastSuccess: new(metav1.NewTime(time.Unix(200, 0)))},
	} {
		api.WithObjects(&cephv1.CephCluster{
			ObjectMeta: metav1.ObjectMeta{Namespace: namespace, Name: "ceph"}, Status: cephv1.ClusterStatus{Backup: backup},
		})
	}
	m, elected, registry := New(), make(chan struct{}), prometheus.NewRegistry()
	close(elected)
	m.Reader, m.Elected = api.Build(), elected
	m.Kinds[cephv1.GroupVersion.WithKind("CephCluster").GroupKind()] = &cephv1.CephClusterList{}
	registry.MustRegister(m)

	families, err := registry.Gather()
	g.Expect(err).NotTo(HaveOccurred())
	values := map[string]map[string]float64{}
	for _, family := range families {
		values[family.GetName()] = map[string]float64{}
		for _, metric := range family.GetMetric() {
			values[family.GetName()][metric.GetLabel()[1].GetValue()] = metric.GetGauge().GetValue()
		}
	}
	g.Expect(values["rookery_backup_due_timestamp_seconds"]).To(Equal(map[string]float64{"never": 100, "once": 300}))
	g.Expect(values["rookery_backup_last_success_timestamp_seconds"]).
		To(Equal(map[string]float64{"never": 0, "once": 200}))
}
