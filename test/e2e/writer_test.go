//go:build e2e

package e2e

import (
	"cmp"
	_ "embed"
	"fmt"
	"os"
	"slices"
	"strconv"
	"strings"
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	cephv1 "github.com/rookery-io/rookery/api/ceph/v1"
	. "github.com/rookery-io/rookery/test/kit"
)

//go:embed writer.py
var writerScript string

const (
	oldImage = "lab.local/ceph:trixie"
	// home is the node where the operator and the commands run. It is stopped only when all nodes lose power.
	home = "n1"
)

// allNodes lists the nodes that the lab was started with.
func allNodes() []string {
	count, _ := strconv.Atoi(os.Getenv("NODES"))
	return []string{"n1", "n2", "n3", "n4", "n5"}[:cmp.Or(count, 3)]
}

// keepOperatorHome keeps the operator off the nodes that a spec stops or cuts off.
func keepOperatorHome() {
	GinkgoHelper()
	must("kubectl", "-n", "rookery-system", "patch", deployment, "-p",
		`{"spec":{"template":{"spec":{"nodeSelector":{"kubernetes.io/hostname":"`+home+`"}}}}}`)
}

func startDayTwo() {
	SetDefaultEventuallyTimeout(6 * time.Minute)
	keepOperatorHome()
	for _, node := range allNodes() {
		addDisk(node, 2)
	}
	install(oldImage)
}

// install applies all that a user would keep in Git. ignored has the fsids of earlier clusters that are not recovered.
func install(cephImage string, ignored ...string) *cephv1.CephCluster {
	GinkgoHelper()
	cluster := theCluster()
	cluster.Annotations = map[string]string{cephv1.AnnotationIgnoreClusters: strings.Join(ignored, ",")}
	cluster.Spec = cephv1.ClusterSpec{
		CephVersion: cephv1.CephVersionSpec{Image: cephImage}, DataDirHostPath: "/var/lib/rook", CephConfig: lowSpaceLimits(),
		Mgr:                  cephv1.MgrSpec{Count: 2},
		Storage:              cephv1.StorageSpec{UseAllNodes: true, Selection: cephv1.Selection{UseAllDevices: new(true)}},
		DisruptionManagement: cephv1.DisruptionManagementSpec{ManagePodBudgets: true},
	}
	for _, obj := range []cephv1.Resource{Create(cluster), Create(journal()), Create(writerUser())} {
		AwaitReady(obj)
	}
	startWriters()
	return cluster
}

func startWriters() {
	GinkgoHelper()
	labels := map[string]string{"app": "writer"}
	Create(&appsv1.DaemonSet{ObjectMeta: named("writer"), Spec: appsv1.DaemonSetSpec{
		Selector: &metav1.LabelSelector{MatchLabels: labels},
		Template: corev1.PodTemplateSpec{ObjectMeta: metav1.ObjectMeta{Labels: labels}, Spec: corev1.PodSpec{
			TerminationGracePeriodSeconds: new(int64(1)),
			Volumes: []corev1.Volume{{Name: "notes", VolumeSource: corev1.VolumeSource{
				HostPath: &corev1.HostPathVolumeSource{Path: "/var/lib/writer", Type: new(corev1.HostPathDirectoryOrCreate)},
			}}},
			Containers: []corev1.Container{{
				Name: "writer", Image: image, Command: []string{"sh", "-c", `exec python3 -c "$SCRIPT" write "$HOSTNAME"`},
				Env: []corev1.EnvVar{
					{Name: "SCRIPT", Value: writerScript}, fromSecret("MONS", "rook-ceph-config", "mon_host"),
					fromSecret("KEY", "rook-ceph-client-writer", "userKey"),
				},
				VolumeMounts: []corev1.VolumeMount{{Name: "notes", MountPath: "/notes"}},
			}},
		}},
	}})
	expectWriting(allNodes()...)
}

func journal() *cephv1.CephBlockPool {
	return newPool("journal", cephv1.PoolSpec{
		Replicated: cephv1.ReplicatedSpec{Size: 3}, Parameters: map[string]string{"pg_num": "8", "pg_autoscale_mode": "off"},
	})
}

