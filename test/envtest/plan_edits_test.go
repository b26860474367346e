package envtest

import (
	"fmt"
	"slices"

	"github.com/google/uuid"
	. "github.com/onsi/gomega"

	cephv1 "github.com/rookery-io/rookery/api/ceph/v1"
	"github.com/rookery-io/rookery/internal/node/device"
	. "github.com/rookery-io/rookery/test/kit"
)

// edit is a JSON merge patch for a resource's manifest, written in YAML. It creates the resource if that is missing.
type edit struct {
	kind, name, patch string
	// external is true for a resource in the namespace of the external cluster.
	external bool
}

func spec(kind, name, format string, args ...any) edit {
	return edit{kind: kind, name: name, patch: "{spec: {" + fmt.Sprintf(format, args...) + "}}"}
}

func (e edit) inExternal() edit { e.external = true; return e }

var edgeServices = []string{"NFS", "SMB", "S3", "S3X", "SWIFT", "ISCSI", "ISGW"}

// startingResources has a resource of every kind that users create. Each group is Ready before the next is created.
func (p *planTest) startingResources() [][]edit {
	children := []edit{
		spec("CephBlockPool", "blocks", "replicated: {size: 3}"),
		spec("CephBlockPool", "mirrored", "replicated: {size: 3}"),
		spec("CephBlockPool", "nfs", "name: .nfs, replicated: {size: 3}"),
		spec("CephBlockPoolRadosNamespace", "tenant", "blockPoolName: blocks"),
		spec("CephClient", "app", "caps: {mon: profile rbd}"),
		spec("CephFilesystem", "files", "metadataPool: %s, dataPools: [%[1]s], metadataServer: {activeCount: 1}", copies),
		spec("CephFilesystemSubVolumeGroup", "team", "filesystemName: files"),
		spec("CephObjectStore", "s3", "metadataPool: %s, dataPool: %[1]s, gateway: {port: 8080}", copies),
		spec("CephObjectStoreUser", "alice", "store: s3"),
		spec("CephObjectRealm", "earth", ""), spec("CephObjectZoneGroup", "europe", "realm: earth"),
		spec("CephObjectStoreAccount", "team", "store: s3"),
		spec("CephBucketTopic", "events", "objectStoreName: s3, objectStoreNamespace: %s, %s", p.name, httpEndpoint),
		spec("CephBucketNotification", "uploads", "topic: events"),
		spec("ObjectBucketClaim", "photos", "storageClassName: %s, bucketName: photos", p.class),
		spec("CephNFS", "share", "server: {active: 1}"),
		spec("CephNVMeOFGateway", "nvme", gatewaySpec),
		spec("CephRBDMirror", "mirror", "count: 1"),
		spec("CephFilesystemMirror", "mirror", ""),
	}
	for _, kind := range edgeServices {
		children = append(children, spec(kind, "a", "instances: 1, %s",
			map[string]string{"ISGW": `direction: send, remoteURL: "ccow://b"`}[kind]))
	}
	return [][]edit{{
		spec("CephCluster", "ceph", `cephVersion: {image: %q}, dataDirHostPath: /var/lib/rook,
			crashCollector: {disable: true}, disruptionManagement: {managePodBudgets: true},
			storage: {useAllNodes: true, deviceFilter: "^sd[bc]$"}`, image),
		spec("Cluster", "edge", `edgefsImageName: %q, dataDirHostPath: /var/lib/edgefs,
			storage: {%s, directories: [{path: /data}]}`, edgeImage, threeNodes),
	}, children}
}

// generator returns a random edit. n is a number that no earlier edit has used.
type generator func(n int) edit

