package osd

import (
	"fmt"
	"testing"

	. "github.com/onsi/gomega"

	cephv1 "github.com/rookery-io/rookery/api/ceph/v1"
	"github.com/rookery-io/rookery/internal/node/device"
)

// migrateTo confirms a migration to other settings, with room to drain every OSD.
func (w *world) migrateTo(config cephv1.OSDConfig) {
	w.room, w.storage().Config, w.storage().Migration.Confirmation = 100, config, "yes-really-migrate-osds"
}

func TestAMigrationPurgesNothingThatItCannotReplace(t *testing.T) {
	for why, adjust := range map[string]func(*world){
		"set spec.storage.migration.confirmation": func(w *world) { w.storage().Migration.Confirmation = "" },
		"there is no room":                        func(w *world) { w.room = 0 },
		"no device /dev/none":                     func(w *world) { w.storage().Config["metadataDevice"] = "none" },
		"would change from slow to ssd":           func(w *world) { w.classes[w.osds[0].ID] = "slow" },
		"write a number":                          func(w *world) { w.storage().Config["osdsPerDevice"] = "x" },
		"would store no data":                     func(w *world) { w.storage().Config["initialWeight"] = "0" },
		"last Job on its node failed":             func(w *world) { w.inventories["n1"].Error = "killed" },
	} {
		g, w := NewWithT(t), worldWith(nil, "a")
		w.settle()
		w.inventories["n1"].Time = w.now
		w.migrateTo(cephv1.OSDConfig{"encryptedDevice": "true"})
		adjust(w)
		g.Expect(fmt.Sprint(w.reconcile(never).Findings)).To(ContainSubstring(why))
		g.Expect(w.migration).To(BeZero(), why)
	}
}

func TestAMigrationDropsNothingThatTheSpecOnlyOmits(t *testing.T) {
	encrypted, onFlash := cephv1.OSDConfig{"encryptedDevice": "true"}, cephv1.OSDConfig{"metadataDevice": "m"}
	for why, configs := range map[string][2]cephv1.OSDConfig{
		"would lose its encryption":      {encrypted, onFlash},
		"would lose its metadata device": {onFlash, encrypted},
	} {
		g, w := NewWithT(t), worldWith(configs[0], "a", "m")
		w.storage().DeviceFilter = "a"
		w.settle()
		before := w.layouts("n1")
		w.migrateTo(configs[1])
		g.Expect(messages(w.settle())).To(ContainSubstring(why))
		g.Expect(w.layouts("n1")).To(Equal(before), why)
	}
}

func TestADeviceSetIsDecryptedOnlyOnRequest(t *testing.T) {
	g, w := NewWithT(t), newWorld()
	w.addSet(1)
	set := &w.storage().StorageClassDeviceSets[0]
	set.Encrypted = true
	w.settle()
	set.Encrypted = false
	w.migrateTo(nil)
	g.Expect(messages(w.settle())).To(ContainSubstring("would lose its encryption"))
	g.Expect(w.layouts("set-data-0")).To(ConsistOf(HaveSuffix("encrypted")))
	set.Config = cephv1.OSDConfig{"encryptedDevice": "false"}
	w.settle()
	g.Expect(w.layouts("set-data-0"), w.broken).To(ConsistOf(HaveSuffix("raw")))
}

func TestABatchFitsOnItsMetadataDevice(t *testing.T) {
	g, w := NewWithT(t), worldWith(nil, "a", "b", "m")
	// The disk that comes last gets the first OSD.
	for _, filter := range []string{"b", "[ab]"} {
		w.storage().DeviceFilter = filter
		w.settle()
	}
	w.migrateTo(cephv1.OSDConfig{"metadataDevice": "m", "databaseSizeMB": "10000"})
	w.settle()
	g.Expect(w.layouts("n1")).To(Equal([]string{"a raw", "b lvm data 16320", "m lvm metadata 10000"}))
}

func TestAMigrationStopsIfAnEditPreventsTheNewOSD(t *testing.T) {
	g, w := NewWithT(t), worldWith(nil, "a")
	w.settle()
	w.inventories["n1"].Time = w.now
	w.migrateTo(cephv1.OSDConfig{"encryptedDevice": "true"})
	w.reconcile(never)
	g.Expect(w.migration.UUIDs).To(HaveLen(1))
	w.storage().Config["metadataDevice"] = "none"
	w.settle()
	g.Expect(w.layouts("n1")).To(Equal([]string{"a raw"}))
}

func TestADatabaseOnAPartitionIsKeptAndReused(t *testing.T) {
	g, w := NewWithT(t), worldWith(cephv1.OSDConfig{"encryptedDevice": "true"}, "a", "m")
	w.storage().DeviceFilter = "a"
	w.settle()
	w.disks["n1"][1].LUKS = &device.LUKS{UUID: w.uuidOn("n1", 0)}
	clear(w.inventories)
	w.storage().Config["metadataDevice"] = "m"
	g.Expect(w.settle().Findings).To(BeEmpty())
	w.migrateTo(cephv1.OSDConfig{"metadataDevice": "m", "encryptedDevice": "false"})
	w.settle()
	g.Expect(w.layouts("n1")).To(Equal([]string{"a lvm data 16320", "m lvm metadata 16320"}))
}

// rooksEncryptedSet makes an OSD with Rook's LUKS headers, of which only the data volume's names the cluster.
func rooksEncryptedSet() *world {
	w := newWorld()
	w.addSet(1)
	set := &w.storage().StorageClassDeviceSets[0]
	set.Encrypted, set.VolumeClaimTemplates = true, make([]cephv1.VolumeClaimTemplate, 2)
	set.VolumeClaimTemplates[1].Metadata.Name = cephv1.VolumeMetadata
	w.disks["set-data-0"] = append(w.disks["set-data-0"], blank("rookery-metadata"))
	w.settle()
	w.disks["set-data-0"][1].LUKS = &device.LUKS{UUID: "header"}
	return w
}

func TestRooksEncryptedMetadataVolumeIsReused(t *testing.T) {
	for _, samePVCs := range []bool{true, false} {
		g, w := NewWithT(t), rooksEncryptedSet()
		old := w.osds[0].UUID
		w.purge(old)
		w.storage().Removals = []cephv1.OSDRemoval{{UUIDs: []string{old}, ReuseDisks: true}}
		if w.reconcile(never); !samePVCs {
			w.metadataPVC = "another"
		}
		w.settle()
		recreated, erased := len(w.osds) == 1, w.disks["set-data-0"][1].LUKS.UUID != "header"
		g.Expect([]bool{recreated, erased}).To(HaveEach(samePVCs))
	}
}
