// Package common contains what the API groups share: the status, placement, support rules and webhook logic.
//
// +kubebuilder:object:generate=true
package common
