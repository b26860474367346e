package bucket

import (
	"testing"

	. "github.com/onsi/gomega"

	cephv1 "github.com/rookery-io/rookery/api/ceph/v1"
	bucketv1 "github.com/rookery-io/rookery/api/objectbucket/v1alpha1"
	"github.com/rookery-io/rookery/internal/kube/status"
	"github.com/rookery-io/rookery/internal/rgwadmin"
)

func TestPlanConfig(t *testing.T) {
	for name, c := range map[string]struct {
		key                          string
		allowed, shared, applied, ok bool
	}{
		"quota":                 {key: bucketv1.BucketMaxSize, applied: true, ok: true},
		"policy":                {key: bucketv1.BucketPolicy, allowed: true, applied: true, ok: true},
		"policy, not allowed":   {key: bucketv1.BucketPolicy},
		"owner of a shared one": {key: bucketv1.BucketOwner, allowed: true, shared: true},
		"lifecycle, shared":     {key: bucketv1.BucketLifecycle, allowed: true, shared: true, ok: true},
	} {
		g, obc, record := NewWithT(t), &bucketv1.ObjectBucketClaim{}, &bucketv1.ObjectBucket{}
		obc.Spec.AdditionalConfig, record.Spec.AdditionalState = bucketv1.Settings{}, bucketv1.Settings{}
		obc.Spec.AdditionalConfig.Set(c.key, "1")
		if c.shared {
			record.Spec.AdditionalState.Set(bucketv1.StateExisting, "true")
		}
		var r status.Report
		config, ok := planConfig(obc, record, func(string) bool { return c.allowed }, &r)
		g.Expect(ok).To(Equal(c.ok), name)
		g.Expect(ok && config.Text(c.key) != "").To(Equal(c.applied), name)
		g.Expect(r.Findings == nil).To(Equal(c.applied), name)
	}
}

func TestWhoMayUseAnOwner(t *testing.T) {
	keys, resource := rgwadmin.NewKeys(), &cephv1.CephObjectStoreUser{}
	resource.Annotations = map[string]string{cephv1.AnnotationAllowClaimsFrom: "web, app"}
	for name, c := range map[string]struct {
		namespace, mark string
		facts           ownerFacts
		system, may     bool
	}{
		"own":                         {namespace: "app", mark: "app", may: true},
		"another's":                   {namespace: "app", mark: "ceph"},
		"another's, from the store's": {namespace: "ceph", mark: "app"},
		"allowed by its resource":     {namespace: "app", mark: "ceph", facts: ownerFacts{resource: resource}, may: true},
		"allowed for others":          {namespace: "ap", mark: "ceph", facts: ownerFacts{resource: resource}},
		"no mark":                     {namespace: "app"},
		"no mark, from the store's":   {namespace: "ceph", may: true},
		"has its keys":                {namespace: "app", facts: ownerFacts{inSecret: keys}, may: true},
		"has its access key only":     {namespace: "app", facts: ownerFacts{inSecret: rgwadmin.Keys{Access: keys.Access}}},
		"another OBC's":               {namespace: "app", mark: "claim/app/other", facts: ownerFacts{inSecret: keys}},
		"system":                      {namespace: "ceph", system: true},
	} {
		obc, f := &bucketv1.ObjectBucketClaim{}, c.facts
		obc.Namespace, f.storeNamespace, f.user = c.namespace, "ceph", rgwadmin.NewUser("alice", c.mark)
		f.user.SetKeys(keys)
		f.user.System = c.system
		NewWithT(t).Expect(mayUseOwner(obc, f)).To(Equal(c.may), name)
	}
}

func TestPlanOwnership(t *testing.T) {
	for facts, want := range map[ownershipFacts]ownershipStep{
		{wanted: "me"}:                                                 keepOwner,
		{wanted: "me", claimed: true}:                                  refuseTaken,
		{wanted: "me", owner: "me", recorded: "me"}:                    keepOwner,
		{wanted: "me", owner: "me"}:                                    adoptBucket,
		{wanted: "me", owner: "victim"}:                                refuseTaken,
		{wanted: "me", owner: "victim", recorded: "me"}:                refuseTaken,
		{wanted: "new", owner: "victim", recorded: "me"}:               refuseTaken,
		{wanted: "new", owner: "me", recorded: "me"}:                   changeOwner,
		{wanted: "new", owner: "me", recorded: "me", hasObjects: true}: refuseObjects,
		// The change was interrupted, or an administrator has made it.
		{wanted: "new", owner: "new", recorded: "me", hasObjects: true}: keepOwner,
	} {
		NewWithT(t).Expect(planOwnership(facts)).To(Equal(want), "%+v", facts)
	}
}
