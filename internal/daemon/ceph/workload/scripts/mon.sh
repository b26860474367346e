#!/usr/bin/env bash
# Starts a mon, and creates its store first if it has none.
# shellcheck source-path=SCRIPTDIR
source "${0%/*}/common.sh"

readonly FOREIGN_STORE=65 NO_STORE=66 # the operator knows these exit codes
data=/var/lib/ceph/mon/ceph-$ROOK_DAEMON_ID
keyring=/rookery/keyring/keyring

# fsid_of STORE: prints the fsid of a store. Opening a store writes to it, so a store without the file cluster_fsid is
# read from a copy.
fsid_of() {
	if [ -s "$1/cluster_fsid" ]; then
		cat "$1/cluster_fsid"
		return
	fi
	local copy
	copy=$(mktemp -d)
	cp -a "$1" "$copy/store" &&
		ceph-mon --id copy --conf /dev/null --no-mon-config --log-file '' --mon-data "$copy/store" \
			--extract-monmap "$copy/map" >/dev/null 2>&1 &&
		monmaptool --print "$copy/map" | sed -n 's/^fsid //p'
	rm -rf "$copy"
}

# require_ours STORE PATH_ON_NODE
require_ours() {
	local found
	found=$(fsid_of "$1") || true
	[ "$found" = "$ROOK_FSID" ] || fail $FOREIGN_STORE "node $NODE_NAME has a mon store at $2 with fsid \
${found:-unknown (it cannot be read)}, and this cluster's fsid is $ROOK_FSID"
}

make_store() {
	local other map=/tmp/monmap member add=()
	for other in /rookery/data-dir/mon-*/data; do
		[ ! -d "$other/store.db" ] || require_ours "$other" "$ROOK_DATA_DIR/${other#/rookery/data-dir/}"
	done

	rm -f "$map"
	if [ -n "$ROOK_FIRST_MONS" ]; then
		for member in $ROOK_FIRST_MONS; do add+=(--addv "${member%%=*}" "${member#*=}"); done
		[ -z "$ROOK_FIRST_CIPHERS" ] || add+=(--auth-allowed-ciphers "$ROOK_FIRST_CIPHERS")
		monmaptool --create --enable-all-features --fsid "$ROOK_FSID" "${add[@]}" "$map"
	else
		# Empty mons with a new mon map could outvote a mon that still has the data, so this mon may only join a quorum.
		ceph --name mon. --keyring "$keyring" --mon-host "$ROOK_CEPH_MON_HOST" --connect-timeout 20 mon getmap -o "$map" ||
			fail $NO_STORE "there is no mon store at $ROOK_DATA_DIR/mon-$ROOK_DAEMON_ID/data on node $NODE_NAME, \
and no quorum to copy a store from"
	fi

	rm -rf "$data/.new"
	ceph-mon --mkfs --id "$ROOK_DAEMON_ID" --fsid "$ROOK_FSID" --mon-data "$data/.new" \
		--monmap "$map" --keyring "$keyring" --log-file ''
	echo "$ROOK_FSID" >"$data/.new/cluster_fsid"
	# store.db is moved last, because a store counts as complete once store.db exists.
	find "$data/.new" -mindepth 1 -maxdepth 1 ! -name store.db -exec mv -t "$data" {} +
	find "$data" -type f -exec sync {} +
	mv "$data/.new/store.db" "$data"
	rmdir "$data/.new"
}

# The mount ends with the container, after which the device can become secondary.
mkdir -p "$data"
[ -z "${ROOKERY_MON_DEVICE:-}" ] || output=$(mount -- "$ROOKERY_MON_DEVICE" "$data" 2>&1) ||
	fail 1 "$ROOKERY_MON_DEVICE cannot be mounted on node $NODE_NAME; check that it has a file system: ${output%%$'\n'*}"

if [ -d "$data/store.db" ]; then
	require_ours "$data" "$ROOK_DATA_DIR/mon-$ROOK_DAEMON_ID/data"
	[ -s "$data/cluster_fsid" ] || echo "$ROOK_FSID" >"$data/cluster_fsid"
	# The mark keeps a later recovery from choosing a store that an abandoned recovery has built.
	rm -f "$data/never_started"
else
	make_store
fi
# A mon that missed a key rotation can authenticate only with this file.
install -m 600 "$keyring" "$data/keyring"
chown -R ceph:ceph "$data"

address=$(bracketed "${ROOK_MON_IP:?}")
[ -z "${ROOK_MON_ON_HOST:-}" ] || ROOK_POD_IP=$address
port=${ROOK_MON_PORT:+:$ROOK_MON_PORT}
start ceph-mon --mon-data "$data" --keyring "$keyring" \
	--public-addr "$address$port" --public-bind-addr "$ROOK_POD_IP$port" "$@"