func (p *planTest) generators() (all, alone []generator) {
	pick := func(choices ...string) string { return choices[p.random.IntN(len(choices))] }
	cluster := func(format string, args ...any) edit { return spec("CephCluster", "ceph", format, args...) }
	edge := func(format string, args ...any) edit { return spec("Cluster", "edge", format, args...) }
	store := func(format string, args ...any) edit { return spec("CephObjectStore", "s3", format, args...) }
	files := func(format string, args ...any) edit { return spec("CephFilesystem", "files", format, args...) }
	blocks := func(format string, args ...any) edit { return spec("CephBlockPool", "blocks", format, args...) }
	named := func(n int) string { return fmt.Sprint("new-", n) }
	const rotate = "{keyRotationPolicy: KeyGeneration, keyGeneration: %d}"
	// other returns a function that alternates between values, so that each call changes the spec.
	other := func(values ...string) func() string {
		return func() string { values = append(values[1:], values[0]); return values[0] }
	}
	mons, mgrs, size, instances := other("3", "5", "1"), other("1", "2"), other("3", "2"), other("1", "3")
	ranks, servers, mirrors := other("1", "2"), other("1", "2"), other("1", "2")
	gateways, stats := other("1", "2"), other("false", "true")
	crashCollector, module, budgets := other("true", "false"), other("false", "true"), other("true", "false")
	readAffinity, osdsPerDevice, encryptedOSDs := other("false", "true"), other("1", "2"), 0
	mirroring := other("null", "{enabled: true, mode: image, snapshotSchedules: [{interval: 1h}]}",
		"{enabled: true, mode: pool, snapshotSchedules: null}")

	all = []generator{
		func(n int) edit { return cluster("storage: {fullRatio: 0.9%d}", 510+n%400) },
		func(int) edit { return cluster("mgr: {count: %s}", mgrs()) },
		func(int) edit { return cluster("mgr: {modules: [{name: stats, enabled: %s}]}", module()) },
		func(int) edit { return cluster("mon: {count: %s, allowMultiplePerNode: true}", mons()) },
		func(int) edit { return cluster("crashCollector: {disable: %s}", crashCollector()) },
		func(int) edit { return cluster("disruptionManagement: {managePodBudgets: %s}", budgets()) },
		func(n int) edit { return cluster(`cephConfig: {global: {osd_max_scrubs: "%d"}}`, n) },
		func(n int) edit {
			return cluster("resources: {%s: {requests: {cpu: %dm}}}", pick("mon", "mgr", "osd"), 100+n)
		},
		func(n int) edit { return cluster("security: {cephx: {csi: "+rotate+"}}", n+1) },
		p.addDisk,
		p.removeOSD,
		p.addForeignDisk,
		func(n int) edit {
			return cluster(`storage: {config: {primaryAffinity: "0.%d", initialWeight: "0.%[1]d"}}`, 100+n)
		},
		func(int) edit { return cluster(`storage: {config: {osdsPerDevice: "%s"}}`, osdsPerDevice()) },
		func(n int) edit { return cluster("storage: {flappingRestartIntervalHours: %d}", n) },
		func(n int) edit {
			return cluster("storage: {allowDeviceClassUpdate: true, config: {deviceClass: class-%d}}", n)
		},
		func(int) edit {
			encryptedOSDs++
			return cluster("storage: {storageClassDeviceSets: [{name: set, count: %d, encrypted: true, %s}]}",
				encryptedOSDs, templates("data"))
		},

		func(int) edit { return blocks("replicated: {size: %s}", size()) },
		func(n int) edit { return blocks("quotas: {maxObjects: %d}", 1000+n) },
		func(int) edit { return spec("CephBlockPool", "mirrored", "mirroring: %s", mirroring()) },
		func(n int) edit {
			return spec("CephBlockPool", named(n), "%s, quotas: {maxSize: 1Gi}",
				pick("replicated: {size: 3}", "erasureCoded: {dataChunks: 2, codingChunks: 1}"))
		},
		func(n int) edit {
			return spec("CephBlockPool", named(n), "replicated: {size: 3}, mirroring: {enabled: true, mode: image}")
		},
		func(n int) edit {
			return spec("CephFilesystem", named(n),
				"metadataPool: %s, dataPools: [%[1]s], metadataServer: {activeCount: 1}", copies)
		},
		func(n int) edit {
			return spec("CephObjectStore", named(n), "metadataPool: %s, dataPool: %[1]s, gateway: {port: 8080}", copies)
		},
		func(n int) edit { return spec("CephNFS", named(n), "server: {active: 1}") },
		func(n int) edit { return spec("CephBlockPoolRadosNamespace", named(n), "blockPoolName: blocks") },
		func(n int) edit { return spec("CephClient", "app", "caps: {osd: profile rbd pool=p%d}", n) },
		func(n int) edit { return spec("CephClient", "app", "security: {cephx: "+rotate+"}", n+1) },
		func(n int) edit { return spec("CephClient", named(n), "caps: {mon: allow r}") },
		func(int) edit { return files("metadataServer: {activeCount: %s}", ranks()) },
		func(n int) edit { return files(`metadataServer: {annotations: {example.com/n: "%d"}}`, n) },
		func(n int) edit { return spec("CephFilesystemSubVolumeGroup", "team", "quota: %dGi", n) },
		func(n int) edit { return spec("CephFilesystemSubVolumeGroup", named(n), "filesystemName: files") },
		func(int) edit { return store("gateway: {instances: %s}", instances()) },
		func(n int) edit { return store("gateway: {resources: {requests: {cpu: %dm}}}", 100+n) },
		func(n int) edit {
			return store("hosting: {advertiseEndpoint: {dnsName: s%d.example.com, port: 80, useTls: false}}", n)
		},
		func(n int) edit { return spec("CephObjectStoreUser", "alice", "quotas: {maxObjects: %d}", n) },
		func(n int) edit { return spec("CephObjectStoreUser", named(n), "store: s3") },
		func(n int) edit {
			return spec("ObjectBucketClaim", "photos", `additionalConfig: {maxObjects: "%d"}`, n)
		},
		func(n int) edit {
			return spec("ObjectBucketClaim", named(n), "storageClassName: %s, bucketName: %s", p.class, named(n))
		},
		func(n int) edit { return spec("CephObjectRealm", named(n), "") },
		func(n int) edit { return spec("CephObjectZoneGroup", named(n), "realm: earth") },
		func(n int) edit {
			return spec("CephObjectZone", "paris", `zoneGroup: europe, metadataPool: %s, dataPool: %[1]s,
				customEndpoints: ["http://127.0.0.1:%d"]`, copies, n)
		},
		func(n int) edit { return spec("CephObjectStoreAccount", "team", "name: team-%d", n) },
		func(n int) edit { return spec("CephObjectStoreAccount", named(n), "store: s3") },
		func(n int) edit { return spec("CephBucketTopic", "events", "opaqueData: n%d", n) },
		func(n int) edit {
			label := `{metadata: {labels: {bucket-notification-uploads: uploads}}}`
			p.edit(edit{kind: "ObjectBucketClaim", name: "photos", patch: label})
			return spec("CephBucketNotification", "uploads", "filter: {keyFilters: [{name: prefix, value: n%d}]}", n)
		},
		func(n int) edit {
			return spec("CephCOSIDriver", "cosi", `deploymentStrategy: Auto, image: "example.invalid/cosi:%d"`, n)
		},
		func(int) edit { return spec("CephNFS", "share", "server: {active: %s}", servers()) },
		func(int) edit { return spec("CephNVMeOFGateway", "nvme", "instances: %s", gateways()) },
		func(int) edit { return blocks("enableRBDStats: %s", stats()) },
		func(int) edit { return spec("CephRBDMirror", "mirror", "count: %s", mirrors()) },
		func(n int) edit {
			return spec("CephFilesystemMirror", "mirror", `annotations: {example.com/n: "%d"}`, n)
		},

		func(int) edit {
			return spec("CephCluster", "external", "csi: {readAffinity: {enabled: %s}}", readAffinity()).inExternal()
		},
		func(n int) edit { return spec("CephClient", named(n), "caps: {mon: allow r}").inExternal() },

		func(n int) edit { return edge("trlogKeepDays: %d", n) },
		func(n int) edit { return spec("S3", named(n), "instances: 1") },
	}
	for _, kind := range edgeServices {
		all = append(all, func(n int) edit { return spec(kind, "a", "chunkCacheSize: %dMi", n) })
	}
	return all, []generator{
		func(n int) edit { return cluster(`cephVersion: {image: "example.invalid/build-%d:20.2.4"}`, n) },
		func(n int) edit { return cluster("security: {cephx: {daemon: "+rotate+"}}", n+1) },
		func(n int) edit { return edge(`edgefsImageName: "example.invalid/edgefs:1.%d"`, n) },
	}
}

