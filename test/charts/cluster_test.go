package charts

import (
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	networkingv1 "k8s.io/api/networking/v1"
	storagev1 "k8s.io/api/storage/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	cephv1 "github.com/rookery-io/rookery/api/ceph/v1"
	"github.com/rookery-io/rookery/api/common"
)

var clusterChart = chart{path: root + "/charts/rookery-cluster", name: "rookery-cluster", namespace: "store"}

const (
	replicatedSpec = `spec: {replicated: {size: 3}}`
	erasureSpec    = `spec: {metadataPool: {replicated: {size: 3}}, ` +
		`dataPool: {erasureCoded: {dataChunks: 2, codingChunks: 1}}}`
	filesystemRest = `metadataPool: {replicated: {size: 3}}, metadataServer: {activeCount: 1}`
	storePools     = `metadataPool: {replicated: {size: 3}}, dataPool: {replicated: {size: 3}}`

	everyClusterValue = `
clusterName: main
cephClusterMetadata: {annotations: {argocd.argoproj.io/sync-options: ServerSideApply=true}}
configOverride: "[global]"
toolbox: {enabled: true}
ingress: {dashboard: {host: {name: ceph.example.com}}}
route: {dashboard: {host: {name: ceph.example.com}, parentRefs: [{name: public}]}}
cephBlockPoolsVolumeSnapshotClass: {enabled: true}
cephFileSystemVolumeSnapshotClass: {enabled: true}
cephECBlockPools: [{name: ec, ` + erasureSpec + `, storageClass: {enabled: true, name: ec}}]
`
)

// renderCluster also checks that the operator has no warning or error for any Ceph resource, and that no uninstall
// deletes one.
func renderCluster(t *testing.T, values string, args ...string) objects {
	t.Helper()
	g, all := NewWithT(t), clusterChart.render(t, values, args...)
	for key, obj := range all {
		if !strings.HasPrefix(key, "Ceph") {
			continue
		}
		resource := obj.(common.Resource)
		g.Expect(resource.Validate()).To(BeEmpty(), key)
		// Some tests give a tag that YAML reads as a number, and such a tag moves.
		g.Expect(resource.Warnings()).NotTo(ContainElement(Not(ContainSubstring("has a tag that moves"))), key)
		g.Expect(resource.Unhonoured()).To(BeEmpty(), key)
		g.Expect(resource.GetNamespace()).To(Equal(clusterChart.namespace), key)
		g.Expect(resource.GetAnnotations()).To(HaveKeyWithValue("helm.sh/resource-policy", "keep"), key)
		g.Expect(resource.GetAnnotations()).
			To(HaveKeyWithValue("argocd.argoproj.io/sync-options", HaveSuffix("Prune=false,Delete=false")), key)
	}
	return all
}

func clusterSpec(t *testing.T, values string) *cephv1.ClusterSpec {
	t.Helper()
	return &object[*cephv1.CephCluster](t, renderCluster(t, values), "CephCluster/store").Spec
}

func storageClass(t *testing.T, all objects, name string) *storagev1.StorageClass {
	t.Helper()
	return object[*storagev1.StorageClass](t, all, "StorageClass/"+name)
}

// withSecrets adds a driver's Secrets to a class's parameters.
func withSecrets(driver string, parameters map[string]string) map[string]string {
	for use, user := range map[string]string{"provisioner": "provisioner", "controller-expand": "provisioner",
		"controller-publish": "provisioner", "node-stage": "node"} {
		parameters["csi.storage.k8s.io/"+use+"-secret-name"] = "rook-csi-" + driver + "-" + user
		parameters["csi.storage.k8s.io/"+use+"-secret-namespace"] = "store"
	}
	return parameters
}

func TestClusterDefaultsSelectNoDiskAndRequestNothing(t *testing.T) {
	g, all := NewWithT(t), renderCluster(t, "")
	g.Expect(slices.Collect(maps.Keys(all))).
		To(ConsistOf("CephCluster/store", "CephBlockPool/ceph-blockpool", "CephFilesystem/ceph-filesystem",
			"CephFilesystemSubVolumeGroup/ceph-filesystem-csi", "CephObjectStore/ceph-objectstore",
			"StorageClass/ceph-block", "StorageClass/ceph-filesystem", "StorageClass/ceph-bucket"))
	spec := object[*cephv1.CephCluster](t, all, "CephCluster/store").Spec
	g.Expect(spec.Storage.SelectsDevices()).To(BeFalse())
	g.Expect(spec.Storage.UseAllNodes).To(BeTrue())
	g.Expect(asYAML(t, all)).NotTo(ContainSubstring("requests"))
	g.Expect(object[*cephv1.CephFilesystem](t, all, "CephFilesystem/ceph-filesystem").Spec.PreserveFilesystemOnDelete).
		To(BeTrue())
	g.Expect(object[*cephv1.CephObjectStore](t, all, "CephObjectStore/ceph-objectstore").Spec.PreservePoolsOnDelete).
		To(BeTrue())
}

