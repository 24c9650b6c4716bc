"""Timed clients for the policy server and the test cluster's API server."""

import json
import socket
import ssl
import statistics
import time
from collections.abc import Callable
from http.client import HTTPSConnection
from pathlib import Path
from typing import Any

Json = dict[str, Any]

WARM_UP = 200
# The API server waits as long for a webhook.
PATIENCE_SECONDS = 10


class Connection:
    def __init__(self, address: str, headers: dict[str, str]) -> None:
        self.headers = {"Content-Type": "application/json", **headers}
        self.connection = HTTPSConnection(address, context=ssl.create_default_context())
        self.connection.connect()
        self.connection.sock.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)

    def post(self, path: str, body: bytes) -> tuple[Json, float]:
        """The answer, and the milliseconds that it took."""
        started = time.perf_counter()
        self.connection.request("POST", path, body, self.headers)
        response = self.connection.getresponse()
        answer = response.read()
        elapsed = (time.perf_counter() - started) * 1000
        if response.status >= 300:
            raise RuntimeError(f"{path}: {response.status} {answer.decode()}")
        return json.loads(answer), elapsed


class PolicyServer(Connection):
    def __init__(self) -> None:
        super().__init__("127.0.0.1:8443", {})
        self.connection.sock.settimeout(PATIENCE_SECONDS)

    def ask(self, policy: str, review: bytes, expected: str) -> float:
        """The milliseconds to the expected verdict."""
        answer, elapsed = self.post(f"/validate/{policy}", review)
        if verdict(answer) != expected:
            raise RuntimeError(f"{policy} should {expected}, and said: {answer}")
        return elapsed


class ApiServer(Connection):
    def __init__(self) -> None:
        super().__init__("127.0.0.1:6443", {"Authorization": "Bearer admin"})

    def create(self, collection: str, item: Json) -> Json:
        return self.post(f"/api/v1/{collection}", json.dumps(item).encode())[0]


def verdict(answer: Json) -> str:
    """Such as `reject pull-secret-missing`."""
    response = answer["response"]
    message = (response.get("status") or {}).get("message") or ""
    lines = message.splitlines() + (response.get("warnings") or [])
    action = "reject" if not response["allowed"] else "repair" if response.get("patch") else "accept"
    checks = {line[1:].partition("]")[0] for line in lines if line.startswith("[")}
    return " ".join([action, *sorted(checks)])


def review(request: Json) -> bytes:
    return json.dumps({"apiVersion": "admission.k8s.io/v1", "kind": "AdmissionReview", "request": request}).encode()


def typical_request() -> Json:
    request: Json = json.loads((Path(__file__).parent / "typical.json").read_text())["request"]
    return request


def in_turns(pairs: int, one: Callable[[], float], other: Callable[[], float]) -> tuple[list[float], list[float]]:
    """The percentiles of two measurements, which also take turns at going first."""
    times: dict[Callable[[], float], list[float]] = {one: [], other: []}
    for pair in range(WARM_UP + pairs):
        for measure in (one, other) if pair % 2 else (other, one):
            times[measure].append(measure())
    return statistics.quantiles(times[one][WARM_UP:], n=100), statistics.quantiles(times[other][WARM_UP:], n=100)


def resident_mib(pid: str) -> float:
    return int(Path(f"/proc/{pid}/status").read_text().partition("VmRSS:")[2].split()[0]) / 1024
