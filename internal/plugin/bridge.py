"""Runs in a mgr pod and forwards commands to Ceph. Each request and each reply is one line of JSON."""

import json
import os
import sys

import rados

conffile = "/etc/ceph/ceph.conf" if os.path.exists("/etc/ceph/ceph.conf") else None
cluster = rados.Rados(name="mgr." + os.environ["ROOK_DAEMON_ID"], conffile=conffile, conf={
    "mon_host": os.environ["ROOK_CEPH_MON_HOST"], "keyring": "/rookery/keyring/keyring",
    "admin_socket": "", "log_file": "", "client_mount_timeout": "10", "rados_mon_op_timeout": "10",
})
cluster.conf_parse_env()
cluster.connect()
for line in sys.stdin:
    request = json.loads(line)
    send = cluster.mgr_command if request["mgr"] else cluster.mon_command
    code, output, text = send(request["command"], b"", target=request["mon"] or None)
    print(json.dumps({"code": -code, "output": output.decode(), "text": text}), flush=True)
