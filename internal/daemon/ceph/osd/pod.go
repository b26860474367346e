package osd

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/util/validation"

	cephv1 "github.com/rookery-io/rookery/api/ceph/v1"
	"github.com/rookery-io/rookery/internal/ceph"
	"github.com/rookery-io/rookery/internal/daemon/ceph/crush"
	"github.com/rookery-io/rookery/internal/daemon/ceph/scope"
	"github.com/rookery-io/rookery/internal/daemon/ceph/workload"
	"github.com/rookery-io/rookery/internal/kube"
	"github.com/rookery-io/rookery/internal/kube/status"
)

const (
	envUUID     = workload.EnvOSDUUID
	envPath     = "ROOK_BLOCK_PATH"
	envClass    = "ROOK_OSD_DEVICE_CLASS"
	envLocation = "ROOK_CRUSH_LOCATION"
	labelType   = "device-type"
)

// site is where an OSD is. It is fixed when the OSD's Deployment is made, so that a renamed disk
// or a relabelled node restarts nothing and moves no data.
type site struct {
	hostname string
	// path is only where the OSD looks first.
	path       string
	class      string
	deviceType string
	location   crush.Location
}

func siteOf(d *appsv1.Deployment) site {
	location := workload.EnvOf(d, envLocation)
	// Rook passes it as a flag.
	for _, arg := range d.Spec.Template.Spec.Containers[0].Args {
		if value, ok := strings.CutPrefix(arg, "--crush-location="); ok {
			location = cmp.Or(location, value)
		}
	}
	return site{
		hostname: d.Spec.Template.Spec.NodeSelector[corev1.LabelHostname], path: workload.EnvOf(d, envPath), class: workload.EnvOf(d, envClass),
		deviceType: d.Spec.Template.Labels[labelType], location: crush.ParseLocation(location),
	}
}

// daemons describes every OSD of the cluster whose disk or Deployment is known, selected by the spec or not:
// dropping a device from the spec removes nothing.
func (p *pass) daemons(stopped map[string]bool, st *cephv1.StorageStatus) (daemons []workload.Daemon) {
	classes, found := p.view.Crush.Classes(), p.sitesByUUID()
	var lost []string
	for _, o := range p.view.OSDs.OSDs {
		if stopped[o.UUID] {
			continue
		}
		n := scope.OSDName(o.ID)
		if v := p.onClaims[o.UUID]; v != nil {
			daemons = append(daemons, p.newDaemon(n, o, v.site(classes[o.ID]), v))
			continue
		}
		sites := found[o.UUID]
		for i := range sites {
			sites[i].class = cmp.Or(classes[o.ID], sites[i].deviceType)
		}
		if live := p.snap.DeploymentOf(n); live != nil && workload.EnvOf(live, envUUID) == o.UUID && live.Labels[LabelClaim] == "" {
			// It moves only with its disk: when exactly one other node has that, and its own has not.
			if at := siteOf(live); at.hostname != "" && (len(sites) != 1 || sites[0].hostname == at.hostname) {
				sites = []site{at}
			}
		}
		if len(sites) > 0 {
			daemons = append(daemons, p.newDaemon(n, o, sites[0], nil))
		} else if o.UpFrom > 0 && o.Up == 0 {
			lost = append(lost, n.String())
		}
	}

	// A rollout finishes one failure domain before it begins the next.
	first := map[string]int{}
	for i, d := range slices.Backward(daemons) {
		first[d.FailureDomain] = i
	}
	slices.SortStableFunc(daemons, func(a, b workload.Daemon) int { return first[a.FailureDomain] - first[b.FailureDomain] })

	st.DeviceClasses, st.OSD.StoreType = nil, nil
	for _, class := range slices.Compact(slices.Sorted(maps.Values(classes))) {
		if class != "" {
			st.DeviceClasses = append(st.DeviceClasses, cephv1.DeviceClass{Name: class})
		}
	}
	if len(daemons) > 0 {
		st.OSD.StoreType = map[string]int{"bluestore": len(daemons)}
	}
	if p.searching {
		return daemons
	}
	if len(lost) > 0 {
		p.r.Degrade("OSDNotFound", "no storage node has the disk of %s; attach it, add its node to spec.storage, or list it in spec.storage.removals", status.List(lost))
	}
	if len(daemons) == 0 && slices.ContainsFunc(p.nodes, func(n *node) bool { return n.selection.SelectsDevices() }) {
		p.r.Wait("NoOSDs", "no selected device can become an OSD; status.storage.nodes says why for each")
	}
	return daemons
}

