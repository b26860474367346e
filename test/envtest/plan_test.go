package envtest

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"os"
	"regexp"
	"slices"
	"strings"
	"time"

	jsonpatch "github.com/evanphx/json-patch/v5"
	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/meta"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/yaml"

	cephv1 "github.com/rookery-io/rookery/api/ceph/v1"
	"github.com/rookery-io/rookery/api/common"
	edgefsv1 "github.com/rookery-io/rookery/api/edgefs/v1"
	bucketv1 "github.com/rookery-io/rookery/api/objectbucket/v1alpha1"
	"github.com/rookery-io/rookery/internal/audit"
	edgefs "github.com/rookery-io/rookery/internal/daemon/edgefs/workload"
	"github.com/rookery-io/rookery/internal/kube"
	"github.com/rookery-io/rookery/internal/kube/status"
	"github.com/rookery-io/rookery/internal/plugin/preview"
	"github.com/rookery-io/rookery/test/harness"
	. "github.com/rookery-io/rookery/test/kit"
)

// planTest is a site with every kind.
type planTest struct {
	site
	// external has an external CephCluster, which uses the cluster of provider.
	external, provider site
	random             *rand.Rand
	class              string
	// disks continues the device filter with the disks that edits have added.
	disks     string
	resources map[string]*managed
	api       apiWrites
	// ordinary edits can share a step. An edit that restarts all daemons gets a step of its own.
	ordinary, alone []generator
	plannedKinds    map[string]bool
}

// managed is a resource with the manifest that was last applied to it, in JSON.
type managed struct {
	object   common.Resource
	manifest []byte
	// applied is the manifest that the API server has. It is nil until the resource is created.
	applied []byte
}

func allKinds() []common.KindInfo {
	return slices.Concat(cephv1.Kinds(), bucketv1.Kinds(), edgefsv1.Kinds())
}

func newPlanTest(seed uint64) *planTest {
	p := &planTest{site: edgeSite(), random: rand.New(rand.NewPCG(seed, 0)), resources: map[string]*managed{}}
	p.plannedKinds = map[string]bool{}
	p.ordinary, p.alone = p.generators()
	withCSI()
	restartOperator(nil, p.api.install)
	p.class = p.bucketClass("Delete", nil).Name
	p.attach("n1", disk("n1", "sdc"))
	Create(&corev1.ServiceAccount{ObjectMeta: p.meta("objectstorage-provisioner")})
	p.provider = newSite()
	provided := p.provider.cluster(func(c *cephv1.ClusterSpec) { c.Mon.Count = 1 })
	for _, group := range p.startingResources() {
		for _, e := range group {
			p.edit(e)
		}
		p.apply()
		for _, r := range p.resources {
			Eventually(Condition(r.object, "Ready"), "2m").Should(HavePrefix("True"), r.object.GetName())
		}
	}
	AwaitReady(provided)
	p.external, _ = p.provider.consumer()
	external := p.edit(spec("CephCluster", "external", "external: {enable: true}").inExternal())
	external.applied = []byte("{}")
	p.apply()
	p.awaitQuiet()
	return p
}

// edit changes a manifest, without applying it.
func (p *planTest) edit(e edit) *managed {
	GinkgoHelper()
	namespace := p.name
	if e.external {
		namespace = p.external.name
	}
	key := e.kind + " " + namespace + "/" + e.name
	if p.resources[key] == nil {
		kinds := allKinds()
		obj := kinds[slices.IndexFunc(kinds, func(k common.KindInfo) bool { return k.Name() == e.kind })].Object
		obj.SetNamespace(namespace)
		obj.SetName(e.name)
		gvk, err := API.GroupVersionKindFor(obj)
		Expect(err).NotTo(HaveOccurred())
		p.resources[key] = &managed{object: obj, manifest: fmt.Appendf(nil,
			`{"apiVersion":%q,"kind":%q,"metadata":{"namespace":%q,"name":%q}}`, gvk.GroupVersion(), e.kind, namespace, e.name)}
	}
	r := p.resources[key]
	patch, err := yaml.YAMLToJSON([]byte(strings.Join(strings.Fields(e.patch), " ")))
	Expect(err).NotTo(HaveOccurred(), e.patch)
	r.manifest, err = jsonpatch.MergePatch(r.manifest, patch)
	Expect(err).NotTo(HaveOccurred())
	return r
}

