"""bridge.py and relay.py, which the plugin runs in a mgr pod."""

from __future__ import annotations

import errno
import json
import socket
import subprocess
import sys

from sandbox import TESTS, Sandbox


class Bridge(Sandbox):
    def ask(self, *requests: dict[str, str]) -> list[object]:
        """Returns the result of each request, or its error code."""
        for module in ("rados.py", "rbd.py"):
            (self.scripts / module).write_text((TESTS / "fake_librados.py").read_text())
        lines = [json.dumps({"argument": "", "pool": "blocks", "namespace": "", **request}) for request in requests]
        done = self.execute([sys.executable, "-S", str(self.scripts / "bridge.py")], "\n".join(lines))
        self.assertEqual((done.returncode, done.stderr), (0, ""))
        return [reply.get("code") or reply["result"] for reply in map(json.loads, done.stdout.splitlines())]

    def test_names_librbds_numbers(self) -> None:
        self.assertEqual(
            self.ask({"call": "MirrorMode"}, {"call": "MirrorMode", "namespace": "tenant"}, {"call": "ImageStates"},
                     {"call": "Peers"}),
            ["pool", "image", {"unknown": 4, "replaying": 2}, [{"uuid": "u", "direction": "tx-only"}]])

    def test_a_peer_may_have_no_key(self) -> None:
        self.assertEqual(self.ask({"call": "PeerAccess", "argument": "u"}, {"call": "PeerAccess", "argument": "v"}),
                         [{"MonHost": "mons", "Key": "secret"}, {}])

    def test_goes_on_after_an_error(self) -> None:
        self.assertEqual(
            self.ask({"call": "OpenRBD", "pool": "absent"}, {"call": "RemoteNamespace"}, {"call": "SetMirrorMode"},
                     {"call": "OpenRBD"}),
            [errno.ENOENT, errno.ENOTSUP, errno.ENOTSUP, None])

    def test_lists_objects_in_pages(self) -> None:
        objects = [{"Namespace": "tenant" if i else "", "Name": str(i)} for i in range(1001)]
        self.assertEqual(
            self.ask({"call": "Objects"}, {"call": "Objects"}, {"call": "MoreObjects"}, {"call": "MoreObjects"}),
            [objects[:1000], objects[:1000], objects[1000:], []])

    def test_a_listing_that_times_out_is_not_empty(self) -> None:
        self.assertEqual(self.ask({"call": "Objects", "pool": "stuck"}), [errno.ETIMEDOUT])


class Relay(Sandbox):
    def test_passes_bytes_both_ways_until_either_side_closes(self) -> None:
        for closing in ("gateway", "plugin"):
            with self.subTest(closing), socket.create_server(("127.0.0.1", 0)) as server:
                command = self.command("relay.py", "127.0.0.1", str(server.getsockname()[1]))
                with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, bufsize=0) as relay:
                    assert relay.stdin and relay.stdout
                    with server.accept()[0] as gateway:
                        self.assertEqual(relay.stdout.read(1), b"\n")
                        relay.stdin.write(b"\xffask")
                        self.assertEqual(gateway.recv(9), b"\xffask")
                        gateway.sendall(b"\x00reply")
                        self.assertEqual(relay.stdout.read(9), b"\x00reply")
                        close = gateway.close if closing == "gateway" else relay.stdin.close
                        close()
                        self.assertEqual(relay.wait(60), 0)

    def test_prints_nothing_if_it_cannot_connect(self) -> None:
        with socket.socket() as unused:
            unused.bind(("127.0.0.1", 0))
            done = self.execute(self.command("relay.py", "127.0.0.1", str(unused.getsockname()[1])))
        self.assertEqual((done.returncode, done.stdout), (1, ""))
        self.assertIn("Connection refused", done.stderr.splitlines()[-1])
