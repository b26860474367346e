#!/usr/bin/env bash
# Starts an OSD. This is not an init container, which would not run again when only the daemon restarts.
# shellcheck source-path=SCRIPTDIR
source "${0%/*}/common.sh"

source "${0%/*}/activate.sh"

# bind_exported: makes the OSD announce the address of its exported Service. The name resolves only once this pod is
# an endpoint of the Service.
bind_exported() {
	local database=ahostsv4 address
	[[ $ROOK_POD_IP != *:* ]] || database=ahostsv6
	until read -r address _ < <(getent "$database" "$ROOKERY_EXPORTED_NAME"); do
		((SECONDS < 120)) || fail 1 "the name $ROOKERY_EXPORTED_NAME of osd.$ROOK_DAEMON_ID has no address; check its \
ServiceExport and spec.network.multiClusterService.clusterID"
		sleep 1
	done
	bind=(--public-addr "$(bracketed "$address")" --public-bind-addr "$ROOK_POD_IP" --ms-bind-port-min 6800)
	[[ ${CEPH_ARGS:-} = *--cluster_network=* ]] || bind+=(--cluster-addr "$ROOK_POD_IP")
}
[ -z "${ROOKERY_EXPORTED_NAME:-}" ] || bind_exported

osd=(ceph-osd --osd-data "$data" --keyring "$data/keyring" "${bind[@]}" --crush-location "$ROOK_CRUSH_LOCATION" "$@")
[ -n "${ROOK_OSD_RESTART_INTERVAL:-}${ROOKERY_MAPPING_DATA:-}" ] || start "${osd[@]}"

# stop ends the pod. An open mapping would keep the volume attached to the node, and its key in the kernel.
stop() {
	local code=0 mapping
	kill -TERM $! || true
	wait $! || code=$?
	for mapping in "${!ROOKERY_MAPPING_@}"; do DM_DISABLE_UDEV=1 dmsetup remove --deferred "${!mapping}" || true; done
	exit $code
}

start "${osd[@]}" &
trap stop TERM
wait $!
[ -n "${ROOK_OSD_RESTART_INTERVAL:-}" ] || exit 0
# An OSD that the mons have marked down too often stops by itself, with the exit code 0.
touch "$data/flapping"
echo "osd.$ROOK_DAEMON_ID has stopped itself, probably because it was flapping. It starts again in" \
	"$ROOK_OSD_RESTART_INTERVAL hours, or when its pod is deleted."
sleep "${ROOK_OSD_RESTART_INTERVAL}h" &
wait $!
