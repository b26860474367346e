package budget

import (
	"slices"
	"strings"

	"github.com/rookery-io/rookery/internal/kube/status"
)

// osd is what the planner needs to know of an OSD.
type osd struct {
	id     string
	domain string
	// counts is false for one that Ceph no longer relies on: it is down and out, or has never run.
	counts bool
	// up says that Ceph counts it and that nothing is about to stop it.
	up bool
	// settled says that it has been up for long enough to show in the placement groups' states.
	settled bool
}

// grant says which OSDs may be evicted.
type grant struct {
	// free lists those that may, all at once.
	free []string
	// one lets any one of the others go.
	one bool
	// why is what the others wait for.
	why string
}

// awayDomains lists the failure domains that have an OSD away.
func awayDomains(osds []osd) (domains []string) {
	for _, o := range osds {
		if o.counts && !o.up {
			domains = append(domains, o.domain)
		}
	}
	slices.Sort(domains)
	return slices.Compact(domains)
}

// taken says who has the budget that a restart of an OSD needs, or is "".
func taken(osds []osd, id string) string {
	for _, domain := range awayDomains(osds) {
		if !slices.ContainsFunc(osds, func(o osd) bool { return o.id == id && o.domain == domain }) {
			return "OSDs are away in " + domain
		}
	}
	return ""
}

// toOpen lists the running OSDs of the one failure domain that is being disrupted, if there is just one.
func toOpen(osds []osd) (ids []string) {
	if away := awayDomains(osds); len(away) == 1 {
		for _, o := range osds {
			if o.up && o.domain == away[0] {
				ids = append(ids, o.id)
			}
		}
	}
	return ids
}

// decide lets one OSD go from a cluster at rest. Once one is away, the rest of its failure domain may follow if Ceph
// agrees to stopping those of toOpen, and no other until all are back and the placement groups are clean.
func decide(osds []osd, unclean []string, agreed bool) (g grant) {
	away := awayDomains(osds)
	for _, o := range osds {
		if !o.counts || (len(away) == 1 && agreed && o.domain == away[0]) {
			g.free = append(g.free, o.id)
		}
	}
	switch {
	case len(away) > 0:
		g.why = "OSDs are away in " + strings.Join(away, " and ")
	case len(unclean) > 0:
		g.why = "placement groups are " + status.List(unclean)
	case slices.ContainsFunc(osds, func(o osd) bool { return o.counts && !o.settled }):
		g.why = "an OSD has only just come back"
	default:
		g.one = true
	}
	return g
}
