"""restore.sh, against a ceph-mon whose store is one text file."""

from __future__ import annotations

from sandbox import Sandbox


class Restore(Sandbox):
    def setUp(self) -> None:
        super().setUp()
        self.env["ROOKERY_BACKUP"] = "backup-1"
        self.store = self.root / "rookery/mon/data/store.db/map"
        self.store.parent.mkdir(parents=True)
        self.store.write_text("fsid fsid\n0: v2 mon.a; crush_location {zone=x}\n1: v2 mon.b\n")
        self.program("ceph-mon", f'shift 9; if [ "$1" = --extract-monmap ]; '
                                 f'then cp {self.store} "$2"; else cp "$2" {self.store}; fi')
        self.program("monmaptool", 'if [ "$1" = --print ]; then cat "$2"; else sed -i "/mon.$2$/d" "$3"; fi')

    def test_only_inject_changes_the_store_and_undo_puts_it_back(self) -> None:
        before = self.store.read_text()
        self.succeed("restore.sh", "backup")
        self.assertEqual(self.store.read_text(), before)
        for _ in range(2):
            self.succeed("restore.sh", "inject")
        self.assertEqual(self.store.read_text(), "fsid fsid\n0: v2 mon.a; crush_location {zone=x}\n")
        for _ in range(2):
            self.succeed("restore.sh", "undo")
        self.assertEqual(self.store.read_text(), before)

    def test_a_later_restore_does_not_go_back_to_an_earlier_backup(self) -> None:
        self.succeed("restore.sh", "backup")
        later = self.store.read_text() + "2: v2 mon.c\n"
        self.store.write_text(later)
        for step in ("backup", "inject", "undo"):
            self.succeed("restore.sh", step)
        self.assertEqual(self.store.read_text(), later)
