"""Measures a policy server that has the policies `ours`, `installed`, `empty` and `floor`: load.py SERVER_PID"""

import json
import random
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from clients import PolicyServer, in_turns, resident_mib, review, typical_request, verdict

PAIRS = 5000
CLIENTS, ROUNDS, PER_CLIENT = 16, 10, 125
# Of the server's memory, from the middle of the load to its end.
MOST_GROWTH = 1.05


def healthy(containers: int, variables: int) -> bytes:
    request = typical_request()
    spec = request["object"]["spec"]
    if variables:
        env = [{"name": f"V{n}", "value": "x" * 30} for n in range(variables)]
        spec["containers"] = [{**spec["containers"][0], "name": f"c{n}", "env": env} for n in range(containers)]
    return review(request)


def ratio(name: str, policy: str, baseline: str, body: bytes) -> float:
    """Of the medians."""
    server = PolicyServer()
    it, base = in_turns(PAIRS, lambda: server.ask(policy, body, "accept"), lambda: server.ask(baseline, body, "accept"))
    print(
        f"{name}, {policy} / {baseline}: median {it[49]:.3f} / {base[49]:.3f} ms = {it[49] / base[49]:.2f}, "
        f"99th percentile {it[98]:.3f} / {base[98]:.3f} ms = {it[98] / base[98]:.2f}"
    )
    return it[49] / base[49]


def endure(pid: str) -> bool:
    def recorded(name: str) -> bytes:
        return review(json.loads((Path(__file__).parent.parent / f"tests/e2e/recorded/{name}.json").read_text()))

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
        server = PolicyServer()
        requests = random.Random(seed).choices(mix, k=PER_CLIENT)
        return sum(verdict(server.post("/validate/ours", body)[0]) != expected for body, expected in requests)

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
    typical, large = healthy(1, 0), healthy(8, 40)
    ratio("typical pod", "floor", "empty", typical)
    ratio("typical pod", "installed", "floor", typical)
    goals = {
        "a typical pod within 1.2 of the floor": ratio("typical pod", "ours", "floor", typical) <= 1.2,
        "a large pod within 1.4 of the empty module": ratio("large pod", "ours", "empty", large) <= 1.4,
        "right verdicts and level memory": endure(sys.argv[1]),
    }
    if missed := [goal for goal, is_met in goals.items() if not is_met]:
        sys.exit(f"missed: {'; '.join(missed)}")


if __name__ == "__main__":
    main()
