package osd

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	appsv1 "k8s.io/api/apps/v1"

	cephv1 "github.com/rookery-io/rookery/api/ceph/v1"
	"github.com/rookery-io/rookery/internal/daemon/ceph/crush"
	"github.com/rookery-io/rookery/internal/daemon/ceph/osd/removal"
	"github.com/rookery-io/rookery/internal/daemon/ceph/scope"
	"github.com/rookery-io/rookery/internal/daemon/ceph/workload"
	"github.com/rookery-io/rookery/internal/kube"
	"github.com/rookery-io/rookery/internal/kube/job"
	"github.com/rookery-io/rookery/internal/kube/status"
	"github.com/rookery-io/rookery/internal/node/device"
	"github.com/rookery-io/rookery/internal/redact"
)

const volumeNotUsed = "the PVC %s has no OSD, because %s"

// volumePlanner decides the steps for the PVCs of one OSD. It updates the volume's state, which is stored first.
type volumePlanner struct {
	*planner
	v     *volume
	st    cephv1.DeviceStatus
	steps []step
}

func (p *planner) planVolumes() {
	if len(p.volumes) == 0 {
		return
	}
	var busy []string
	live := map[string]*appsv1.Deployment{}
	for _, d := range p.snap.DeploymentsOf(cephv1.ComponentOSD) {
		if pvc := d.Labels[LabelPVC]; pvc != "" && p.isRegistered(workload.OSDUUID(d)) {
			live[pvc] = d
		}
	}
	for _, v := range p.volumes {
		vp := volumePlanner{planner: p, v: v, st: cephv1.DeviceStatus{Name: v.name(), State: cephv1.DevicePending}}
		vp.correctState(live[v.name()])
		vp.decide()
		if v.state != v.stored {
			vp.steps = slices.Insert(vp.steps, 0, step{Op: recordVolume{v}})
		}
		if len(vp.steps) > 0 {
			p.Sequences = append(p.Sequences, vp.steps)
		}
		p.volumeStatus = append(p.volumeStatus, vp.st)
		switch st := vp.st; st.State {
		case cephv1.DevicePending:
			busy = append(busy, strings.TrimSuffix(st.Name+" ("+st.Message+")", " ()"))
		case cephv1.DeviceRefused, cephv1.DeviceFailed:
			p.Add(p.c.DaemonDownLevel(), "VolumeNotUsed", volumeNotUsed, st.Name, st.Message)
		default:
		}
	}
	if len(busy) > 0 {
		p.searching = true
		p.Wait("PreparingOSDs", "preparing OSDs on the PVCs %s", status.List(busy))
	}
}

// correctState replaces an annotation that is out of date. A backup may have been restored, of the PVC or of the mons,
// or Rook may have managed the cluster in between. live is the Deployment of a registered OSD on the PVC, or nil.
func (p *volumePlanner) correctState(live *appsv1.Deployment) {
	state := &p.v.state
	switch o, registered := p.osds[state.UUID]; {
	case registered && p.v.pending() && started(o, p.snap):
		encrypted := p.v.encrypts(p.c)
		if d := p.snap.DeploymentOf(scope.OSDName(o.ID)); d != nil {
			encrypted = isEncrypted(d)
		}
		state.finish(encrypted)
	case !registered && live != nil && (state.Formatted || state.Purged != ""):
		*state = stateOf(live)
	case state.Purged != "" && p.isRegistered(state.Purged):
		state.UUID = state.Purged
		state.finish(state.Encrypted)
	}
}

func (p *volumePlanner) decide() {
	p.reuse()
	var refusal string
	if !p.v.state.Formatted {
		refusal = p.volumeRefusal(p.v)
	}
	switch {
	case p.v.state.Formatted:
	case !p.v.wanted:
		p.withdraw()
		p.st.State = cephv1.DeviceNotSelected
	case refusal != "":
		p.withdraw()
		p.st.State, p.st.Message = cephv1.DeviceRefused, refusal
	case !p.v.pending() && p.v.lacksPVCs():
		p.Later = append(p.Later, scanAction("PVC "+p.v.name()))
	case !p.v.pending():
		if p.scan(); p.v.pending() {
			p.format()
		}
	default:
		p.format()
	}
	if p.v.state.Formatted {
		p.describeFormatted()
	} else if p.st.State == cephv1.DevicePending && !p.starting[p.v.jobName(verbPrepare)] {
		p.Later = append(p.Later, formatAction(p.expectedOSD()))
	}
}

