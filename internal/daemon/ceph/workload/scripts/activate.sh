# shellcheck shell=bash
# Finds and opens the devices of the pod's OSD, and fills the OSD's directory, $data. Source common.sh first.
data=/var/lib/ceph/osd/ceph-$ROOK_DAEMON_ID

locate() { python3 -IS "${0%/*}/locate.py" "$@"; }

# The OSD gets its own device node, which a later rename does not affect and udev does not take from the ceph user.
copy_node() { cp -aL "$1" "$2.new" && mv -fT "$2.new" "$2"; }

# open_pvc ROLE MAPPING: puts the decrypted device in the place of an encrypted PVC. After a crash, the mapping is
# used again without the key, which may have been rotated since the pod started.
open_pvc() {
	local pvc=/dev/rookery-$1 number
	local -x DM_DISABLE_UDEV=1
	number=$(printf '(%d, %d)' "0x$(stat -Lc %t "$pvc")" "0x$(stat -Lc %T "$pvc")")
	if dmsetup info "$2" &>/dev/null && [[ $(dmsetup deps "$2") != *"$number"* ]]; then
		dmsetup remove --retry "$2" || return
	fi
	if dmsetup info "$2" &>/dev/null; then
		dmsetup mknodes "$2" && cryptsetup resize --disable-keyring "$2" </dev/null
	else
		cryptsetup open --disable-keyring --allow-discards --key-file /rookery/luks/key "$pvc" "$2"
	fi && copy_node "/dev/mapper/$2" "$pvc"
}

activate_raw() {
	local role mapping output device
	for role in data metadata wal; do
		mapping=ROOKERY_MAPPING_${role^^}
		[ -z "${!mapping:-}" ] || output=$(open_pvc "$role" "${!mapping}" 2>&1) ||
			fail 1 "the encrypted $role volume of osd.$ROOK_DAEMON_ID cannot be opened on node $NODE_NAME: $output"
	done
	device=$(locate "$ROOK_OSD_UUID" "$ROOK_BLOCK_PATH" 2>&1) || fail 1 "on node $NODE_NAME, $device"
	echo "osd.$ROOK_DAEMON_ID is on $device"
	if [ -z "${ROOK_PVC_BACKED_OSD:-}" ]; then
		copy_node "$device" "$data/block"
	else
		# The container has its own device nodes for its PVCs, and may not be allowed to create others.
		ln -s "$device" "$data/block"
		[ ! -b /dev/rookery-metadata ] || ln -s /dev/rookery-metadata "$data/block.db"
		[ ! -b /dev/rookery-wal ] || ln -s /dev/rookery-wal "$data/block.wal"
		chown ceph:ceph /dev/rookery-*
	fi
	ceph-bluestore-tool prime-osd-dir --no-mon-config --dev "$data/block" --path "$data"
	[ "$(cat "$data/fsid")" = "$ROOK_OSD_UUID" ] || fail 1 "$device changed while osd.$ROOK_DAEMON_ID was starting"
	if [ -n "${ROOK_PVC_BACKED_OSD:-}" ] && locate grown; then
		ceph-bluestore-tool bluefs-bdev-expand --no-mon-config --path "$data"
	fi
}

activate_lvm() {
	local output link
	[ ! -s /rookery/keyring/keyring ] || cp /rookery/keyring/keyring "$data/lockbox.keyring"
	if ! output=$(ROOKERY_LVM_DEVICES=$(locate lvm) python3 -I "${0%/*}/volume.py" \
		lvm activate --bluestore --no-systemd --no-tmpfs "$ROOK_DAEMON_ID" "$ROOK_OSD_UUID" 2>&1); then
		echo "$output"
		fail 1 "on node $NODE_NAME, the logical volumes of osd.$ROOK_DAEMON_ID cannot be activated; check that its disks \
are attached: $(tail -n 2 <<<"$output")"
	fi
	for link in "$data"/block{,.db,.wal}; do
		[ ! -L "$link" ] || copy_node "$link" "$link"
	done
}

find "$data" -mindepth 1 -delete
if [ "${ROOK_CV_MODE:-}" = lvm ]; then activate_lvm; else activate_raw; fi
chown -R ceph:ceph "$data"
