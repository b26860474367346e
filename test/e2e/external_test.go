//go:build e2e

package e2e

import (
	"bytes"
	"strings"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	cephv1 "github.com/rookery-io/rookery/api/ceph/v1"
	. "github.com/rookery-io/rookery/test/kit"
)

func external() {
	const consumer = "consumer"
	in := func(name string) metav1.ObjectMeta { return metav1.ObjectMeta{Namespace: consumer, Name: name} }
	cluster := &cephv1.CephCluster{ObjectMeta: in("external")}
	imported := func(adminKey []byte) {
		key := toolbox("ceph auth get-or-create-key client.healthchecker mon 'allow r, allow command quorum_status, allow " +
			"command version' mgr 'allow command config'")
		apply(&corev1.Secret{ObjectMeta: in("rook-ceph-mon")},
			`type: kubernetes.io/rook, stringData: {cluster-name: consumer, fsid: %s,
			admin-secret: %q, mon-secret: mon-secret, ceph-username: client.healthchecker, ceph-secret: %q}`,
			Read(theCluster()).Status.Ceph.FSID, adminKey, key)
	}

	It("connects with an import's restricted user, and learns the other mons", func() {
		apply(&corev1.Namespace{ObjectMeta: metav1.ObjectMeta{Name: consumer}}, "spec: {}")
		apply(cluster, "spec: {external: {enable: true}, crashCollector: {disable: true}}")
		Eventually(Condition(cluster, "Ready")).Should(ContainAll("False WaitingForImport"))
		first, _, _ := strings.Cut(endpoints(), ",")
		mons := apply(&corev1.ConfigMap{ObjectMeta: in("rook-ceph-mon-endpoints")},
			`data: {data: %q, mapping: "{}", maxMonId: "2"}`, first)
		imported([]byte("admin-secret"))
		AwaitReady(cluster)
		Expect(cluster.Status).
			To(And(HaveField("Phase", cephv1.PhaseConnected), HaveField("Ceph.Capacity.BytesTotal", BeNumerically(">", 0))))
		Expect(Read(mons).Data["data"]).To(Equal(endpoints()))
	})

	It("leads a Service to the metrics of the active mgr", func() {
		Patch(cluster, `{"spec":{"monitoring":{"enabled":true}}}`)
		Eventually(try("curl -fsS -m 5 http://rook-ceph-mgr-external." + consumer + ":9283/metrics")).
			Should(ContainSubstring("ceph_health_status"))
	})

	It("makes users and buckets through gateways that run elsewhere", func() {
		AwaitReady(apply(store(), "spec: {metadataPool: %s, dataPool: %[1]s, gateway: {port: 80}}", smallPool))
		keys := strings.Fields(toolbox(`radosgw-admin user create --rgw-realm first --rgw-zonegroup first --rgw-zone first \
			--uid rgw-admin-ops-user --display-name ops \
			--caps 'buckets=*;users=*;usage=read;metadata=*;zone=read;info=read' | jq -r '.keys[0] | .access_key, .secret_key'`))
		apply(&corev1.Secret{ObjectMeta: in("rgw-admin-ops-user")}, "stringData: {accessKey: %q, secretKey: %q}", keys[0],
			keys[1])
		AwaitReady(apply(&cephv1.CephObjectStore{ObjectMeta: in("far")},
			"spec: {gateway: {port: 80, externalRgwEndpoints: [{ip: %s}]}}",
			Read(&corev1.Service{ObjectMeta: named("rook-ceph-rgw-first")}).Spec.ClusterIP))
		user := apply(objectUser(consumer, "erin"), "spec: {store: far}")
		AwaitReady(user)
		Expect(s3(user, `s3.create_bucket(Bucket="far"); s3.put_object(Bucket="far", Key="k", Body=b"away"); `+
			`print(get("far", "k"))`)).To(Equal("away"))
	})

	It("runs a pool, a client and a filesystem with the admin key", func() {
		imported(secretOf(namespace, "rook-ceph-mon")["ceph-secret"])
		Patch(cluster, `{"spec":{"dataDirHostPath":"/var/lib/consumer","cephVersion":{"image":%q}}}`, image)
		for _, obj := range []cephv1.Resource{
			apply(&cephv1.CephBlockPool{ObjectMeta: in("theirs")}, "spec: %s", smallPool),
			apply(&cephv1.CephClient{ObjectMeta: in("guest")}, "spec: {caps: {mon: allow r, osd: allow rw pool=theirs}}"),
			apply(&cephv1.CephFilesystem{ObjectMeta: in("guests")},
				"spec: {metadataPool: %s, dataPools: [%[1]s], metadataServer: {activeCount: 1}}", smallPool),
		} {
			AwaitReady(obj)
		}
		Expect(tryIn(namespace, bytes.NewReader(secretOf(consumer, "rook-ceph-client-guest")["userKey"]),
			`cat >/tmp/key; echo hello | rados -c /dev/null -m "$MONS" --id guest --keyfile /tmp/key -p theirs put x -; rados `+
				`-p theirs get x -`)).To(Equal("hello"))
		Expect(toolbox(mounted("guests", "") + "echo shared >x; cat x")).To(Equal("shared"))
	})

	It("leaves the data where it is when its namespace is deleted", func() {
		deleteAndWait(&corev1.Namespace{ObjectMeta: metav1.ObjectMeta{Name: consumer}})
		Expect(toolbox("rados -p theirs get x -; ceph fs ls")).To(ContainAll("hello", "guests"))
		expectData()
	})
}
