//go:build e2e

package e2e

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	cephv1 "github.com/rookery-io/rookery/api/ceph/v1"
	csiv1 "github.com/rookery-io/rookery/internal/daemon/ceph/csi/v1"
	. "github.com/rookery-io/rookery/test/kit"
)

// asDriver returns the options that make a tool use one of the CSI users.
func asDriver(ns, role string) string {
	GinkgoHelper()
	secret := secretOf(ns, "rook-csi-"+role)
	return fmt.Sprintf(" --id %s --key %s ", secret["userID"], secret["userKey"])
}

func blocks() *cephv1.CephBlockPool { return &cephv1.CephBlockPool{ObjectMeta: named("blocks")} }

func profile(name string) *csiv1.ClientProfile {
	return &csiv1.ClientProfile{ObjectMeta: metav1.ObjectMeta{Namespace: "rookery-system", Name: name}}
}

func volumes() {
	It("says that the CSI operator is missing, and configures it once it is there, without a restart", func() {
		Expect(Condition(theCluster(), "CSIOperatorMissing")()).To(ContainAll("True", "cephconnections.csi.ceph.io"))
		running := operatorPod().Status.ContainerStatuses[0].ContainerID
		if theirs := filepath.Join(os.Getenv("COMPAT"), "csi-crds.yaml"); fileExists(theirs) {
			must("kubectl", "apply", "--server-side", "-f", theirs)
		} else {
			for _, crd := range CSICRDs() {
				Create(crd)
			}
		}
		Eventually(Condition(theCluster(), "CSIOperatorMissing")).Should(BeEmpty())
		mons := Read(&csiv1.CephConnection{ObjectMeta: profile(namespace).ObjectMeta}).Spec.Monitors
		Expect(mons).To(HaveLen(3))
		Expect(toolbox("ceph -m " + strings.Join(mons, ",") + asDriver(namespace, "rbd-node") + "fsid")).
			To(Equal(Read(theCluster()).Status.Ceph.FSID))
		Expect(Read(profile(namespace)).Spec.CephConnectionRef.Name).To(Equal(namespace))
		Expect(operatorPod().Status.ContainerStatuses[0].ContainerID).To(Equal(running))
	})

	It("lets the RBD driver's users make, fill and remove an image that is not seen outside its RADOS namespace", func() {
		apply(blocks(), "spec: %s", smallPool)
		tenant := apply(&cephv1.CephBlockPoolRadosNamespace{ObjectMeta: named("tenant")}, "spec: {blockPoolName: blocks}")
		AwaitReady(tenant)
		Expect(Read(profile(tenant.Status.Info["clusterID"])).Spec.RBD.RadosNamespace).To(Equal("tenant"))

		provisioner, node := asDriver(namespace, "rbd-provisioner"), asDriver(namespace, "rbd-node")
		toolbox("rados" + provisioner + "-p blocks -N tenant setomapval csi.volumes.default csi.volume.pvc 1; rbd" +
			provisioner + "create -s 8 blocks/tenant/vol")
		Expect(toolbox("rbd" + node + "bench --io-type write --io-total 1M --io-pattern full-seq blocks/tenant/vol " +
			">/dev/null; rbd" + node + "export --no-progress blocks/tenant/vol - | tr -d '\\0' | wc -c")).NotTo(Equal("0"))
		Expect(toolbox("rbd ls blocks; echo -; rbd ls blocks/tenant")).To(Equal("-\nvol"))
		toolbox("for verb in add rm; do ceph" + provisioner + "osd blocklist range $verb 192.0.2.0/24; done")

		Expect(API.Delete(ctx, tenant)).To(Succeed())
		Eventually(Condition(tenant, "DeletionIsBlocked")).Should(ContainAll("True NamespaceNotEmpty"))
		toolbox("rbd" + provisioner + "trash mv blocks/tenant/vol; ceph" + provisioner +
			"rbd task add trash remove blocks/tenant/$(rbd trash ls blocks/tenant | cut -d' ' -f1)")
		Annotate(tenant, cephv1.AnnotationConfirmDeletion, Confirmation(tenant))
		Eventually(Exists(tenant)).Should(BeFalse())
		Expect(toolbox("rbd namespace ls blocks")).To(BeEmpty())
		Expect(Exists(profile(tenant.ClusterID()))()).To(BeFalse())
	})

	It("lets the CephFS driver's users make and fill a subvolume in a group, with its pool, quota and pin", func() {
		group := apply(&cephv1.CephFilesystemSubVolumeGroup{ObjectMeta: named("team")},
			"spec: {filesystemName: files, dataPoolName: files-ec, quota: 1Gi, pinning: {export: 0}}")
		AwaitReady(group)
		Expect(Read(profile(group.Status.Info["clusterID"])).Spec.CephFS.SubVolumeGroup).To(Equal("team"))

		provisioner := asDriver(namespace, "cephfs-provisioner")
		toolbox("rados" + provisioner + "-p files-metadata -N csi setomapval csi.volumes.default csi.volume.pvc 1; ceph" +
			provisioner + "fs subvolume create files vol --group_name team")
		dir := toolbox("ceph" + provisioner + "fs subvolume getpath files vol team")
		Expect(dir).To(HavePrefix("/volumes/team/vol/"))
		toolbox(mounted("files", asDriver(namespace, "cephfs-node")+"-r "+dir) + "echo in the group >note; sync note")
		const attributes = `python3 -c 'import os; print(*(os.getxattr("volumes/team", a).decode() for a in ` +
			`("ceph.dir.layout.pool", "ceph.quota.max_bytes", "ceph.dir.pin")))'`
		Expect(toolbox(mounted("files", "") + "cat ." + dir + "/note; rados -p files-ec ls | grep -c $(printf %x $(stat " +
			"-c %i ." + dir + "/note)); " + attributes)).To(Equal("in the group\n1\nfiles-ec 1073741824 0"))

		Patch(group, `{"spec":{"dataPoolName":null,"quota":"2Gi","pinning":null}}`)
		AwaitReady(group)
		Expect(toolbox(mounted("files", "") + attributes)).To(Equal("files-data0 2147483648 -1"))

		Expect(API.Delete(ctx, group)).To(Succeed())
		Eventually(Condition(group, "DeletionIsBlocked")).Should(ContainAll("True GroupNotEmpty", "1 subvolume"))
		toolbox("ceph" + provisioner + "fs subvolume rm files vol team")
		Annotate(group, cephv1.AnnotationConfirmDeletion, Confirmation(group))
		Eventually(Exists(group)).Should(BeFalse())
		Expect(toolbox("ceph fs subvolumegroup ls files -f json")).
			To(And(ContainSubstring(`"csi"`), Not(ContainSubstring("team"))))
	})
}

func fileExists(name string) bool {
	_, err := os.Stat(name)
	return err == nil
}
