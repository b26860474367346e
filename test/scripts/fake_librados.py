"""Acts as the modules rados and rbd of Ceph 18, with the pools "blocks" and "stuck". It has no call that writes."""

from __future__ import annotations

import errno
import time
from collections.abc import Iterator
from types import SimpleNamespace

LIBRADOS_ALL_NSPACES = "\x01"


class Error(Exception):
    def __init__(self, message: str, errno: int) -> None:
        super().__init__(message)
        self.errno = errno


class OSError(Error):
    pass


class ImageNotFound(OSError):
    pass


class Ioctx:
    def __init__(self, pool: str) -> None:
        self.pool, self.namespace = pool, ""

    def __enter__(self) -> Ioctx:
        return self

    def __exit__(self, *_: object) -> None:
        pass

    def set_namespace(self, namespace: str) -> None:
        self.namespace = namespace

    def list_objects(self) -> Iterator[SimpleNamespace]:
        if self.pool == "stuck":
            later = time.monotonic() + 10
            time.monotonic = lambda: later
        elif self.namespace == LIBRADOS_ALL_NSPACES:
            yield from (SimpleNamespace(nspace="tenant" if i else None, key=str(i)) for i in range(1001))


class Rados:
    def __init__(self, **_: object) -> None:
        self.conf_parse_env = self.connect = self.wait_for_latest_osdmap = lambda: None

    def open_ioctx(self, pool: str) -> Ioctx:
        if pool not in ("blocks", "stuck"):
            raise OSError(pool, errno.ENOENT)
        return Ioctx(pool)


class RBD:
    def mirror_mode_get(self, io: Ioctx) -> int:
        return 1 if io.namespace else 2

    def mirror_image_status_summary(self, _: Ioctx) -> list[tuple[int, int]]:
        return [(0, 1), (4, 2), (99, 3)]

    def mirror_peer_list(self, _: Ioctx) -> list[dict[str, object]]:
        return [{"uuid": "u", "direction": 1}]

    def mirror_peer_get_attributes(self, _: Ioctx, uuid: str) -> dict[str, str]:
        if uuid != "u":
            raise ImageNotFound(uuid, errno.ENOENT)
        return {"mon_host": "mons", "key": "secret"}
