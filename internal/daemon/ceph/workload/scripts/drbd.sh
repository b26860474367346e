#!/bin/sh
# Keeps the floating mon's DRBD resource primary on this node while the pod runs. The kubelet stops this container
# after the mon's, so nothing has the device mounted by then. The image needs only a POSIX shell and drbdadm.
set -eu

drbd() { drbdadm --config-file "$ROOKERY_DRBD_CONFIG" "$1" "$ROOKERY_DRBD_RESOURCE"; }

release() {
	until drbd secondary; do sleep 1; done
	exit
}

# drbdadm finds this node in its configuration by the host name.
echo "$NODE_NAME" >/proc/sys/kernel/hostname
trap release TERM
# DRBD refuses while the other node is primary, or while this node's copy is out of date.
until drbd primary; do sleep 2; done
touch /tmp/primary
while true; do
	sleep 3600 &
	wait $!
done