// expectedOSD describes, for a dry run, the OSD that a later reconcile formats.
func (p *volumePlanner) expectedOSD() *OSD {
	o := &OSD{volume: p.v, Encrypted: p.v.encrypts(p.c)}
	switch state := &p.v.state; {
	case state.Overwrites != "":
		o.overwrites = []string{state.Overwrites}
	case state.Purged != "":
		o.overwrites = []string{describeReuse("the PVC", state.Purged)}
	case !p.v.pending() && p.c.Spec.CleanupPolicy.WipeDevicesFromOtherClusters:
		o.overwrites = []string{"the device is blank, or has an OSD of another cluster that " +
			"cleanupPolicy.wipeDevicesFromOtherClusters lets be wiped"}
	}
	return o
}

// finish records that the volume's OSD is complete.
func (s *volumeState) finish(encrypted bool) {
	s.Formatted, s.Encrypted = true, encrypted
	s.Purged, s.PurgedOn, s.Former, s.Overwrites = "", "", "", ""
}

// reuse starts again with the PVCs of a purged OSD, if the spec allows that.
func (p *volumePlanner) reuse() {
	state := &p.v.state
	purged := state.Formatted && p.hasQuorum() && !p.isRegistered(state.UUID)
	if purged && p.v.wanted && removal.Reusable(p.c.Spec, state.UUID) {
		state.Purged, state.PurgedOn = state.UUID, strings.Join(slices.Sorted(maps.Values(p.v.pvcUIDs())), " ")
		state.UUID, state.Formatted, state.Request = "", false, ""
	}
	if state.Purged != "" && p.v.wanted {
		p.reusing[state.Purged] = true
	}
}

// volumeRefusal says why no OSD is made on a volume that the spec asks for, or "".
func (s *state) volumeRefusal(v *volume) string {
	switch {
	case v.pending() && s.listedForRemoval(v.state.UUID):
		return "spec.storage.removals lists its unfinished OSD; delete the PVCs to get new ones"
	case v.isOnNode() && v.set.VolumeClaimTemplates[0].TemplateProblem() != "":
		return v.set.VolumeClaimTemplates[0].TemplateProblem()
	case v.encrypts(s.c) && s.keys.Refusal() != "":
		return s.keys.Refusal()
	default:
		return s.unsupported(v.set.Levels(s.c.Spec.Storage.Config)...)
	}
}

func (p *volumePlanner) deleteJobs(verbs ...string) {
	for _, verb := range verbs {
		if name := p.v.jobName(verb); p.jobs[name].Phase != job.Missing {
			p.steps = append(p.steps, step{Op: deleteJob{name}})
		}
	}
}

// run takes the next step for the Job that formats an OSD or, without one, scans the PVCs. Once the Job has succeeded,
// run returns the devices and the data device.
func (p *volumePlanner) run(osds ...*OSD) (devices []device.Device, data *device.Device) {
	want := volumeJob(p.state, p.v, osds...)
	have, report := p.jobs[want.Meta.Name], p.reports[want.Meta.Name]
	next := job.Next(want, have, p.snap.Now)
	if next == job.Done {
		i := slices.IndexFunc(report.Devices, func(d device.Device) bool { return d.Path == pvcPath(device.Data) })
		if len(report.Failures) == 0 && i >= 0 {
			return report.Devices, &report.Devices[i]
		}
		why := cmp.Or(append(slices.Sorted(maps.Values(report.Failures)), "it found no data volume")...)
		have.Phase, have.Problem = job.Failed, kube.Problem{Cause: kube.Exited, Text: why}
		next = job.Next(want, have, p.snap.Now)
	}
	have.Problem.Text = redact.Keys(have.Problem.Text)
	if p.st.Message = have.Problem.Text; have.Phase == job.Failed {
		p.st.State, p.st.Message = cephv1.DeviceFailed, "the Job "+want.Meta.Name+" failed: "+p.st.Message
		p.After(volumeRetry)
	} else if p.v.pending() && have.Phase != job.Missing && p.age(have) > formatTimeout {
		p.st.State, p.st.Message = cephv1.DeviceFailed, overdue(have)
	}
	switch next {
	case job.Create:
		p.steps = append(p.steps, step{Op: startOnPVCs{p.v, osds}, Action: scanAction("PVC " + p.v.name())})
	case job.Replace, job.Retry:
		p.steps = append(p.steps, step{Op: deleteJob{want.Meta.Name}, Action: next.Action(want, have)})
	default:
	}
	return nil, nil
}

