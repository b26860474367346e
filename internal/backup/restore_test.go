package backup

import (
	"context"
	"slices"
	"testing"

	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/client/interceptor"

	cephv1 "github.com/rookery-io/rookery/api/ceph/v1"
	"github.com/rookery-io/rookery/internal/daemon/ceph/identity"
)

func plan(t *testing.T, api client.Client, a *Archive) *Plan {
	t.Helper()
	live, err := Observe(t.Context(), api, a)
	NewWithT(t).Expect(err).NotTo(HaveOccurred())
	return PlanRestore(a, live)
}

func restore(t *testing.T, api client.Client, a *Archive) *Plan {
	t.Helper()
	p := plan(t, api, a)
	NewWithT(t).Expect(p.Obstacles).To(BeEmpty())
	NewWithT(t).Expect(p.Apply(t.Context(), api)).To(Succeed())
	return p
}

func policyOf(t *testing.T, api client.Client, volume string) corev1.PersistentVolumeReclaimPolicy {
	t.Helper()
	return read(t, api, &corev1.PersistentVolume{ObjectMeta: named("", volume)}).Spec.PersistentVolumeReclaimPolicy
}

func liveIdentity(t *testing.T, api client.Client) *corev1.Secret {
	t.Helper()
	return read(t, api, &corev1.Secret{ObjectMeta: named("ceph", identity.SecretName)})
}

func newIdentity() *corev1.Secret {
	return identitySecret(newFSID,
		map[string]string{awaitingQuorum: "true", newestCeph: "20.2.4", "rookery.io/oldest-ceph": "20.2.4"})
}

func runningCluster(namespace, name, fsid string) *cephv1.CephCluster {
	return &cephv1.CephCluster{ObjectMeta: named(namespace, name), Status: cephv1.ClusterStatus{
		Ceph: &cephv1.CephStatus{FSID: fsid}, FirstQuorum: new(metav1.Now()),
	}}
}

func TestRestoreIntoAnEmptyKubernetes(t *testing.T) {
	g, a, api := NewWithT(t), sample(t), newAPI(t)
	p := restore(t, api, a)
	g.Expect(p.NeedsRecovery).To(BeTrue())
	g.Expect(p.Warnings).To(BeEmpty())
	g.Expect(p.Steps[len(p.Steps)-1].Kind).To(Equal("CephCluster"))
	g.Expect(liveIdentity(t, api).Data).To(Equal(a.Identity.Data))
	g.Expect(liveIdentity(t, api).Annotations).To(HaveKeyWithValue(identity.AnnotationAwaitingRecovery, ""))
	g.Expect(policyOf(t, api, "bound")).To(BeEquivalentTo("Delete"))
	g.Expect(policyOf(t, api, "released")).To(BeEquivalentTo("Retain"))
	g.Expect(policyOf(t, api, "ephemeral")).To(BeEquivalentTo("Retain"))
}

func TestRestoreReplacesTheIdentityOfANewCluster(t *testing.T) {
	g, a, empty := NewWithT(t), sample(t), newIdentity()
	empty.Labels = map[string]string{"rook_cluster": "ceph"}
	api := newAPI(t, empty.DeepCopy(), &cephv1.CephCluster{ObjectMeta: named("ceph", "renamed")})
	g.Expect(restore(t, api, a).NeedsRecovery).To(BeTrue())

	g.Expect(liveIdentity(t, api).Data).To(Equal(a.Identity.Data))
	g.Expect(liveIdentity(t, api).Annotations).
		To(Equal(map[string]string{identity.AnnotationAwaitingRecovery: newFSID, newestCeph: "18.2.0"}))
	copied := read(t, api, &corev1.Secret{ObjectMeta: named("ceph", "rook-ceph-mon-replaced-"+newFSID)})
	g.Expect(copied.Data).To(Equal(empty.Data))
	g.Expect(copied.Labels).To(BeEmpty())
	var clusters cephv1.CephClusterList
	g.Expect(api.List(t.Context(), &clusters)).To(Succeed())
	g.Expect(clusters.Items).To(HaveLen(1))
}

