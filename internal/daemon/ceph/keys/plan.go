package keys

import (
	"cmp"
	"slices"

	cephv1 "github.com/rookery-io/rookery/api/ceph/v1"
	"github.com/rookery-io/rookery/internal/audit"
	"github.com/rookery-io/rookery/internal/ceph"
	"github.com/rookery-io/rookery/internal/kube"
	"github.com/rookery-io/rookery/internal/kube/status"
	"github.com/rookery-io/rookery/internal/plan"
)

const (
	monEntity        = "mon."
	cephWithRotation = "Ceph 19.2.6, 20.2.4 or later"
	// keysPerReconcile keeps a reconcile well within its deadline.
	keysPerReconcile = 32
)

// record describes the daemons' keys.
type record struct {
	Generation int64          `json:"generation"`
	Type       cephv1.KeyType `json:"type"`
	Version    string         `json:"version"`
	Rotation   *rotation      `json:"rotation,omitempty"`
}

// rotation is a rotation in progress.
type rotation struct {
	Generation int64          `json:"generation"`
	Type       cephv1.KeyType `json:"type"`
	// Old has the hash of each key that must be replaced, by entity.
	Old map[string]string `json:"old"`
}

// userKind decides how a user's key is replaced.
type userKind int

const (
	// otherUser is not part of the daemons' rotation.
	otherUser userKind = iota
	adminUser
	// monOrMgrUser gets its new key through a restart.
	monOrMgrUser
	osdUser
	// bootstrapUser is used by Jobs and by starting OSDs, which get the current key each time.
	bootstrapUser
)

type user struct {
	entity, key string
	kind        userKind
	osd         int
	// blocked says why the key cannot be replaced now. It completes the sentence "... while".
	blocked string
	// restarts names the daemons that restart when the key changes.
	restarts []string
}

// state is what is known about the keys.
type state struct {
	spec   *cephv1.ClusterCephxSpec
	record record
	// monKey and adminKey are the keys in the identity Secret.
	monKey, adminKey string
	// allowed is empty if this Ceph version has only one cipher.
	allowed            []cephv1.KeyType
	preferred, service cephv1.KeyType
	version            string

	upgraded, rollingOut bool
	// users and pendingAdminKey are read only if needsUsers is true.
	users           []user
	pendingAdminKey string
}

type verb int

const (
	saveRecord verb = iota
	setCiphers
	// storeMonKey copies the mons' key from Ceph to the identity Secret, which restarts the mons.
	storeMonKey
	// rotateKey replaces a key immediately.
	rotateKey
	// deliverPendingKey gives a second key to an OSD or to the identity Secret. Ceph accepts both keys until the commit.
	deliverPendingKey
	// commitPendingKey makes the old key invalid. Ceph also commits by itself once the pending key has been used.
	commitPendingKey
)

// op is one operation of a plan.
type op struct {
	verb   verb
	record record
	user   user
	use    ceph.CipherUse
	types  []cephv1.KeyType
}

// keyPlan has one sequence. If that succeeds, the replacements run concurrently, one sequence for each key.
type keyPlan struct {
	plan.Plan[op]
	replacements [][]plan.Step[op]
}

// needsUsers reports whether planKeys needs the list of all users, which is slow to read.
func (s *state) needsUsers() bool {
	next, _ := s.wantedRotation()
	return s.record.Rotation != nil ||
		(s.upgraded && len(s.allowed) > 0 && (s.ciphersDiffer() || (next != nil && !s.spec.Daemon.Frozen())))
}

// planKeys takes the next steps of a rotation, and makes the allowed ciphers match the spec.
func planKeys(s state) (p keyPlan) {
	p.Sequences = [][]plan.Step[op]{nil}
	switch daemon := s.spec.Daemon; {
	case s.record.Rotation != nil:
		s.planRotation(&p)
		s.planCiphers(&p)
	case !s.upgraded:
	case len(s.allowed) > 0:
		s.planStart(&p)
		s.planCiphers(&p)
	case daemon.Generation() > s.record.Generation || daemon.KeyType == cephv1.KeyTypeAES256K ||
		slices.Contains(s.spec.AllowedCiphers, cephv1.KeyTypeAES256K):
		p.Degrade("KeysNotRotated", "spec.security.cephx needs %s; change spec.cephVersion.image", cephWithRotation)
	}
	return p
}

