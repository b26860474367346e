//go:build e2e

package e2e

import (
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"

	cephv1 "github.com/rookery-io/rookery/api/ceph/v1"
	. "github.com/rookery-io/rookery/test/kit"
)

// lockDisks takes the lock that every disk Job takes, so that a Job on the node runs and does not finish.
func lockDisks(node string) (unlock func()) {
	onNode(node, `setsid flock /dev sh -c 'until [ -e /run/unlock ]; do sleep 0.2; done' >/dev/null 2>&1 &`)
	return func() { onNode(node, "touch /run/unlock") }
}

// podRuns returns the number of restarts of each daemon's pod, those of child resources and collectors included.
func podRuns() map[types.UID]int32 {
	runs := map[types.UID]int32{}
	for _, pod := range pods(client.MatchingLabels{"rook_cluster": namespace}) {
		if pod.Spec.RestartPolicy == corev1.RestartPolicyAlways {
			runs[pod.UID] = 0
			for _, container := range pod.Status.ContainerStatuses {
				runs[pod.UID] += container.RestartCount
			}
		}
	}
	return runs
}

func operatorUpgrade() {
	formatJob := &batchv1.Job{ObjectMeta: named("rook-ceph-osd-prepare-n1")}
	scanJob := &batchv1.Job{ObjectMeta: named("rook-ceph-osd-scan-n2")}
	firstScripts := &corev1.ConfigMap{ObjectMeta: named("rookery-scripts")}
	awaitReady := func() {
		GinkgoHelper()
		for _, obj := range []cephv1.Resource{theCluster(), journal(), writerUser(), files(), store()} {
			AwaitReady(obj)
		}
	}

	It("is made by the operator of the last release", func() {
		SetDefaultEventuallyTimeout(6 * time.Minute)
		install(image)
		apply(files(), "spec: {metadataPool: %s, dataPools: [%[1]s], metadataServer: {activeCount: 1}}", smallPool)
		apply(store(), "spec: {metadataPool: %s, dataPool: %[1]s, gateway: {port: 80}}", smallPool)
		awaitReady()
		expectHealthy(3)
		Expect(Exists(firstScripts)()).To(BeTrue())
	})

	It("is taken over with a format Job and a scan Job in flight, and no daemon restarts", func() {
		addDisk("n1", 2)
		Annotate(theCluster(), cephv1.AnnotationRescanDevices, "1")
		Eventually(Exists(formatJob)).WithPolling(20 * time.Millisecond).Should(BeTrue())
		unlockFirst, unlockSecond := lockDisks("n1"), lockDisks("n2")
		addDisk("n2", 2)
		Annotate(theCluster(), cephv1.AnnotationRescanDevices, "2")
		Eventually(Exists(scanJob)).Should(BeTrue())
		running := func() []types.UID {
			var uids []types.UID
			for _, job := range []*batchv1.Job{formatJob, scanJob} {
				if job = Read(job); job.Status.Ready != nil && *job.Status.Ready == 1 {
					uids = append(uids, job.UID)
				}
			}
			return uids
		}
		Eventually(running).Should(HaveLen(2))
		jobs, runs, scripts := running(), podRuns(), Read(firstScripts).ResourceVersion

		must("make", "deploy")
		must("kubectl", "-n", "rookery-system", "rollout", "status", deployment, "--timeout=3m")
		Eventually(func() string { return must("kubectl", "-n", namespace, "get", "configmaps", "-oname") }).
			Should(ContainSubstring("rookery-scripts-"))
		Consistently(running, 15*time.Second).Should(Equal(jobs))
		unlockFirst()
		unlockSecond()

		expectHealthy(5)
		awaitReady()
		expectWrites()
		now := podRuns()
		for uid, restarts := range runs {
			Expect(now).To(HaveKeyWithValue(uid, restarts))
		}
		Expect(Read(firstScripts).ResourceVersion).To(Equal(scripts))
		AddReportEntry("pods that kept running", len(runs))
	})

	It("moves each daemon to the new scripts when the daemon restarts for another reason", func() {
		Patch(theCluster(), `{"spec":{"annotations":{"all":{"restart":"1"}}}}`)
		Patch(files(), `{"spec":{"metadataServer":{"annotations":{"restart":"1"}}}}`)
		Patch(store(), `{"spec":{"gateway":{"annotations":{"restart":"1"}}}}`)
		Eventually(Exists(firstScripts), 10*time.Minute).Should(BeFalse())
		awaitReady()
		expectHealthy(5)
		expectWrites()
	})
}
