package recovery

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	cephv1 "github.com/rookery-io/rookery/api/ceph/v1"
	"github.com/rookery-io/rookery/internal/daemon/ceph/identity"
	"github.com/rookery-io/rookery/internal/daemon/ceph/osd"
	"github.com/rookery-io/rookery/internal/daemon/ceph/scope"
	"github.com/rookery-io/rookery/internal/daemon/ceph/workload"
	"github.com/rookery-io/rookery/internal/kube"
	"github.com/rookery-io/rookery/internal/kube/status"
)

// confirmationPrefix tells a confirmation from a request for a plan.
const confirmationPrefix = "yes-"

// maxObstacles keeps the status small if every node of a large cluster has an obstacle.
const maxObstacles = 30

// facts is everything that a proposal is based on.
type facts struct {
	record *record
	// own is true if the identity is that of the cluster to recover, so that the Secrets have that cluster's keys.
	own bool
	// unusedFSID is the cluster that the operator began to create before it found the disks, or "".
	unusedFSID string
	dataDir    string
	// osds are the cluster's OSDs on the disks, and deployed has the ids of the OSDs that have a Deployment.
	osds     []osd.Found
	deployed []int
	places   []place
	// ownAddresses are the IPs of the mons that the operator runs, and readyMons counts those that have a ready pod.
	ownAddresses []string
	readyMons    int
	// unmanaged names the mons and OSDs whose Deployments have the do-not-reconcile label.
	unmanaged []string
	// multiActive names the filesystems that have more than one rank.
	multiActive []string
	// without is the list in the annotation.
	without []string
}

// place is a node or a PVC that may have mon stores.
type place struct {
	// name is the node's hostname or the PVC's name.
	name  string
	isPVC bool
	// problem says why the place cannot be searched.
	problem string
}

func (p place) String() string {
	if p.isPVC {
		return "PVC " + p.name
	}
	return "node " + p.name
}

// source is the store that a recovery adopts.
type source struct {
	store
	place place
	// node is the hostname of a node that can read the store.
	node string
}

// proposal is a plan for the administrator to confirm.
type proposal struct {
	cephv1.RecoveryStatus
	// source is nil if the store is rebuilt from the OSDs.
	source *source
	// osds are the OSDs to read.
	osds []osd.Found
}

// chooseCluster returns the fsid with the most OSDs on selected devices, of those that are not skipped, or "".
func chooseCluster(osds []osd.Found, skip func(fsid string) bool) (chosen string) {
	count := map[string]int{}
	for _, o := range osds {
		if o.Selected && !skip(o.FSID) {
			count[o.FSID]++
		}
	}
	for _, fsid := range slices.Sorted(maps.Keys(count)) {
		if count[fsid] > count[chosen] {
			chosen = fsid
		}
	}
	return chosen
}

// parseList splits an annotation at commas and blanks.
func parseList(text string) []string {
	return strings.Fields(strings.ToLower(strings.ReplaceAll(text, ",", " ")))
}

// propose decides how the cluster can be recovered. The confirmation covers everything that the administrator is told,
// so a discovery that changes the plan also stops a recovery that has begun.
func propose(f facts) (p proposal) {
	p.FSID = f.record.FSID
	f.chooseStore(&p)
	f.chooseOSDs(&p)
	f.findObstacles(&p)
	f.describeSteps(&p)
	f.describeLosses(&p)
	if p.State = cephv1.RecoveryRefused; len(p.Obstacles) > 0 {
		return p
	}
	covered := slices.Concat([]string{f.record.Nonce, p.FSID}, p.Steps, p.Lost)
	for _, o := range p.osds {
		covered = append(covered, o.UUID)
	}
	p.State, p.Confirmation = cephv1.RecoveryAwaitingConfirmation, confirmationPrefix+kube.Hash(covered)[:10]
	return p
}

func (f facts) leftOut(names ...string) bool {
	return slices.ContainsFunc(names, func(name string) bool { return slices.Contains(f.without, name) })
}

func refuse(p *proposal, format string, args ...any) {
	if text := fmt.Sprintf(format, args...); !slices.Contains(p.Obstacles, text) && len(p.Obstacles) < maxObstacles {
		p.Obstacles = append(p.Obstacles, text)
	}
}

// orWithout ends a message with the way to go on regardless.
func orWithout(name string) string {
	return fmt.Sprintf("or add %s to the annotation %s", name, cephv1.AnnotationRecoverWithout)
}