func (p *planTest) created() map[string]*managed {
	created := maps.Clone(p.resources)
	maps.DeleteFunc(created, func(_ string, r *managed) bool { return r.applied == nil })
	return created
}

// edited lists the resources whose manifests are not applied yet, parents first.
func (p *planTest) edited() (edited []*managed) {
	for _, kind := range allKinds() {
		for _, key := range slices.Sorted(maps.Keys(p.resources)) {
			if r := p.resources[key]; kube.KindOf(r.object) == kind.Name() && !slices.Equal(r.manifest, r.applied) {
				edited = append(edited, r)
			}
		}
	}
	return edited
}

// apply does what `kubectl apply` does with the edited manifests.
func (p *planTest) apply() {
	GinkgoHelper()
	for _, r := range p.edited() {
		annotation := fmt.Appendf(nil, `{"metadata":{"annotations":{%q:%q}}}`, corev1.LastAppliedConfigAnnotation, r.manifest)
		wanted, err := jsonpatch.MergePatch(r.manifest, annotation)
		Expect(err).NotTo(HaveOccurred())
		if r.applied == nil {
			obj := &unstructured.Unstructured{}
			Expect(obj.UnmarshalJSON(wanted)).To(Succeed())
			Create(obj)
		} else {
			patch, err := jsonpatch.CreateMergePatch(r.applied, wanted)
			Expect(err).NotTo(HaveOccurred())
			Patch(r.object, "%s", patch)
		}
		r.applied = r.manifest
	}
}

func (p *planTest) traffic() traffic {
	t := traffic{api: p.api.all(), ceph: p.fake().Writes(), externalCeph: p.provider.fake().Writes()}
	world.With(p.name, func(w *harness.Site) {
		for _, gateway := range w.Gateways {
			t.gateway += gateway.Writes()
		}
	})
	t.log = op.Log()
	return t
}

// unfinished describes the work that the operator is still doing.
func (p *planTest) unfinished() (work []string) {
	for key, r := range p.created() {
		conditions := Read(r.object).Common().Conditions
		if ready := Condition(r.object, "Ready")(); !strings.HasPrefix(ready, "True") {
			work = append(work, key+": "+ready)
		} else if c := meta.FindStatusCondition(conditions, status.ConditionDegraded); c != nil && c.Status == "True" {
			work = append(work, key+": "+c.Reason+": "+c.Message)
		} else {
			continue
		}
		// The longer a resource has been Ready, the less often the operator polls it.
		TriggerReconcile(r.object)
	}
	var jobs batchv1.JobList
	Expect(API.List(ctx, &jobs, client.InNamespace(p.name))).To(Succeed())
	for _, job := range jobs.Items {
		if job.Labels[edgefs.LabelPart] == "" {
			work = append(work, "Job "+job.Name)
		}
	}
	return work
}

// awaitQuiet waits until all work is done, and one more reconcile of every resource writes nothing.
func (p *planTest) awaitQuiet() {
	GinkgoHelper()
	Eventually(func(g Gomega) {
		g.Expect(p.unfinished()).To(BeEmpty())
		before := p.traffic().writes()
		for _, r := range p.created() {
			TriggerReconcile(r.object)
		}
		g.Consistently(func() int { return p.traffic().writes() }, "700ms").Should(Equal(before))
		g.Expect(p.unfinished()).To(BeEmpty())
	}, "1m", 200*time.Millisecond).Should(Succeed())
}

// step plans the edited manifests, applies them, and returns the differences between the plan and what happened.
func (p *planTest) step() (differences []string) {
	var file []byte
	for _, r := range p.edited() {
		file = fmt.Appendf(file, "---\n%s\n", r.manifest)
	}
	if file == nil {
		return nil
	}
	before := p.traffic()
	plan := p.outcomes(string(file))
	Expect(p.traffic().writes()).To(Equal(before.writes()), "the plan has caused a write")
	for _, outcome := range plan {
		p.plannedKinds[outcome.Kind] = true
	}
	text, _ := yaml.Marshal(plan)
	Expect(string(text)).NotTo(MatchRegexp(KeyPattern))
	GinkgoWriter.Printf("%s", text)
	p.apply()
	p.awaitQuiet()
	happened := p.traffic().since(before)
	for _, write := range happened.unlogged() {
		differences = append(differences, "not logged: "+write)
	}
	return append(differences, compare(plan, append(happened.logged(), happened.formats()...))...)
}