// wantedRotation returns a rotation if the spec asks for one, or if the keys have a type that Ceph reports as a health
// error. The admin key changes only on request, because tools outside the cluster use it.
func (s *state) wantedRotation() (next *rotation, withAdmin bool) {
	spec := s.spec.Daemon
	next = &rotation{
		Generation: max(s.record.Generation, spec.Generation()), Type: cmp.Or(spec.KeyType, cephv1.KeyTypeAES256K),
		Old: map[string]string{},
	}
	if slices.Equal(s.spec.AllowedCiphers, []cephv1.KeyType{cephv1.KeyTypeAES}) {
		next.Type = cephv1.KeyTypeAES
	}
	adminTypeDiffers := spec.KeyType != "" && spec.KeyType != ceph.KeyTypeOf(s.adminKey)
	withAdmin = next.Generation > s.record.Generation || adminTypeDiffers
	if s.rollingOut || (!withAdmin && next.Type == s.record.Type) {
		return nil, false
	}
	return next, withAdmin
}

func (s *state) planStart(p *keyPlan) {
	next, withAdmin := s.wantedRotation()
	if next == nil {
		return
	}
	if s.spec.Daemon.Frozen() {
		p.Degrade("KeysNotRotated", "the daemons' keys are not changed to type %s while "+
			"spec.security.cephx.daemon.keyRotationPolicy is Disabled", next.Type)
		return
	}
	renew, why := next.Generation > s.record.Generation, "they have another type"
	if renew {
		why = "spec.security.cephx.daemon.keyGeneration was raised"
	}
	for _, u := range s.users {
		if u.kind != otherUser && (u.kind != adminUser || withAdmin) && (renew || ceph.KeyTypeOf(u.key) != next.Type) {
			next.Old[u.entity] = kube.Hash(u.key)
			p.Later = append(append(p.Later, next.keyReplaced(u)), u.restartActions()...)
		}
	}
	s.record.Rotation = next
	action := audit.New(audit.Changes, "RotatingKeys", "daemon keys", "replacing %s with keys of type %s, because %s",
		status.Count(len(next.Old), "key"), next.Type, why)
	p.Then(op{verb: saveRecord, record: s.record}, action)
	p.Later = append(p.Later, next.finished())
	p.Wait("RotatingKeys", "%s", action.Message)
	p.Poll()
}

// planRotation replaces the remaining old keys, and ends the rotation once there are none.
func (s *state) planRotation(p *keyPlan) {
	rotation := s.record.Rotation
	if why := whyNotAllow(s.spec, s.allowed, rotation.Type); why != "" {
		p.Wait("RotatingKeys", "the keys cannot be replaced, because %s", why)
		if !slices.ContainsFunc(s.users, func(u user) bool { return ceph.KeyTypeOf(u.key) == rotation.Type }) {
			// No key has been replaced yet, so the next reconcile can start the rotation that the spec now asks for.
			s.record.Rotation = nil
			p.Then(op{verb: saveRecord, record: s.record}, audit.New(audit.Changes, "KeyRotationCancelled", "daemon keys",
				"cancelled the rotation to keys of type %s, because %s", rotation.Type, why))
			p.Poll()
		}
		return
	}
	p.Poll()
	s.planAllow(p, rotation.Type, "the key rotation needs it")
	// A pending key always has the preferred type.
	planCipher(p, ceph.CipherPreferred, s.preferred, rotation.Type)
	if i := slices.IndexFunc(s.users, func(u user) bool { return u.entity == monEntity && u.key != s.monKey }); i >= 0 {
		p.Then(op{verb: storeMonKey, user: s.users[i]}, audit.Action{})
		p.Wait("RotatingKeys", "giving the mons their new key")
		return
	}
	replaced := func(u user) bool { return rotation.Old[u.entity] != kube.Hash(u.key) }
	old := slices.DeleteFunc(slices.Clone(s.users), replaced)
	if len(old) > 0 || s.rollingOut {
		s.planReplacements(p, old)
		return
	}
	planCipher(p, ceph.CipherService, s.service, rotation.Type)
	s.record = record{Generation: rotation.Generation, Type: rotation.Type, Version: s.version}
	p.Then(op{verb: saveRecord, record: s.record}, rotation.finished())
}

func (s *state) planReplacements(p *keyPlan, old []user) {
	var names []string
	rotation, restarting := s.record.Rotation, s.rollingOut
	replace := func(steps ...plan.Step[op]) { p.replacements = append(p.replacements, steps) }
	for _, u := range old {
		if u.blocked != "" {
			p.Wait("RotatingKeys", "the key of %s cannot be replaced while %s", u.entity, u.blocked)
			continue
		}
		names, p.Later = append(names, u.entity), append(p.Later, u.restartActions()...)
		deliver := plan.Step[op]{Op: op{verb: deliverPendingKey, user: u}, Action: rotation.keyReplaced(u)}
		commit := plan.Step[op]{Op: op{verb: commitPendingKey, user: u}}
		switch {
		case len(p.replacements) == keysPerReconcile,
			// The admin key is replaced last, because that ends the operator's connection.
			u.kind == adminUser && len(old) > 1,
			// A mon or mgr must restart right after its key is replaced, so no other restart may be waiting.
			u.kind == monOrMgrUser && restarting:
			p.Later = append(p.Later, deliver.Action)
		case u.kind == osdUser:
			replace(deliver, commit)
		case u.kind == adminUser && s.pendingAdminKey == s.adminKey:
			replace(commit)
		case u.kind == adminUser:
			replace(deliver)
		default:
			// A mgr that starts with a pending key crashes, because Ceph answers it with the old key.
			rotate := op{verb: rotateKey, user: u, types: []cephv1.KeyType{rotation.Type}}
			replace(plan.Step[op]{Op: rotate, Action: deliver.Action})
			restarting = restarting || u.kind == monOrMgrUser
		}
	}
	p.Later = append(p.Later, rotation.finished())
	if len(names) > 0 {
		p.Wait("RotatingKeys", "replacing the keys of %s", status.List(names))
	}
}

