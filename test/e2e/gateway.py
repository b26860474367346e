"""gateway.py -c FILE: stands in for the NVMe-oF gateway, whose SPDK the lab lacks.

It runs the gateway's own modules for its configuration, its state and its calls to Ceph, from the package control.
Each connection to its port gets a line with what those modules report.
"""

import json
import os
import signal
import socket
import sys
from importlib import import_module
from unittest.mock import Mock

# These modules serve only gRPC and listeners.
for missing in ("netifaces", "google", "google.protobuf", "control.proto"):
    sys.modules[missing] = Mock()

signal.signal(signal.SIGTERM, lambda *_: os._exit(0))
config = import_module("control.config").GatewayConfig(sys.argv[2])
name, group, pool = config.get("gateway", "name"), config.get("gateway", "group"), config.get("ceph", "pool")
config.getboolean("gateway", "enable_auth")
config.get("spdk", "tgt_path")
states = import_module("control.state")
ceph, state = import_module("control.cephutils").CephUtils(config), states.OmapGatewayState(config)
states.GatewayStateHandler(config, states.LocalGatewayState(), state, None)
ceph.service_daemon_register(state.conn, {"id": name, "pool_name": pool, "daemon_type": "gateway", "group": group})
ceph.create_image(pool, name, 1 << 20)
state.set_local_version(state.get_omap_version())
state.add_subsystem("nqn." + name, "{}")

with socket.create_server((config.get("gateway", "addr"), config.getint("gateway", "port"))) as server:
    while True:
        connection, _ = server.accept()
        with connection:
            if connection.recv(1):
                ceph.anagroup_list = []
                report = {
                    "host": os.uname().nodename,
                    "groups": ceph.get_number_created_gateways(pool, group),
                    "state": sorted(key for key in state.get_state() if key.startswith("subsystem")),
                    "memory": config.get("spdk", "mem_size"),
                }
                connection.sendall(json.dumps(report).encode())