func (p *pass) sitesByUUID() map[string][]site {
	found := map[string][]site{}
	for _, name := range slices.Sorted(maps.Keys(p.inventories)) {
		n := p.nodeNamed(name)
		for _, d := range p.inventories[name].Devices {
			if l := d.Label; l != nil && l.Complete && l.FSID == p.c.FSID && len(d.Holders) == 0 {
				found[l.UUID] = append(found[l.UUID], site{hostname: kube.Hostname(n.object), path: d.Path, deviceType: d.Class(), location: n.location()})
			}
		}
	}
	return found
}

// newDaemon describes an OSD on a node's disk or, with v, on claims.
func (p *pass) newDaemon(n scope.Name, o ceph.OSD, at site, v *volume) workload.Daemon {
	labels := map[string]string{
		"ceph-osd-id": n.ID, "device-class": at.class, labelType: at.deviceType, "failure-domain": at.location.Name("host"),
		"encrypted": "false", "portable": "false", "osd-store": "bluestore",
	}
	for _, step := range at.location {
		labels["topology-location-"+step.Type] = step.Name
	}
	// CRUSH allows names that a label does not.
	maps.DeleteFunc(labels, func(_, value string) bool { return len(validation.IsValidLabelValue(value)) > 0 })

	pod := workload.For(p.c, n.Type).NewDaemonPod(n, labels)
	if v == nil {
		pod.MountDevices()
		pod.PinToNode(at.hostname)
	}
	pod.Mount(corev1.VolumeMount{Name: "osd", MountPath: "/var/lib/ceph/osd/ceph-" + n.ID},
		corev1.VolumeSource{EmptyDir: &corev1.EmptyDirVolumeSource{Medium: corev1.StorageMediumMemory}})
	for _, env := range [][2]string{
		{envUUID, o.UUID}, {envPath, at.path}, {envClass, at.class}, {envLocation, at.location.String()},
		{"ROOK_OSD_ID", n.ID}, {"ROOK_NODE_NAME", at.hostname}, {"ROOK_CV_MODE", "raw"}, {"ROOK_OSDS_PER_DEVICE", "1"},
		{"ROOK_OSD_CRUSH_DEVICE_CLASS", at.class},
		{"ROOK_CRUSHMAP_ROOT", at.location.Name("root")}, {"ROOK_CRUSHMAP_HOSTNAME", at.location.Name("host")},
	} {
		pod.Env(env[0], env[1])
	}
	if byClass, ok := p.c.Spec.Resources[cephv1.Component("osd-"+at.class)]; ok {
		pod.Container().Resources = byClass
	}
	if v != nil {
		v.equip(p.c, p.snap, pod)
	} else if own := p.nodeNamed(at.hostname); own != nil {
		r := &pod.Container().Resources
		r.Limits, r.Requests = overlay(r.Limits, own.resources.Limits), overlay(r.Requests, own.resources.Requests)
	}
	return workload.Daemon{
		Name: n, Desired: pod.Deployment(n, p.snap, "ceph-osd-id"), InCeph: workload.StateOf(o.Up == 1), New: o.UpFrom == 0, FailureDomain: p.view.Domains[o.ID],
	}
}

func overlay(base, over corev1.ResourceList) corev1.ResourceList {
	merged := corev1.ResourceList{}
	maps.Copy(merged, base)
	maps.Copy(merged, over)
	return merged
}
