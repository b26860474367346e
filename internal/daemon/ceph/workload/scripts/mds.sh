#!/usr/bin/env bash
# Starts a metadata server.
# shellcheck source-path=SCRIPTDIR
source "${0%/*}/common.sh"

install -d -o ceph -g ceph "/var/lib/ceph/mds/ceph-$ROOK_DAEMON_ID"
start ceph-mds --keyring /rookery/keyring/keyring "${bind[@]}" "$@"
