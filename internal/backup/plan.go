package backup

import (
	"cmp"
	"fmt"
	"slices"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/rookery-io/rookery/internal/daemon/ceph/identity"
	"github.com/rookery-io/rookery/internal/kube"
)

// Action is what a restore does with an object.
type Action string

// The actions.
const (
	Create Action = "create"
	// Keep leaves an object that exists as it is.
	Keep Action = "keep"
	// Replace overwrites the identity of a new, empty cluster.
	Replace Action = "replace"
	// ResetPolicy gives a restored volume the reclaim policy that it had in the backup.
	ResetPolicy Action = "reset-policy"
)

// Step is one action on one object.
type Step struct {
	Action Action `json:"action"`
	Ref
	Note string `json:"note,omitempty"`

	// object is what Create and Replace write.
	object object
}

// Plan lists the steps of a restore in their order. A plan with obstacles has no steps.
type Plan struct {
	Steps     []Step   `json:"steps,omitempty"`
	Obstacles []string `json:"obstacles,omitempty"`
	// Warnings says what the user must still fix, such as a PVC that does not get its volume back.
	Warnings []string `json:"warnings,omitempty"`
	// NeedsRecovery is true if the identity awaits `kubectl rookery recover` after the steps.
	NeedsRecovery bool `json:"needsRecovery"`
}

// Writes counts the steps that change something.
func (p *Plan) Writes() (n int) {
	for _, step := range p.Steps {
		if step.Action != Keep {
			n++
		}
	}
	return n
}

// PlanRestore decides what a restore writes. The plan after any of its writes has the remaining steps.
func PlanRestore(a *Archive, live *Live) *Plan {
	p := &Plan{Obstacles: obstacles(a, live)}
	if len(p.Obstacles) > 0 {
		return p
	}
	savedClaims := map[Ref]*corev1.PersistentVolumeClaim{}
	for _, claim := range a.Claims {
		savedClaims[RefOf(claim)] = claim
	}
	var resets []Step
	for _, saved := range a.Objects() {
		volume, isVolume := saved.(*corev1.PersistentVolume)
		switch {
		case saved == a.Identity:
			p.planIdentity(a, live)
		case isVolume:
			resets = append(resets, p.planVolume(volume, savedClaims, live)...)
		case saved == a.Cluster:
			p.Steps = append(p.Steps, resets...)
			p.planCluster(a, live)
		default:
			p.createIfMissing(saved, live, "")
		}
	}
	return p
}

func obstacles(a *Archive, live *Live) (found []string) {
	add := func(format string, args ...any) { found = append(found, fmt.Sprintf(format, args...)) }
	for _, saved := range a.Namespaces {
		if namespace := live.objects[RefOf(saved)]; namespace != nil && namespace.GetDeletionTimestamp() != nil {
			add("namespace %s is terminating; wait until the namespace is gone", saved.Name)
		}
	}
	secret := find[*corev1.Secret](live, RefOf(a.Identity))
	if secret != nil {
		if id := identity.SummarizeSecret(secret); id.FSID != a.FSID() && (!id.New || a.external()) {
			add("Secret %s/%s has the identity of another cluster, %s, which may have data; restore into another "+
				"Kubernetes cluster, or delete that cluster and its identity first", secret.Namespace, secret.Name, id.FSID)
		}
	}
	for i := 0; i < len(live.osdClaims) && secret != nil && identity.SummarizeSecret(secret).New; i++ {
		claim := &live.osdClaims[i]
		if slices.ContainsFunc(a.Claims, func(saved *corev1.PersistentVolumeClaim) bool {
			return saved.Labels[labelPlaceInSet] == claim.Labels[labelPlaceInSet] &&
				(saved.Name != claim.Name || saved.Spec.VolumeName != claim.Spec.VolumeName)
		}) {
			add("the PVC %s/%s of the new, empty cluster is in the place of an OSD's PVC in the backup; delete the "+
				"CephCluster and that PVC, and restore before you apply your manifests", claim.Namespace, claim.Name)
		}
	}
	for _, cluster := range live.clusters {
		fsid := ""
		if cluster.Status.Ceph != nil {
			fsid = cluster.Status.Ceph.FSID
		}
		switch here := cluster.Namespace == a.Namespace(); {
		// Any number of external CephClusters may use a cluster.
		case !here && fsid == a.FSID() && !cluster.Spec.External.Enable && !a.external():
			add("cluster %s is still the CephCluster %s/%s, and must not run twice; delete that CephCluster first, "+
				"without a cleanupPolicy", fsid, cluster.Namespace, cluster.Name)
		case here && cluster.DeletionTimestamp != nil:
			add("the CephCluster %s/%s is being deleted; wait until the CephCluster is gone", cluster.Namespace, cluster.Name)
		case here && secret == nil && fsid != a.FSID() && cluster.Status.FirstQuorum != nil:
			add("the CephCluster %s/%s is another cluster, %s, which may have data; restore into another Kubernetes "+
				"cluster, or delete that CephCluster first", cluster.Namespace, cluster.Name, fsid)
		}
	}
	return found
}

