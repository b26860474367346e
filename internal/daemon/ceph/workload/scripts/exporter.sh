#!/usr/bin/env bash
# Serves the performance counters of a node's daemons.
# shellcheck source-path=SCRIPTDIR
source "${0%/*}/common.sh"

exec ceph-exporter --id "$ROOK_CEPH_ID" --keyring /rookery/keyring/keyring --mon-host "$ROOK_CEPH_MON_HOST" \
	--exporter-sock-dir /run/ceph "$@"
