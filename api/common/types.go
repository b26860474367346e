package common

import (
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

// Phase summarizes a resource's conditions in one word.
type Phase string

// The phases of every kind.
const (
	PhaseProgressing Phase = "Progressing"
	PhaseReady       Phase = "Ready"
	PhaseFailure     Phase = "Failure"
	PhaseDeleting    Phase = "Deleting"
)

// Status is the part of the status that every kind has.
type Status struct {
	// Phase is Progressing, Ready, Failure or Deleting.
	Phase Phase `json:"phase,omitempty"`
	// Message repeats the message of the Ready condition.
	Message string `json:"message,omitempty"`
	// ObservedGeneration is the metadata.generation of the spec that this status describes.
	ObservedGeneration int64 `json:"observedGeneration,omitempty"`
	// Conditions are Ready, Reconciling and Stalled, and where they apply Degraded, FieldsIgnored and DeletionIsBlocked.
	// +listType=map
	// +listMapKey=type
	Conditions []metav1.Condition `json:"conditions,omitempty"`
	// FirstReady is the time at which the resource first became Ready.
	FirstReady *metav1.Time   `json:"firstReady,omitempty"`
	Deletion   DeletionStatus `json:"deletion,omitzero"`
}

// DeletionStatus records what has blocked the deletion of the resource.
type DeletionStatus struct {
	// HeldData is true if stored data has blocked the deletion. Nothing is then destroyed without a confirmation.
	HeldData bool `json:"heldData,omitempty"`
	// Confirmation is the value to put in the annotation rookery.io/confirm-deletion. The operator issues the value once
	// nothing else blocks the deletion.
	Confirmation string `json:"confirmation,omitempty"`
}

// Placement controls which nodes the pods run on. Each field has the same meaning as in a pod spec.
type Placement struct {
	NodeAffinity              *corev1.NodeAffinity              `json:"nodeAffinity,omitempty"`
	PodAffinity               *corev1.PodAffinity               `json:"podAffinity,omitempty"`
	PodAntiAffinity           *corev1.PodAntiAffinity           `json:"podAntiAffinity,omitempty"`
	Tolerations               []corev1.Toleration               `json:"tolerations,omitempty"`
	TopologySpreadConstraints []corev1.TopologySpreadConstraint `json:"topologySpreadConstraints,omitempty"`
}