func writerUser() *cephv1.CephClient {
	return &cephv1.CephClient{ObjectMeta: named("writer"), Spec: cephv1.ClientSpec{
		Caps: map[string]string{"mon": "allow r", "osd": "allow rw pool=journal"},
	}}
}

func acknowledged(node string) string {
	return onNode(node, "cat /var/lib/writer/acknowledged 2>/dev/null || true")
}

// expectWriting waits until the writer on each node has had further writes acknowledged.
func expectWriting(nodes ...string) {
	GinkgoHelper()
	for _, node := range nodes {
		before := len(acknowledged(node))
		Eventually(func() int { return len(acknowledged(node)) }).Should(BeNumerically(">", before+100), "writes from "+node)
	}
}

// expectWrites reads back, by checksum, every write that was ever acknowledged.
func expectWrites() {
	if CurrentSpecReport().Failed() {
		return
	}
	expectWriting(allNodes()...)
	var notes []string
	for _, node := range allNodes() {
		notes = append(notes, strings.Split(acknowledged(node), "\n")...)
	}
	Expect(atHome(strings.Join(notes, "\n"), `python3 -c "$SCRIPT" check`)).To(Equal(strconv.Itoa(len(notes))))
	AddReportEntry("writes read back", len(notes))
}

// atHome runs a script in the home node's writer, with the mons' present addresses.
func atHome(stdin, script string) (string, error) {
	for _, pod := range pods(client.MatchingLabels{"app": "writer"}) {
		if pod.Spec.NodeName == home {
			mons := Read(&corev1.Secret{ObjectMeta: named("rook-ceph-config")}).Data["mon_host"]
			return run(strings.NewReader(stdin), "kubectl", "-n", namespace, "exec", "-i", pod.Name, "--",
				"env", "MONS="+string(mons), "timeout", "120", "bash", "-euo", "pipefail", "-c", script)
		}
	}
	return "", fmt.Errorf("node %s has no writer", home)
}

// asAdmin runs a script with the present admin key. It is for Eventually.
func asAdmin(script string) func() (string, error) {
	return func() (string, error) {
		key := Read(&corev1.Secret{ObjectMeta: named("rook-ceph-mon")}).Data["ceph-secret"]
		return atHome(string(key),
			`printf '[global]\nmon_host = %s\nkey = %s\nkeyring = /dev/null\nclient_mount_timeout = 10\n' "$MONS" "$(cat)" `+
				`>/etc/ceph/ceph.conf; `+script)
	}
}

// expectHealthy waits until three mons and all OSDs are up, and every placement group is active+clean.
func expectHealthy(osds int) {
	GinkgoHelper()
	expectHealthyWith(3, osds)
}

func expectHealthyWith(mons, osds int) {
	GinkgoHelper()
	Eventually(asAdmin(`ceph status -f json | jq -c '[(.quorum | length), .monmap.num_mons, .osdmap.num_osds, ` +
		`.osdmap.num_up_osds, [.pgmap.pgs_by_state[].state_name]]'`)).
		WithPolling(2 * time.Second).Should(Equal(fmt.Sprintf(`[%[1]d,%[1]d,%[2]d,%[2]d,["active+clean"]]`, mons, osds)))
	AwaitReady(theCluster())
}

func aNode(name string) *corev1.Node { return &corev1.Node{ObjectMeta: metav1.ObjectMeta{Name: name}} }

func monOn(node string) string {
	GinkgoHelper()
	found := pods(client.MatchingLabels{"mon_daemon": "true"})
	i := slices.IndexFunc(found, func(pod corev1.Pod) bool {
		return pod.Spec.NodeName == node && pod.DeletionTimestamp == nil
	})
	Expect(i).To(BeNumerically(">=", 0), "a mon on "+node)
	return found[i].Labels["mon"]
}

func endpoints() string {
	return Read(&corev1.ConfigMap{ObjectMeta: named("rook-ceph-mon-endpoints")}).Data["data"]
}
