"""A mutating webhook that gives a pod a Secret volume, as a sidecar injector would."""

import base64
import json
import os
import ssl
from http.server import BaseHTTPRequestHandler, HTTPServer

VOLUME = {"name": "injected", "secret": {"secretName": "injected-config"}}
MOUNT = {"name": "injected", "mountPath": "/injected"}
PATCH = [
    {"op": "add", "path": "/spec/volumes/-", "value": VOLUME},
    {"op": "add", "path": "/spec/containers/0/volumeMounts/-", "value": MOUNT},
]


class Injector(BaseHTTPRequestHandler):
    def do_POST(self) -> None:
        review = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        review["response"] = {
            "uid": review.pop("request")["uid"],
            "allowed": True,
            "patchType": "JSONPatch",
            "patch": base64.b64encode(json.dumps(PATCH).encode()).decode(),
        }
        body = json.dumps(review).encode()
        self.send_response(200)
        self.send_header("Content-Type", "application/json")
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        self.wfile.write(body)


def main() -> None:
    folder = os.environ["TEST_CLUSTER"]
    tls = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    tls.load_cert_chain(f"{folder}/tls.crt", f"{folder}/tls.key")
    server = HTTPServer(("127.0.0.1", 9443), Injector)
    server.socket = tls.wrap_socket(server.socket, server_side=True)
    server.serve_forever()


if __name__ == "__main__":
    main()
