#!/usr/bin/env bash
# restore.sh backup|inject|undo: copies a stopped mon's store, makes that mon the only member of its mon map, or puts the copy back.
# Each step can be run again at any point. A Job of format version 1 names no step, and means inject.
# shellcheck source-path=SCRIPTDIR
source "${0%/*}/common.sh"

data=/rookery/mon/data
backup=/rookery/mon/$ROOKERY_BACKUP
map=/tmp/monmap
on_store() { ceph-mon --id "$ROOK_DAEMON_ID" --conf /dev/null --no-mon-config --log-file '' --mon-data "$data" "$@"; }

if [ "${1:-}" = undo ]; then
	# Without a copy, no step has changed the store.
	[ -d "$backup" ] || exit 0
	rm -rf "$data"
	cp -a "$backup" "$data" || fail 1 "the copy in $ROOKERY_BACKUP cannot be put back; make room beside it"
	sync -f "$data"
	# The mon will go on writing, so a later restore needs a new copy.
	mv "$backup" "$backup.undone"
	rm -rf "$backup.undone"
	exit 0
fi

[ -d "$data/store.db" ] || fail 1 "its node has no store for it"
# A store of Rook's has no such note until its mon has been restarted.
[ "$(cat "$data/cluster_fsid" 2>/dev/null || echo "$ROOK_FSID")" = "$ROOK_FSID" ] || fail 1 "its store does not belong to this cluster"
# A restore that was called off may have left a copy, which the mon has outgrown since.
[ "${1:-}" != backup ] || rm -rf "$backup"
if [ ! -d "$backup" ]; then
	rm -rf "$backup.part"
	cp -a "$data" "$backup.part" || fail 1 "its store cannot be copied; make room beside it"
	sync -f "$backup.part"
	mv "$backup.part" "$backup"
fi

on_store --extract-monmap "$map" || fail 1 "its store cannot be read"
[ "$(monmaptool --print "$map" | sed -n 's/^fsid //p')" = "$ROOK_FSID" ] || fail 1 "its store does not belong to this cluster"
members=$(monmaptool --print "$map" | sed -n 's/^[0-9]*: .* mon\.//p')
grep -qx "$ROOK_DAEMON_ID" <<<"$members" || fail 1 "it is not a member by its own store"
[ "${1:-}" != backup ] || exit 0
for member in $members; do
	[ "$member" = "$ROOK_DAEMON_ID" ] || monmaptool --rm "$member" "$map"
done
on_store --inject-monmap "$map"
