package identity

import (
	"maps"
	"strings"

	corev1 "k8s.io/api/core/v1"

	"github.com/rookery-io/rookery/internal/kube"
)

// SecretSummary is what a backup file and its restore need to know about an identity Secret.
type SecretSummary struct {
	FSID string
	// New is true if the mons have never formed a quorum.
	New              bool
	AwaitingRecovery bool
}

// SummarizeSecret also reads the Secret of an external cluster, and a damaged Secret.
func SummarizeSecret(secret *corev1.Secret) SecretSummary {
	_, awaiting := secret.Annotations[AnnotationAwaitingRecovery]
	return SecretSummary{
		FSID: strings.TrimSpace(string(secret.Data["fsid"])), New: secret.Annotations[annotationNew] == "true",
		AwaitingRecovery: awaiting,
	}
}

// ValidateSecret returns an error unless the Secret has the fsid and the keys of a cluster with its own mons.
func ValidateSecret(secret *corev1.Secret) error {
	_, err := parse(secret)
	return err
}

// ReplacedSecret returns the Secret of a new, empty cluster with the identity of saved, awaiting recovery. The result
// has the resource version of live.
func ReplacedSecret(live, saved *corev1.Secret) *corev1.Secret {
	next := live.DeepCopy()
	next.Data = maps.Clone(saved.Data)
	kube.Annotate(next, AnnotationAwaitingRecovery, SummarizeSecret(live).FSID)
	delete(next.Annotations, annotationNew)
	for _, key := range []string{annotationNewest, annotationOldest} {
		delete(next.Annotations, key)
		if version, ok := saved.Annotations[key]; ok {
			next.Annotations[key] = version
		}
	}
	return next
}
