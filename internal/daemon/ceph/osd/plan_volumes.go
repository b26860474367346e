package osd

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	cephv1 "github.com/rookery-io/rookery/api/ceph/v1"
	"github.com/rookery-io/rookery/internal/daemon/ceph/crush"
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
	var busy []string
	for _, v := range p.volumes {
		vp := volumePlanner{planner: p, v: v, st: cephv1.DeviceStatus{Name: v.name(), State: cephv1.DevicePending}}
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

func (p *volumePlanner) decide() {
	// The PVC's annotation may be out of date, for example after a restore from a backup.
	if o, registered := p.osds[p.v.state.UUID]; registered && p.v.pending() && started(o, p.snap) {
		p.v.state.Formatted = true
	}
	switch refusal := p.volumeRefusal(p.v); {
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
		p.Later = append(p.Later, formatAction(&OSD{volume: p.v}))
	}
}

// volumeRefusal says why no OSD is made on a volume that the spec asks for, or "".
func (s *state) volumeRefusal(v *volume) string {
	switch {
	case v.set.Encrypted:
		return unsupportedMessage("encrypted")
	case v.dataAnnotation("crushInitialWeight") != "":
		return unsupportedMessage("the annotation crushInitialWeight")
	case v.pending() && s.listedForRemoval(v.state.UUID):
		return "spec.storage.removals lists its unfinished OSD; delete the PVCs to get new ones"
	default:
		return s.unsupported(s.c.Spec.Storage.Config, v.set.Config)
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
	want := volumeJob(p.c, p.v, osds...)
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
		node := p.snap.Node(p.jobs[v.jobName(verbScan)].Pod.Spec.NodeName)
		if node == nil {
			p.deleteJobs(verbScan)
			return
		}
		location := crush.LocationOf(node, p.c.Spec.Storage.CrushRoot())
		if v.set.Portable {
			location[0].Name = crush.BucketName(v.name())
		}
		v.state = volumeState{
			Request: request, Hostname: kube.Hostname(node), Portable: v.set.Portable, Location: location.String(),
			DeviceType: data.Class(),
		}
		if label := data.Label; label != nil && label.Complete && label.FSID == p.c.FSID {
			v.state.UUID, v.state.Formatted = label.UUID, true
		} else if v.state.Refusal = cmp.Or(whyNotBlank(devices), location.Conflict(p.crush)); v.state.Refusal == "" {
			v.state.UUID = p.newUUID()
		}
	}
	if v.state.Refusal != "" {
		p.st.State, p.st.Message = cephv1.DeviceRefused, v.state.Refusal
		p.deleteJobs(verbScan, verbPrepare)
	}
}

func whyNotBlank(devices []device.Device) string {
	for i := range devices {
		if why := devices[i].InUse(); why != "" {
			return "its " + strings.TrimPrefix(devices[i].Path, device.PVCPrefix) + " volume is not blank: " + why
		}
	}
	return ""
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
		devices, _ := p.run(o)
		order := o.order()
		p.v.state.Formatted = order.Done(p.c.FSID, devices)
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
		case data != nil && data.Contains(o.UUID):
			v.state.Formatted = true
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
	p.st = cephv1.DeviceStatus{Name: p.v.name(), State: cephv1.DeviceOSD, UUID: p.v.state.UUID}
	if o, known := p.osds[p.v.state.UUID]; known {
		p.st.OSD = &o.ID
	} else if p.hasQuorum() {
		p.st.State = cephv1.DeviceNotSelected
		p.st.Message = "its OSD was purged; delete its PVCs, and the operator creates new ones if the device set is " +
			"below its count"
		if p.v.wanted {
			p.Degrade("VolumeNotUsed", volumeNotUsed, p.st.Name, p.st.Message)
		}
	}
}

// volumeOSD describes the OSD of a volume that has a UUID.
func (s *state) volumeOSD(v *volume) *OSD {
	o := OSD{
		UUID: v.state.UUID, Layout: Raw, Devices: map[device.Role]device.Target{}, DeviceType: v.state.DeviceType,
		Location: crush.ParseLocation(v.state.Location), volume: v,
		Class: cmp.Or(v.dataAnnotation(cephv1.AnnotationDeviceClass), v.set.Config[cephv1.OSDConfigDeviceClass],
			s.c.Spec.Storage.Config[cephv1.OSDConfigDeviceClass], v.state.DeviceType),
	}
	for role := range v.pvcs {
		o.Devices[role] = device.Target{Path: pvcPath(role)}
	}
	if v.state.Formatted {
		o.Phase = Formatted
	}
	if !v.state.Portable {
		o.Hostname = v.state.Hostname
	}
	return s.withRegistration(o)
}
