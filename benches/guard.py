"""Measures the policy `guard`, which must warn of a Secret that one pod in ten uses: guard.py SERVER_PID"""

import statistics
import sys
from concurrent.futures import ThreadPoolExecutor

from clients import ApiServer, Json, PolicyServer, resident_mib, review, typical_request

REPEATS = 100
MOST_MILLISECONDS = 150
NAMESPACES, PODS_IN_EACH = 200, 20
# Together more than the 16 MiB that the policy reads.
PADDED_PODS, PADDING = 100, 200_000


def pod(number: int, padding: int) -> Json:
    """The typical pod, in Deployments of ten. No node runs it."""
    spec = typical_request()["object"]["spec"]
    spec["serviceAccountName"] = "web"
    spec["schedulerName"] = "none"
    secret = "db" if number % 10 == 0 else "other"
    spec["containers"][0]["env"] = [{"name": "P", "valueFrom": {"secretKeyRef": {"name": secret, "key": "password"}}}]
    labels = {"app": f"web-{number // 10}", "pod-template-hash": "5d8c7b9f64"}
    name = f"web-{number // 10}-5d8c7b9f64-{number}"
    return {"metadata": {"name": name, "labels": labels, "annotations": {"padding": "x" * padding}}, "spec": spec}


def fill(namespace: str, pods: int, padding: int = 0) -> bytes:
    """The request to delete its Secret."""
    api = ApiServer()
    api.create("namespaces", {"metadata": {"name": namespace, "labels": {"pod-credentials/exempt": "true"}}})
    api.create(f"namespaces/{namespace}/serviceaccounts", {"metadata": {"name": "web"}})
    secret = api.create(f"namespaces/{namespace}/secrets", {"metadata": {"name": "db"}, "stringData": {"password": "a"}})
    for number in range(pods):
        api.create(f"namespaces/{namespace}/pods", pod(number, padding))
    return review(
        {
            "uid": "0",
            "operation": "DELETE",
            "namespace": namespace,
            "name": "db",
            "kind": {"group": "", "version": "v1", "kind": "Secret"},
            "resource": {"group": "", "version": "v1", "resource": "secrets"},
            "userInfo": {"username": "admin"},
            "oldObject": secret,
        }
    )


def median_for(pods: int, padding: int = 0, expected: str = "accept secret-in-use") -> float:
    deletion = fill(f"pods-{pods}", pods, padding)
    server = PolicyServer()
    first, *rest = (server.ask("guard", deletion, expected) for _ in range(1 + REPEATS))
    median = statistics.median(rest)
    print(f"a deletion among {pods} pods: {expected}; {first:.0f} ms at first, then median {median:.1f} ms, most {max(rest):.0f} ms")
    return median


def count_answers(deletions: list[bytes]) -> int:
    """Kubewarden 1.36 now and then queues a look-up behind a new watch, and is then silent for minutes."""
    server = PolicyServer()
    for answered, deletion in enumerate(deletions):
        try:
            server.ask("guard", deletion, "accept secret-in-use")
        except TimeoutError:
            print(f"the server stalled after {answered} of {len(deletions)} namespaces")
            return answered
    return len(deletions)


def measure_memory(pid: str) -> None:
    with ThreadPoolExecutor(4) as pool:
        deletions = list(pool.map(lambda number: fill(f"team-{number}", PODS_IN_EACH), range(NAMESPACES)))
    before = resident_mib(pid)
    guarded = count_answers(deletions)
    print(f"server memory with {guarded} more guarded namespaces of {PODS_IN_EACH} pods: {before:.0f} to {resident_mib(pid):.0f} MiB")


def main() -> None:
    pid = sys.argv[1]
    at_the_start = resident_mib(pid)
    median_for(50)
    median = median_for(2000)
    median_for(PADDED_PODS, PADDING, "accept lookup-failed")
    print(f"server memory with those three namespaces: {at_the_start:.0f} to {resident_mib(pid):.0f} MiB")
    # It comes last, since it may leave the server stalled.
    measure_memory(pid)
    if median > MOST_MILLISECONDS:
        sys.exit(f"missed: {MOST_MILLISECONDS} ms for 2000 pods")


if __name__ == "__main__":
    main()
