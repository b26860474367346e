"""The configuration file of an NVMe-oF gateway."""

from __future__ import annotations

import configparser
import json

from sandbox import Sandbox


class Configuration(Sandbox):
    def setUp(self) -> None:
        super().setUp()
        self.env.update(GATEWAY_NAME="gw-a", ANA_GROUP="g", ROOK_POD_IP="2001:db8::7", GATEWAY_PORT="5500",
                        DISCOVERY_PORT="8009", POOL_NAME="disks", ROOK_CEPH_ID="nvmeof.a",
                        ROOKERY_NVMEOF_OPTIONS="null")
        self.output, self.base = self.root / "nvmeof.conf", self.root / "base"

    def render(self, *base: str) -> configparser.ConfigParser:
        self.succeed("nvmeof.py", str(self.output), *base)
        config = configparser.ConfigParser()
        config.read(self.output)
        return config

    def test_a_value_cannot_set_another_option(self) -> None:
        options = {"spdk": {"mem_size": "1\n[ceph]\nid = admin"}, "ceph": {"pool": "other"}}
        self.env["ROOKERY_NVMEOF_OPTIONS"] = json.dumps(options)
        config = self.render()
        self.assertEqual((config["ceph"]["id"], config["ceph"]["pool"]), ("nvmeof.a", "disks"))
        self.assertEqual(config["discovery"]["addr"], "::")

    def test_the_users_file_replaces_the_defaults(self) -> None:
        self.base.write_text("\ufeff[gateway]\naddr = @@POD_IP@@\nname = other\n")
        config = self.render(str(self.base))
        self.assertEqual((config["gateway"]["addr"], config["gateway"]["name"]), ("2001:db8::7", "gw-a"))
        self.assertNotIn("spdk", config)

    def test_a_damaged_file_is_not_quoted(self) -> None:
        self.base.write_text("password = hidden\n")
        message = self.refuse("nvmeof.py", str(self.output), str(self.base))
        self.assertIn("spec.configMapRef", message)
        self.assertNotIn("hidden", message)