// The API server gives a new object a UID, which a dry run cannot predict.
var uid = regexp.MustCompile(`[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}`)

func same(a string) func(b string) bool {
	return func(b string) bool { return uid.ReplaceAllString(a, "") == uid.ReplaceAllString(b, "") }
}

// lists reports whether a plan has a line with an effect and a matching subject.
func lists(lines []preview.Consequence, effect audit.Effect, matches func(subject string) bool) bool {
	return slices.ContainsFunc(lines, func(c preview.Consequence) bool {
		return c.Effect == effect && slices.ContainsFunc(c.Subjects, matches)
	})
}

// announces reports whether a line of the plan lists a write, or the write's action.
func announces(c preview.Consequence, w loggedWrite) bool {
	return slices.ContainsFunc(c.Writes, same(w.Message)) ||
		(w.Reason != "" && c.Reason == w.Reason && slices.ContainsFunc(c.Subjects, same(w.Subject)))
}

// expected lists the reasons for which a plan of these edits may refuse or be unsure: the version of a new image,
// a node that is scanned again, and the disk of a removed OSD.
var expected = []string{"DetectingVersion", "FormattingDisks"}

var grave = []audit.Effect{audit.Formats, audit.Deletes, audit.Moves, audit.Restarts}

func compare(plan []preview.Outcome, writes []loggedWrite) (differences []string) {
	of := func(o preview.Outcome, w loggedWrite) bool {
		return o.Kind == w.ControllerKind && o.Namespace == w.Namespace && o.Name == w.Name
	}
	for _, w := range writes {
		var lines []preview.Consequence
		if i := slices.IndexFunc(plan, func(o preview.Outcome) bool { return of(o, w) }); i >= 0 {
			lines = plan[i].Consequences
		}
		announced := slices.ContainsFunc(lines, func(c preview.Consequence) bool { return announces(c, w) })
		if !announced && !follows(plan, lines, w) {
			differences = append(differences, fmt.Sprintf("not planned: %s %s: %s (%s %s %s)",
				w.ControllerKind, w.Name, w.Message, w.Effect, w.Reason, w.Subject))
		}
	}
	for _, o := range plan {
		for _, c := range o.Consequences {
			for _, subject := range c.Subjects {
				one := preview.Consequence{Reason: c.Reason, Subjects: []string{subject}}
				done := slices.ContainsFunc(writes, func(w loggedWrite) bool { return of(o, w) && announces(one, w) })
				// A daemon may be deleted before it is its turn to restart.
				done = done || (c.Effect == audit.Restarts && lists(o.Consequences, audit.Deletes, same(subject)))
				if slices.Contains(grave, c.Effect) && !done {
					differences = append(differences, fmt.Sprintf("did not happen: %s %s: %s %s %s: %s",
						o.Kind, o.Name, c.Effect, c.Reason, subject, c.Detail))
				}
			}
			if (c.Effect == audit.Refuses || c.Effect == audit.Unknown) && !slices.Contains(expected, c.Reason) {
				differences = append(differences, fmt.Sprintf("%s: %s %s: %v", c.Effect, o.Kind, o.Name, c))
			}
		}
	}
	slices.Sort(differences)
	return slices.Compact(differences)
}

var (
	// daemonType finds the type in "mgr.a" and in "Deployment rook-ceph-mgr-a".
	daemonType  = regexp.MustCompile(`^(?:Deployment rook-ceph-)?([a-z]+(?:-mirror)?)[.-]`)
	destructive = regexp.MustCompile(`^delete |^(ceph|rbd) [^=]*\b(rm|del|delete|remove|purge|destroy|out|fail)\b`)
	// temporary matches the cleanup after a Job or a placeholder pod.
	temporary = regexp.MustCompile(
		`^delete (Job|Pod) |^delete Secret rook-ceph-osd-prepare-|^ceph config-key (rm|del) key=rookery/pending-osds$`)
	connection = regexp.MustCompile(`^update (CephConnection |Secret .*peer-token-)`)
)

