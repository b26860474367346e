// Package common holds what the API groups share: the status, placement, the table of honoured fields and the webhooks' frame.
//
// +kubebuilder:object:generate=true
package common
