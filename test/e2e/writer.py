"""writer.py write PREFIX: writes objects for ever, and notes each that Ceph acknowledges.
writer.py check: reads back every object that the notes on standard input list, and prints how many.
"""

import hashlib
import os
import sys
import time

import rados


def connect() -> rados.Ioctx:
    conf = {"mon_host": os.environ["MONS"], "key": os.environ["KEY"], "keyring": "/dev/null"}
    cluster = rados.Rados(name="client.writer", conf=conf)
    cluster.connect()
    return cluster.open_ioctx("journal")


def write(prefix: str) -> None:
    pool = connect()
    with open("/notes/acknowledged", "a", buffering=1) as notes:
        while True:
            name, data = f"{prefix}-{time.time_ns()}", os.urandom(8192)
            pool.write_full(name, data)
            print(name, hashlib.sha256(data).hexdigest(), file=notes)
            time.sleep(0.5)


def check() -> None:
    pool, notes = connect(), [line.split() for line in sys.stdin if line.strip()]
    for name, digest in notes:
        if hashlib.sha256(pool.read(name, 8192)).hexdigest() != digest:
            sys.exit(f"{name} has changed")
    print(len(notes))


if sys.argv[1] == "write":
    write(sys.argv[2])
else:
    check()
