package operator

import (
	"testing"

	. "github.com/onsi/gomega"
	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
)

func TestDeploymentsShareOnlyWhatIsEqual(t *testing.T) {
	g, s := NewWithT(t), &sharing{}
	cached := func(volume string) *corev1.Volume {
		d := &appsv1.Deployment{}
		d.Labels, d.Spec.Template.Spec.Volumes = map[string]string{"app": volume}, []corev1.Volume{{Name: volume}}
		d.Spec.Template.Spec.Containers = []corev1.Container{{
			Env:          []corev1.EnvVar{{Name: "A", Value: volume}},
			VolumeMounts: []corev1.VolumeMount{{Name: volume, MountPath: "/a"}},
		}}
		want := d.DeepCopy()
		g.Expect(s.slimDeployment(d)).To(Equal(want))
		return &d.Spec.Template.Spec.Volumes[0]
	}
	first, second, other := cached("a"), cached("a"), cached("b")
	g.Expect(first).To(And(BeIdenticalTo(second), Not(BeIdenticalTo(other))))
}
