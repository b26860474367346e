#!/usr/bin/env bash
# Starts an OSD. This is not an init container, which would not run again when only the daemon restarts.
# shellcheck source-path=SCRIPTDIR
source "${0%/*}/common.sh"

data=/var/lib/ceph/osd/ceph-$ROOK_DAEMON_ID

locate() { python3 -IS "${0%/*}/locate.py" "$@"; }

device=$(locate "$ROOK_OSD_UUID" "$ROOK_BLOCK_PATH" 2>&1) || fail 1 "on node $NODE_NAME, $device"
echo "osd.$ROOK_DAEMON_ID is on $device"

# The OSD gets its own device node, which a later rename does not affect and udev does not take from the ceph user.
find "$data" -mindepth 1 -delete
if [ -z "${ROOK_PVC_BACKED_OSD:-}" ]; then
	cp -a "$device" "$data/block"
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
chown -R ceph:ceph "$data"

start ceph-osd --osd-data "$data" --keyring "$data/keyring" "${bind[@]}" \
	--crush-location "$ROOK_CRUSH_LOCATION" "$@"
