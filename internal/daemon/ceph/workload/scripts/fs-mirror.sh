#!/usr/bin/env bash
# Starts the daemon that sends filesystems' snapshots.
# shellcheck source-path=SCRIPTDIR
source "${0%/*}/common.sh"

start cephfs-mirror --keyring /rookery/keyring/keyring --admin-socket "/run/ceph/ceph-fs-mirror.$ROOK_DAEMON_ID.asok"
