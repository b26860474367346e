"""nvmeof.py OUTPUT [BASE]: writes an NVMe-oF gateway's configuration file.

BASE is the user's own file. It uses the gateway's own parser, so that no value can be read as another option.
"""

import configparser
import json
import os
import sys
from typing import Optional

Options = dict[str, dict[str, str]]

# The gateway requires these options, or has a default that does not work in a pod.
DEFAULTS: Options = {
    "gateway": {
        "enable_auth": "False",
        "state_update_notify": "True",
        "state_update_interval_sec": "5",
        # Listeners have the address of a Service, which is not one of the pod's own.
        "verify_listener_ip": "False",
        # The exporter's default is HTTPS, which needs a certificate.
        "prometheus_exporter_ssl": "False",
    },
    "gateway-logs": {"log_files_enabled": "False"},
    # With a size in MiB, SPDK needs no huge pages.
    "spdk": {"tgt_path": "/usr/local/bin/nvmf_tgt", "mem_size": "4096"},
}


def render(base: Optional[str]) -> configparser.RawConfigParser:
    env = os.environ
    name, group, address = env["GATEWAY_NAME"], env["ANA_GROUP"], env["ROOK_POD_IP"]
    config = configparser.RawConfigParser()
    config.read_dict(
        {
            "gateway": {"addr": address, "override_hostname": name},
            "discovery": {"addr": "::" if ":" in address else "0.0.0.0"},
        }
    )
    if base is None:
        config.read_dict(DEFAULTS)
    else:
        config.read_string(base)
    config.read_dict(json.loads(env["ROOKERY_NVMEOF_OPTIONS"]) or {})
    for section in config.sections():
        for option, value in config.items(section):
            for placeholder, text in (("@@POD_NAME@@", name), ("@@ANA_GROUP@@", group), ("@@POD_IP@@", address)):
                value = value.replace(placeholder, text)
            config.set(section, option, value)
    # The key, the Service and the entry in the mons' gateway map depend on these options.
    config.read_dict(
        {
            "gateway": {"name": name, "group": group, "port": env["GATEWAY_PORT"]},
            "discovery": {"port": env["DISCOVERY_PORT"]},
            "ceph": {"id": env["ROOK_CEPH_ID"], "pool": env["POOL_NAME"], "config_file": "/etc/ceph/ceph.conf"},
        }
    )
    return config


def main(output: str, base_path: Optional[str] = None) -> None:
    base = None
    if base_path is not None:
        with open(base_path, encoding="utf-8-sig") as file:
            base = file.read()
    try:
        config = render(base)
    except configparser.Error as error:
        # The error's text can quote a line, which may contain a secret.
        sys.exit(f"the file in spec.configMapRef cannot be read ({type(error).__name__}); correct its syntax")
    with open(output, "w", encoding="utf-8") as file:
        config.write(file)


if __name__ == "__main__":
    main(*sys.argv[1:])
