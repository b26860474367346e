package diskkey

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"
	"time"

	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/rookery-io/rookery/internal/daemon/ceph/workload"
	"github.com/rookery-io/rookery/internal/kms/request"
)

func TestWhenAKeyIsDue(t *testing.T) {
	g, never := NewWithT(t), time.Time{}
	due := func(text string, last, since time.Time) time.Time {
		schedule, err := parseSchedule(text, t1)
		g.Expect(err).NotTo(HaveOccurred())
		return dueAt(schedule, last, since)
	}
	// t1 is a Thursday.
	g.Expect(due("", never, t1)).To(Equal(t1.AddDate(0, 0, 3)))
	g.Expect(due(" @Daily ", t1, t2)).To(Equal(t2.AddDate(0, 0, 1)))
	g.Expect(due("0 3 * * *", t2.In(time.FixedZone("east", 7200)), t1)).To(Equal(t2.Add(3 * time.Hour)))
	g.Expect(due("* * * * *", never, t1)).To(Equal(t1.Add(time.Minute)))
	g.Expect(due("* * * * *", t2, t1)).To(Equal(t2.Add(minGap)))
	for _, invalid := range []string{"weekly", "0 0 30 2 *", "TZ=UTC", "CRON_TZ=UTC @daily", "* * * * * *"} {
		_, err := parseSchedule(invalid, t1)
		g.Expect(err).To(HaveOccurred(), invalid)
	}
}

// The operator's writes fail or arrive late, Jobs stop after any device, and the backup lags.
func TestTheStoredKeyAndItsBackupAlwaysOpenEveryDevice(t *testing.T) {
	g := NewWithT(t)
	for seed := range uint64(300) {
		random := rand.New(rand.NewPCG(seed, 0))
		p := progress{stored: "old", old: "old", seed: fmt.Sprint(seed)}
		next, backup, inFlight, ended := request.NextKey(p.old, p.seed), "old", false, false
		devices := [][]string{{"old"}, {"old"}, {"old"}}
		for steps := 0; !ended; steps++ {
			g.Expect(steps).To(BeNumerically("<", 1000))
			p.backedUp = backup == p.stored
			command, _ := p.command()
			reached := random.IntN(len(devices) + 1)
			for i := range reached {
				if command == request.AddKey && !slices.Contains(devices[i], next) {
					devices[i] = append(devices[i], next)
				} else if command == request.RemoveKey {
					devices[i] = slices.DeleteFunc(devices[i], func(key string) bool { return key != next })
				}
			}
			succeeded := reached == len(devices)
			ended, inFlight = succeeded && command == request.RemoveKey, inFlight || succeeded && command == request.AddKey
			if inFlight && random.IntN(3) == 0 {
				p.stored = next
			}
			if random.IntN(3) == 0 {
				backup = p.stored
			}
			g.Expect(devices).To(HaveEach(And(ContainElement(p.stored), ContainElement(backup))), "seed %d", seed)
		}
		g.Expect(devices).To(HaveEach(ConsistOf(next)))
	}
}

func TestNoJobRunsForAnUnexpectedKey(t *testing.T) {
	g := NewWithT(t)
	_, err := progress{stored: "other", old: "old", seed: "s", backedUp: true}.command()
	g.Expect(err).To(MatchError(errKeyChanged))
	// A missing key may come back, so it must not end the rotation.
	_, err = progress{old: "old", seed: "s", backedUp: true}.command()
	g.Expect(err).To(MatchError("the stored key is missing"))
}

func TestFewJobsRunAtOnce(t *testing.T) {
	var p places
	for _, node := range []string{"", "a", "a", "b", "c", "d"} {
		p.take(node)
	}
	NewWithT(t).Expect(p).To(Equal(places{"a", "b", "c"}))
}

func TestOnlyAFailingPodWithAnOldKeyIsReplaced(t *testing.T) {
	g := NewWithT(t)
	exited := corev1.ContainerState{Terminated: &corev1.ContainerStateTerminated{ExitCode: 1}}
	pod := &corev1.Pod{ObjectMeta: metav1.ObjectMeta{CreationTimestamp: metav1.NewTime(t1)}}
	pod.Spec.InitContainers = []corev1.Container{{Name: workload.KeyFetcherName}}
	g.Expect(hasStaleKey(pod, t2)).To(BeFalse(), "the pod is starting")
	pod.Status.ContainerStatuses = []corev1.ContainerStatus{{LastTerminationState: exited}}
	g.Expect(hasStaleKey(pod, t2)).To(BeTrue())
	g.Expect(hasStaleKey(pod, t1.Add(-time.Second))).To(BeFalse(), "the pod is newer")
	g.Expect(hasStaleKey(pod, time.Time{})).To(BeFalse(), "there was no rotation")
	pod.Status.ContainerStatuses[0].State.Running = &corev1.ContainerStateRunning{}
	g.Expect(hasStaleKey(pod, t2)).To(BeFalse(), "the OSD runs")
	pod.Status.ContainerStatuses[0].State.Running, pod.Spec.InitContainers = nil, nil
	g.Expect(hasStaleKey(pod, t2)).To(BeFalse(), "the kubelet updates the file of a Secret")
}
