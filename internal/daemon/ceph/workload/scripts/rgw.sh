#!/usr/bin/env bash
# Starts a gateway.
# shellcheck source-path=SCRIPTDIR
source "${0%/*}/common.sh"

install -d -o ceph -g ceph "/var/lib/ceph/radosgw/ceph-$ROOK_CEPH_ID"
# Several gateways can share a node, so each needs its own admin socket.
start radosgw --keyring /rookery/keyring/keyring \
	--admin-socket "/run/ceph/ceph-client.$ROOK_CEPH_ID.$HOSTNAME.asok" "$@"
