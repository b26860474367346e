package keys

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	cephv1 "github.com/rookery-io/rookery/api/ceph/v1"
	"github.com/rookery-io/rookery/internal/ceph"
	"github.com/rookery-io/rookery/internal/kube"
	"github.com/rookery-io/rookery/internal/plan"
)

const aes, aes256k = cephv1.KeyTypeAES, cephv1.KeyTypeAES256K

// account is a Ceph user with the daemon or Secret that uses its key.
type account struct {
	user
	pending string
	// inUse is the key on an OSD's disk, or the key with which a mon or mgr was started.
	inUse string
}

// world is a Ceph cluster. Its state has what the operator can read without listing the users.
type world struct {
	state
	accounts []*account
}

func newWorld() *world {
	w := &world{state: state{
		spec: &cephv1.ClusterCephxSpec{}, record: record{Generation: 1, Type: aes}, upgraded: true,
		allowed: []cephv1.KeyType{aes}, preferred: aes, service: aes,
	}}
	for _, u := range []user{
		{entity: "client.admin", kind: adminUser}, {entity: "client.bootstrap-osd", kind: bootstrapUser},
		{entity: "mgr.a", kind: monOrMgrUser}, {entity: "mgr.b", kind: monOrMgrUser}, {entity: "mon.", kind: monOrMgrUser},
		{entity: "osd.0", kind: osdUser}, {entity: "osd.1", kind: osdUser},
	} {
		u.key = ceph.NewKey(aes)
		w.accounts = append(w.accounts, &account{user: u, inUse: u.key})
	}
	w.adminKey, w.monKey = w.account("client.admin").key, w.account(monEntity).key
	return w
}

func (w *world) account(entity string) *account {
	return w.accounts[slices.IndexFunc(w.accounts, func(a *account) bool { return a.entity == entity })]
}

// keyAtRestart is the key in the Secret that a mon or mgr starts with. A mgr's Secret follows Ceph.
func (w *world) keyAtRestart(a *account) string {
	if a.entity == monEntity {
		return w.monKey
	}
	return a.key
}

func (w *world) plan() keyPlan {
	s := w.state
	s.rollingOut = s.rollingOut || slices.ContainsFunc(w.accounts, func(a *account) bool {
		return a.kind == monOrMgrUser && a.inUse != w.keyAtRestart(a)
	})
	if s.needsUsers() {
		s.pendingAdminKey = w.account("client.admin").pending
		for _, a := range w.accounts {
			s.users = append(s.users, a.user)
		}
	}
	return planKeys(s)
}

// perform does what Ceph does. If partly is true, an operation with two writes makes only the first.
func (w *world) perform(o op, partly bool) {
	switch {
	case o.verb == saveRecord:
		w.record = o.record
	case o.use == ceph.CiphersAllowed:
		w.allowed = o.types
	case o.use == ceph.CipherPreferred:
		w.preferred = o.types[0]
	case o.use == ceph.CipherService:
		w.service = o.types[0]
	case o.verb == storeMonKey:
		w.monKey = o.user.key
	case o.verb == rotateKey:
		w.account(o.user.entity).key = ceph.NewKey(o.types[0])
	case o.verb == commitPendingKey:
		w.account(o.user.entity).commit()
	default:
		a := w.account(o.user.entity)
		if a.pending == "" {
			a.pending = ceph.NewKey(w.preferred)
		}
		if !partly && a.kind == adminUser {
			w.adminKey = a.pending
		} else if !partly {
			a.inUse = a.pending
		}
	}
}

func (a *account) commit() {
	if a.pending != "" {
		a.key, a.pending = a.pending, ""
	}
}

// lockedOut describes a user that has no way to get a key that Ceph accepts, or returns "".
func (w *world) lockedOut() string {
	w.account("client.admin").inUse = w.adminKey
	waiting := 0
	for _, a := range w.accounts {
		switch {
		case !slices.Contains(w.allowed, ceph.KeyTypeOf(a.key)):
			return "the key of " + a.entity + " has a type that is not allowed"
		case a.kind == bootstrapUser, a.kind == otherUser:
		case !slices.Contains(w.allowed, ceph.KeyTypeOf(a.inUse)):
			return a.entity + " still uses a key of a type that is not allowed"
		case a.inUse == a.key, a.inUse == a.pending:
		case a.kind != monOrMgrUser:
			return a.entity + " has a key that Ceph refuses"
		default:
			// The operator can read this key from Ceph and restart the daemon, which needs the other daemons to be up.
			waiting++
		}
	}
	if waiting > 1 {
		return "several mons or mgrs have lost their keys at once"
	}
	return ""
}

func (w *world) raiseGeneration() {
	w.spec.Daemon.KeyRotationPolicy, w.spec.Daemon.KeyGeneration = "KeyGeneration", max(1, w.spec.Daemon.KeyGeneration)+1
}

// rotating starts a rotation to aes of the keys of some entities.
func rotating(entities ...string) func(*world) {
	return func(w *world) {
		w.record.Rotation = &rotation{Generation: 2, Type: aes, Old: map[string]string{}}
		for _, entity := range entities {
			w.record.Rotation.Old[entity] = kube.Hash(w.account(entity).key)
		}
	}
}

