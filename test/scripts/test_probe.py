"""probe.py, against an admin socket."""

import threading

from sandbox import Sandbox


class Probe(Sandbox):
    def test_a_mon_is_ready_only_in_the_quorum(self) -> None:
        commands = self.admin_socket("mon.a", b'{"name":"a","state":"peon"}')
        self.admin_socket("mon.b", b'{"name":"b","state":"probing"}')
        self.succeed("probe.py", "ready", "mon.a")
        self.assertEqual(commands, ["mon_status"])
        self.succeed("probe.py", "alive", "mon.b")
        self.assertIn("mon.b has not joined", self.refuse("probe.py", "ready", "mon.b"))

    def test_an_osd_is_ready_only_when_active(self) -> None:
        self.admin_socket("osd.0", b'{"state":"active"}')
        self.admin_socket("osd.1", b'{"state":"booting"}')
        self.succeed("probe.py", "ready", "osd.0")
        self.refuse("probe.py", "ready", "osd.1")

    def test_any_other_daemon_is_ready_when_it_answers(self) -> None:
        commands = self.admin_socket("mgr.a", b'{"version":"20.2.4"}')
        self.admin_socket("mgr.b", b"")
        self.succeed("probe.py", "ready", "mgr.a")
        self.assertEqual(commands, ["version"])
        self.refuse("probe.py", "alive", "mgr.b")
        self.assertIn("mgr.c does not answer", self.refuse("probe.py", "alive", "mgr.c"))

    def test_a_flapping_osd_is_alive_but_not_ready(self) -> None:
        data = self.root / "var/lib/ceph/osd/ceph-3"
        data.mkdir(parents=True)
        self.refuse("probe.py", "alive", "osd.3")
        (data / "flapping").touch()
        self.succeed("probe.py", "alive", "osd.3")
        self.refuse("probe.py", "ready", "osd.3")
        self.refuse("probe.py", "alive", "osd.4")

    def test_a_check_passes_as_soon_as_the_daemon_has_started(self) -> None:
        start = threading.Timer(1, self.admin_socket, ["osd.0", b'{"state":"active"}'])
        start.start()
        self.addCleanup(start.join)
        self.succeed("probe.py", "ready", "osd.0")
