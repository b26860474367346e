package envtest

import (
	"bytes"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/cli-runtime/pkg/genericiooptions"
	"k8s.io/client-go/tools/clientcmd"

	cephv1 "github.com/rookery-io/rookery/api/ceph/v1"
	"github.com/rookery-io/rookery/internal/audit"
	"github.com/rookery-io/rookery/internal/daemon/ceph/scope"
	"github.com/rookery-io/rookery/internal/node/device"
	"github.com/rookery-io/rookery/internal/plugin"
	"github.com/rookery-io/rookery/internal/plugin/preview"
	. "github.com/rookery-io/rookery/test/kit"
)

// kubectl runs the plugin in the site's namespace, with some input.
func (s site) kubectl(stdin string, args ...string) (string, error) {
	kubeconfig := filepath.Join(GinkgoT().TempDir(), "kubeconfig")
	config, err := clientcmd.Load(plane.Kubeconfig())
	Expect(err).NotTo(HaveOccurred())
	config.Contexts[config.CurrentContext].Namespace = s.name
	Expect(clientcmd.WriteToFile(*config, kubeconfig)).To(Succeed())
	var out bytes.Buffer
	command := plugin.New(genericiooptions.IOStreams{In: strings.NewReader(stdin), Out: &out, ErrOut: &out},
		world.Dialer(func(request string) error {
			defer GinkgoRecover()
			Fail("the plugin wrote to Ceph: " + request)
			return nil
		}))
	flags := []string{"--kubeconfig", kubeconfig, "--cache-dir", filepath.Dir(kubeconfig)}
	command.SetArgs(append(flags, args...))
	if err := command.ExecuteContext(ctx); err != nil {
		return "", err
	}
	return out.String(), nil
}

func (site) file(manifest string) string {
	file := filepath.Join(GinkgoT().TempDir(), "manifest.yaml")
	Expect(os.WriteFile(file, []byte(manifest), 0o600)).To(Succeed())
	return file
}

// outcomes plans a manifest.
func (s site) outcomes(manifest string) []preview.Outcome {
	GinkgoHelper()
	out, err := s.kubectl("", "plan", "-f", s.file(manifest), "-o", "json")
	Expect(err).NotTo(HaveOccurred())
	var plan struct{ Resources []preview.Outcome }
	Expect(json.Unmarshal([]byte(out[max(0, strings.Index(out, "{\n")):]), &plan)).To(Succeed(), out)
	return plan.Resources
}

func (s site) consequences(manifest string) (all []preview.Consequence) {
	GinkgoHelper()
	for _, resource := range s.outcomes(manifest) {
		all = append(all, resource.Consequences...)
	}
	return all
}

// planned maps each effect to its subjects, in order.
func (s site) planned(manifest string) map[audit.Effect][]string {
	GinkgoHelper()
	effects := map[audit.Effect][]string{}
	for _, c := range s.consequences(manifest) {
		if effects[c.Effect] = append(effects[c.Effect], c.Subjects...); c.Subjects == nil {
			effects[c.Effect] = append(effects[c.Effect], c.Detail)
		}
	}
	return effects
}

// plannedRestarts lists the Deployments of each batch, in order.
func (s site) plannedRestarts(manifest string) (batches [][]string) {
	GinkgoHelper()
	for _, c := range s.consequences(manifest) {
		if c.Effect != audit.Restarts {
			continue
		}
		var batch []string
		for _, name := range c.Subjects {
			kind, id, _ := strings.Cut(name, ".")
			batch = append(batch, scope.Name{Type: cephv1.Component(kind), ID: id}.Deployment())
		}
		batches = append(batches, batch)
	}
	return batches
}

func manifest(kind, name, spec string) string {
	return fmt.Sprintf("---\napiVersion: ceph.rook.io/v1\nkind: %s\nmetadata: {name: %s}\nspec: %s\n", kind, name, spec)
}

