package v1

import metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

// KeyRotationStatus is present once the rotation of the OSDs' encryption keys has been enabled.
type KeyRotationStatus struct {
	// LastRotation is the time at which the key of an OSD was last replaced.
	LastRotation *metav1.Time `json:"lastRotation,omitempty"`
	// NextRotation is the time at which the next key is due, of those that are not due yet.
	NextRotation *metav1.Time `json:"nextRotation,omitempty"`
	// Pending is the number of OSDs whose key is due or is being replaced.
	Pending int `json:"pending,omitempty"`
	// Failures lists up to 20 OSDs whose rotation has failed. Their stored keys still open their devices.
	Failures []KeyRotationFailure `json:"failures,omitempty"`
}

// KeyRotationFailure says why the encryption key of an OSD has not been replaced.
type KeyRotationFailure struct {
	// OSD is the OSD's name, such as osd.3.
	OSD     string `json:"osd"`
	Message string `json:"message"`
}
