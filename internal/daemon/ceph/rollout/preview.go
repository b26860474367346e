package rollout

import (
	cephv1 "github.com/rookery-io/rookery/api/ceph/v1"
	"github.com/rookery-io/rookery/internal/daemon/ceph/workload"
	"github.com/rookery-io/rookery/internal/kube"
)

// preview runs the planner to the end, as if Ceph agreed to every batch and every daemon came back.
func (p *pass) preview() {
	out, canary := p.kube.Preview, false
	for i := range p.members {
		d, m := &p.daemons[i], &p.members[i]
		live := p.snap.Deployment(d.Desired.Name)
		// What admission makes of a template is known only to the operator that applied it.
		m.outdated = m.exists && (workload.HasRookTemplate(live) || live.Annotations[workload.AnnotationTemplate] != d.Desired.Annotations[workload.AnnotationTemplate])
		m.restarting, m.up = false, !m.down
		if !m.exists {
			out.Add(kube.Starts, "", d.String())
		} else if m.outdated && m.held {
			out.Add(kube.Refuses, "its restart is held: the rollout is paused, it is left to you, or it could not start again on its node", d.String())
		}
	}
	for {
		limit := 1
		if canary {
			limit = p.parallel()
		}
		var names []string
		why := ""
		for i, s := range plan(p.members, limit) {
			if d := &p.daemons[i]; s == restart || s == replace {
				p.members[i].outdated, canary = false, canary || (s == restart && d.Type == cephv1.ComponentOSD)
				names, why = append(names, d.String()), cause(p.snap.Deployment(d.Desired.Name), d.Desired)
			}
		}
		if len(names) == 0 {
			return
		}
		out.Add(kube.Restarts, why, names...)
	}
}
