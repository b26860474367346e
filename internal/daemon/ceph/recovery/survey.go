package recovery

import (
	"context"
	"encoding/json"
	"errors"
	"maps"
	"slices"
	"strings"
	"time"

	corev1 "k8s.io/api/core/v1"

	cephv1 "github.com/rookery-io/rookery/api/ceph/v1"
	"github.com/rookery-io/rookery/internal/daemon/ceph/osd"
	"github.com/rookery-io/rookery/internal/daemon/ceph/workload"
	"github.com/rookery-io/rookery/internal/kube"
	"github.com/rookery-io/rookery/internal/kube/job"
)

// A survey that has found a running daemon is repeated this often.
const resurveyEvery = 15 * time.Second

// surveyRequest is the input of survey.py.
type surveyRequest struct {
	FSID    string   `json:"fsid"`
	Devices []string `json:"devices"`
}

func surveyJob(at place) string {
	return kube.FitName(App + "-survey-" + strings.ToLower(strings.ReplaceAll(at.String(), " ", "-")))
}

func isSurvey(jobName string) bool { return strings.HasPrefix(jobName, App+"-survey-") }

// survey searches each place for mon stores and for running daemons. It reports whether a result is still to come.
func (rec *Recovery) survey(ctx context.Context, f *facts) (searching bool, err error) {
	surveys, running := map[string]survey{}, map[string]bool{}
	for i := range f.places {
		at := &f.places[i]
		if at.problem != "" || f.dataDir == "" || f.leftOut(at.name) {
			continue
		}
		want := rec.surveySpec(*at, f.osds)
		last, known := rec.record.Surveys[want.Meta.Name]
		if known = known && last.Input == want.InputHash; known {
			surveys[want.Meta.Name] = last
		}
		if known && (!last.foundDaemon(f.ownAddresses) || rec.Snapshot.Now.Sub(last.Time) < resurveyEvery) {
			continue
		}
		running[want.Meta.Name] = true
		var found survey
		switch out, errRun := runJob(ctx, rec, want, &found); {
		case errRun != nil:
			err = errors.Join(err, errRun)
		case out.problem != "":
			at.problem = "cannot be searched: " + out.problem
		case out.done:
			found.Node, found.Input, found.Time = out.node, want.InputHash, rec.Snapshot.Now.Truncate(time.Second)
			for i := range found.Stores {
				found.Stores[i].Locked = found.Stores[i].Locked && !rec.runsMon(found.Stores[i].ID, out.node)
			}
			surveys[want.Meta.Name] = found
		case !known:
			searching = true
		}
	}
	rec.record.Surveys = surveys
	// A Job is deleted only by a reconcile that has loaded the Job's result from the record.
	stored := func(name string) bool { return isSurvey(name) && !running[name] }
	return searching, errors.Join(err, rec.deleteJobs(ctx, stored))
}

func (s survey) foundDaemon(ownAddresses []string) bool {
	return len(s.Busy) > 0 || slices.ContainsFunc(s.Stores, func(s store) bool {
		foreign := func(ip string) bool { return !slices.Contains(ownAddresses, ip) }
		return s.Locked || slices.ContainsFunc(slices.Collect(maps.Values(s.Answering)), foreign)
	})
}

// runsMon reports whether the operator's own pod of a mon runs on a node. The recovery stops that pod itself.
func (rec *Recovery) runsMon(id, hostname string) bool {
	pods := rec.Snapshot.PodsOf(monName(id))
	return rec.Identity.UnusedFSID() == "" && slices.ContainsFunc(pods, func(pod *corev1.Pod) bool {
		node := rec.Snapshot.Node(pod.Spec.NodeName)
		return node != nil && kube.Hostname(node) == hostname && kube.PodRunning(pod)
	})
}

func (rec *Recovery) surveySpec(at place, osds []osd.Found) job.Spec {
	request, boot := surveyRequest{FSID: rec.record.FSID}, ""
	deployed := map[string]bool{}
	for _, d := range rec.Snapshot.DeploymentsOf(cephv1.ComponentOSD) {
		deployed[workload.OSDUUID(d)] = true
	}
	for _, o := range osds {
		// An encrypted device stays open after its OSD has stopped. The Job that reads the OSD finds out for certain.
		if o.Hostname == at.name && o.Device != "" && !o.Encrypted && !deployed[o.UUID] {
			request.Devices = append(request.Devices, o.Device)
		}
	}
	text, _ := json.Marshal(request) //nolint:errchkjson // a plain struct

	pod := rec.newPod("survey.py")
	pod.Env("ROOKERY_SURVEY", string(text))
	rec.mountStores(pod, at, true)
	if len(request.Devices) > 0 {
		pod.MountDevices()
	}
	if !at.isPVC {
		boot = kube.Boot(rec.Snapshot.Node(at.name))
	}
	return rec.jobSpec(surveyJob(at), pod, "search "+at.String()+" for mon stores", string(text), boot, rec.record.Request)
}
