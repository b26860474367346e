package version

import (
	"testing"

	"github.com/rookery-io/rookery/internal/ceph"
)

func TestChangeObjection(t *testing.T) {
	for change, allowed := range map[[2]string]bool{
		{"", "18.2.7"}: true, {"19.2.3", "19.2.6"}: true, {"20.2.5", "20.2.4"}: true,
		{"20.2.4", "20.2.3"}: false, {"20.2.1", "19.2.1"}: false, {"19.2.6", "20.2.4"}: false,
	} {
		from, _ := ceph.ParseVersion(change[0])
		to, _ := ceph.ParseVersion(change[1])
		if why := changeObjection(from, to); (why == "") != allowed {
			t.Errorf("%v: the objection is %q", change, why)
		}
	}
}
