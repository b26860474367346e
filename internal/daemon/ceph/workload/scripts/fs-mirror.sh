#!/usr/bin/env bash
# Starts cephfs-mirror, which copies filesystem snapshots to a peer.
# shellcheck source-path=SCRIPTDIR
source "${0%/*}/common.sh"

start cephfs-mirror --keyring /rookery/keyring/keyring --admin-socket "/run/ceph/ceph-fs-mirror.$ROOK_DAEMON_ID.asok"