func TestPlanKeys(t *testing.T) {
	type edit = func(*world)
	keepAES := func(w *world) { w.spec.Daemon.KeyType = aes }
	rollingOut := func(w *world) { w.rollingOut = true }
	disabled := func(w *world) { w.spec.Daemon.KeyRotationPolicy = "Disabled" }
	osdDown := func(w *world) { w.account("osd.0").blocked = "it is down" }
	newType := func(w *world) { w.record.Rotation.Type, w.spec.AllowedCiphers = aes256k, w.allowed }
	oldCeph := func(w *world) { w.allowed = nil }
	allow := func(only cephv1.KeyType) edit {
		return func(w *world) {
			w.spec.AllowedCiphers, w.allowed = []cephv1.KeyType{only}, []cephv1.KeyType{aes, aes256k}
		}
	}
	for name, c := range map[string]struct {
		edits []edit
		want  string
	}{
		"nothing is due":                {[]edit{keepAES}, ""},
		"a new type skips the admin":    {nil, "RotatingKeys(6) !RotatingKeys"},
		"a new generation has all keys": {[]edit{(*world).raiseGeneration}, "RotatingKeys(7) !RotatingKeys"},
		"during a rollout":              {[]edit{rollingOut}, ""},
		"during an upgrade":             {[]edit{func(w *world) { w.upgraded = false }}, ""},
		"disabled":                      {[]edit{disabled}, "!KeysNotRotated"},
		"Ceph is too old":               {[]edit{oldCeph, (*world).raiseGeneration}, "!KeysNotRotated"},
		"one restart at a time":         {[]edit{rotating("mgr.a", "mon.", "osd.0")}, "mgr.a osd.0 !RotatingKeys"},
		"no restart during a rollout":   {[]edit{rotating("mgr.a", "osd.0"), rollingOut}, "osd.0 !RotatingKeys"},
		"the admin key waits":           {[]edit{rotating("client.admin", "osd.0")}, "osd.0 !RotatingKeys"},
		"the admin key is last":         {[]edit{rotating("client.admin")}, "client.admin !RotatingKeys"},
		"a blocked key":                 {[]edit{rotating("osd.0"), osdDown}, "!RotatingKeys"},
		"the type is no longer allowed": {[]edit{rotating("osd.0"), newType}, "KeyRotationCancelled !RotatingKeys"},
		"finished":                      {[]edit{rotating()}, "KeysRotated"},
		"not finished during a rollout": {[]edit{rotating(), rollingOut}, ""},
		"an unused cipher":              {[]edit{allow(aes)}, "CiphersChanged"},
		"a cipher in use":               {[]edit{allow(aes256k), rollingOut}, "!CipherInUse"},
	} {
		w := newWorld()
		for _, edit := range c.edits {
			edit(w)
		}
		var got []string
		p := w.plan()
		for _, step := range p.Sequences[0] {
			if started := step.Op.record.Rotation; started != nil {
				step.Action.Reason += fmt.Sprintf("(%d)", len(started.Old))
			}
			got = append(got, step.Action.Reason)
		}
		for _, steps := range p.replacements {
			got = append(got, steps[0].Op.user.entity)
		}
		for _, finding := range p.Findings {
			got = append(got, "!"+finding.Reason)
		}
		if strings.Join(got, " ") != c.want {
			t.Errorf("%s: got %q, want %q", name, got, c.want)
		}
	}
}

// editSpec makes a random change that validation accepts.
func (w *world) editSpec(random *rand.Rand) {
	if random.IntN(3) == 0 {
		w.raiseGeneration()
		return
	}
	w.spec.AllowedCiphers = [][]cephv1.KeyType{nil, {aes}, {aes256k}, {aes, aes256k}}[random.IntN(4)]
	if w.spec.Daemon.KeyType = []cephv1.KeyType{"", aes, aes256k}[random.IntN(3)]; !w.spec.Permits(w.spec.Daemon.KeyType) {
		w.spec.Daemon.KeyType = ""
	}
}

func TestARotationNeverLocksAnyoneOut(t *testing.T) {
	for seed := range uint64(300) {
		random, w, faults := rand.New(rand.NewPCG(seed, 0)), newWorld(), true
		fault := func(oneIn int) bool { return faults && random.IntN(oneIn) == 0 }
		// run reports false if a step fails, which may happen before, during or after its writes.
		run := func(steps []plan.Step[op]) bool {
			for _, step := range steps {
				if fault(10) {
					return false
				}
				partly := fault(10)
				if w.perform(step.Op, partly); w.lockedOut() != "" {
					t.Fatalf("seed %d: after %q, %s", seed, step.Action.Message, w.lockedOut())
				}
				if partly {
					return false
				}
			}
			return true
		}
		for round := range 200 {
			if faults = round < 120; fault(10) {
				w.editSpec(random)
			} else if round == 120 {
				w.spec.AllowedCiphers, w.spec.Daemon.KeyType = []cephv1.KeyType{aes256k}, aes256k
				w.raiseGeneration()
			}
			w.rollingOut = fault(8)
			for _, a := range w.accounts {
				if a.blocked = ""; fault(10) && a.kind != adminUser {
					a.blocked = "it is down"
				}
				if a.kind == monOrMgrUser && random.IntN(2) == 0 {
					a.inUse = w.keyAtRestart(a)
				} else if a.inUse == a.pending && fault(3) {
					a.commit()
				}
			}
			if p := w.plan(); run(p.Sequences[0]) {
				for _, i := range random.Perm(len(p.replacements)) {
					run(p.replacements[i])
				}
			}
		}
		done := w.record.Rotation == nil && w.record.Generation == w.spec.Daemon.KeyGeneration
		if !done || !slices.Equal(w.allowed, w.spec.AllowedCiphers) || w.service != aes256k {
			t.Fatalf("seed %d: the rotation did not converge: %+v, allowed %v", seed, w.record.Rotation, w.allowed)
		}
	}
}
