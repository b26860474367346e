# shellcheck shell=bash
# Shared by the daemons' start scripts. Every input arrives in the environment.
set -euo pipefail

# bracketed ADDRESS: puts an IPv6 address in brackets, so that a port can follow.
bracketed() { if [[ $1 = *:* ]]; then echo "[$1]"; else echo "$1"; fi; }

# A pod may have an address of each IP family, in either order.
IFS=, read -ra addresses <<<"${ROOK_POD_IPS:-}"
prefer_ipv4() { [[ ${CEPH_ARGS:-} = *--ms_bind_prefer_ipv4=true* ]]; }
own_ranges=
for address in "${addresses[@]}"; do
	if [[ $address = *:* ]]; then
		own_ranges+=,$address/128
		prefer_ipv4 || ROOK_POD_IP=$address
	else
		own_ranges+=,$address/32
		! prefer_ipv4 || ROOK_POD_IP=$address
	fi
done
ROOK_POD_IP=$(bracketed "${ROOK_POD_IP:-}")

# The kubelet marks a pod on the host network in the first line of the pod's hosts file.
on_host_network() { grep -qsF '# Kubernetes-managed hosts file (host network)' /etc/hosts; }

# On the host network, Ceph picks the address. The flag would override a public_network in ceph.conf or in the mons'
# configuration database.
# shellcheck disable=SC2034 # for the scripts that source this
if [[ ${CEPH_ARGS:-} = *--public_network=* ]]; then
	bind=()
elif [[ ${CEPH_ARGS:-} = *--ms_bind_prefer_ipv4=* ]]; then
	# Ceph binds to both IP families only if it picks the addresses from ranges.
	bind=(--public-network "${own_ranges#,}")
elif on_host_network; then
	bind=()
else
	bind=(--public-addr "$ROOK_POD_IP")
fi

# fail CODE MESSAGE: exits with a message that the operator copies into the status.
fail() {
	echo "$2" >&2
	echo "$2" >/rookery/termination-log || true
	exit "$1"
}

# start DAEMON FLAG...: replaces the shell with the daemon. The administrator's settings override --default- flags.
start() {
	chown ceph:ceph /run/ceph /var/log/ceph /var/lib/ceph/crash
	# Ceph reports the node as the daemon's host only if it is given the name of a container or a pod.
	# Each script has the name of its container.
	local script=${0##*/}
	export NODE_NAME=${NODE_NAME:-} CONTAINER_NAME=${script%.sh}
	on_host_network || export POD_NAME=$HOSTNAME
	exec "$1" --foreground --id "${ROOK_CEPH_ID:-$ROOK_DAEMON_ID}" --fsid "$ROOK_FSID" --mon-host "$ROOK_CEPH_MON_HOST" \
		--setuser ceph --setgroup ceph \
		--default-log-to-file=false --default-log-to-stderr=true --default-err-to-stderr=true \
		--default-mon-cluster-log-to-file=false --default-mon-cluster-log-to-stderr=true \
		"${@:2}"
}

# tool COMMAND ARG...: runs one of Ceph's tools with the pod's own key.
tool() {
	"$1" --id "$ROOK_CEPH_ID" --keyring /rookery/keyring/keyring --mon-host "$ROOK_CEPH_MON_HOST" "${@:2}"
}

# trust_ca_bundle: adds the certificates of a store's caBundleRef to those of the image, where libcurl and OpenSSL
# read them. The first path is that of the upstream image, and the second is Debian's.
trust_ca_bundle() {
	local bundle
	[ -e /rookery/ca/cabundle ] || return 0
	for bundle in /etc/pki/tls/certs/ca-bundle.crt /etc/ssl/certs/ca-certificates.crt; do
		[ ! -e "$bundle" ] || { echo && cat /rookery/ca/cabundle; } >>"$bundle"
	done
}
