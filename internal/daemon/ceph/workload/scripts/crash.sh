#!/usr/bin/env bash
# Posts the crash dumps of a node's daemons to the mgr. Ceph's own ceph-crash would keep a Python process in memory.
# shellcheck source-path=SCRIPTDIR
source "${0%/*}/common.sh"

trap exit TERM
cd /var/lib/ceph/crash
mkdir -p posted
shopt -s nullglob
while true; do
	for finished in */"done"; do
		dump=${finished%/done}
		if tool ceph --connect-timeout 20 crash post -i "./$dump/meta"; then
			mv "./$dump" posted/
			echo "posted $dump"
		fi
	done
	sleep 30 &
	wait
done
