# shellcheck shell=bash
# Succeeds if the daemon serves a device and has joined the other targets. A daemon first forms a cluster of its own,
# and the image's readiness.sh passes even then.
set -eu
answer=$(readiness.sh) || { echo "$answer"; exit 1; }
# The container of a daemon without devices is idle.
[[ $answer != *Skipping* ]] || exit 0

cd var/run
# auditd writes gauges.ccow.clengine.server.SERVER.ADDRESS.DEVICE|STATE|TIME. EdgeFS takes a device for faulted if the
# state is 0, or older than 20 seconds.
if ! awk -F '|' -v key="clengine.server.$(<serverid.cache)." -v now="$(date +%s)" \
	'index($1, key) && $2 > 0 && $3 + 20 >= now { found = 1 } END { exit !found }' stats.db; then
	echo "EdgeFS reports no device of this daemon as online"
	exit 1
fi

# A daemon that has joined stays ready when its peers fail, so that no drain or update stops the last copy of the data.
[ ! -e /tmp/rookery-joined ] || exit 0
targets=$(grep -o '"nodeType": *"target"' ../../etc/config/nesetup.json | wc -l)
joined=0
# The daemon creates ccowd.ipc when it starts, so an older hash table is that of its last run.
[ ! flexhash.json -nt ccowd.ipc ] || joined=$(grep '"ip":' flexhash.json | sort -u | wc -l)
if ((2 * joined <= targets)); then
	echo "the daemon's hash table has $joined of $targets targets, and needs more than half"
	exit 1
fi
touch /tmp/rookery-joined
