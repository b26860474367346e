package v1

import (
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	ctrl "sigs.k8s.io/controller-runtime"

	"github.com/rookery-io/rookery/api/common"
)

// Aliases of the types that all API groups share. See package [common].
// +kubebuilder:object:generate=false
//
//nolint:revive // package common documents each type
type (
	Phase              = common.Phase
	CommonStatus       = common.Status
	DeletionStatus     = common.DeletionStatus
	Placement          = common.Placement
	Support            = common.Support
	FieldRule          = common.FieldRule
	Unhonoured         = common.Unhonoured
	Resource           = common.Resource
	Checks[T Resource] = common.Checks[T]
)

// The phases and the levels of support.
const (
	PhaseProgressing = common.PhaseProgressing
	PhaseReady       = common.PhaseReady
	PhaseFailure     = common.PhaseFailure
	PhaseDeleting    = common.PhaseDeleting
	Honoured         = common.Honoured
	Unneeded         = common.Unneeded
	Ignored          = common.Ignored
	HoldsDisks       = common.HoldsDisks
	HoldsAll         = common.HoldsAll
)

// IsSet is [common.IsSet].
func IsSet(obj metav1.Object, annotation string) bool { return common.IsSet(obj, annotation) }

// IsProtected is [common.IsProtected].
func IsProtected(obj metav1.Object) bool { return common.IsProtected(obj) }

// RuleFor is [common.RuleFor].
func RuleFor(rules []FieldRule, path []string) (rule FieldRule, found bool) {
	return common.RuleFor(rules, path)
}

// FindUnhonoured is [common.FindUnhonoured].
func FindUnhonoured[T any](rules []FieldRule, spec T) []Unhonoured {
	return common.FindUnhonoured(rules, spec)
}

// ServeWebhook is [common.ServeWebhook].
func ServeWebhook[T Resource](mgr ctrl.Manager, empty T, checks Checks[T]) error {
	return common.ServeWebhook(mgr, empty, checks)
}
