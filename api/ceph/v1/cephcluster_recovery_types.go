package v1

// Annotations that steer the recovery of a CephCluster.
const (
	// AnnotationRecover, set to the value of status.recovery.confirmation, starts the recovery that the status
	// describes. Any other value asks for a new plan.
	AnnotationRecover = "rookery.io/recover"
	// AnnotationRecoverWithout lists the mons and OSDs that a recovery must not use, such as "mon.b, osd.3".
	AnnotationRecoverWithout = "rookery.io/recover-without"
	// AnnotationIgnoreClusters lists the fsids of earlier clusters that a new CephCluster must not offer to recover.
	AnnotationIgnoreClusters = "rookery.io/ignore-clusters"
)

// RecoveryState says how far a recovery has come.
type RecoveryState string

// The states of a recovery.
const (
	RecoverySearching            RecoveryState = "Searching"
	RecoveryRefused              RecoveryState = "Refused"
	RecoveryAwaitingConfirmation RecoveryState = "AwaitingConfirmation"
	RecoveryRunning              RecoveryState = "Running"
)

// RecoveryStatus is present while the cluster has no usable mons, and disks with its OSDs may be left.
type RecoveryStatus struct {
	// State is Searching, Refused, AwaitingConfirmation or Running.
	State RecoveryState `json:"state"`
	// FSID identifies the cluster that would be recovered.
	FSID string `json:"fsid,omitempty"`
	// Request is the value that the annotation rookery.io/recover had when this status was written.
	Request string `json:"request,omitempty"`
	// Found describes the OSDs and the mon stores that were found.
	Found []string `json:"found,omitempty"`
	// Steps lists what the recovery does.
	Steps []string `json:"steps,omitempty"`
	// Lost lists what the recovery cannot bring back.
	Lost []string `json:"lost,omitempty"`
	// Obstacles lists why the recovery is refused.
	Obstacles []string `json:"obstacles,omitempty"`
	// Confirmation is the value for the annotation rookery.io/recover that starts this plan.
	Confirmation string `json:"confirmation,omitempty"`
}
