package diskkey

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/robfig/cron/v3"
	corev1 "k8s.io/api/core/v1"

	"github.com/rookery-io/rookery/internal/daemon/ceph/workload"
	"github.com/rookery-io/rookery/internal/kms/request"
	"github.com/rookery-io/rookery/internal/kube"
)

const (
	// maxJobs limits the rotation Jobs that run at once. Opening a key slot can take a gigabyte of memory, so a node
	// runs only one of them.
	maxJobs = 3
	// minGap separates two rotations of one key. A write that has timed out in a rotation cannot arrive this late, when
	// it would store a key that the next rotation has removed from the devices.
	minGap = 10 * time.Minute
)

// parseSchedule reads spec.security.keyRotation.schedule, as Kubernetes reads the schedule of a CronJob.
func parseSchedule(text string, now time.Time) (cron.Schedule, error) {
	if strings.Contains(text, "TZ") {
		return nil, errors.New("it is always in UTC, and cannot name a time zone")
	}
	schedule, err := cron.ParseStandard(cmp.Or(strings.ToLower(strings.TrimSpace(text)), "@weekly"))
	if err == nil && schedule.Next(now.UTC()).IsZero() {
		err = errors.New("there is no such date")
	}
	return schedule, err
}

// dueAt is when a key must be rotated next. last is its last rotation, or zero. since is when the OSD was made or the
// rotation was enabled, whichever is later.
func dueAt(schedule cron.Schedule, last, since time.Time) time.Time {
	due := schedule.Next(slices.MaxFunc([]time.Time{last, since}, time.Time.Compare).UTC())
	return slices.MaxFunc([]time.Time{due, last.Add(minGap).UTC()}, time.Time.Compare)
}

// progress is what is known of a rotation that has begun.
type progress struct {
	// inKMS is true if the Job reads and replaces the key by itself. Otherwise the operator replaces it between two
	// Jobs, and the next three fields are set.
	inKMS bool
	// stored is the key in the Secret or in the mons now, and old is the key that was there when the rotation began.
	stored, old, seed string
	// backedUp is false while the backup of the key Secret has an older key.
	backedUp bool
}

// errKeyChanged ends a rotation, whose new key then never gets stored.
var errKeyChanged = errors.New("something else has changed the stored key")

// command returns the command of rookery-keys that must succeed next. An error says why no Job may run now.
func (p progress) command() (string, error) {
	switch {
	case p.inKMS:
		return request.Rotate, nil
	case p.stored == "":
		return "", errors.New("the stored key is missing")
	case p.stored == p.old:
		return request.AddKey, nil
	case p.stored != request.NextKey(p.old, p.seed):
		return "", errKeyChanged
	case !p.backedUp:
		return "", errors.New("the old key stays on the devices until the new key has a backup")
	default:
		return request.RemoveKey, nil
	}
}

// places has the hostnames of the nodes on which a rotation Job runs.
type places []string

// take reports whether another Job may start on a node, and counts that Job.
func (p *places) take(node string) bool {
	free := node != "" && len(*p) < maxJobs && !slices.Contains(*p, node)
	if free {
		*p = append(*p, node)
	}
	return free
}

// hasStaleKey reports whether an OSD's pod fails to start, and has fetched its key from a KMS before a rotation ended.
// The kubelet does not run an init container again for a failing main container, so only a new pod gets the new key.
func hasStaleKey(pod *corev1.Pod, rotated time.Time) bool {
	failed := func(c corev1.ContainerStatus) bool {
		end := cmp.Or(c.State.Terminated, c.LastTerminationState.Terminated)
		return end != nil && end.ExitCode != 0
	}
	return workload.KeyFetcher(&pod.Spec) != nil && !rotated.IsZero() && !pod.CreationTimestamp.After(rotated) &&
		!kube.PodRunning(pod) && slices.ContainsFunc(pod.Status.ContainerStatuses, failed)
}

func cannotRotate(kms request.KMS) string {
	return fmt.Sprintf("its key is in a KMS of the type %s, which cannot change a key", kms.Provider)
}
