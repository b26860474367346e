// Package request has what the operator and rookery-keys share: the settings of a KMS, the requests, and the form of a
// key. It imports no KMS library, because the operator never talks to a KMS.
package request

// Env is the environment variable that contains a Request, as JSON.
const Env = "ROOKERY_KEY_REQUEST"

// The files of a pod that runs rookery-keys.
const (
	KeyDir = "/rookery/luks"
	// KeyFile is the file in KeyDir that contains the key, without a newline.
	KeyFile = "key"

	// InputDir contains the Credentials of a KMS, and the files below.
	InputDir = "/rookery/kms"
	// AccountTokenFile contains the token of the pod's ServiceAccount.
	AccountTokenFile = "account-token"
	// SeedFile contains the seed of a rotation.
	SeedFile = "seed"
	// OldKeyFile contains the key that a rotation replaces, unless that key is in a KMS.
	OldKeyFile = "old-key"
	// IDFilePrefix and the name of a PVC make the name of the file with the KMIP identifier of that PVC's key.
	IDFilePrefix = "id-"

	// IDMessage and a key's KMIP identifier make the termination message of a container that has fetched that key.
	IDMessage = "KMIP identifier: "
)

// The commands of rookery-keys.
const (
	// Fetch writes a key from the KMS to KeyFile.
	Fetch = "fetch"
	// Create is Fetch for a new OSD. It first creates the key if the KMS has none.
	Create = "create"
	// Check reads keys from the KMS, and discards them.
	Check = "check"
	// Rotate replaces a key in the KMS and on an OSD's devices.
	Rotate = "rotate"
	// AddKey and RemoveKey are the steps before and after the operator replaces a key in a Secret or in the mons.
	AddKey    = "add-key"
	RemoveKey = "remove-key"
)

// Request is the input of rookery-keys. It contains no key and no credential. It is part of the OSDs' pod templates,
// so a new field must be omitted while it is empty.
type Request struct {
	FSID string `json:"fsid"`
	KMS  KMS    `json:"kms,omitzero"`
	// PVCs has the data PVCs whose keys are meant. Only Check takes more than one.
	PVCs []string `json:"pvcs,omitempty"`
	// Devices has the LUKS devices whose key is rotated.
	Devices []string `json:"devices,omitempty"`
	// OSDUUID is set instead of Devices for an OSD that has logical volumes.
	OSDUUID string `json:"osdUUID,omitempty"`
}

// KeyName is Rook's name for the key of a data PVC: in Kubernetes, in Vault and in Azure Key Vault.
func KeyName(pvc string) string { return "rook-ceph-osd-encryption-key-" + pvc }
