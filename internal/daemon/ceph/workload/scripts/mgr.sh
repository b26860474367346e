#!/usr/bin/env bash
# Starts a mgr.
# shellcheck source-path=SCRIPTDIR
source "${0%/*}/common.sh"

install -d -o ceph -g ceph "/var/lib/ceph/mgr/ceph-$ROOK_DAEMON_ID"
start ceph-mgr --keyring /rookery/keyring/keyring "${bind[@]}"
