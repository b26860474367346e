package rgwadmin

import (
	"io"
	"net/http"
	"sync/atomic"
	"testing"

	. "github.com/onsi/gomega"

	"github.com/rookery-io/rookery/internal/audit"
)

func TestWritesAreDescribedWithoutKeysAndSkippedInADryRun(t *testing.T) {
	for dryRun, wantSent := range map[bool]int{false: 5, true: 0} {
		g := NewWithT(t)
		var sent atomic.Int32
		c := serve(t, func(w http.ResponseWriter, req *http.Request) {
			if req.URL.Path == "/refused" {
				w.WriteHeader(http.StatusForbidden)
			} else if req.Method != http.MethodGet {
				sent.Add(1)
			}
			_, _ = io.WriteString(w, `{"data":{"owner":"u"}}`)
		})
		var described []string
		describe := func(w audit.Write) { described = append(described, w.Description) }
		ctx := audit.WithHook(t.Context(), describe)
		user, keys := NewUser("u", "ns"), NewKeys()
		user.SetKeys(keys)
		g.Expect(c.CreateBucket(ctx, "refused", keys)).NotTo(Succeed())

		if dryRun {
			ctx = audit.WithHook(audit.WithLog(t.Context(), audit.Log{Expected: func(audit.Action) {}}, ""), describe)
		}
		g.Expect(c.BucketOwner(ctx, "b")).To(Equal("u"))
		g.Expect([]error{
			c.SaveUser(ctx, user), c.CreateBucket(ctx, "b", keys), c.SetAccess(ctx, "b", "guest", true),
			c.DestroyBucket(ctx, "b"), c.RemoveUser(ctx, "u"),
		}).To(HaveEach(Succeed()))
		g.Expect(described).To(Equal([]string{
			"save user u", "create bucket b", "give user guest access to bucket b", "delete bucket b", "delete user u",
		}))
		g.Expect(sent.Load()).To(BeEquivalentTo(wantSent))
	}
}