func (p *Plan) createIfMissing(obj object, live *Live, note string) {
	step := Step{Action: Create, Ref: RefOf(obj), Note: note, object: obj}
	if live.objects[step.Ref] != nil {
		step = Step{Action: Keep, Ref: step.Ref}
	}
	p.Steps = append(p.Steps, step)
}

func (p *Plan) planIdentity(a *Archive, live *Live) {
	ref := RefOf(a.Identity)
	secret := find[*corev1.Secret](live, ref)
	if secret == nil {
		restored := a.Identity.DeepCopy()
		if p.NeedsRecovery = !a.external(); p.NeedsRecovery {
			kube.Annotate(restored, identity.AnnotationAwaitingRecovery, "")
		}
		p.createIfMissing(restored, live, "the identity of cluster "+a.FSID())
		return
	}
	id := identity.SummarizeSecret(secret)
	if id.FSID == a.FSID() {
		p.NeedsRecovery = id.AwaitingRecovery
		p.Steps = append(p.Steps, Step{Action: Keep, Ref: ref})
		return
	}
	p.NeedsRecovery = true
	p.createIfMissing(copyOfIdentity(secret), live, "a copy of the identity that is replaced")
	p.Steps = append(p.Steps, Step{
		Action: Replace, Ref: ref, object: identity.ReplacedSecret(secret, a.Identity),
		Note: fmt.Sprintf("cluster %s replaces cluster %s, which has never had a quorum", a.FSID(), id.FSID),
	})
}

// copyOfIdentity has no labels, so that the operator never takes keys from the copy.
func copyOfIdentity(secret *corev1.Secret) *corev1.Secret {
	name := identity.SecretName + "-replaced-" + identity.SummarizeSecret(secret).FSID
	copied := &corev1.Secret{
		ObjectMeta: metav1.ObjectMeta{Namespace: secret.Namespace, Name: name, Annotations: secret.Annotations},
		Type:       secret.Type, Data: secret.Data,
	}
	copied.SetGroupVersionKind(coreKind(kindSecret))
	return copied
}

// planVolume adds the step that creates a volume, and returns the step that must wait for the volume's PVC.
func (p *Plan) planVolume(
	saved *corev1.PersistentVolume, savedClaims map[Ref]*corev1.PersistentVolumeClaim, live *Live,
) (later []Step) {
	restored := retained(saved)
	ref := saved.Spec.ClaimRef
	if ref == nil || ref.UID != "" {
		p.createIfMissing(restored, live, "has no PVC, so its reclaim policy is Retain")
		return nil
	}
	claimRef := Ref{Kind: kindClaim, Namespace: ref.Namespace, Name: ref.Name}
	p.createIfMissing(restored, live, "for "+claimRef.String())

	// These are the volume and the PVC as they are once the missing objects have been created.
	volume := cmp.Or(find[*corev1.PersistentVolume](live, RefOf(saved)), restored)
	claim := cmp.Or(find[*corev1.PersistentVolumeClaim](live, claimRef), savedClaims[claimRef])
	switch {
	case claim == nil:
	case mayResetPolicy(volume, claim):
		return []Step{{Action: ResetPolicy, Ref: RefOf(saved), Note: "to " + volume.Annotations[AnnotationReclaimPolicy]}}
	case claim.Spec.VolumeName != volume.Name:
		p.Warnings = append(p.Warnings, fmt.Sprintf("%s exists and does not name its old volume %s; to use the old "+
			"volume, save any data that the PVC has now, delete the PVC and restore again", claimRef, volume.Name))
	case !areBound(volume, claim) && volume.Spec.ClaimRef != nil:
		p.Warnings = append(p.Warnings, fmt.Sprintf("%s cannot bind, because the claimRef of its volume %s names "+
			"another or an earlier PVC; if that PVC is gone, remove the volume's spec.claimRef", claimRef, volume.Name))
	}
	return nil
}

// planCluster keeps a CephCluster of any name, because a namespace can have only one.
func (p *Plan) planCluster(a *Archive, live *Live) {
	for _, cluster := range live.clusters {
		if cluster.Namespace == a.Namespace() {
			p.Steps = append(p.Steps, Step{Action: Keep, Ref: Ref{kindCluster, cluster.Namespace, cluster.Name}})
			return
		}
	}
	p.createIfMissing(a.Cluster, live, "")
}