// chooseStore picks the newest store. A store that is older than an OSD would give out that OSD's epochs again.
func (f facts) chooseStore(p *proposal) {
	for _, at := range f.places {
		found := f.record.Surveys[surveyJob(at)]
		for _, s := range found.Stores {
			why := s.Problem
			switch {
			case f.leftOut("mon."+s.ID, at.name):
				why = "the annotation " + cephv1.AnnotationRecoverWithout + " lists it"
			case why == "" && s.Epoch < f.record.NewestMap.Epoch:
				why = fmt.Sprintf("its OSD map has epoch %d, and an OSD has epoch %d", s.Epoch, f.record.NewestMap.Epoch)
			}
			if why != "" {
				p.Found = append(p.Found, fmt.Sprintf("the store of mon.%s on %s, which is not used because %s", s.ID, at, why))
				continue
			}
			p.Found = append(p.Found, fmt.Sprintf("the store of mon.%s on %s, with OSD map epoch %d", s.ID, at, s.Epoch))
			if best := p.source; best == nil || cmp.Or(s.Epoch-best.Epoch, s.Commit-best.Commit) > 0 {
				p.source = &source{store: s, place: at, node: found.Node}
			}
		}
	}
	if len(p.Found) == 0 {
		p.Found = []string{"no mon store"}
	}
}

func (f facts) chooseOSDs(p *proposal) {
	var all, locked []string
	for _, o := range f.osds {
		all = append(all, o.Name+" on "+o.Place)
		switch {
		case f.leftOut(o.Name, o.UUID, o.Hostname):
		case !o.KeyMissing:
			p.osds = append(p.osds, o)
		case p.source == nil || o.Device == "":
			// A mon store has the keys of the OSDs on the nodes' disks, and never those of OSDs on PVCs.
			locked = append(locked, o.Name)
		}
	}
	p.Found = slices.Insert(p.Found, 0, status.Count(len(all), "OSD")+": "+cmp.Or(status.List(all), "none"))
	switch {
	case len(locked) > 0:
		refuse(p, "the keys of the encrypted %s are missing; restore a backup with `kubectl rookery restore`, %s",
			status.List(locked), orWithout("those OSDs"))
	case p.source == nil && len(p.osds) == 0:
		refuse(p, "there is neither a mon store nor an OSD to recover from; attach the disks to nodes that spec.storage "+
			"selects, and check spec.dataDirHostPath")
	}
}

// findObstacles refuses while any daemon of the old cluster may be running. Two sets of mons would both change the
// OSDs' maps.
func (f facts) findObstacles(p *proposal) {
	if f.dataDir == "" {
		refuse(p, "the first mon needs a directory on its node; set spec.dataDirHostPath")
	}
	if 2*f.readyMons > len(f.ownAddresses) && f.unusedFSID == "" {
		refuse(p, "most mons have ready pods, so they have a quorum; check that the operator can reach the mons")
	}
	if len(f.unmanaged) > 0 {
		refuse(p, "%s may be running, because of the label %s; run `kubectl rookery debug stop`, or remove the label",
			status.List(f.unmanaged), workload.LabelDoNotReconcile)
	}
	for _, at := range f.places {
		if at.problem != "" && !f.leftOut(at.name) {
			refuse(p, "%s may have a running daemon or a newer mon store, and %s; repair it, or delete it if it is gone for "+
				"good, %s", at, at.problem, orWithout(at.name))
		}
		found := f.record.Surveys[surveyJob(at)]
		if len(found.Busy) > 0 {
			refuse(p, "an OSD of the old cluster still runs on %s of %s; stop it, or reboot the node",
				status.List(found.Busy), at)
		}
		for _, s := range found.Stores {
			if s.Locked {
				refuse(p, "mon.%s of the old cluster still runs on %s; stop it, or reboot the node", s.ID, at)
			}
			for _, id := range slices.Sorted(maps.Keys(s.Answering)) {
				if ip := s.Answering[id]; !slices.Contains(f.ownAddresses, ip) && !f.leftOut("mon."+id) {
					refuse(p, "a Ceph daemon answers at %s, the address of the old mon.%s; stop that mon, %s if the daemon "+
						"belongs to another cluster", ip, id, orWithout("mon."+id))
				}
			}
		}
	}
}

