"""Reads from another zone's gateways, as the realm's system user."""

from __future__ import annotations

import hashlib
import hmac
import http.client
import http.server
import json
import threading
import time
import urllib.parse
from dataclasses import dataclass

from rgw_admin import REALM, Document, admin, key_of


class Unavailable(Exception):
    """The gateway does not answer, or refuses the request."""


@dataclass
class Reply:
    status: int
    headers: http.client.HTTPMessage
    body: bytes


def signed_headers(method: str, host: str, path: str, query: str) -> dict[str, str]:
    """AWS signature version 4, for a request without a body. The Ceph image need not have an S3 library."""
    key, now = key_of(""), time.strftime("%Y%m%dT%H%M%SZ", time.gmtime())
    headers = {"host": host, "x-amz-content-sha256": hashlib.sha256().hexdigest(), "x-amz-date": now}
    names, scope = ";".join(headers), f"{now[:8]}/us-east-1/s3/aws4_request"
    lines = [f"{name}:{value}" for name, value in headers.items()]
    request = "\n".join([method, path, query, *lines, "", names, headers["x-amz-content-sha256"]])
    signature = f"AWS4{key['secret_key']}".encode()
    digest = hashlib.sha256(request.encode()).hexdigest()
    for part in [*scope.split("/"), f"AWS4-HMAC-SHA256\n{now}\n{scope}\n{digest}"]:
        signature = hmac.digest(signature, part.encode(), "sha256")
    credential = f"Credential={key['access_key']}/{scope}, SignedHeaders={names}, Signature={signature.hex()}"
    return {**headers, "authorization": f"AWS4-HMAC-SHA256 {credential}"}


class Peer:
    def __init__(self, endpoint: str) -> None:
        url = urllib.parse.urlsplit(endpoint)
        self.endpoint, self.host = endpoint, url.netloc
        kind = http.client.HTTPSConnection if url.scheme == "https" else http.client.HTTPConnection
        self.connection = kind(self.host, timeout=10)

    def request(self, method: str, path: str, parameters: dict[str, str]) -> Reply:
        path = urllib.parse.quote(path)
        query = urllib.parse.urlencode(sorted(parameters.items()), quote_via=urllib.parse.quote)
        try:
            self.connection.request(method, f"{path}?{query}", headers=signed_headers(method, self.host, path, query))
            reply = self.connection.getresponse()
            return Reply(reply.status, reply.headers, reply.read())
        except (OSError, http.client.HTTPException) as error:
            raise Unavailable(f"{self.endpoint} does not answer: {error}") from error

    def document(self, path: str, **parameters: str) -> Document:
        reply = self.request("GET", path, parameters)
        if reply.status != 200:
            advice = {
                403: f"copy the Secret {REALM}-keys from the cluster that created the realm",
                404: f"check that the gateway is in the realm {REALM}, and serves the admin API",
            }.get(reply.status, "check the gateway's log")
            raise Unavailable(f"{self.endpoint} answers {reply.status}; {advice}")
        document: Document = json.loads(reply.body)
        return document


def pull(peer: Peer, have: Document | None) -> None:
    """Stores the peer's realm and period in this cluster, unless the period here is at least as new."""
    realm = peer.document("/admin/realm", name=REALM)
    period = peer.document("/admin/realm/period", realm_id=realm["id"], period_id=realm["current_period"])
    if have and have["realm_id"] != realm["id"]:
        raise Unavailable(f"this cluster has another realm named {REALM} than {peer.endpoint}; remove one of the two")
    if have and (have["realm_epoch"], have["epoch"]) >= (period["realm_epoch"], period["epoch"]):
        return

    # `realm pull` takes the keys only as arguments, which others can read. So it reads both documents from here.
    class Documents(http.server.BaseHTTPRequestHandler):
        def do_GET(self) -> None:
            body = json.dumps(period if "/period" in self.path else realm).encode()
            self.send_response(200)
            self.send_header("Content-Length", str(len(body)))
            self.end_headers()
            self.wfile.write(body)

    with http.server.HTTPServer(("127.0.0.1", 0), Documents) as server:
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        admin("realm", "pull", f"--url=http://127.0.0.1:{server.server_port}", "--access-key=none", "--secret=none")
        server.shutdown()
