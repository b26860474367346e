#!/usr/bin/env bash
# Starts rbd-mirror, which copies mirrored images from a peer.
# shellcheck source-path=SCRIPTDIR
source "${0%/*}/common.sh"

start rbd-mirror --keyring /rookery/keyring/keyring --admin-socket "/run/ceph/ceph-rbd-mirror.$ROOK_DAEMON_ID.asok"
