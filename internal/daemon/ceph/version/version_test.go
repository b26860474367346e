package version

import (
	"testing"

	"github.com/rookery-io/rookery/internal/ceph"
	"github.com/rookery-io/rookery/internal/daemon/ceph/identity"
)

func TestChangeObjection(t *testing.T) {
	// The oldest and the newest version of the data, then the image's.
	for change, allowed := range map[[3]string]bool{
		{"", "", "18.2.7"}: true, {"19.2.3", "19.2.3", "19.2.6"}: true, {"20.2.4", "20.2.5", "20.2.4"}: true, {"18.2.7", "18.2.7", "20.2.4"}: true,
		{"20.2.4", "20.2.4", "20.2.3"}: false, {"19.2.1", "20.2.1", "19.2.1"}: false, {"19.2.6", "19.2.6", "20.2.3"}: false, {"18.2.7", "20.2.4", "21.2.0"}: false,
	} {
		var v [3]ceph.Version
		for i := range v {
			v[i], _ = ceph.ParseVersion(change[i])
		}
		if why := changeObjection(identity.Versions{Oldest: v[0], Newest: v[1]}, v[2]); (why == "") != allowed {
			t.Errorf("%v: the objection is %q", change, why)
		}
	}
}
