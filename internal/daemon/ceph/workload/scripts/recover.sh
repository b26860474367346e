#!/usr/bin/env bash
# Takes one step of a recovery. Each step can be interrupted and run again.
#
# recover.sh read      reports the key and the newest OSD map of the pod's stopped OSD
# recover.sh rebuild   builds a mon store from that OSD's maps
# recover.sh adopt     builds a mon store from a copy of an earlier store
# recover.sh discard   deletes the stores of a cluster that never had a quorum
# shellcheck source-path=SCRIPTDIR
source "${0%/*}/common.sh"

# The cluster's network options do not apply to a pod that has only its loopback address to talk to.
unset CEPH_ARGS

# report COMMAND: the output has keys, so only the operator can decrypt it.
report() { python3 -I "${0%/*}/recover.py" "$@" | /rookery/bin/rookery-node seal; }

case $1 in
read | rebuild)
	source "${0%/*}/activate.sh"
	report "$1" "$data"
	for mapping in "${!ROOKERY_MAPPING_@}"; do DM_DISABLE_UDEV=1 dmsetup remove --deferred "${!mapping}" || true; done
	;;
adopt) report adopt "/rookery/stores/mon-$ROOKERY_SOURCE/data" ;;
discard)
	for store in /rookery/stores/mon-*/data; do
		[ "$(cat "$store/cluster_fsid" 2>/dev/null)" != "$ROOKERY_UNUSED_FSID" ] || {
			# The file with the fsid goes last, so that an interrupted run is finished by the next run.
			rm -rf "$store/store.db"
			rm -rf "${store%/data}"
		}
	done
	;;
esac