// The fields that this test checks are immutable in an existing class.
func TestClusterClassesKeepTheirParameters(t *testing.T) {
	g, all := NewWithT(t), renderCluster(t, everyClusterValue)
	const fstype = "csi.storage.k8s.io/fstype"
	for name, want := range map[string]storagev1.StorageClass{
		"ceph-block": {Provisioner: "rook-ceph.rbd.csi.ceph.com", Parameters: withSecrets("rbd",
			map[string]string{
				"clusterID": "store", "pool": "ceph-blockpool", "imageFormat": "2", "imageFeatures": "layering", fstype: "ext4",
			})},
		"ec": {Provisioner: "rook-ceph.rbd.csi.ceph.com", Parameters: withSecrets("rbd",
			map[string]string{"clusterID": "store", "pool": "ec-metadata", "dataPool": "ec", "imageFormat": "",
				"imageFeatures": "layering", fstype: "ext4"})},
		"ceph-filesystem": {Provisioner: "rook-ceph.cephfs.csi.ceph.com", Parameters: withSecrets("cephfs",
			map[string]string{
				"clusterID": "store", "fsName": "ceph-filesystem", "pool": "ceph-filesystem-data0", fstype: "ext4",
			})},
		"ceph-bucket": {Provisioner: "store.ceph.rook.io/bucket",
			Parameters: map[string]string{
				"objectStoreName": "ceph-objectstore", "objectStoreNamespace": "store", "region": "us-east-1",
			}},
	} {
		class := storageClass(t, all, name)
		g.Expect(class.Provisioner).To(Equal(want.Provisioner))
		g.Expect(class.Parameters).To(Equal(want.Parameters))
		g.Expect(class.ReclaimPolicy).To(HaveValue(Equal(corev1.PersistentVolumeReclaimDelete)), name)
		g.Expect(class.VolumeBindingMode).To(HaveValue(Equal(storagev1.VolumeBindingImmediate)), name)
		isDefault := class.Annotations["storageclass.kubernetes.io/is-default-class"] == "true"
		g.Expect(isDefault).To(Equal(name == "ceph-block"), name)
	}
	g.Expect(object[*cephv1.CephBlockPool](t, all, "CephBlockPool/ec").Spec.IsErasureCoded()).To(BeTrue())
	g.Expect(object[*cephv1.CephBlockPool](t, all, "CephBlockPool/ec-metadata").Spec.IsReplicated()).To(BeTrue())
	for name, want := range map[string]struct{ driver, isDefault string }{
		"ceph-block": {"rbd", "false"}, "ceph-filesystem": {"cephfs", "true"},
	} {
		g.Expect(asYAML(t, all["VolumeSnapshotClass/"+name])).To(MatchYAML(`
apiVersion: snapshot.storage.k8s.io/v1
kind: VolumeSnapshotClass
metadata: {name: ` + name + `, annotations: {snapshot.storage.kubernetes.io/is-default-class: "` + want.isDefault + `"}}
driver: rook-ceph.` + want.driver + `.csi.ceph.com
deletionPolicy: Delete
parameters:
  clusterID: store
  csi.storage.k8s.io/snapshotter-secret-name: rook-csi-` + want.driver + `-provisioner
  csi.storage.k8s.io/snapshotter-secret-namespace: store`))
	}
}

func TestClusterDriverPrefix(t *testing.T) {
	for values, prefix := range map[string]string{
		"operatorNamespace: null":                                           "rook-ceph",
		"operatorNamespace: rookery-system":                                 "rook-ceph",
		"operatorNamespace: storage":                                        "storage",
		"{operatorNamespace: storage, csiDriverNamePrefix: rookery-system}": "rookery-system",
	} {
		NewWithT(t).Expect(storageClass(t, renderCluster(t, values), "ceph-block").Provisioner).
			To(Equal(prefix+".rbd.csi.ceph.com"), values)
	}
}