func TestRestoreResumesAfterEveryWrite(t *testing.T) {
	for name, existing := range map[string][]client.Object{"empty": nil, "new identity": {newIdentity()}} {
		t.Run(name, func(t *testing.T) {
			g, a, api := NewWithT(t), sample(t), newAPI(t, existing...)
			for left := plan(t, api, a).Writes(); left > 0; left-- {
				p := plan(t, api, a)
				p.Steps = p.Steps[:1+slices.IndexFunc(p.Steps, func(s Step) bool { return s.Action != Keep })]
				g.Expect(p.Apply(t.Context(), api)).To(Succeed())
				g.Expect(plan(t, api, a)).To(And(
					WithTransform((*Plan).Writes, Equal(left-1)), HaveField("NeedsRecovery", true)))
			}
			g.Expect(liveIdentity(t, api).Data).To(Equal(a.Identity.Data))
			g.Expect(policyOf(t, api, "bound")).To(BeEquivalentTo("Delete"))
		})
	}
}

func TestRestoreLeavesARunningClustersIdentity(t *testing.T) {
	g, rotated := NewWithT(t), identitySecret(oldFSID, nil)
	consumer := runningCluster("consumer", "ceph", oldFSID)
	consumer.Spec.External.Enable = true
	api := newAPI(t, rotated.DeepCopy(), runningCluster("ceph", "ceph", oldFSID), consumer)
	g.Expect(restore(t, api, sample(t)).NeedsRecovery).To(BeFalse())
	g.Expect(liveIdentity(t, api).Data).To(Equal(rotated.Data))
	g.Expect(liveIdentity(t, api).Annotations).To(BeEmpty())
}

func TestAnExternalClusterKeepsItsMonsAndNeedsNoRecovery(t *testing.T) {
	g, api, imported := NewWithT(t), newAPI(t), identitySecret(oldFSID, nil)
	delete(imported.Data, "mon-secret")
	a, err := collect(t, imported, func(c *cephv1.CephCluster) { c.Spec.External.Enable = true })
	g.Expect(err).NotTo(HaveOccurred())
	g.Expect(restore(t, api, a).NeedsRecovery).To(BeFalse())
	g.Expect(liveIdentity(t, api).Annotations).To(BeEmpty())
	read(t, api, &corev1.ConfigMap{ObjectMeta: named("ceph", identity.EndpointsConfigMap)})
}

func TestRestoreRefusesANewClustersPVCInThePlaceOfAnOSDs(t *testing.T) {
	g, a := NewWithT(t), sample(t)
	pvc := func(name string) *corev1.PersistentVolumeClaim {
		claim := &corev1.PersistentVolumeClaim{ObjectMeta: named("ceph", name)}
		claim.SetGroupVersionKind(coreKind(kindClaim))
		claim.Labels = map[string]string{labelPlaceInSet: "set-data-0"}
		return claim
	}
	a.Claims = append(a.Claims, pvc("set-data-0-old"))
	empty := func() *corev1.Secret { return identitySecret(newFSID, map[string]string{awaitingQuorum: "true"}) }
	g.Expect(plan(t, newAPI(t, empty(), pvc("set-data-0-new")), a).Obstacles).
		To(ConsistOf(ContainSubstring("ceph/set-data-0-new of the new, empty cluster")))
	g.Expect(plan(t, newAPI(t, empty(), pvc("set-data-0-old")), a).Obstacles).To(BeEmpty())
}

