#!/usr/bin/env bash
# Starts a daemon that fetches mirrored images.
# shellcheck source-path=SCRIPTDIR
source "${0%/*}/common.sh"

start rbd-mirror --keyring /rookery/keyring/keyring --admin-socket "/run/ceph/ceph-rbd-mirror.$ROOK_DAEMON_ID.asok"
