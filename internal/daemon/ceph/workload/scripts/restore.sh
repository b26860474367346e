#!/usr/bin/env bash
# restore.sh backup|inject|undo: backs up a stopped mon's store, makes that mon the only member of its mon map, or puts
# the backup back. Each step can be interrupted and run again. A Job of format version 1 names no step, and injects.
# shellcheck source-path=SCRIPTDIR
source "${0%/*}/common.sh"

data=/rookery/mon/data
backup=/rookery/mon/$ROOKERY_BACKUP
map=/tmp/monmap
on_store() { ceph-mon --id "$ROOK_DAEMON_ID" --conf /dev/null --no-mon-config --log-file '' --mon-data "$data" "$@"; }

if [ "${1:-}" = undo ]; then
	# Without a backup, no step has changed the store.
	[ -d "$backup" ] || exit 0
	rm -rf "$data"
	cp -a "$backup" "$data" || fail 1 "the backup $ROOKERY_BACKUP cannot be copied back; free up space on its volume"
	sync -f "$data"
	# The mon will write to its store again, so a later restore needs a new backup.
	mv "$backup" "$backup.undone"
	rm -rf "$backup.undone"
	exit 0
fi

[ -d "$data/store.db" ] || fail 1 "the mon has no store on its node or PVC"
# A store that Rook created has no cluster_fsid file until its mon has been restarted.
[ "$(cat "$data/cluster_fsid" 2>/dev/null || echo "$ROOK_FSID")" = "$ROOK_FSID" ] ||
	fail 1 "the mon's store does not belong to this cluster"
# A cancelled restore may have left a backup that is older than the store.
[ "${1:-}" != backup ] || rm -rf "$backup"
if [ ! -d "$backup" ]; then
	rm -rf "$backup.part"
	cp -a "$data" "$backup.part" || fail 1 "the mon's store cannot be copied; free up space on its volume"
	sync -f "$backup.part"
	mv "$backup.part" "$backup"
fi

on_store --extract-monmap "$map" || fail 1 "the mon's store cannot be read"
[ "$(monmaptool --print "$map" | sed -n 's/^fsid //p')" = "$ROOK_FSID" ] ||
	fail 1 "the mon's store does not belong to this cluster"
members=$(monmaptool --print "$map" | sed -n 's/^[0-9]*: [^ ]* mon\.\([^;]*\).*/\1/p')
grep -qx "$ROOK_DAEMON_ID" <<<"$members" || fail 1 "the mon is not in the mon map of its own store"
[ "${1:-}" != backup ] || exit 0
for member in $members; do
	[ "$member" = "$ROOK_DAEMON_ID" ] || monmaptool --rm "$member" "$map"
done
on_store --inject-monmap "$map"