func TestRestoreRefuses(t *testing.T) {
	deleting := func(obj client.Object) client.Object {
		obj.SetDeletionTimestamp(new(metav1.Now()))
		obj.SetFinalizers([]string{"example.com/hold"})
		return obj
	}
	for want, existing := range map[string]client.Object{
		"has the identity of another cluster":   identitySecret(newFSID, nil),
		"is still the CephCluster other/ceph":   runningCluster("other", "ceph", oldFSID),
		"ceph/ceph is another cluster":          runningCluster("ceph", "ceph", newFSID),
		"CephCluster ceph/ceph is being delete": deleting(runningCluster("ceph", "ceph", oldFSID)),
		"namespace ceph is terminating":         deleting(&corev1.Namespace{ObjectMeta: named("", "ceph")}),
	} {
		t.Run(want, func(t *testing.T) {
			p := plan(t, newAPI(t, existing), sample(t))
			NewWithT(t).Expect(p.Obstacles).To(ConsistOf(ContainSubstring(want)))
			NewWithT(t).Expect(p.Steps).To(BeEmpty())
		})
	}
}

func TestRestoreStopsIfTheIdentityChangesAfterThePlan(t *testing.T) {
	g, api := NewWithT(t), newAPI(t)
	p := plan(t, api, sample(t))
	g.Expect(api.Create(t.Context(), newIdentity())).To(Succeed())
	g.Expect(p.Apply(t.Context(), api)).To(MatchError(apierrors.IsAlreadyExists, "IsAlreadyExists"))

	p = plan(t, api, sample(t))
	withQuorum := liveIdentity(t, api)
	delete(withQuorum.Annotations, awaitingQuorum)
	g.Expect(api.Update(t.Context(), withQuorum)).To(Succeed())
	g.Expect(p.Apply(t.Context(), api)).To(MatchError(apierrors.IsConflict, "IsConflict"))
	g.Expect(liveIdentity(t, api).Data).To(HaveKeyWithValue("fsid", []byte(newFSID)))
}

func TestAVolumeStaysRetainedUnlessItsPVCNamesIt(t *testing.T) {
	claimOf := func(volume string) *corev1.PersistentVolumeClaim {
		return &corev1.PersistentVolumeClaim{
			ObjectMeta: named("app", "data"), Spec: corev1.PersistentVolumeClaimSpec{VolumeName: volume},
		}
	}
	released := retained(sample(t).Volumes[0])
	released.Spec.ClaimRef.UID = "deleted-since"
	for name, test := range map[string]struct {
		existing client.Object
		warning  string
	}{
		"the PVC is bound elsewhere": {claimOf("another"), "does not name its old volume bound"},
		"the PVC is pending":         {claimOf(""), "does not name its old volume bound"},
		"the volume is Released":     {released, "cannot bind"},
	} {
		t.Run(name, func(t *testing.T) {
			g, api := NewWithT(t), newAPI(t, test.existing)
			g.Expect(restore(t, api, sample(t)).Warnings).To(ConsistOf(ContainSubstring(test.warning)))
			g.Expect(policyOf(t, api, "bound")).To(BeEquivalentTo("Retain"))
		})
	}
	t.Run("the PVC is replaced after the plan", func(t *testing.T) {
		g, api := NewWithT(t), newAPI(t, claimOf("bound"))
		p := plan(t, api, sample(t))
		g.Expect(api.Delete(t.Context(), claimOf("bound"))).To(Succeed())
		g.Expect(api.Create(t.Context(), claimOf("another"))).To(Succeed())
		g.Expect(p.Apply(t.Context(), api)).To(Succeed())
		g.Expect(policyOf(t, api, "bound")).To(BeEquivalentTo("Retain"))
	})
}

func TestRestoreSaysThatTheCRDsAreMissing(t *testing.T) {
	api := interceptor.NewClient(newAPI(t), interceptor.Funcs{
		List: func(context.Context, client.WithWatch, client.ObjectList, ...client.ListOption) error {
			return &meta.NoKindMatchError{}
		},
	})
	NewWithT(t).Expect(Observe(t.Context(), api, sample(t))).Error().
		To(MatchError(ContainSubstring("install the Rookery operator and its CRDs")))
}
