package envtest

import (
	"encoding/json"
	"fmt"
	"strings"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/yaml"

	cephv1 "github.com/rookery-io/rookery/api/ceph/v1"
	bucketv1 "github.com/rookery-io/rookery/api/objectbucket/v1alpha1"
	"github.com/rookery-io/rookery/internal/kube"
	. "github.com/rookery-io/rookery/test/kit"
)

// subject is a resource that the model may create, with the specs that it may be given. Names collide on purpose.
type subject struct {
	empty cephv1.Resource
	name  string
	// copies is the size of every replicated pool in the specs, where SIZE stands for it. Resources that want the same
	// pool differ in it.
	copies int64
	specs  []string
}

func subjects(class string) []subject {
	const (
		pool    = "{replicated: {size: SIZE}}"
		mds     = ", metadataServer: {activeCount: 1}}"
		own     = "{metadataPool: " + pool + ", dataPool: " + pool
		shared  = "{sharedPools: {metadataPoolName: shared, dataPoolName: shared}"
		gateway = ", gateway: {port: 8080}}"
		erasure = "{erasureCoded: {dataChunks: 2, codingChunks: 1}}"
	)
	blockPool := []string{pool, "{replicated: {size: SIZE}, compressionMode: force}",
		"{replicated: {size: SIZE}, parameters: {compression_mode: zippy}}"}
	caps := func(names ...string) (specs []string) {
		for _, name := range names {
			specs = append(specs, "{name: "+name+", caps: {mon: allow r}}")
		}
		return append(specs, "{name: "+names[0]+", caps: {mon: alow r}}")
	}
	return []subject{
		{&cephv1.CephBlockPool{}, "a", 3, append(blockPool, erasure)},
		{&cephv1.CephBlockPool{}, "f-data0", 2, []string{pool, "{application: cephfs, replicated: {size: SIZE}}"}},
		{&cephv1.CephBlockPool{}, "s3.rgw.meta", 2, []string{"{application: rgw, replicated: {size: SIZE}}"}},
		{&cephv1.CephBlockPool{}, "shared", 3, []string{"{application: rgw, replicated: {size: SIZE}}"}},
		{&cephv1.CephBlockPool{}, "nfs", 3, []string{"{name: .nfs, replicated: {size: SIZE}}"}},
		{&cephv1.CephFilesystem{}, "f", 3, []string{
			"{metadataPool: " + pool + ", dataPools: [" + pool + "]" + mds,
			"{metadataPool: " + pool + ", dataPools: [" + pool + "], mirroring: {enabled: true}" + mds,
			"{metadataPool: " + pool + ", dataPools: [{name: renamed, replicated: {size: SIZE}}]" + mds,
			"{preserveFilesystemOnDelete: true, metadataPool: " + pool + ", dataPools: [" + pool + "]" + mds,
		}},
		{&cephv1.CephFilesystem{}, "g", 2, []string{
			"{metadataPool: " + pool + ", dataPools: [" + pool + "]" + mds,
			"{preservePoolNames: true, metadataPool: " + pool + ", dataPools: [{name: f-data0, replicated: {size: SIZE}}]" + mds,
			"{preservePoolNames: true, metadataPool: " + pool + ", dataPools: [" + pool +
				", {name: a, replicated: {size: SIZE}}]" + mds,
		}},
		{&cephv1.CephObjectStore{}, "s3", 3, []string{
			own + gateway, own + ", gateway: {port: 8080, rgwConfig: {rgw_max_chunk_size: '1'}}}", shared + gateway,
		}},
		{&cephv1.CephObjectStore{}, "s3-a", 2, []string{shared + gateway, own + gateway}},
		{&cephv1.CephClient{}, "c1", 0, caps("app", "other")},
		{&cephv1.CephClient{}, "c2", 0, caps("app", "fs-mirror-peer-f")},
		{&cephv1.CephBlockPoolRadosNamespace{}, "n1", 0, []string{"{blockPoolName: a, name: tenant}"}},
		{&cephv1.CephBlockPoolRadosNamespace{}, "n2", 0, []string{"{blockPoolName: a, name: tenant}"}},
		{&cephv1.CephFilesystemSubVolumeGroup{}, "g1", 0, []string{
			"{filesystemName: f, name: team}", "{filesystemName: f, name: team, quota: 1Gi}",
		}},
		{&cephv1.CephFilesystemSubVolumeGroup{}, "g2", 0, []string{"{filesystemName: f, name: team}"}},
		{&cephv1.CephNFS{}, "share", 0, []string{"{server: {active: 1}}", "{server: {active: 2}}"}},
		{&cephv1.CephNVMeOFGateway{}, "nvme", 0, []string{"{instances: 1, pool: a, group: g, image: gateway}"}},
		{&cephv1.CephRBDMirror{}, "m1", 0, []string{"{count: 1}"}},
		{&cephv1.CephRBDMirror{}, "m2", 0, []string{"{count: 2}"}},
		{&cephv1.CephFilesystemMirror{}, "m", 0, []string{"{}"}},
		{&cephv1.CephObjectStoreUser{}, "alice", 0, []string{"{store: s3}", "{store: s3, quotas: {maxSize: 1Gi}}"}},
		{&bucketv1.ObjectBucketClaim{}, "b1", 0, []string{"{storageClassName: " + class + ", bucketName: photos}"}},
		{&bucketv1.ObjectBucketClaim{}, "b2", 0, []string{
			"{storageClassName: " + class + ", bucketName: photos}", "{storageClassName: " + class + ", generateBucketName: b}",
		}},
	}
}

func (m subject) String() string { return kube.KindOf(m.empty) + " " + m.name }

// stored is nil if the site has no such resource.
func (m subject) stored(s site) cephv1.Resource {
	GinkgoHelper()
	obj := kube.Copy(m.empty)
	err := API.Get(ctx, client.ObjectKey{Namespace: s.name, Name: m.name}, obj)
	if Expect(client.IgnoreNotFound(err)).To(Succeed()); err != nil {
		return nil
	}
	return obj
}

// apply creates the resource or replaces its spec. Admission may refuse either.
func (m subject) apply(s site, spec string) {
	GinkgoHelper()
	text, err := yaml.YAMLToJSON([]byte(strings.ReplaceAll(spec, "SIZE", fmt.Sprint(m.copies))))
	Expect(err).NotTo(HaveOccurred())
	if obj := m.stored(s); obj != nil {
		err = API.Patch(ctx, obj,
			client.RawPatch(types.JSONPatchType, fmt.Appendf(nil, `[{"op":"add","path":"/spec","value":%s}]`, text)))
	} else {
		obj = kube.Copy(m.empty)
		Expect(json.Unmarshal(fmt.Appendf(nil, `{"metadata":{"namespace":%q,"name":%q},"spec":%s}`, s.name, m.name, text),
			obj)).To(Succeed())
		err = API.Create(ctx, obj)
	}
	if !apierrors.IsInvalid(err) {
		Expect(client.IgnoreNotFound(err)).To(Succeed())
	}
}
