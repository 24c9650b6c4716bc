"""Measures a policy server that has the policies `ours`, `empty` and `lookup`: load.py URL SERVER_PID"""

import json
import random
import socket
import ssl
import statistics
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from http.client import HTTPSConnection
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

Json = dict[str, Any]

HERE = Path(__file__).parent
PAIRS, WARM_UP = 5000, 200
CLIENTS, ROUNDS, PER_CLIENT = 16, 10, 125
# Of the server's memory, from the middle of the load to its end.
MOST_GROWTH = 1.05


class Client:
    def __init__(self, url: str) -> None:
        self.connection = HTTPSConnection(urlsplit(url).netloc, context=ssl.create_default_context())
        self.connection.connect()
        self.connection.sock.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)

    def ask(self, policy: str, review: bytes) -> tuple[str, float]:
        """The verdict, and the milliseconds that it took."""
        started = time.perf_counter()
        self.connection.request("POST", f"/validate/{policy}", review, {"Content-Type": "application/json"})
        body = self.connection.getresponse().read()
        elapsed = (time.perf_counter() - started) * 1000
        return verdict(json.loads(body)["response"]), elapsed


def verdict(response: Json) -> str:
    """Such as `reject pull-secret-missing`."""
    message = (response.get("status") or {}).get("message") or ""
    lines = message.splitlines() + (response.get("warnings") or [])
    action = "reject" if not response["allowed"] else "repair" if response.get("patch") else "accept"
    return " ".join([action, *sorted({line.partition("]")[0].lstrip("[") for line in lines})])


def review(request: Json) -> bytes:
    return json.dumps({"apiVersion": "admission.k8s.io/v1", "kind": "AdmissionReview", "request": request}).encode()


def healthy(containers: int, variables: int) -> bytes:
    request = json.loads((HERE / "typical.json").read_text())["request"]
    spec = request["object"]["spec"]
    if variables:
        env = [{"name": f"V{n}", "value": "x" * 30} for n in range(variables)]
        spec["containers"] = [{**spec["containers"][0], "name": f"c{n}", "env": env} for n in range(containers)]
    return review(request)


def ratio_to_empty(url: str, name: str, policy: str, body: bytes) -> float:
    """Of the medians. The two policies take turns, and also take turns at going first."""
    client = Client(url)
    times: dict[str, list[float]] = {policy: [], "empty": []}
    for pair in range(WARM_UP + PAIRS):
        for asked in sorted(times, reverse=pair % 2 == 0):
            answer, elapsed = client.ask(asked, body)
            if answer != "accept":
                sys.exit(f"{asked} gave a healthy pod: {answer}")
            times[asked].append(elapsed)
    it, empty = (statistics.quantiles(series[WARM_UP:], n=100) for series in times.values())
    print(
        f"{name}: median {it[49]:.3f} / {empty[49]:.3f} ms = {it[49] / empty[49]:.2f}, "
        f"99th percentile {it[98]:.3f} / {empty[98]:.3f} ms = {it[98] / empty[98]:.2f}"
    )
    return it[49] / empty[49]


def resident_mib(pid: str) -> float:
    return int(Path(f"/proc/{pid}/status").read_text().partition("VmRSS:")[2].split()[0]) / 1024


def endure(url: str, pid: str) -> bool:
    def recorded(name: str) -> bytes:
        return review(json.loads((HERE.parent / f"tests/e2e/recorded/{name}.json").read_text()))

    mix = [
        (healthy(1, 0), "accept"),
        (healthy(8, 40), "accept"),
        (recorded("other-port"), "accept pull-secret-unmatched"),
        (recorded("sidecar"), "accept secret-missing"),
        (recorded("operator"), "repair pull-secret-missing"),
        (recorded("storage-driver"), "reject pull-secret-missing"),
        (recorded("workflow"), "reject token-missing"),
    ]

    def wrong_verdicts(seed: int) -> int:
        client = Client(url)
        requests = random.Random(seed).choices(mix, k=PER_CLIENT)
        return sum(client.ask("ours", body)[0] != expected for body, expected in requests)

    wrong, memory, started = 0, [], time.perf_counter()
    with ThreadPoolExecutor(CLIENTS) as pool:
        for number in range(ROUNDS):
            wrong += sum(pool.map(wrong_verdicts, range(number * CLIENTS, (number + 1) * CLIENTS)))
            memory.append(resident_mib(pid))
    total = CLIENTS * ROUNDS * PER_CLIENT
    print(f"{total} mixed requests from {CLIENTS} clients: {wrong} wrong, {total / (time.perf_counter() - started):.0f} a second")
    print(f"server memory after each tenth, in MiB: {' '.join(f'{mib:.0f}' for mib in memory)}")
    return wrong == 0 and memory[-1] <= memory[ROUNDS // 2 - 1] * MOST_GROWTH


def main() -> None:
    url, pid = sys.argv[1:]
    ratio_to_empty(url, "one look-up alone", "lookup", healthy(1, 0))
    goals = {
        "1.25 for a typical pod": ratio_to_empty(url, "typical pod", "ours", healthy(1, 0)) <= 1.25,
        "1.4 for a large pod": ratio_to_empty(url, "large pod", "ours", healthy(8, 40)) <= 1.4,
        "right verdicts and level memory": endure(url, pid),
    }
    if missed := [goal for goal, is_met in goals.items() if not is_met]:
        sys.exit(f"missed: {'; '.join(missed)}")


if __name__ == "__main__":
    main()