func TestClusterListsCanBeRemoved(t *testing.T) {
	for _, none := range []string{"[]", "null", "{}"} {
		all := renderCluster(t, "cephBlockPools: "+none+"\ncephECBlockPools: "+none+"\ncephFileSystems: "+none+
			"\ncephObjectStores: "+none)
		NewWithT(t).Expect(slices.Collect(maps.Keys(all))).To(ConsistOf("CephCluster/store"), none)
	}
}

func TestClusterTakesNulls(t *testing.T) {
	values := `
clusterName:
csiDriverNamePrefix:
configOverride:
cephClusterMetadata:
cephImage:
toolbox:
monitoring:
ingress:
route: {dashboard: null}
cephBlockPoolsVolumeSnapshotClass:
cephFileSystemVolumeSnapshotClass: {enabled: true, parameters: null, isDefault: null, deletionPolicy: null,
  labels: null}
cephClusterSpec: {cephVersion: {image: "ceph:v20.2.4"}, storage: null, dashboard: null, mon: null,
  placement: {all: null}}
cephBlockPools:
  - {name: a, ` + replicatedSpec + `, storageClass: null}
  - {name: b, ` + replicatedSpec + `, storageClass: {enabled: true, name: b, allowVolumeExpansion: null,
      mountOptions: null, parameters: {mounter: null}}}
cephObjectStores: [{name: s, spec: {` + storePools + `, gateway: {port: 80, securePort: null}}, ingress: null}]
`
	g, all := NewWithT(t), renderCluster(t, values)
	g.Expect(storageClass(t, all, "b").Parameters).
		To(Equal(withSecrets("rbd", map[string]string{"clusterID": "store", "pool": "b"})))
	g.Expect(storageClass(t, all, "b").AllowVolumeExpansion).To(HaveValue(BeTrue()))
	g.Expect(clusterChart.helm(t, "template", values)).NotTo(ContainSubstring("null"))
}

func TestClusterKeepsTextAsWritten(t *testing.T) {
	g, all := NewWithT(t), renderCluster(t, `
configOverride: "  [global]\n---\nname = {{ a }}: \"b\" # c\n"
cephBlockPools:
  - name: 123
    `+replicatedSpec+`
    storageClass:
      enabled: true
      name: "no"
      allowVolumeExpansion: false
      reclaimPolicy: Retain
      volumeBindingMode: WaitForFirstConsumer
      mountOptions: [discard]
      allowedTopologies: [{matchLabelExpressions: [{key: zone, values: [a]}]}]
      labels: {tier: 1, empty: ""}
      annotations: {note: "a: b # c", storageclass.kubernetes.io/is-default-class: true}
      parameters:
        clusterID: team-a
        objectSize: 4194304
        encrypted: false
        tryOtherMounters: true
        mapOptions: "a: 'b' # c"
        csi.storage.k8s.io/provisioner-secret-name: own
        csi.storage.k8s.io/provisioner-secret-namespace: "{{ .Release.Namespace }}"
`)
	g.Expect(asYAML(t, storageClass(t, all, "no"))).To(MatchYAML(`
apiVersion: storage.k8s.io/v1
kind: StorageClass
metadata:
  name: "no"
  labels: {tier: "1", empty: ""}
  annotations: {note: "a: b # c", storageclass.kubernetes.io/is-default-class: "true"}
provisioner: rook-ceph.rbd.csi.ceph.com
allowVolumeExpansion: false
reclaimPolicy: Retain
volumeBindingMode: WaitForFirstConsumer
mountOptions: [discard]
allowedTopologies: [{matchLabelExpressions: [{key: zone, values: [a]}]}]
parameters:
  pool: "123"
  clusterID: team-a
  objectSize: "4194304"
  encrypted: "false"
  tryOtherMounters: "true"
  mapOptions: "a: 'b' # c"
  csi.storage.k8s.io/provisioner-secret-name: own
  csi.storage.k8s.io/provisioner-secret-namespace: store`))
	override := object[*corev1.ConfigMap](t, all, "ConfigMap/rook-config-override")
	g.Expect(override.Data).To(Equal(map[string]string{"config": "  [global]\n---\nname = {{ a }}: \"b\" # c\n"}))
	g.Expect(override.Annotations).To(HaveKeyWithValue("helm.sh/resource-policy", "keep"))
}