// scan lets the scheduler bind the PVCs, and decides from their contents whether they get an OSD.
func (p *volumePlanner) scan() {
	v, request := p.v, p.v.request(p.c)
	if v.state.Request != request {
		devices, data := p.run()
		if data == nil {
			return
		}
		if why := p.whyNotJudgeYet(devices, data); why != "" {
			p.st.Message = why
			return
		}
		node := p.snap.Node(p.jobs[v.jobName(verbScan)].Pod.Spec.NodeName)
		if node == nil {
			p.deleteJobs(verbScan)
			return
		}
		location := crush.LocationOf(node, v.crushRoot(p.c))
		if v.set.Portable {
			location[0].Name = crush.BucketName(v.name())
		}
		v.state = volumeState{
			Request: request, Hostname: kube.Hostname(node), Portable: v.set.Portable, Location: location.String(),
			DeviceType: data.Class(), Purged: v.state.Purged, PurgedOn: v.state.PurgedOn, Encrypted: data.LUKS != nil,
		}
		p.judgeVolumes(devices, data, location)
	}
	if v.state.Refusal != "" {
		p.st.State, p.st.Message = cephv1.DeviceRefused, v.state.Refusal
		p.deleteJobs(verbScan, verbPrepare)
	}
}

// whyNotJudgeYet says what must be known to decide whether the OSD on the scanned PVCs may be erased, or "".
func (p *volumePlanner) whyNotJudgeYet(devices []device.Device, data *device.Device) (why string) {
	plainAndOwn := data.Label != nil && data.Label.FSID == p.c.FSID && p.v.state.Purged == ""
	if !p.hasQuorum() && len(data.Parts()) > 0 && !plainAndOwn {
		return waitingForQuorum
	}
	for i := range devices {
		why = cmp.Or(why, p.whyNotWipeYet(&devices[i]))
	}
	return why
}

// formerOnPVCs lists the UUIDs under which the scanned PVCs contain what may be erased.
func (p *volumePlanner) formerOnPVCs(devices []device.Device) []string {
	state, uids := &p.v.state, p.v.pvcUIDs()
	former := strings.Fields(state.Purged)
	for i := range devices {
		d := &devices[i]
		// The LUKS headers that Rook wrote have UUIDs of their own, and only the data volume's header names the cluster.
		hadPurgedOSD := state.Encrypted && slices.Contains(strings.Fields(state.PurgedOn), uids[d.Path])
		for _, part := range d.Parts() {
			if p.mayErase(part) || (hadPurgedOSD && part.Encrypted && !p.isForeign(part) && !p.isRegistered(part.UUID)) {
				former = append(former, part.UUID)
			}
		}
	}
	slices.Sort(former)
	return slices.Compact(former)
}

// judgeVolumes adopts the OSD on the scanned PVCs, refuses the PVCs, or gives them the UUID of a new OSD.
func (p *volumePlanner) judgeVolumes(devices []device.Device, data *device.Device, location crush.Location) {
	state, former := &p.v.state, p.formerOnPVCs(devices)
	for _, part := range data.Parts() {
		_, known := p.osds[part.UUID]
		if part.Complete && part.FSID == p.c.FSID && !slices.Contains(former, part.UUID) && (known || !part.Encrypted) {
			state.UUID = part.UUID
			state.finish(part.Encrypted)
			return
		}
	}
	var overwrites []string
	for i := range devices {
		d := &devices[i]
		if why := p.target(d, former).Refusal(d, p.c.FSID, ""); why != "" {
			state.Refusal = "its " + strings.TrimPrefix(d.Path, device.PVCPrefix) + " volume is not blank: " + why +
				p.whyNotWipe(d)
			return
		}
		overwrites = append(overwrites, p.describeFormer(d, former)...)
	}
	if state.Refusal = location.Conflict(p.crush); state.Refusal == "" {
		state.UUID, state.Former = p.newUUID(), strings.Join(former, " ")
		state.Overwrites = strings.Join(overwrites, ", and ")
	}
}

