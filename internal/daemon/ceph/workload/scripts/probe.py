"""probe.py alive|ready DAEMON: queries a daemon's admin socket. The ceph CLI would use twenty times the CPU."""

import os
import socket
import sys
import time

# The command to send, and the states in which the daemon is ready.
READY = {"mon": ("mon_status", ("leader", "peon")), "osd": ("status", ("active",))}
# A check keeps asking for this many seconds, so that the kubelet learns at once that a daemon has started. The times
# are shorter than the probes' default periods and timeouts.
PATIENCE = {"alive": 1.5, "ready": 4.0}


def ask(daemon: str, command: str) -> bytes:
    with socket.socket(socket.AF_UNIX) as admin:
        admin.connect(f"/run/ceph/ceph-{daemon}.asok")
        admin.sendall(b'{"prefix":"%s","format":"json"}\0' % command.encode())
        reply = admin.makefile("rb")
        return reply.read(int.from_bytes(reply.read(4), "big"))


def problem(check: str, daemon: str) -> str:
    command, states = READY.get(daemon.split(".")[0] if check == "ready" else "", ("version", ()))
    try:
        reply = ask(daemon, command)
    except OSError as error:
        return f"{daemon} does not answer: {error}"
    if not reply or (states and not any(b'"state":"%s"' % state.encode() in reply for state in states)):
        return f"{daemon} has not joined the cluster"
    return ""


def main(check: str, daemon: str) -> None:
    # The start script keeps a flapping OSD stopped on purpose.
    if check == "alive" and os.path.exists(f"/var/lib/ceph/osd/ceph-{daemon.split('.')[-1]}/flapping"):
        return
    deadline = time.monotonic() + PATIENCE[check]
    while found := problem(check, daemon):
        if time.monotonic() > deadline:
            sys.exit(found)
        time.sleep(0.1)


if __name__ == "__main__":
    main(*sys.argv[1:])
