# shellcheck shell=bash
# Shared by the daemons' start scripts. Every input arrives in the environment.
set -euo pipefail

# fail CODE MESSAGE: stop, with a message that the operator copies into the status.
fail() {
	echo "$2" >&2
	echo "$2" >/rookery/termination-log || true
	exit "$1"
}

# start DAEMON FLAG...: become the daemon. The --default- flags yield to the administrator's settings.
start() {
	chown ceph:ceph /run/ceph /var/log/ceph /var/lib/ceph/crash
	exec "$1" --foreground --id "${ROOK_CEPH_ID:-$ROOK_DAEMON_ID}" --fsid "$ROOK_FSID" --mon-host "$ROOK_CEPH_MON_HOST" \
		--setuser ceph --setgroup ceph \
		--default-log-to-file=false --default-log-to-stderr=true --default-err-to-stderr=true \
		--default-mon-cluster-log-to-file=false --default-mon-cluster-log-to-stderr=true \
		"${@:2}"
}

# tool COMMAND ARG...: run one of Ceph's tools with the pod's own key.
tool() {
	"$1" --id "$ROOK_CEPH_ID" --keyring /rookery/keyring/keyring --mon-host "$ROOK_CEPH_MON_HOST" "${@:2}"
}