func (r *rotation) keyReplaced(u user) audit.Action {
	return audit.New(audit.Changes, "KeyRotated", u.entity,
		"replaced the key of %s, to rotate the daemons' keys to generation %d and type %s", u.entity, r.Generation, r.Type)
}

func (u user) restartActions() (later []audit.Action) {
	for _, daemon := range u.restarts {
		later = append(later, audit.New(audit.Restarts, "DaemonRestarted", daemon, "restart %s with its new key", daemon))
	}
	return later
}

func (r *rotation) finished() audit.Action {
	return audit.New(audit.Changes, "KeysRotated", "daemon keys",
		"finished the rotation, because all daemon keys are of generation %d and type %s", r.Generation, r.Type)
}

const fieldCiphers = "spec.security.cephx.allowedCiphers"

// whyNotAllow says why Ceph cannot be made to accept a key type, or returns "".
func whyNotAllow(spec *cephv1.ClusterCephxSpec, allowed []cephv1.KeyType, keyType cephv1.KeyType) string {
	switch {
	case slices.Contains(allowed, keyType), len(allowed) == 0 && keyType == cephv1.KeyTypeAES:
		return ""
	case len(allowed) == 0:
		return string(keyType) + " keys need " + cephWithRotation
	case !spec.Permits(keyType):
		return "the CephCluster's " + fieldCiphers + " lacks " + string(keyType)
	}
	return ""
}

func cipherAllowed(keyType cephv1.KeyType, why string) audit.Action {
	return audit.New(audit.Changes, "CiphersChanged", string(ceph.CiphersAllowed),
		"allowed the key type %s, because %s", keyType, why)
}

func (s *state) planAllow(p *keyPlan, keyType cephv1.KeyType, why string) {
	if len(s.allowed) > 0 && !slices.Contains(s.allowed, keyType) {
		s.allowed = slices.Sorted(slices.Values(append(slices.Clone(s.allowed), keyType)))
		p.Then(op{verb: setCiphers, use: ceph.CiphersAllowed, types: s.allowed}, cipherAllowed(keyType, why))
	}
}

func planCipher(p *keyPlan, use ceph.CipherUse, have, want cephv1.KeyType) {
	if have != want {
		p.Then(op{verb: setCiphers, use: use, types: []cephv1.KeyType{want}},
			audit.New(audit.Changes, "CiphersChanged", string(use), "set %s to %s, to match the new keys", use, want))
	}
}

func (s *state) wantedCiphers() []cephv1.KeyType {
	return slices.Compact(slices.Sorted(slices.Values(s.spec.AllowedCiphers)))
}

func (s *state) ciphersDiffer() bool {
	return len(s.spec.AllowedCiphers) > 0 && !slices.Equal(s.wantedCiphers(), s.allowed)
}

// planCiphers makes the allowed ciphers match the spec, but never locks out a key that exists.
func (s *state) planCiphers(p *keyPlan) {
	want := s.wantedCiphers()
	for _, keyType := range want {
		s.planAllow(p, keyType, fieldCiphers+" lists it")
	}
	if !s.ciphersDiffer() {
		return
	}
	var lockedOut []string
	for _, u := range s.users {
		if !slices.Contains(want, ceph.KeyTypeOf(u.key)) {
			lockedOut = append(lockedOut, u.entity)
		}
	}
	if len(lockedOut) > 0 {
		p.Degrade("CipherInUse", "%s is not applied, because it would lock out %s; rotate those keys first",
			fieldCiphers, status.List(lockedOut))
	} else if s.record.Rotation == nil {
		p.Then(op{verb: setCiphers, use: ceph.CiphersAllowed, types: want},
			audit.New(audit.Changes, "CiphersChanged", string(ceph.CiphersAllowed),
				"only keys of type %s may authenticate now, to match %s", want[0], fieldCiphers))
	}
}
