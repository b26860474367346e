package takeover

import (
	"strings"
	"testing"

	appsv1 "k8s.io/api/apps/v1"
	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	policyv1 "k8s.io/api/policy/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/intstr"

	cephv1 "github.com/rookery-io/rookery/api/ceph/v1"
	bucketv1 "github.com/rookery-io/rookery/api/objectbucket/v1alpha1"
	"github.com/rookery-io/rookery/internal/daemon/ceph/osd"
	"github.com/rookery-io/rookery/internal/daemon/ceph/scope"
	"github.com/rookery-io/rookery/internal/daemon/ceph/workload"
	"github.com/rookery-io/rookery/internal/kube"
)

func rookMeta(app string) metav1.ObjectMeta {
	return metav1.ObjectMeta{Name: app, Labels: map[string]string{
		"rook-version": "v1.20.0", "rook.io/operator-namespace": "rook", scope.LabelApp: app,
	}}
}

func rookDeployment(daemonType string) *appsv1.Deployment {
	d := &appsv1.Deployment{ObjectMeta: rookMeta("rook-ceph-" + daemonType)}
	d.Labels[scope.LabelDaemonType] = daemonType
	d.Spec.Template.Spec.Containers = []corev1.Container{{Env: []corev1.EnvVar{{Name: "ROOK_CV_MODE", Value: "raw"}}}}
	return d
}

func TestObstacles(t *testing.T) {
	type edit = func(*state)
	label := func(key, value string) edit { return func(s *state) { s.deployments.Items[0].Labels[key] = value } }
	env := func(name, value string) edit {
		return func(s *state) {
			container := &s.deployments.Items[0].Spec.Template.Spec.Containers[0]
			container.Env = append([]corev1.EnvVar{{Name: name, Value: value}}, container.Env...)
		}
	}
	operator := func(namespace string, replicas int32) edit {
		return func(s *state) {
			s.operators.Items = []appsv1.Deployment{{
				ObjectMeta: metav1.ObjectMeta{Namespace: namespace}, Spec: appsv1.DeploymentSpec{Replicas: &replicas},
			}}
		}
	}
	operatorPod := func(s *state) {
		s.operatorPods.Items = []corev1.Pod{{ObjectMeta: metav1.ObjectMeta{Namespace: "rook"}}}
	}
	job := func(s *state) {
		s.jobs.Items = []batchv1.Job{{ObjectMeta: rookMeta("prepare"), Status: batchv1.JobStatus{Active: 1}}}
	}
	deletedOBC := func(s *state) {
		s.buckets, s.deletedOBCs = []*bucketv1.ObjectBucket{{ObjectMeta: metav1.ObjectMeta{Name: "b"}}}, []string{"b"}
		s.buckets[0].Spec.ClaimRef = &corev1.ObjectReference{Namespace: "app", Name: "photos"}
	}
	externalMons := func(s *state) { s.cluster.Spec.Mon.ExternalMonIDs = []string{"x"} }
	invalid := func(s *state) {
		s.children = []cephv1.Resource{&cephv1.CephNFS{ObjectMeta: metav1.ObjectMeta{Name: "n"}}}
	}
	for name, c := range map[string]struct {
		edits []edit
		want  string
	}{
		"Rook is stopped":      {[]edit{operator("rook", 0)}, ""},
		"Rook runs":            {[]edit{operator("rook", 1)}, StillRunning},
		"Rook is stopping":     {[]edit{operator("rook", 0), operatorPod}, StillRunning},
		"another Rook runs":    {[]edit{operator("other", 1)}, ""},
		"an unknown Rook runs": {[]edit{operator("other", 1), label("rook.io/operator-namespace", "")}, StillRunning},
		"a Job runs":           {[]edit{job}, "Job prepare is running"},
		"an unknown daemon":    {[]edit{label(scope.LabelDaemonType, "iscsi")}, "of type iscsi"},
		"a gateway":            {[]edit{label(scope.LabelDaemonType, "nvmeof")}, ""},
		"encrypted":            {[]edit{label("encrypted", "true")}, ""},
		"LVM":                  {[]edit{env("ROOK_CV_MODE", "lvm"), env("ROOK_METADATA_DEVICE", "sdb")}, ""},
		"LVM on a PVC":         {[]edit{env("ROOK_CV_MODE", "lvm"), label(osd.LabelPVC, "a")}, "LVM on a PVC"},
		"not managed":          {[]edit{label("osd-store", "seastore"), label(workload.LabelDoNotReconcile, "true")}, ""},
		"a metadata device":    {[]edit{env("ROOK_METADATA_DEVICE", "sdb")}, "metadata device"},
		"another store":        {[]edit{label("osd-store", "seastore")}, "seastore"},
		"external mons":        {[]edit{externalMons}, ""},
		"a key rotation":       {[]edit{func(s *state) { s.rotatingAdminKey = true }}, "admin key"},
		"an invalid resource":  {[]edit{invalid}, "CephNFS n is invalid"},
		"an OBC is deleted":    {[]edit{deletedOBC}, "app/photos is being deleted"},
	} {
		s := &state{cluster: &cephv1.CephCluster{}}
		s.deployments.Items = []appsv1.Deployment{*rookDeployment("osd")}
		for _, edit := range c.edits {
			edit(s)
		}
		if got := strings.Join(s.obstacles(), "; "); !strings.Contains(got, c.want) || (got == "") != (c.want == "") {
			t.Errorf("%s: got %q, want %q", name, got, c.want)
		}
	}
}

func TestOnlyRooksBudgetsJobsAndAgentsAreDeleted(t *testing.T) {
	budget := func(name string, labels map[string]string, minAvailable *intstr.IntOrString) metav1.Object {
		return &policyv1.PodDisruptionBudget{
			ObjectMeta: metav1.ObjectMeta{Name: name, Labels: labels},
			Spec:       policyv1.PodDisruptionBudgetSpec{MinAvailable: minAvailable},
		}
	}
	managed := map[string]string{kube.LabelManagedBy: kube.ManagedBy}
	for name, c := range map[string]struct {
		obj  metav1.Object
		want bool
	}{
		"Rook's exporter":            {rookDeployment("exporter"), true},
		"Rook's OSD":                 {rookDeployment("osd"), false},
		"Rook's Job":                 {&batchv1.Job{ObjectMeta: rookMeta("prepare")}, true},
		"another Job":                {&batchv1.Job{}, false},
		"Rook's budget":              {budget("rook-ceph-mon-pdb", nil, nil), true},
		"a user's budget":            {budget("database", nil, nil), false},
		"the operator's budget":      {budget("rook-ceph-mon-pdb", managed, nil), false},
		"a budget that Rook changed": {budget("rook-ceph-mon-pdb", managed, new(intstr.FromInt32(2))), true},
	} {
		if got := isObsolete(c.obj); got != c.want {
			t.Errorf("%s: got %t, want %t", name, got, c.want)
		}
	}
}
