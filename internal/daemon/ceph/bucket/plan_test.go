package bucket

import (
	"math/rand/v2"
	"slices"
	"strconv"
	"testing"

	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	bucketv1 "github.com/rookery-io/rookery/api/objectbucket/v1alpha1"
	"github.com/rookery-io/rookery/internal/rgwadmin"
)

const id = "obc-ns-photos-uid"

func newOBC() *bucketv1.ObjectBucketClaim {
	return &bucketv1.ObjectBucketClaim{ObjectMeta: metav1.ObjectMeta{Namespace: "ns", Name: "photos", UID: "uid"}}
}

func recordWith(policy corev1.PersistentVolumeReclaimPolicy, existing bool) *bucketv1.ObjectBucket {
	state := bucketv1.Settings{}
	state.Set(bucketv1.StateUser, id)
	state.Set(bucketv1.StateExisting, strconv.FormatBool(existing))
	return &bucketv1.ObjectBucket{Spec: bucketv1.BucketSpec{
		ReclaimPolicy: policy, AdditionalState: state, Endpoint: bucketv1.Endpoint{BucketName: "b"},
		ClaimRef: &corev1.ObjectReference{UID: "uid"},
	}}
}

func userWith(mark string) *rgwadmin.User {
	user := rgwadmin.NewUser(id, mark)
	user.SetKeys(rgwadmin.NewKeys())
	return user
}

func releaseOps(record *bucketv1.ObjectBucket, s storeState) (ops []releaseOp) {
	for _, step := range slices.Concat(planRelease(newOBC(), record, s).Sequences...) {
		ops = append(ops, step.Op)
	}
	return ops
}

func TestPlanRelease(t *testing.T) {
	own, deletes, b := userWith("claim/ns/photos"), recordWith("Delete", false), []string{"b"}
	for name, c := range map[string]struct {
		record *bucketv1.ObjectBucket
		state  storeState
		want   []releaseOp
	}{
		"Delete":           {deletes, storeState{own, b, id}, []releaseOp{destroyBucket, removeUser}},
		"Rook's user":      {deletes, storeState{userWith(""), b, id}, []releaseOp{destroyBucket, removeUser}},
		"second bucket":    {deletes, storeState{own, []string{"b", "c"}, id}, []releaseOp{destroyBucket, removeKeys}},
		"Retain":           {recordWith("Retain", false), storeState{own, b, id}, []releaseOp{removeKeys}},
		"shared":           {recordWith("Delete", true), storeState{own, nil, "x"}, []releaseOp{removeAccess, removeUser}},
		"another's bucket": {deletes, storeState{own, nil, "x"}, []releaseOp{removeUser}},
		"another's user":   {deletes, storeState{userWith("ns"), b, id}, nil},
		"already released": {deletes, storeState{}, nil},
	} {
		NewWithT(t).Expect(releaseOps(c.record, c.state)).To(Equal(c.want), name)
	}
}

func TestWhoMayRelease(t *testing.T) {
	g, obc, record := NewWithT(t), newOBC(), recordWith("Delete", false)
	g.Expect(MayRelease(obc, nil)).To(BeFalse())
	g.Expect(MayRelease(obc, record)).To(BeTrue())
	obc.UID = "restored"
	g.Expect(MayRelease(obc, record)).To(BeFalse())
	record.Spec.ClaimRef.UID = obc.UID
	g.Expect(MayRelease(obc, record)).To(BeFalse())
	obc.Status.FirstReady = new(metav1.Now())
	g.Expect(MayRelease(obc, record)).To(BeTrue())

	sharer := recordWith("Delete", true)
	g.Expect(BlocksRelease(sharer, record)).To(BeTrue())
	g.Expect(BlocksRelease(sharer, recordWith("Retain", false))).To(BeFalse())
	sharer.Status.Phase = bucketv1.PhaseReleased
	g.Expect(BlocksRelease(sharer, record)).To(BeFalse())
}

func TestBucketToAdopt(t *testing.T) {
	own := userWith("claim/ns/photos")
	for name, c := range map[string]struct {
		state storeState
		want  string
	}{
		"same name":      {storeState{user: own, userBuckets: []string{"a", "b"}}, "b"},
		"generated name": {storeState{user: own, userBuckets: []string{"a"}}, "a"},
		"ambiguous":      {storeState{user: own, userBuckets: []string{"a", "c"}}, ""},
		"another's user": {storeState{user: userWith("claim/ns/other"), userBuckets: []string{"b"}}, ""},
		"released":       {storeState{user: rgwadmin.NewUser(id, own.Owner()), userBuckets: []string{"b"}}, ""},
	} {
		NewWithT(t).Expect(bucketToAdopt(newOBC(), recordWith("Delete", false), c.state)).To(Equal(c.want), name)
	}
}

// The operator stops before or after any write. Only the OBC's own bucket may be deleted, no bucket may lose its
// owner, and in the end the user must have no keys.
func TestReleaseUnderFaults(t *testing.T) {
	for seed := range uint64(500) {
		random := rand.New(rand.NewPCG(seed, 0))
		retain, existing := random.IntN(2) == 0, random.IntN(2) == 0
		record := recordWith(map[bool]corev1.PersistentVolumeReclaimPolicy{true: "Retain", false: "Delete"}[retain], existing)
		s := storeState{user: userWith("claim/ns/photos"), bucketOwner: []string{"", id, "other"}[random.IntN(3)]}
		if s.bucketOwner == id {
			s.userBuckets = []string{"b"}
		}
		for done := false; !done; {
			done = true
			for _, op := range releaseOps(record, s) {
				if done = random.IntN(3) > 0; !done {
					break
				}
				switch {
				case op == destroyBucket && (retain || existing || s.bucketOwner != id), op == removeUser && s.bucketOwner == id:
					t.Fatalf("seed %d: step %d loses a bucket", seed, op)
				case op == destroyBucket:
					s.bucketOwner, s.userBuckets = "", nil
				case op == removeUser:
					s.user = nil
				case op == removeKeys:
					s.user.SetKeys()
				}
			}
			done = done && random.IntN(3) > 0
		}
		if s.user != nil && len(s.user.OwnKeys()) > 0 {
			t.Fatalf("seed %d: the user still has keys", seed)
		}
	}
}
