package common

import (
	"strconv"
	"strings"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

// Annotations that mean the same in every group.
const (
	// AnnotationProtect, set to "true", keeps a resource from being deleted.
	AnnotationProtect = "rookery.io/protect"
	// AnnotationPauseRollout, set to "true" on a cluster, keeps its daemons on the templates that they have.
	AnnotationPauseRollout = "rookery.io/pause-rollout"
	// AnnotationRescanDevices on a cluster makes its nodes look at their disks again whenever the value changes.
	AnnotationRescanDevices = "rookery.io/rescan-devices"
)

// IsSet reports whether one of the annotations that are switches is on.
func IsSet(obj metav1.Object, annotation string) bool {
	on, _ := strconv.ParseBool(strings.TrimSpace(obj.GetAnnotations()[annotation]))
	return on
}

// IsProtected reports whether a resource must not be deleted. A value that is not clearly "no" protects it.
func IsProtected(obj metav1.Object) bool {
	value, set := obj.GetAnnotations()[AnnotationProtect]
	on, err := strconv.ParseBool(strings.TrimSpace(value))
	return set && (on || err != nil)
}
