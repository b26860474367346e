package recovery

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strconv"

	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	cephv1 "github.com/rookery-io/rookery/api/ceph/v1"
	"github.com/rookery-io/rookery/internal/audit"
	"github.com/rookery-io/rookery/internal/ceph"
	"github.com/rookery-io/rookery/internal/daemon/ceph/csi"
	"github.com/rookery-io/rookery/internal/daemon/ceph/diskkey"
	"github.com/rookery-io/rookery/internal/daemon/ceph/identity"
	"github.com/rookery-io/rookery/internal/kube"
)

// inputSecret contains the input of the Job that builds the store.
const inputSecret = SecretName + "-input"

// input is what recover.py reads. The fields after Address are for a rebuild only.
type input struct {
	FSID    string `json:"fsid"`
	ID      string `json:"id"`
	Address string `json:"address"`

	// Ciphers is empty if the mon map's default allows every key.
	Ciphers string `json:"ciphers"`
	// Identity is the keyring of the mons and the admin, and Users is the keyring of the others, except for the OSDs.
	Identity string `json:"identity"`
	Users    string `json:"users"`
	// OSDKeys has the cephx keys, and DiskKeys has the encryption keys, by the OSDs' UUIDs.
	OSDKeys     map[string]string     `json:"osdKeys"`
	DiskKeys    map[string]string     `json:"diskKeys"`
	Filesystems map[string]filesystem `json:"filesystems"`
}

type filesystem struct {
	// ID is the id that the filesystem has in the handles of its volumes, if there are any.
	ID            int64  `json:"id,omitempty"`
	FirstDataPool string `json:"firstDataPool,omitempty"`
	// Joinable is true if the filesystem is known to have one rank. Ceph recovers rank 0 only, and a second rank would
	// overwrite the journal of its predecessor.
	Joinable bool `json:"joinable,omitempty"`
}

func (rec *Recovery) writeInput(ctx context.Context, p *proposal) error {
	in := input{FSID: rec.record.FSID, ID: rec.record.Mon.ID, Address: rec.record.Mon.Address()}
	if p.source == nil {
		var secrets corev1.SecretList
		var volumes corev1.PersistentVolumeList
		managed := client.MatchingLabels{kube.LabelManagedBy: kube.ManagedBy}
		filesystems, err := rec.filesystems(ctx)
		if err = errors.Join(err, rec.Kube.Live.List(ctx, &volumes),
			rec.Kube.Live.List(ctx, &secrets, client.InNamespace(rec.Cluster.Namespace), managed)); err != nil {
			return fmt.Errorf("list the Secrets, filesystems and PersistentVolumes for the new mon store: %w", err)
		}
		in.addKeys(*rec.Identity, rec.Cluster.Images.Version, rec.record.Readings, secrets.Items)
		in.addFilesystems(rec.Cluster.Namespace, filesystems, volumes.Items)
	}
	text, err := json.Marshal(in)
	if err == nil {
		_, err = kube.Apply(audit.Record(ctx), rec.Kube,
			&corev1.Secret{ObjectMeta: rec.Cluster.Owner().Meta(inputSecret), Data: map[string][]byte{"input.json": text}})
	}
	return err
}

var (
	// plainEntity matches the names that a keyring file can hold without escapes.
	plainEntity = regexp.MustCompile(`^(client|mds|mgr)\.[\w.@:/+=-]+$`)
	// keyringEntry matches a user with its caps, as ceph.Keyring writes it.
	keyringEntry = regexp.MustCompile(`(?m)^\[(.+)\]\n\s*key = (\S+)\n(?:\s*caps .+\n)+`)
)

func (in *input) addKeys(id identity.Identity, version ceph.Version, osds map[string]reading, secrets []corev1.Secret) {
	in.OSDKeys, in.DiskKeys = map[string]string{}, map[string]string{}
	types := map[cephv1.KeyType]bool{}
	for uuid, o := range osds {
		in.OSDKeys[uuid], types[ceph.KeyTypeOf(o.Key)] = o.Key, true
	}
	if id.New && types[cephv1.KeyTypeAES] {
		// The type of the mons' key stands for that of all daemons' keys, so this lets a later rotation replace the OSDs'.
		id.MonKey = ceph.NewKey(cephv1.KeyTypeAES)
	}
	monUser, adminUser := id.Users()
	in.Identity, types[ceph.KeyTypeOf(id.MonKey)], types[ceph.KeyTypeOf(id.AdminKey)] =
		string(ceph.Keyring(monUser, adminUser)), true, true

	entries := map[string]string{}
	add := func(entity, key, entry string) {
		if plainEntity.MatchString(entity) && entity != adminUser.Entity && ceph.KeyTypeOf(key) != "" {
			entries[entity], types[ceph.KeyTypeOf(key)] = entry, true
		}
	}
	for i := range secrets {
		data, labels := secrets[i].Data, secrets[i].Labels
		for _, match := range keyringEntry.FindAllStringSubmatch(string(data["keyring"]), -1) {
			add(match[1], match[2], match[0])
		}
		// The reconciler of such a user sets its real caps.
		user := ceph.User{Entity: "client." + string(data["userID"]), Key: string(data["userKey"])}
		user.Caps = ceph.Caps{"mon": "allow r"}
		add(user.Entity, user.Key, string(ceph.Keyring(user)))
		if uuid := labels[diskkey.LabelCopy]; uuid != "" {
			in.DiskKeys[uuid] = string(data[diskkey.CopyKey])
		}
	}
	for _, entity := range slices.Sorted(maps.Keys(entries)) {
		in.Users += entries[entity]
	}
	if types[cephv1.KeyTypeAES] && version.KeyType() != cephv1.KeyTypeAES {
		in.Ciphers = "aes,aes256k"
	}
}

// volumeHandle matches a handle of ceph-csi: its version, the clusterID with its length, the filesystem's id, a UUID.
var volumeHandle = regexp.MustCompile(`^0001-[0-9a-f]{4}-.+-([0-9a-f]{16})-[0-9a-f-]{36}$`)

func (in *input) addFilesystems(
	namespace string, resources []cephv1.CephFilesystem, volumes []corev1.PersistentVolume,
) {
	in.Filesystems = map[string]filesystem{}
	for i := range resources {
		if fs := &resources[i]; len(fs.Spec.DataPools) > 0 {
			in.Filesystems[fs.Name] = filesystem{
				FirstDataPool: fs.PoolNames()[1], Joinable: fs.Spec.MetadataServer.ActiveCount == 1,
			}
		}
	}
	// A filesystem that was deleted and created again has had several ids, of which the highest is the last.
	for i := range volumes {
		volume := volumes[i].Spec.CSI
		if volume == nil || !csi.InCluster(volume, namespace) {
			continue
		}
		name := volume.VolumeAttributes["fsName"]
		if match := volumeHandle.FindStringSubmatch(volume.VolumeHandle); match != nil && name != "" {
			fs := in.Filesystems[name]
			if id, err := strconv.ParseInt(match[1], 16, 32); err == nil && id > fs.ID {
				fs.ID = id
				in.Filesystems[name] = fs
			}
		}
	}
}
