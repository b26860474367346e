"""The flags and variables that a daemon is started with."""

from __future__ import annotations

from sandbox import Sandbox

DAEMONS = ("mgr", "mds", "osd")


class Start(Sandbox):
    def setUp(self) -> None:
        super().setUp()
        self.env.update(ROOK_POD_IP="192.0.2.7", NODE_NAME="n1", ROOK_OSD_UUID="uuid",
                        ROOK_BLOCK_PATH="disk", ROOK_CRUSH_LOCATION="host=n1")
        for name in ("chown", "install"):
            self.program(name, "")
        for daemon in DAEMONS:
            self.program(f"ceph-{daemon}", 'echo "$*"; env')
        data = self.root / "var/lib/ceph/osd/ceph-a"
        data.mkdir(parents=True)
        (self.root / "disk").touch()
        (self.scripts / "locate.py").write_text(f"print({str(self.root / 'disk')!r})")
        self.program("ceph-bluestore-tool", f"echo uuid >{data}/fsid")

    def use_network(self, of_host: bool) -> None:
        header = f"# Kubernetes-managed hosts file{' (host network)' if of_host else ''}."
        (self.root / "etc/hosts").write_text(f"{header}\n127.0.0.1 localhost\n")
        self.env["HOSTNAME"] = "n1.example.com" if of_host else "the-pod"

    def test_binds_the_pod_address_on_the_pod_network(self) -> None:
        self.use_network(of_host=False)
        for daemon in DAEMONS:
            self.assertIn("--public-addr 192.0.2.7", self.succeed(daemon + ".sh"))
        self.env["ROOK_POD_IPS"] = "192.0.2.7,2001:db8::7"
        self.assertIn("--public-addr [2001:db8::7]", self.succeed("mgr.sh"))

    def test_leaves_the_address_to_ceph_on_the_host_network(self) -> None:
        self.use_network(of_host=True)
        for daemon in DAEMONS:
            self.assertNotIn("--public-addr", self.succeed(daemon + ".sh"))

    def test_leaves_the_address_to_ceph_with_a_range(self) -> None:
        self.env["CEPH_ARGS"] = "--public_network=198.51.100.0/24"
        self.assertNotIn("--public-addr", self.succeed("mgr.sh"))

    def test_gives_ceph_a_range_for_each_family_with_dual_stack(self) -> None:
        self.env.update(CEPH_ARGS="--ms_bind_prefer_ipv4=true", ROOK_POD_IPS="192.0.2.7,2001:db8::7")
        self.assertIn("--public-network 192.0.2.7/32,2001:db8::7/128", self.succeed("osd.sh"))

    def test_an_exported_osd_announces_the_address_of_its_name(self) -> None:
        self.env["ROOKERY_EXPORTED_NAME"] = "east.osd"
        self.program("getent", '[ "$2" = east.osd ] && echo 198.51.100.9 STREAM')
        self.assertIn("--public-addr 198.51.100.9 --public-bind-addr 192.0.2.7", self.succeed("osd.sh"))

    def test_tells_ceph_that_it_is_in_a_container(self) -> None:
        self.use_network(of_host=False)
        for daemon in DAEMONS:
            want = {f"CONTAINER_NAME={daemon}", "POD_NAME=the-pod", "NODE_NAME=n1"}
            self.assertLessEqual(want, set(self.succeed(daemon + ".sh").splitlines()))
        self.use_network(of_host=True)
        output = self.succeed("osd.sh")
        self.assertIn("CONTAINER_NAME=osd", output)
        self.assertNotIn("POD_NAME=", output)