func TestClusterSpecTakesImageMonitoringAndNodes(t *testing.T) {
	g := NewWithT(t)
	spec := clusterSpec(t, `
cephImage: {repository: "registry.example.com:5000/ceph", tag: 20.2, allowUnsupported: true, imagePullPolicy: Always}
monitoring: {enabled: true, interval: 20s}
cephClusterSpec: {storage: {nodes: [{name: n1, deviceFilter: ^sdb$}]}}`)
	g.Expect(asYAML(t, spec.CephVersion)).
		To(MatchYAML(`{image: "registry.example.com:5000/ceph:20.2", allowUnsupported: true, imagePullPolicy: Always}`))
	g.Expect(asYAML(t, spec.Monitoring)).To(MatchYAML(`{enabled: true, interval: 20s}`))
	g.Expect(spec.Storage.UseAllNodes).To(BeFalse())

	spec = clusterSpec(t, `{monitoring: {enabled: true}, cephClusterSpec: {cephVersion: {image: "own:v20.2.4"}, `+
		`monitoring: {enabled: false}}}`)
	g.Expect(spec.CephVersion.Image).To(Equal("own:v20.2.4"))
	g.Expect(spec.Monitoring.Enabled).To(BeFalse())
	g.Expect(clusterSpec(t, `cephClusterSpec: {external: {enable: true}}`).Dashboard.Enabled).To(BeFalse())
}

func TestClusterFilesystemClassNamesAPoolThatExists(t *testing.T) {
	const two = `dataPools: [{name: a, replicated: {size: 3}}, {name: b, replicated: {size: 3}}]`
	for _, c := range []struct{ spec, pool, want string }{
		{`dataPools: [{replicated: {size: 3}}]`, "null", "f-data0"},
		{two, "null", "f-a"},
		{two, "b", "f-b"},
		{two + ", preservePoolNames: true", "b", "b"},
	} {
		g := NewWithT(t)
		all := renderCluster(t, `cephFileSystems: [{name: f, spec: {`+filesystemRest+`, `+c.spec+
			`}, storageClass: {enabled: true, name: f, pool: `+c.pool+`}}]`)
		g.Expect(storageClass(t, all, "f").Parameters).To(HaveKeyWithValue("pool", c.want))
		g.Expect(object[*cephv1.CephFilesystem](t, all, "CephFilesystem/f").PoolNames()).To(ContainElement(c.want))
	}
}

func TestClusterIngressesAndRoutes(t *testing.T) {
	const entrance = `{enabled: true, host: {name: "*.example.com", path: /a}, ingressClassName: nginx, tls: ` +
		`[{secretName: tls}], parentRefs: [{name: public}]}`
	dashboard := func(spec string) string {
		return `{ingress: {dashboard: ` + entrance + `}, route: {dashboard: ` + entrance +
			`}, cephClusterSpec: {dashboard: ` + spec + `}}`
	}
	store := func(gateway string) string {
		return `cephObjectStores: [{name: s, spec: {` + storePools + `, gateway: ` + gateway + `}, ingress: ` + entrance +
			`, route: ` + entrance + `}]`
	}
	for _, c := range []struct{ values, name, service, ingressPort, routePort string }{
		{dashboard("{}"), "store-dashboard", "rook-ceph-mgr-dashboard", "name: https-dashboard", "8443"},
		{dashboard("{ssl: false}"), "store-dashboard", "rook-ceph-mgr-dashboard", "name: http-dashboard", "7000"},
		{dashboard("{port: 9000}"), "store-dashboard", "rook-ceph-mgr-dashboard", "name: https-dashboard", "9000"},
		{store("{port: 80, securePort: 443}"), "s", "rook-ceph-rgw-s", "number: 80", "80"},
		{store("{port: 80, securePort: 443, sslCertificateRef: tls}"), "s", "rook-ceph-rgw-s", "number: 443", "443"},
		{strings.ReplaceAll(store("{port: 80, securePort: 443, sslCertificateRef: tls}"), "enabled: true",
			"enabled: true, port: 80"), "s", "rook-ceph-rgw-s", "number: 80", "80"},
	} {
		g, all := NewWithT(t), clusterChart.render(t, c.values)
		g.Expect(asYAML(t, object[*networkingv1.Ingress](t, all, "Ingress/"+c.name).Spec)).To(MatchYAML(`
ingressClassName: nginx
tls: [{secretName: tls}]
rules:
  - host: "*.example.com"
    http: {paths: [{path: /a, pathType: Prefix,
      backend: {service: {name: ` + c.service + `, port: {` + c.ingressPort + `}}}}]}`))
		g.Expect(asYAML(t, object[*unstructured.Unstructured](t, all, "HTTPRoute/"+c.name))).To(MatchYAML(`
apiVersion: gateway.networking.k8s.io/v1
kind: HTTPRoute
metadata: {name: ` + c.name + `, namespace: store}
spec:
  parentRefs: [{name: public}]
  hostnames: ["*.example.com"]
  rules: [{matches: [{path: {type: PathPrefix, value: /a}}],
    backendRefs: [{name: ` + c.service + `, port: ` + c.routePort + `}]}]`))
	}
}