// format registers the volume's OSD and starts its Job, or follows that Job.
func (p *volumePlanner) format() {
	// withdraw must never see a scan that is older than a format Job.
	p.deleteJobs(verbScan)
	if !p.hasQuorum() {
		p.st.Message = waitingForQuorum
		return
	}
	o, name := p.volumeOSD(p.v), p.v.jobName(verbPrepare)
	switch have := p.jobs[name]; {
	case have.Phase == job.Missing:
		p.starting[name] = true
		p.steps = append(p.steps, step{Op: register{[]*OSD{o}, name}}, step{Op: startOnPVCs{p.v, []*OSD{o}}})
	case o.Phase == Planned && !have.Started(p.snap.Now):
		p.deleteJobs(verbPrepare)
	default:
		if devices, data := p.run(o); new(o.order()).Done(p.c.FSID, devices) {
			p.v.state.finish(data.LUKS != nil)
		}
	}
}

// withdraw settles a pending OSD that is no longer wanted. It purges the OSD only if a new scan shows that the OSD is
// not complete. The UUID stays on the PVC, so that formatting can resume.
func (p *volumePlanner) withdraw() {
	v := p.v
	if !v.pending() || !p.hasQuorum() {
		return
	}
	o, registered := p.osds[v.state.UUID]
	switch formatting := p.jobs[v.jobName(verbPrepare)]; {
	case formatting.Started(p.snap.Now):
	case formatting.Phase != job.Missing || !registered || p.listedForRemoval(o.UUID):
		p.deleteJobs(verbScan, verbPrepare)
	case p.inUse[v.name()] && p.jobs[v.jobName(verbScan)].Phase == job.Missing:
	default:
		switch _, data := p.run(); {
		case data != nil && data.Has(o.UUID):
			v.state.finish(data.LUKS != nil)
		case data != nil && data.Error == "":
			p.steps = append(p.steps, p.purge(o, "the PVC "+v.name())...)
		case data != nil || p.st.Message != "":
			p.Degrade("OSDUnfinished", "%s is kept, because its PVC %s cannot be read; make the volume available again, "+
				"or list the UUID %s in spec.storage.removals", o.Name(), v.name(), o.UUID)
		}
	}
}

func (p *volumePlanner) describeFormatted() {
	p.deleteJobs(verbScan, verbPrepare)
	p.st = cephv1.DeviceStatus{
		Name: p.v.name(), State: cephv1.DeviceOSD, UUID: p.v.state.UUID, Encrypted: p.v.state.Encrypted,
	}
	if o, known := p.osds[p.v.state.UUID]; known {
		p.st.OSD, p.st.Health = &o.ID, p.health[o.ID]
	} else if p.hasQuorum() {
		p.st.State = cephv1.DeviceNotSelected
		p.st.Message = "its OSD was purged; list the UUID in spec.storage.removals with reuseDisks, or delete its PVCs, " +
			"and the operator creates new ones if the device set is below its count"
		if p.v.wanted {
			p.Degrade("VolumeNotUsed", volumeNotUsed, p.st.Name, p.st.Message)
		}
	}
}

// volumeOSD describes the OSD of a volume that has a UUID.
func (s *state) volumeOSD(v *volume) *OSD {
	o := OSD{
		UUID: v.state.UUID, Layout: device.Raw, Devices: map[device.Role]device.Target{}, DeviceType: v.state.DeviceType,
		Location: crush.ParseLocation(v.state.Location), volume: v, settings: v.settings(s.c), selected: v.wanted,
		hasMetadata: v.pvcs[device.Metadata] != nil,
	}
	o.Class, o.Encrypted = cmp.Or(o.settings.DeviceClass, v.state.DeviceType), o.settings.WantsEncryption()
	if v.state.Formatted {
		o.Phase, o.Encrypted = Formatted, v.state.Encrypted
	}
	if v.state.Overwrites != "" {
		o.overwrites = []string{v.state.Overwrites}
	}
	for role, pvc := range v.pvcs {
		target := s.target(&device.Device{Path: pvcPath(role)}, strings.Fields(v.state.Former))
		if o.Encrypted {
			target.PVC = pvc.Name
		}
		o.Devices[role] = target
	}
	if !v.state.Portable {
		o.Hostname = v.state.Hostname
	}
	return s.withRegistration(o)
}
