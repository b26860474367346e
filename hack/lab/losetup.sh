#!/usr/bin/env bash
# Replaces losetup for the kubelet. It uses only the node's spare loop devices. A background process keeps each device
# open, so that the device is freed when the node stops.
set -euo pipefail
PATH=${PATH#*:}

case $1 in
-f)
	exec 4</run/locks
	flock 4
	for device in /run/locks/loop*; do
		if [ -b "$device" ] && losetup --read-only "$device" "$2" 2>/dev/null; then
			exec 3<"$device"
			sleep infinity >/dev/null 2>&1 4<&- &
			echo $! >"$device.holder"
			exec losetup -d "$device"
		fi
	done
	echo "the node has no spare loop device left" >&2
	exit 1
	;;
-d) kill "$(cat "/run/locks/${2##*/}.holder")" ;;
*) exit 2 ;;
esac
