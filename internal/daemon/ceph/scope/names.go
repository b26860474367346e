package scope

import (
	"strconv"

	corev1 "k8s.io/api/core/v1"

	cephv1 "github.com/rookery-io/rookery/api/ceph/v1"
)

// Labels and object names that users' tools rely on.
const (
	LabelApp        = "app"
	LabelCluster    = "rook_cluster"
	LabelDaemonID   = "ceph_daemon_id"
	LabelDaemonType = "ceph_daemon_type"
	// LabelChild has the daemon type on the objects of a child resource.
	LabelChild = "rookery.io/child"

	// OverrideConfigMap contains the administrator's ceph.conf.
	OverrideConfigMap = "rook-config-override"
	// ConnectionSecret contains the mons' addresses. Daemons read it each time they start.
	ConnectionSecret = "rook-ceph-config"
	// KeyCephConf has the same addresses as a ceph.conf, for a daemon that reads them again while it runs.
	KeyCephConf = "ceph.conf"

	SecretType corev1.SecretType = "kubernetes.io/rook"
)

// CoreTypes lists the daemon types of the CephCluster itself, in the order in which they are restarted.
func CoreTypes() []cephv1.Component {
	return []cephv1.Component{cephv1.ComponentMon, cephv1.ComponentMgr, cephv1.ComponentOSD}
}

// Name identifies a daemon.
type Name struct {
	Type cephv1.Component
	ID   string
}

// NameFromLabels returns the daemon that a Deployment, pod or Service belongs to.
func NameFromLabels(labels map[string]string) Name {
	return Name{Type: cephv1.Component(labels[LabelDaemonType]), ID: labels[LabelDaemonID]}
}

// OSDName names the OSD with an id.
func OSDName(id int) Name { return Name{Type: cephv1.ComponentOSD, ID: strconv.Itoa(id)} }

// String is the name that Ceph uses, such as osd.3.
func (n Name) String() string { return string(n.Type) + "." + n.ID }

// App is the value of the daemon's app label.
func (n Name) App() string { return "rook-ceph-" + string(n.Type) }

// Deployment is the name of the daemon's Deployment.
func (n Name) Deployment() string {
	switch n.Type {
	case cephv1.ComponentRGW:
		return n.App() + "-" + n.ID + "-a"
	case cephv1.ComponentFSMirror:
		return n.App()
	default:
		return "rook-ceph-" + string(n.Type) + "-" + n.ID
	}
}

// Letters returns the id of the daemon at an index: a to z, then aa, ab and so on.
func Letters(index int) string {
	const alphabet = "abcdefghijklmnopqrstuvwxyz"
	letter := string(alphabet[index%len(alphabet)])
	if index < len(alphabet) {
		return letter
	}
	return Letters(index/len(alphabet)-1) + letter
}

// LetterIndex is the inverse of Letters.
func LetterIndex(id string) int {
	index := 0
	for _, letter := range id {
		index = 26*index + int(letter-'a') + 1
	}
	return index - 1
}