var _ = Describe("kubectl rookery", func() {
	It("plans the formats, the restarts in their order and the moves that then happen, and changes nothing", func() {
		s := newSite()
		s.attach("n2", disk("n2", "sdc"))
		used := disk("n3", "sdc")
		used.Label = &device.Label{UUID: "u", FSID: "another", ID: "0", Complete: true}
		s.attach("n3", used)
		cluster := s.cluster(func(c *cephv1.ClusterSpec) { c.Storage.DeviceFilter, c.Mgr.Count = "sdb", 2 })
		pool, store := s.pool("pool", threeCopies()), s.store("")
		for _, obj := range []cephv1.Resource{cluster, pool, store} {
			AwaitReady(obj)
		}
		Expect(s.planned(manifest("CephCluster", "ceph", "{}") + manifest("CephBlockPool", "pool", "{}"))).To(BeEmpty())

		const disksSpec, poolSpec = `{"storage":{"deviceFilter":"sd[bc]"}}`, `{"replicated":{"size":2}}`
		versions := []string{Read(cluster).ResourceVersion, Read(pool).ResourceVersion}
		plan := s.planned(manifest("CephCluster", "ceph", disksSpec) + manifest("CephBlockPool", "pool", poolSpec))
		Expect(plan).To(And(HaveKeyWithValue(audit.Moves, []string{"pool pool"}),
			HaveKeyWithValue(audit.Refuses, []string{"n3 /dev/sdc"}), Not(HaveKey(audit.Restarts))))
		Expect([]string{Read(cluster).ResourceVersion, Read(pool).ResourceVersion}).To(Equal(versions))
		before := len(s.formatted())
		Patch(cluster, `{"spec":%s}`, disksSpec)
		AwaitReady(cluster)
		Expect(s.formatted()[before:]).To(And(HaveLen(1), Equal(plan[audit.Formats])))

		const imageSpec = `{"cephVersion":{"image":"example.invalid/rebuilt:20.2.4"}}`
		batches := s.plannedRestarts(manifest("CephCluster", "ceph", imageSpec))
		Expect(s.stops()).To(BeEmpty())
		Patch(cluster, `{"spec":%s}`, imageSpec)
		Eventually(s.stops).Should(HaveLen(10))
		// The daemons of one batch stop in any order.
		stops := s.stops()
		Expect(slices.Concat(batches...)).To(ConsistOf(stops))
		for _, batch := range batches {
			Expect(stops[:len(batch)]).To(ConsistOf(batch), "planned %v", batches)
			stops = stops[len(batch):]
		}
	})

	It("plans without showing a secret value, and says so if it cannot reach a gateway", func() {
		s, _ := readySite()
		AwaitReady(s.store("allowUsersInNamespaces: ['*']"))
		Create(&corev1.Secret{ObjectMeta: s.meta("options"), StringData: map[string]string{"value": "hunter2"}})
		const options = `{cephConfigFromSecret: {global: {osd_max_scrubs: {name: options, key: value}}}}`
		file := s.file(manifest("CephCluster", "ceph", options) + manifest("CephObjectStoreUser", "alice", "{store: s3}"))
		text, err := s.kubectl("", "plan", "-f", file)
		GinkgoWriter.Println(text)
		Expect(text, err).To(And(Not(ContainAll("hunter2")), ContainAll(
			"CephCluster "+s.name+"/ceph\n  change ", "- ceph config set who=global name=osd_max_scrubs\n",
			"config-key rookery/applied-config", "user alice", "0 refused, 0 unknown.")))
		Expect(s.state().Gateways["s3"].Writes()).To(BeZero())

		By("moving the store's Service to a port that nothing listens on")
		Expect(op.Stop()).To(Succeed())
		DeferCleanup(func() { restartOperator(nil) })
		Patch(&corev1.Service{ObjectMeta: s.meta("rook-ceph-rgw-s3")}, `{"spec":{"ports":[{"name":"http","port":8081}]}}`)
		// The user is in another namespace, so that the plan does not correct the Service first.
		user := manifest("CephObjectStoreUser", "alice", "{store: s3, clusterNamespace: "+s.name+"}")
		Expect(newSite().planned(user)).To(HaveKeyWithValue(audit.Unknown, ConsistOf(ContainAll("gateway at", "not answer"))))
	})

	It("plans a new cluster, and passes a refusal on", func() {
		s := newSite()
		spec := `{cephVersion: {image: "ceph:20.2.4"}, dataDirHostPath: /var/lib/rook, ` +
			`storage: {nodes: [{name: n1, deviceFilter: "%s"}]}}`
		Expect(s.planned(manifest("CephCluster", "ceph", fmt.Sprintf(spec, "sdb")))).
			To(And(HaveKeyWithValue(audit.Starts, []string{"3 mons", "1 mgr"}),
				HaveKeyWithValue(audit.Unknown, []string{"the cluster", "node n1"})))
		Expect(s.deployments()).To(BeEmpty())
		awaitWebhooks()
		Expect(InterceptGomegaFailure(func() { s.planned(manifest("CephCluster", "ceph", fmt.Sprintf(spec, "("))) })).
			To(MatchError(ContainAll("would be refused", "deviceFilter")))
	})

	It("shows what is blocked, and asks before it removes an OSD or restores a quorum", func() {
		s := newSite()
		s.attach("n1", disk("n1", "sdc"))
		cluster := s.cluster()
		AwaitReady(cluster)
		wide := s.pool("wide", cephv1.PoolSpec{Replicated: cephv1.ReplicatedSpec{Size: 8}})
		Eventually(Condition(wide, "Ready")).Should(ContainAll("NotEnoughFailureDomains"))
		Expect(s.kubectl("", "status")).To(ContainAll("is Ready", "3 of 3 mons in quorum", "osd 4/4",
			"CephBlockPool/wide", "8 hosts needed, 3 found", "add OSDs"))

		leaver := fmt.Sprint(*osdsOn(cluster, "n1")[0].OSD)
		Expect(s.kubectl("", "__complete", "osd", "remove", "")).To(ContainAll("0\n1\n2\n3\n"))
		Expect(s.kubectl("", "osd", "remove", "9")).Error().To(MatchError(ContainAll("osd.9")))
		Expect(s.kubectl("yes\n", "osd", "remove", leaver)).Error().To(MatchError("nothing was changed"))
		Expect(Read(cluster).Generation).To(BeEquivalentTo(1))
		Expect(s.kubectl("osd."+leaver+"\n", "osd", "remove", leaver)).To(ContainAll("of node n1", "kept in Git"))
		Eventually(s.osds).Should(HaveLen(3))

		Expect(s.kubectl("", "mon", "restore-quorum", "c", "--yes")).Error().To(MatchError(ContainAll("have a quorum")))
		s.crash("rook-ceph-mon-a", 1, "gone")
		s.crash("rook-ceph-mon-b", 1, "gone")
		Eventually(Condition(cluster, "Ready")).Should(ContainAll("False NoQuorum"))
		Expect(s.kubectl("", "mon", "restore-quorum", "c")).Error().To(MatchError("nothing was changed"))
		Expect(s.kubectl("mon.c\n", "mon", "restore-quorum", "c")).To(ContainAll("LOST"))
		Eventually(func() int { return s.state().Restores }).Should(Equal(1))
	})
})
