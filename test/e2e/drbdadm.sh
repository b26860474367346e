#!/bin/sh
# drbdadm --config-file FILE primary|secondary RESOURCE: stands in for DRBD, which allows one primary at a time.
# FILE contains the path of a folder that the nodes share. The lock ends with the container, as when a node fails.
set -eu
shared=$(cat "$2")
exec 9>"$shared/$4.lock"
if [ "$3" = primary ]; then
	flock --nonblock 9
	sleep infinity >/dev/null 2>&1 &
fi
echo "$3 $(cat /proc/sys/kernel/hostname)" >>"$shared/$4.log"
