#!/usr/bin/env bash
# Starts a gateway.
# shellcheck source-path=SCRIPTDIR
source "${0%/*}/common.sh"

install -d -o ceph -g ceph "/var/lib/ceph/radosgw/ceph-$ROOK_CEPH_ID"
trust_ca_bundle
# A gateway refuses a Vault token that other users can read, and a mounted Secret belongs to root.
for token in /rookery/vault/*/token; do
	[ ! -e "$token" ] || install -D -m 400 -o ceph -g ceph "$token" "/var/lib/ceph/radosgw${token#/rookery}"
done
# The node's name is known only here. Its host bucket in the CRUSH map has hyphens in place of dots.
[[ " $* " != *' --rados-replica-read-policy=localize '* ]] || set -- "--crush-location=host=${NODE_NAME//./-}" "$@"
# Several gateways can share a node, so each needs its own admin socket.
start radosgw --keyring /rookery/keyring/keyring \
	--admin-socket "/run/ceph/ceph-client.$ROOK_CEPH_ID.$HOSTNAME.asok" "$@"
