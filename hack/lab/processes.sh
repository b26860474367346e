# shellcheck shell=bash
# Starts, finds and stops the lab's processes.

die() {
	echo "lab: $*" >&2
	exit 1
}

# birth PID: print the boot id and the process's start time, which distinguish it from a later process with that id.
birth() { echo "$(cat /proc/sys/kernel/random/boot_id)-$(sed -n 's/.*) [^Z] //p' "/proc/$1/stat" 2>/dev/null | cut -d' ' -f19)"; }

# spawn NAME COMMAND...: run detached, with a log and a pid file.
spawn() {
	setsid "${@:2}" </dev/null >>"$RUN/log/$1.log" 2>&1 &
	echo "$! $(birth $!)" >"$RUN/pid/$1"
	disown
}

# pid_of NAME: prints the id of a process that spawn started, if it still runs.
pid_of() {
	local pid born
	[ -f "$RUN/pid/$1" ] && read -r pid born <"$RUN/pid/$1" && [ "$born" = "$(birth "$pid")" ] && echo "$pid"
}

gone() { ! pid_of "$1"; }

# threads_ended PID: the first thread of a process can end before the others, which keep its ports and files open.
threads_ended() { (($(find "/proc/$1/task" -mindepth 1 -maxdepth 1 | wc -l) <= 1)); }

# halt NAME [SIGNAL]: stop a process that spawn started, and wait until it has ended.
halt() {
	local pid
	if pid=$(pid_of "$1"); then kill "-${2:-KILL}" "$pid" || true; fi
	await 30 gone "$1"
	[ -z "$pid" ] || await 30 threads_ended "$pid"
	rm -f "$RUN/pid/$1"
}

# await SECONDS COMMAND...: retry the command until it succeeds or the time is up.
await() {
	local deadline=$((SECONDS + $1))
	shift
	until "$@" >/dev/null 2>&1; do
		((SECONDS < deadline)) || { echo "lab: timed out: $* (logs are under $RUN)" >&2; return 1; }
		sleep 0.5
	done
}
