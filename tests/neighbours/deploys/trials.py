"""Sends the changes through a deploy tool, and sees what becomes of the workload.

    trials.py TOOL       each correct change rolls out, and each mistake is refused or warned of
    trials.py control    without the policy, each mistake leaves the new pod stuck
    trials.py guard TOOL a Secret in use is replaced, in a namespace that is guarded
"""

import copy
import json
import secrets
import sys
import tempfile
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from functools import partial
from pathlib import Path

from changes import BEFORE_A_MISTAKE, CORRECT, MISTAKES, REPLACEMENTS, Change, Mistake
from objects import Object
from tools import TOOLS, Tool, comes_true, run

AT_ONCE = 9


def expect(condition: Callable[[], bool], failure: str, tool: Tool) -> None:
    if not comes_true(condition):
        raise RuntimeError(f"{failure}: {tool.errors()}")


def send(tool: Tool, objects: Sequence[Object], number: int) -> None:
    numbered = copy.deepcopy(objects)
    for one in numbered:
        if one["kind"] == "Deployment":
            one["spec"]["template"]["metadata"]["annotations"] = {"number": str(number)}
    tool.send(numbered, number)


def is_stored(workload: Object, number: int) -> bool:
    return bool(workload) and workload["spec"]["template"]["metadata"]["annotations"]["number"] == str(number)


def has_rolled_out(tool: Tool, number: int) -> bool:
    workload = tool.get("apps/v1/deployments/app")
    status = workload.get("status", {})
    counts = [status.get(count) for count in ("replicas", "updatedReplicas", "readyReplicas")]
    return is_stored(workload, number) and status.get("observedGeneration") == workload["metadata"]["generation"] and counts == [1, 1, 1]


@contextmanager
def running(tool_name: str, objects: Sequence[Object], outside: Sequence[Object] = (), label: str = "") -> Iterator[Tool]:
    with tempfile.TemporaryDirectory() as folder:
        tool = TOOLS[tool_name](f"deploy-{secrets.token_hex(4)}", Path(folder))
        metadata = {"name": tool.namespace, "labels": {label: "true"} if label else {}}
        run("kubectl", "create", "-f", "-", text=json.dumps({"apiVersion": "v1", "kind": "Namespace", "metadata": metadata}))
        try:
            tool.apply(outside)
            send(tool, objects, 1)
            expect(lambda: has_rolled_out(tool, 1), "the first deploy did not start", tool)
            yield tool
        finally:
            tool.remove()


def rolls_out(tool_name: str, change: Change, label: str = "") -> None:
    with running(tool_name, change.before, change.outside, label) as tool:
        send(tool, change.after, 2)
        expect(lambda: is_stored(tool.get("apps/v1/deployments/app"), 2), "it was not admitted", tool)
        tool.apply(change.later)
        expect(lambda: has_rolled_out(tool, 2), "it did not roll out", tool)
        for name in change.pruned:
            expect(lambda: not tool.get(f"/v1/secrets/{name}"), f"{name} was not deleted", tool)


def is_caught(tool_name: str, mistake: Mistake) -> None:
    with running(tool_name, BEFORE_A_MISTAKE) as tool:
        send(tool, [*mistake.after, *BEFORE_A_MISTAKE[1:]], 2)
        if tool_name in mistake.refused_from:
            expect(lambda: f"denied the request: [{mistake.check}]" in tool.errors(), "it was not refused", tool)
            expect(lambda: has_rolled_out(tool, 1), "the old pod does not run on", tool)
        else:
            expect(lambda: is_stored(tool.get("apps/v1/deployments/app"), 2), "it was not admitted", tool)
            expect(lambda: tool.has_warned_of(mistake.check), "it gave no warning", tool)


def is_stuck_without_the_policy(mistake: Mistake) -> None:
    with running("kubectl", BEFORE_A_MISTAKE, label="pod-credentials/exempt") as tool:
        send(tool, mistake.after, 2)
        expect(lambda: mistake.symptom in json.dumps(tool.get("/v1/events")), "no event shows the symptom", tool)
        if has_rolled_out(tool, 2):
            raise RuntimeError("it rolled out")


def trials(arguments: list[str]) -> dict[str, Callable[[], None]]:
    match arguments:
        case ["control"]:
            return {name: partial(is_stuck_without_the_policy, mistake) for name, mistake in MISTAKES.items()}
        case ["guard", tool]:
            return {name: partial(rolls_out, tool, change, "pod-credentials/guard-secrets") for name, change in REPLACEMENTS.items()}
        case [tool] if tool in TOOLS:
            correct = {name: partial(rolls_out, tool, change) for name, change in CORRECT.items() if tool in change.tools}
            return {**correct, **{name: partial(is_caught, tool, mistake) for name, mistake in MISTAKES.items()}}
    sys.exit(__doc__)


def main() -> int:
    with ThreadPoolExecutor(AT_ONCE) as pool:
        outcomes = {name: pool.submit(trial) for name, trial in trials(sys.argv[1:]).items()}
    failures = {name: outcome.exception() for name, outcome in outcomes.items() if outcome.exception()}
    for name, failure in failures.items():
        print(f"{name}: {failure}")
    print(f"{len(outcomes) - len(failures)} passed, {len(failures)} failed")
    return 1 if failures else 0


if __name__ == "__main__":
    sys.exit(main())
