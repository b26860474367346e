package envtest

import (
	"os"
	"path/filepath"
	"regexp"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	appsv1 "k8s.io/api/apps/v1"
	"sigs.k8s.io/yaml"

	cephv1 "github.com/rookery-io/rookery/api/ceph/v1"
	. "github.com/rookery-io/rookery/test/kit"
)

// varying matches what differs between two sites: names, ids, hashes of keys, addresses and the node.
var varying = regexp.MustCompile(`site-\w{5}|[0-9a-f-]{36}|\b[0-9a-f]{20}\b|127\.64\.[\d.]+|\b[nz][123]\b`)

// A template that differs from its file restarts that daemon in every cluster when the operator is upgraded.
// To accept that, run the spec with UPDATE_GOLDEN=1.
var _ = It("Every daemon has the pod template of the last release", func() {
	s, cluster := readySite(func(c *cephv1.ClusterSpec) { c.CrashCollector.Disable, c.LogCollector.Enabled = nil, true })
	for _, obj := range []cephv1.Resource{
		create(&cephv1.CephBlockPool{ObjectMeta: s.meta("nfs")}, "{name: .nfs, replicated: {size: 3}}"),
		s.filesystem("activeCount: 1"), s.store(""),
		create(&cephv1.CephNFS{ObjectMeta: s.meta("share")}, "{server: {active: 1}}"),
		create(&cephv1.CephRBDMirror{ObjectMeta: s.meta("mirror")}, "{count: 1}"),
		create(&cephv1.CephFilesystemMirror{ObjectMeta: s.meta("mirror")}, "{}"), cluster,
	} {
		AwaitReady(obj)
	}
	for _, name := range []string{"mon-a", "mgr-a", "osd-0", "mds-files-a", "rgw-s3-a", "nfs-share-a", "rbd-mirror-a",
		"fs-mirror", "crashcollector-n1"} {
		spec := s.deployment("rook-ceph-" + name).Spec
		text, err := yaml.Marshal(appsv1.DeploymentSpec{Selector: spec.Selector, Template: spec.Template})
		Expect(err).NotTo(HaveOccurred())
		text = regexp.MustCompile(`(rookery-scripts)-\w+`).ReplaceAll(text, []byte("$1"))
		text = varying.ReplaceAll(text, []byte("VARIES"))
		path := filepath.Join("testdata", name+".yaml")
		if os.Getenv("UPDATE_GOLDEN") != "" {
			Expect(os.WriteFile(path, text, 0o644)).To(Succeed())
		}
		Expect(os.ReadFile(path)).To(MatchYAML(text), name)
	}
})