func (f facts) describeSteps(p *proposal) {
	p.Steps = []string{
		"stop the mons and the OSDs of this CephCluster",
		"read the key and the newest OSD map of " + status.Count(len(p.osds), "OSD") + "; no disk is formatted",
	}
	if f.unusedFSID != "" {
		p.Steps = append(p.Steps, "delete the mon stores of the new cluster "+f.unusedFSID+", which has never had data")
	}
	if s := p.source; s != nil {
		p.Steps = append(p.Steps, fmt.Sprintf("copy the store of mon.%s on %s for a new mon, and give the copy that mon's "+
			"address; the old stores stay as they are", s.ID, s.place))
	} else {
		p.Steps = append(p.Steps, "build a store for a new mon from the newest OSD map, with the OSDs' keys, the keys in "+
			"this namespace's Secrets, and the filesystems that the pools name")
	}
	p.Steps = append(p.Steps,
		"store the fsid "+p.FSID+" and its keys in Secret "+identity.SecretName+", and start the new mon",
		"restart all other daemons, add mons up to spec.mon.count, and apply the other resources")
}

func (f facts) describeLosses(p *proposal) {
	p.Lost = []string{"the mons' addresses: clients must mount their volumes again"}
	known := slices.Concat(f.deployed, f.record.NewestMap.OSDs)
	if p.source != nil {
		known = append(known, p.source.OSDs...)
	}
	if missing := f.missingOSDs(known); len(missing) > 0 {
		lost := "any data that only " + status.List(missing) + " had, unless those disks come back"
		if p.source == nil {
			lost = "any data that only " + status.List(missing) + " had; those OSDs cannot join the rebuilt cluster by " +
				"themselves, so attach their disks first if you can"
		}
		p.Lost = append(p.Lost, lost)
	}
	if p.source != nil {
		return
	}
	if f.own {
		p.Lost = append(p.Lost, "the Ceph users that have no Secret in this namespace, such as those created by hand")
	} else {
		p.Lost = append(p.Lost, "all cephx keys except the OSDs': the admin, the CSI drivers and each CephClient get new "+
			"keys, unless you first run `kubectl rookery restore`")
	}
	p.Lost = append(p.Lost, "the options, config-keys, mgr modules, filesystem settings, dashboard users and mirroring "+
		"peers that no resource describes")
	for _, name := range f.multiActive {
		p.Lost = append(p.Lost, "the ranks above 0 of filesystem "+name+", which stays down until you have recovered "+
			"their journals")
	}
}

// missingOSDs names the OSDs that a map or a Deployment has, and that are left out or have no disk.
func (f facts) missingOSDs(known []int) (missing []string) {
	present := map[string]bool{}
	for _, o := range f.osds {
		if o.Name == o.UUID && !f.leftOut(o.UUID, o.Hostname) {
			// The id of an OSD on PVCs is known only once the OSD is read.
			id, read := f.record.IDs[o.UUID]
			if !read && !o.KeyMissing {
				return nil
			}
			o.Name = scope.OSDName(id).String()
		}
		present[o.Name] = present[o.Name] || !f.leftOut(o.Name, o.UUID, o.Hostname)
	}
	for _, id := range slices.Compact(slices.Sorted(slices.Values(known))) {
		if name := scope.OSDName(id).String(); !present[name] {
			missing = append(missing, name)
		}
	}
	return missing
}

// nextMonID returns an id that no folder on any node, and no known mon map, has. A mon with an id that was used before
// would start from that earlier mon's store.
func nextMonID(surveys map[string]survey, lastIndex int) string {
	for _, found := range surveys {
		ids := slices.Clone(found.IDs)
		for _, s := range found.Stores {
			ids = append(ids, s.Mons...)
		}
		for _, id := range ids {
			// An external mon may have any name, and a long name would use up the ids.
			if identity.ValidMonID(id) && (len(id) <= 2 || slices.Contains(found.IDs, id)) {
				lastIndex = max(lastIndex, scope.LetterIndex(id))
			}
		}
	}
	return scope.Letters(lastIndex + 1)
}

// newestOSD returns the OSD with the newest map. Of several, it prefers an OSD on a node that suits a mon.
func newestOSD(osds []osd.Found, readings map[string]reading, suitsMon func(hostname string) bool) osd.Found {
	rank := func(o osd.Found) int64 {
		r := readings[o.UUID]
		if suitsMon(r.Node) {
			return 2*r.Epoch + 1
		}
		return 2 * r.Epoch
	}
	return slices.MaxFunc(osds, func(a, b osd.Found) int { return cmp.Compare(rank(a), rank(b)) })
}