func (p *planTest) addDisk(n int) edit { return p.addDiskWith(n, nil, "") }

func (p *planTest) addForeignDisk(n int) edit {
	label := &device.Label{UUID: uuid.NewString(), FSID: "gone", ID: "0", Complete: true}
	return p.addDiskWith(n, label, "cleanupPolicy: {wipeDevicesFromOtherClusters: true},")
}

// addDiskWith attaches a disk and has it scanned. The edit then selects the disk, and sets more fields.
func (p *planTest) addDiskWith(n int, label *device.Label, fields string) edit {
	node, name := fmt.Sprint("n", 1+p.random.IntN(3)), fmt.Sprint("vd", n)
	cluster := &cephv1.CephCluster{ObjectMeta: p.meta("ceph")}
	added := disk(node, name)
	added.Label = label
	p.attach(node, added)
	Annotate(cluster, cephv1.AnnotationRescanDevices, name)
	Eventually(func() map[string]string { return Outcomes(cluster) }).Should(HaveKey(node + " /dev/" + name))
	p.awaitQuiet()
	p.disks += "|" + name
	return spec("CephCluster", "ceph", `%s storage: {deviceFilter: "^(sd[bc]%s)$"}`, fields, p.disks)
}

// removeOSD removes an OSD from a node that has another one. If no node does, it adds a disk instead.
func (p *planTest) removeOSD(n int) edit {
	cluster, live := &cephv1.CephCluster{ObjectMeta: p.meta("ceph")}, p.deployments()
	for _, node := range p.random.Perm(3) {
		osds := slices.DeleteFunc(osdsOn(cluster, fmt.Sprint("n", node+1)), func(d cephv1.DeviceStatus) bool {
			return d.State != cephv1.DeviceOSD || !slices.Contains(live, osdDeployment(d))
		})
		if len(osds) > 1 {
			d := osds[p.random.IntN(len(osds))]
			return spec("CephCluster", "ceph", "storage: {removals: [{osd: %d, uuids: [%s]}]}", *d.OSD, d.UUID)
		}
	}
	return p.addDisk(n)
}

// deal spreads all generators over steps, in random order.
func (p *planTest) deal(perStep func() int) (steps [][]generator) {
	deck := slices.Clone(p.ordinary)
	p.random.Shuffle(len(deck), func(i, j int) { deck[i], deck[j] = deck[j], deck[i] })
	for len(deck) > 0 {
		n := min(perStep(), len(deck))
		steps, deck = append(steps, deck[:n]), deck[n:]
	}
	for _, generate := range p.alone {
		steps = slices.Insert(steps, p.random.IntN(len(steps)+1), []generator{generate})
	}
	return steps
}