func TestClusterNotesSayWhenNoDiskIsSelected(t *testing.T) {
	for spec, none := range map[string]bool{
		`{}`:                               true,
		`{storage: {nodes: [{name: n1}]}}`: true,
		`{storage: {useAllNodes: false, useAllDevices: true}}`:       true,
		`{storage: {deviceFilter: ^sdb$}}`:                           false,
		`{storage: {nodes: [{name: n1, devices: [{name: sdb}]}]}}`:   false,
		`{storage: {storageClassDeviceSets: [{name: a, count: 1}]}}`: false,
		`{external: {enable: true}}`:                                 false,
	} {
		g := NewWithT(t)
		_, notes := clusterChart.install(t, "cephClusterSpec: "+spec)
		g.Expect(strings.Contains(notes, "No disk is selected")).To(Equal(none), spec)
		g.Expect(notes).NotTo(ContainSubstring("no effect"))
	}
}

func TestClusterHasZonesAndExternalMetrics(t *testing.T) {
	g := NewWithT(t)
	g.Expect(renderCluster(t, `
cephObjectRealms: [{name: earth}]
cephObjectZoneGroups: [{name: europe, spec: {realm: earth}}]
cephObjectZones: [{name: paris, spec: {zoneGroup: europe, `+storePools+`}}]`)).To(And(
		HaveKey("CephObjectRealm/earth"), HaveKeyWithValue("CephObjectZoneGroup/europe", HaveField("Spec.Realm", "earth")),
		HaveKeyWithValue("CephObjectZone/paris", HaveField("Spec.ZoneGroup", "europe"))))
	g.Expect(clusterSpec(t, `
cephClusterSpec: {external: {enable: true}}
monitoring: {enabled: true, externalMgrEndpoints: [{ip: 192.0.2.1}]}`).Monitoring.ExternalMgrEndpoints).
		To(ConsistOf(HaveField("IP", "192.0.2.1")))
}

func TestClusterNotesNameUnsupportedValues(t *testing.T) {
	g := NewWithT(t)
	all, notes := clusterChart.install(t, `
kubeVersion: "1.33"
imagePullSecrets: [{name: registry}]
monitoring: {createPrometheusRules: true, rulesNamespaceOverride: null,
  prometheusRule: {labels: {a: b}, annotations: {}}}
cephECBlockPools:
  - name: ec
    `+erasureSpec+`
    parameters: {imageFormat: 2, mapOptions: a}
    storageClass: {enabled: true, name: ec, provisioner: other, volumeBindingMode: WaitForFirstConsumer,
      parameters: {a: b}}`)
	_, list, _ := strings.Cut(notes, "have no effect:")
	g.Expect(regexp.MustCompile(`(?m)^  [^:]+`).FindAllString(list, -1)).To(WithTransform(func(lines []string) []string {
		return strings.Fields(strings.Join(lines, ""))
	}, ConsistOf("kubeVersion", "imagePullSecrets",
		"monitoring.createPrometheusRules", "monitoring.prometheusRule.labels",
		"cephECBlockPools[0].parameters.mapOptions", "cephECBlockPools[0].storageClass.parameters",
		"cephECBlockPools[0].storageClass.provisioner", "cephECBlockPools[0].storageClass.volumeBindingMode")))
	class := storageClass(t, all, "ec")
	g.Expect(class.Parameters).To(And(HaveKeyWithValue("imageFormat", "2"), Not(HaveKey("mapOptions")), Not(HaveKey("a"))))
	g.Expect(class.VolumeBindingMode).To(HaveValue(Equal(storagev1.VolumeBindingImmediate)))
}

