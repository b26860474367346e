package recovery

import (
	"encoding/json"
	"fmt"
	"testing"

	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	cephv1 "github.com/rookery-io/rookery/api/ceph/v1"
	"github.com/rookery-io/rookery/internal/ceph"
	"github.com/rookery-io/rookery/internal/daemon/ceph/diskkey"
	"github.com/rookery-io/rookery/internal/daemon/ceph/identity"
)

func TestTheKeysComeFromTheSecrets(t *testing.T) {
	g, newKey := NewWithT(t), func() string { return ceph.NewKey(cephv1.KeyTypeAES256K) }
	id := identity.Identity{MonKey: newKey(), AdminKey: newKey()}
	monUser, adminUser := id.Users()
	lockbox := ceph.User{Entity: "client.osd-lockbox.u", Key: newKey()}
	lockbox.Caps = ceph.Caps{"mon": `allow command "config-key get"`}
	user := func(name, key string) corev1.Secret {
		return corev1.Secret{Data: map[string][]byte{"userID": []byte(name), "userKey": []byte(key)}}
	}
	csi := ceph.User{Entity: "client.csi", Key: ceph.NewKey(cephv1.KeyTypeAES), Caps: ceph.Caps{"mon": "allow r"}}
	secrets := []corev1.Secret{
		{Data: map[string][]byte{"keyring": ceph.Keyring(monUser, adminUser, lockbox)}},
		user("csi", csi.Key), user("x]\n[client.admin", newKey()), user("admin", newKey()), user("no-key", "a\ncaps mon = x"),
		{
			ObjectMeta: metav1.ObjectMeta{Labels: map[string]string{diskkey.LabelCopy: "u"}},
			Data:       map[string][]byte{diskkey.CopyKey: []byte("passphrase")},
		},
	}
	version, err := ceph.ParseVersion("20.2.4")
	g.Expect(err).NotTo(HaveOccurred())

	var in input
	in.addKeys(id, version, map[string]reading{"u": {Key: id.MonKey}}, secrets)
	g.Expect(in).To(Equal(input{
		Ciphers: "aes,aes256k", Identity: string(ceph.Keyring(monUser, adminUser)),
		Users:   string(ceph.Keyring(csi, lockbox)),
		OSDKeys: map[string]string{"u": id.MonKey}, DiskKeys: map[string]string{"u": "passphrase"},
	}))

	in = input{}
	in.addKeys(id, version, nil, secrets[:1])
	g.Expect(in.Ciphers).To(BeEmpty())
}

func TestAFilesystemKeepsTheIDThatItsVolumesName(t *testing.T) {
	const subvolume = "6bc1e9a2-5f0c-4d7e-9a51-0c2f7d3b8e44"
	volume := func(clusterID, fsName string, id int) corev1.PersistentVolume {
		var pv corev1.PersistentVolume
		pv.Spec.CSI = &corev1.CSIPersistentVolumeSource{
			Driver:           "rook-ceph.cephfs.csi.ceph.com",
			VolumeAttributes: map[string]string{"clusterID": clusterID, "fsName": fsName},
			VolumeHandle:     fmt.Sprintf("0001-%04x-%s-%016x-%s", len(clusterID), clusterID, id, subvolume),
		}
		return pv
	}
	resource := func(name string, ranks int32) (fs cephv1.CephFilesystem) {
		fs.Name, fs.Spec.MetadataServer.ActiveCount = name, ranks
		g := NewWithT(t)
		g.Expect(json.Unmarshal([]byte(`{"dataPools": [{"name": "z"}, {"name": "a"}]}`), &fs.Spec)).To(Succeed())
		return fs
	}
	var in input
	resources := []cephv1.CephFilesystem{resource("one", 1), resource("two", 2)}
	in.addFilesystems("rook-ceph", resources, []corev1.PersistentVolume{
		volume("rook-ceph", "one", 18), volume("rook-ceph", "one", 2), volume("other", "two", 7),
		volume("rook-ceph", "gone", 3), {},
	})
	NewWithT(t).Expect(in.Filesystems).To(Equal(map[string]filesystem{
		"one": {ID: 18, FirstDataPool: "one-z", Joinable: true}, "two": {FirstDataPool: "two-z"}, "gone": {ID: 3},
	}))
}
