package common

import (
	"strconv"
	"strings"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

// Annotations that mean the same in every group.
const (
	// AnnotationProtect, set to "true", blocks the deletion of a resource.
	AnnotationProtect = "rookery.io/protect"
	// AnnotationKeepData, set to "true", lets a resource be deleted immediately without changing the stored data.
	AnnotationKeepData = "rookery.io/keep-data"
	// AnnotationPauseRollout, set to "true" on a cluster, stops the operator from restarting daemons to update them.
	AnnotationPauseRollout = "rookery.io/pause-rollout"
	// AnnotationRescanDevices on a cluster starts a new scan of every node's disks whenever its value changes.
	AnnotationRescanDevices = "rookery.io/rescan-devices"
)

// IsSet reports whether a true-or-false annotation is true.
func IsSet(obj metav1.Object, annotation string) bool {
	on, _ := strconv.ParseBool(strings.TrimSpace(obj.GetAnnotations()[annotation]))
	return on
}

// IsProtected reports whether a resource must not be deleted. Any value that is not clearly false protects it.
func IsProtected(obj metav1.Object) bool {
	value, set := obj.GetAnnotations()[AnnotationProtect]
	on, err := strconv.ParseBool(strings.TrimSpace(value))
	return set && (on || err != nil)
}
