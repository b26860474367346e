"""Every embedded script loads, with nothing but the standard library and Ceph's bindings."""

import sys

from sandbox import SCRIPTS, Sandbox

FAKE_RADOS = """
class Ioctx: pass
class Rados:
    def __init__(self, **settings): pass
    def conf_parse_env(self): pass
    def connect(self): pass
    def mon_command(self, command, data, target): return 0, command.encode(), "from a mon"
    def mgr_command(self, command, data, target): return -2, b"", "from the mgr"
"""


class Load(Sandbox):
    def test_python_is_that_of_the_upstream_image(self) -> None:
        self.assertEqual(sys.version_info[:2], (3, 9), "run these tests with make test-scripts")

    def test_every_script_loads(self) -> None:
        self.assertIn("locate.py", [script.name for script in SCRIPTS])
        self.env.update(ROOKERY_REQUEST='{"name": "s3"}', ROOK_CEPH_ID="a")
        (self.scripts / "rados.py").write_text(FAKE_RADOS)
        (self.scripts / "cephfs.py").touch()
        (self.scripts / "rbd.py").touch()
        # relay.py connects as soon as it is loaded, and test_bridge.py runs it.
        for script in (script for script in SCRIPTS if script.name != "relay.py"):
            with self.subTest(script.name):
                load = f"import sys; sys.path.insert(0, {str(self.scripts)!r}); import {script.stem}"
                command = [sys.executable, "-IS", "-c", load] if script.suffix == ".py" else ["bash", "-n", str(script)]
                done = self.execute(command)
                self.assertEqual(done.returncode, 0, done.stderr)

    def test_the_bridge_passes_commands_on(self) -> None:
        (self.scripts / "rados.py").write_text(FAKE_RADOS)
        (self.scripts / "rbd.py").touch()
        requests = ('{"call": "MonCommand", "mon": "", "argument": "status"}\n'
                    '{"call": "MgrCommand", "mon": "", "argument": "osd df"}\n')
        done = self.execute([sys.executable, str(self.scripts / "bridge.py")], requests)
        self.assertEqual(done.stdout.splitlines(), [
            '{"code": 0, "result": "status", "text": "from a mon"}',
            '{"code": 2, "result": "", "text": "from the mgr"}',
        ], done.stderr)
