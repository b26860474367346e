package budget

import (
	"slices"
	"strings"

	"github.com/rookery-io/rookery/internal/ceph"
	"github.com/rookery-io/rookery/internal/kube/status"
)

// osd is what the planner needs to know of an OSD.
type osd struct {
	id     string
	domain string
	// counts is false if Ceph does not rely on the OSD, because the OSD is down and out or has never run.
	counts bool
	// up is true if Ceph reports the OSD as up, and its pod is ready and is not being replaced.
	up bool
	// settled is true if the OSD has been up for long enough to affect the states of the placement groups.
	settled bool
	// cordonedNode names the OSD's node if that node is cordoned, which is the only sign of a drain.
	cordonedNode string
	inCeph       *ceph.OSD
}

// grant says which OSDs may be evicted.
type grant struct {
	// free lists the OSDs that may all be evicted at once.
	free []string
	// one is true if any one of the other OSDs may be evicted.
	one bool
	// why says why none of the other OSDs may be evicted.
	why string
}

// downDomains lists the failure domains in which an OSD is down.
func downDomains(osds []osd) (domains []string) {
	for _, o := range osds {
		if o.counts && !o.up {
			domains = append(domains, o.domain)
		}
	}
	slices.Sort(domains)
	return slices.Compact(domains)
}

// whyNotRestart says why the budget does not allow an OSD to restart, or returns "".
func whyNotRestart(osds []osd, id string) string {
	for _, domain := range downDomains(osds) {
		if !slices.ContainsFunc(osds, func(o osd) bool { return o.id == id && o.domain == domain }) {
			return "OSDs are down in " + domain
		}
	}
	return ""
}

// restOfDomain lists the running OSDs of the failure domain that is being disrupted, if there is only one such domain.
func restOfDomain(osds []osd) (ids []string) {
	if down := downDomains(osds); len(down) == 1 {
		for _, o := range osds {
			if o.up && o.domain == down[0] {
				ids = append(ids, o.id)
			}
		}
	}
	return ids
}

// decide allows one eviction in a healthy cluster. Once an OSD is down, the rest of its failure domain may follow if
// Ceph has agreed to stop restOfDomain. No other OSD may follow until all are up and the placement groups are clean.
func decide(osds []osd, unclean []string, agreed bool) (g grant) {
	down := downDomains(osds)
	for _, o := range osds {
		if !o.counts || (len(down) == 1 && agreed && o.domain == down[0]) {
			g.free = append(g.free, o.id)
		}
	}
	switch {
	case len(down) > 0:
		g.why = "OSDs are down in " + strings.Join(down, " and ")
	case len(unclean) > 0:
		g.why = "placement groups are " + status.List(unclean)
	case slices.ContainsFunc(osds, func(o osd) bool { return o.counts && !o.settled }):
		g.why = "an OSD has only just started"
	default:
		g.one = true
	}
	return g
}
