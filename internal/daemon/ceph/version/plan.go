package version

import (
	"fmt"

	cephv1 "github.com/rookery-io/rookery/api/ceph/v1"
	"github.com/rookery-io/rookery/internal/ceph"
	"github.com/rookery-io/rookery/internal/daemon/ceph/identity"
	"github.com/rookery-io/rookery/internal/kube/status"
)

// acceptable decides whether a detected image may replace the target, which may be nil. If not, it adds the reason to
// r. stored has the versions that have written the cluster's data.
func acceptable(
	found cephv1.ImageVersion, target *cephv1.ImageVersion, stored identity.Versions, allowUnsupported bool,
	r *status.Report,
) bool {
	version, err := ceph.ParseVersion(found.Version)
	if r.Failed(err) {
		return false
	}
	contains := fmt.Sprintf("the image %s contains Ceph %s", found.Image, version)
	if !version.Supported() && !allowUnsupported {
		r.Stall("UnsupportedVersion", "%s; use 18.2, 19.2 or 20.2, or set spec.cephVersion.allowUnsupported", contains)
		return false
	}
	// The target stays acceptable even if its tag has moved and some daemons run a newer version.
	if why := whyNotChange(stored, version); why != "" && (target == nil || *target != found) {
		r.Stall("VersionChangeRefused", "%s, and %s; change spec.cephVersion.image", contains, why)
		return false
	}
	return true
}

// whyNotChange says why a cluster whose data was written by some versions may not run another version, or returns "".
func whyNotChange(from identity.Versions, to ceph.Version) string {
	switch oldest := from.Oldest.Major; {
	case to.Major < from.Newest.Major:
		return fmt.Sprintf("a cluster that has run %s cannot go back to an older release", from.Newest)
	case oldest > 0 && to.Major > oldest+2:
		return fmt.Sprintf("Ceph cannot be upgraded by more than two releases from %s at once, "+
			"so finish an upgrade to %d or %d first", from.Oldest, oldest+1, oldest+2)
	case from.Newest.KeyType() == cephv1.KeyTypeAES256K && to.KeyType() != from.Newest.KeyType():
		return fmt.Sprintf("that version cannot read the aes256k keys of %s", from.Newest)
	default:
		return ""
	}
}
