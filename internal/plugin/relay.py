"""relay.py HOST PORT: runs in a mgr pod and joins its standard input and output to one TCP connection.

It prints an empty line once it is connected, and exits when either side closes.
"""

import os
import select
import socket
import sys

with socket.create_connection((sys.argv[1], int(sys.argv[2])), timeout=10) as gateway:
    print(flush=True)
    while True:
        readable, _, _ = select.select([gateway.fileno(), sys.stdin.fileno()], [], [])
        if gateway.fileno() in readable:
            data = gateway.recv(65536)
            sys.stdout.buffer.write(data)
            sys.stdout.buffer.flush()
        else:
            data = os.read(sys.stdin.fileno(), 65536)
            gateway.sendall(data)
        if not data:
            break