func TestClusterRefusesBadValues(t *testing.T) {
	class := func(fields string) string {
		return `cephBlockPools: [{name: a, ` + replicatedSpec + `, storageClass: {enabled: true, ` + fields + `}}]`
	}
	for _, c := range [][2]string{
		{`cephBlockPools: {name: a}`, `cephBlockPools is {"name":"a"}; write a list`},
		{`cephBlockPools: [a]`, `cephBlockPools[0] is "a"; write a map`},
		{`cephBlockPools: [{name: a}]`, `cephBlockPools[0].spec is missing; write the whole spec`},
		{`cephBlockPools: [{` + replicatedSpec + `}]`, `cephBlockPools[0].name is missing; give a name`},
		{`cephECBlockPools: [{name: ceph-blockpool, ` + erasureSpec + `}]`,
			`cephBlockPools[0] and cephECBlockPools[0] both use the name "ceph-blockpool"; rename one of them`},
		{`cephECBlockPools: [{name: a, ` + replicatedSpec + `}]`, `cephECBlockPools[0].spec needs two pools; set`},
		{class(`name: ceph-bucket`), `cephBlockPools[0].storageClass and cephObjectStores[0].storageClass both use`},
		{class(`name: a, reclaimPolicy: retain`),
			`cephBlockPools[0].storageClass.reclaimPolicy is "retain"; write Delete or Retain`},
		{class(`name: a, parameters: {b: [c]}`), `cephBlockPools[0].storageClass.parameters.b is ["c"]; write a string`},
		{`cephFileSystems: [{name: f, spec: {dataPools: [{name: a}]}, storageClass: {enabled: true, name: f, pool: b}}]`,
			`pool is "b", which is not in spec.dataPools; write one of f-a`},
		{`cephObjectStores: [{name: s, spec: {` + storePools + `}, ingress: {enabled: true}}]`,
			`cephObjectStores[0].ingress has no valid port; set`},
		{`clusterName: My_Cluster`, `clusterName is "My_Cluster"; use lower-case`},
		{`configOverride: {global: a}`, `configOverride is {"global":"a"}; write a string`},
		{`toolbox: {enabled: "false"}`, `toolbox.enabled is "false"; write true or false`},
		{`toolbox: true`, `toolbox is true; write a map`},
		{`cephImage: {tag: null}`, `set both cephImage.repository and cephImage.tag`},
		{`cephClusterSpec: null`, `cephClusterSpec.dataDirHostPath is missing; name a directory`},
		{`ingress: {dashboard: {ingressClassName: a}}`, `ingress.dashboard.host.name is missing; give`},
		{`ingress: {dashboard: {host: a.example.com}}`, `ingress.dashboard.host is "a.example.com"; write a map`},
		{`route: {dashboard: {host: {name: a}}}`, `route.dashboard.parentRefs is missing; list a Gateway`},
		{`{ingress: {dashboard: {host: {name: a}}}, cephClusterSpec: {dashboard: {enabled: false}}}`,
			`set cephClusterSpec.dashboard.enabled`},
	} {
		_, err := clusterChart.helm(t, "template", c[0])
		NewWithT(t).Expect(err).To(MatchError(ContainSubstring(c[1])), c[0])
	}
}

func TestClusterDefaultsDrawNoWarning(t *testing.T) {
	NewWithT(t).Expect(object[*cephv1.CephCluster](t, renderCluster(t, ""), "CephCluster/store").Warnings()).To(BeEmpty())
}

func TestClusterInstallsWhatItTemplates(t *testing.T) {
	g := NewWithT(t)
	installed, _ := clusterChart.install(t, everyClusterValue)
	g.Expect(installed).To(Equal(renderCluster(t, everyClusterValue, "--is-upgrade")))
	g.Expect(installed).To(And(HaveKey("Ingress/main-dashboard"), HaveKey("HTTPRoute/main-dashboard")))
	g.Expect(object[*cephv1.CephCluster](t, installed, "CephCluster/main").Annotations).To(
		HaveKeyWithValue("argocd.argoproj.io/sync-options", "ServerSideApply=true,Prune=false,Delete=false"))
	templates, err := filepath.Glob(filepath.Join(clusterChart.path, "templates", "*"))
	g.Expect(templates, err).NotTo(BeEmpty())
	for _, path := range templates {
		g.Expect(os.ReadFile(path)).NotTo(MatchRegexp(`\b(lookup|Capabilities|rand[A-Z]\w+|uuidv4)\b|helm\.sh/hook`), path)
	}
}

func TestClusterExampleInTheDocs(t *testing.T) {
	g := NewWithT(t)
	page, err := os.ReadFile(filepath.Join(root, "docs", "cluster-chart.md"))
	example := regexp.MustCompile(`(?s)<<'END'\n(.*?)\nEND\n`).FindSubmatch(page)
	g.Expect(example, err).To(HaveLen(2))
	g.Expect(clusterSpec(t, string(example[1])).Storage.SelectsDevices()).To(BeTrue())
}
