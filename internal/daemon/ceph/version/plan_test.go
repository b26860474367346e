package version

import (
	"testing"

	cephv1 "github.com/rookery-io/rookery/api/ceph/v1"
	"github.com/rookery-io/rookery/internal/ceph"
	"github.com/rookery-io/rookery/internal/daemon/ceph/identity"
	"github.com/rookery-io/rookery/internal/kube/status"
)

func TestAcceptable(t *testing.T) {
	const refused = "VersionChangeRefused"
	for _, c := range []struct {
		oldest, newest, image, reason string
		isTarget, allowUnsupported    bool
	}{
		{image: "18.2.7"},
		{image: "17.2.8", reason: "UnsupportedVersion"},
		{image: "17.2.8", allowUnsupported: true},
		{oldest: "19.2.3", newest: "19.2.3", image: "19.2.6"},
		{oldest: "20.2.4", newest: "20.2.5", image: "20.2.4"},
		{oldest: "18.2.7", newest: "18.2.7", image: "20.2.4"},
		{oldest: "20.2.4", newest: "20.2.4", image: "20.2.3", reason: refused},
		{oldest: "20.2.3", newest: "20.2.4", image: "20.2.3", isTarget: true},
		{oldest: "19.2.1", newest: "20.2.1", image: "19.2.1", reason: refused},
		{oldest: "19.2.6", newest: "19.2.6", image: "20.2.3", reason: refused},
		{oldest: "18.2.7", newest: "20.2.4", image: "21.2.0", allowUnsupported: true, reason: refused},
	} {
		var (
			stored identity.Versions
			target *cephv1.ImageVersion
			r      status.Report
			reason string
		)
		stored.Oldest, _ = ceph.ParseVersion(c.oldest)
		stored.Newest, _ = ceph.ParseVersion(c.newest)
		found := cephv1.ImageVersion{Image: "ceph", Version: c.image}
		if c.isTarget {
			target = &found
		}
		ok := acceptable(found, target, stored, c.allowUnsupported, &r)
		if len(r.Findings) > 0 {
			reason = r.Findings[0].Reason
		}
		if ok != (c.reason == "") || reason != c.reason {
			t.Errorf("%+v: accepted is %t, and the reason is %q", c, ok, reason)
		}
	}
}