// follows reports whether a write follows from a plan by one of the rules in docs/plugin.md. lines is the part of the
// plan for the resource that the write was made for.
func follows(plan []preview.Outcome, lines []preview.Consequence, w loggedWrite) bool {
	hasReason := func(lines []preview.Consequence, reasons ...string) bool {
		return slices.ContainsFunc(lines, func(c preview.Consequence) bool { return slices.Contains(reasons, c.Reason) })
	}
	typeOf := func(subject string) string { return append(daemonType.FindStringSubmatch(subject), "", "")[1] }
	sameType := func(subject string) bool { return typeOf(subject) != "" && typeOf(subject) == typeOf(w.Subject) }
	changesConnection := func(o preview.Outcome) bool {
		return hasReason(o.Consequences, "MonJoined", "MonRemoved") ||
			(o.Kind == "CephRBDMirror" && hasReason(o.Consequences, "DaemonCreated", "DaemonRemoved"))
	}
	isRecord, tracked := w.Reason == "", hasReason(lines, "Tracking")
	switch {
	case destructive.MatchString(w.Message):
		return tracked && isRecord && temporary.MatchString(w.Message)
	case slices.Contains(grave, audit.Effect(w.Effect)):
		return false
	case isRecord:
		return tracked
	case connection.MatchString(w.Message):
		return slices.ContainsFunc(plan, changesConnection)
	case strings.HasPrefix(w.Object, "PodDisruptionBudget "):
		return hasReason(lines, "DaemonCreated", "DaemonRestarted", "DaemonRemoved", "FormattingDisks", "OSDStopped")
	case w.Reason == "DiskKeyCreated":
		return lists(lines, audit.Formats, func(subject string) bool { return strings.HasPrefix(subject, "PVC ") })
	case w.Reason == "DaemonCreated" || w.Reason == "PrimaryAffinityChanged":
		return typeOf(w.Subject) == "osd" && lists(lines, audit.Formats, func(string) bool { return true })
	default:
		return tracked && strings.HasPrefix(w.Message, "update ") && (lists(lines, audit.Starts, sameType) ||
			lists(lines, audit.Restarts, sameType) || lists(lines, audit.Deletes, sameType))
	}
}

// A seed fixes the edits. Without PLAN_STEPS, the test makes each edit once, many at a time.
var _ = Describe("A plan", Label("plan"), func() {
	seed := numberFromEnv("PLAN_SEED", 1)
	It(fmt.Sprint("lists every write that the operator then makes, with the seed ", seed), func() {
		p := newPlanTest(seed)
		steps := p.deal(func() int { return 15 })
		if wanted := int(numberFromEnv("PLAN_STEPS", 0)); wanted > 0 {
			for steps = nil; len(steps) < wanted; {
				steps = append(steps, p.deal(func() int { return 1 + p.random.IntN(4) })...)
			}
			steps = steps[:wanted]
		}
		var differences []string
		n := 0
		for step, generators := range steps {
			var made []string
			for _, generate := range generators {
				n++
				e := generate(n)
				p.edit(e)
				made = append(made, fmt.Sprint(e.kind, " ", e.name, " ", e.patch))
			}
			By(fmt.Sprintf("step %d: %s", step, strings.Join(made, "; ")))
			for _, difference := range p.step() {
				GinkgoWriter.Println("DIFFERENCE", difference)
				differences = append(differences, fmt.Sprintf("step %d: %s", step, difference))
			}
		}
		Expect(differences).To(BeEmpty())
		Expect(p.fake().Violations()).To(BeEmpty())
		for _, kind := range allKinds() {
			// The operator creates an ObjectBucket for each OBC, and then writes only its status and finalizer.
			// A zone group and a notification have no writes of their own.
			writesNothing := []string{"ObjectBucket", "CephObjectZoneGroup", "CephBucketNotification"}
			if !slices.Contains(writesNothing, kind.Name()) && os.Getenv("PLAN_STEPS") == "" {
				Expect(p.plannedKinds).To(HaveKey(kind.Name()), "add an edit of this kind to plan_edits_test.go")
			}
		}
	})
})
