"""Prints 120 workloads and their Secrets: each image with each use of a Secret, in five kinds of seven.

Those that run without the policy have the label `runs`. The Secrets `late-credentials` and `late-values`
are left to the test, which creates them after the pods.
"""

import itertools
import json
from dataclasses import dataclass
from typing import Any

Json = dict[str, Any]

KINDS = ["Deployment", "StatefulSet", "DaemonSet", "ReplicaSet", "ReplicationController", "Job", "CronJob"]
KINDS_PER_CASE = 5

# The lived-in cluster has pulled the last one.
IMAGES = {
    "public": {"image": "public.example.com/app:1", "imagePullPolicy": "Always"},
    "private": {"image": "registry.example.com/team/app:1", "imagePullPolicy": "Always"},
    "cached": {"image": "registry.example.com/app:1", "imagePullPolicy": "IfNotPresent"},
}


@dataclass(frozen=True)
class Use:
    name: str
    pull_secrets: list[str]
    runs_with: set[str]
    variables_from: str | None = None


USES = [
    Use("good", ["regcred"], {"public", "private", "cached"}),
    Use("none", [], {"public", "cached"}),
    Use("absent", ["absent"], {"public", "cached"}),
    Use("absent-and-good", ["absent", "regcred"], {"public", "private", "cached"}),
    Use("late-credentials", ["late-credentials"], {"public", "private", "cached"}),
    Use("late-values", ["regcred"], {"public", "private", "cached"}, variables_from="late-values"),
    Use("wrong-password", ["wrong-password"], {"public", "cached"}),
    Use("wrong-type", ["wrong-type"], {"public", "cached"}),
]


def credentials(name: str, password: str, secret_type: str = "kubernetes.io/dockerconfigjson") -> Json:
    config = {"auths": {"registry.example.com": {"username": "puller", "password": password}}}
    return {
        "apiVersion": "v1",
        "kind": "Secret",
        "metadata": {"name": name},
        "type": secret_type,
        "stringData": {".dockerconfigjson": json.dumps(config)},
    }


def pod_spec(image: str, use: Use) -> Json:
    container: Json = {"name": "app", **IMAGES[image]}
    if use.variables_from:
        container["envFrom"] = [{"secretRef": {"name": use.variables_from}}]
    return {
        "nodeName": "node1",
        "hostNetwork": True,
        "terminationGracePeriodSeconds": 0,
        "containers": [container],
        "imagePullSecrets": [{"name": name} for name in use.pull_secrets],
    }


def workload(kind: str, image: str, use: Use) -> Json:
    name = f"{kind.lower()}-{image}-{use.name}"
    labels = {"app": name}
    pod = pod_spec(image, use)
    template = {"metadata": {"labels": labels}, "spec": pod}
    spec: Json
    match kind:
        case "ReplicationController":
            version, spec = "v1", {"template": template}
        case "Job":
            # It never ends, so that it can be evicted.
            pod["restartPolicy"] = "Never"
            version, spec = "batch/v1", {"template": template}
        case "CronJob":
            pod["restartPolicy"] = "Never"
            pod["containers"][0]["command"] = ["/bin/sleep", "0"]
            # Only the test runs it: February has no 31st.
            version, spec = "batch/v1", {"schedule": "0 3 31 2 *", "jobTemplate": {"spec": {"template": template}}}
        case _:
            version, spec = "apps/v1", {"selector": {"matchLabels": labels}, "template": template}
    metadata = {"name": name, "labels": {"runs": "true"} if image in use.runs_with else {}}
    return {"apiVersion": version, "kind": kind, "metadata": metadata, "spec": spec}


def main() -> None:
    items = [credentials("regcred", "s3cret"), credentials("wrong-password", "stale"), credentials("wrong-type", "s3cret", "Opaque")]
    kinds = itertools.cycle(KINDS)
    for image, use in itertools.product(IMAGES, USES):
        items += [workload(kind, image, use) for kind in itertools.islice(kinds, KINDS_PER_CASE)]
    print(json.dumps({"apiVersion": "v1", "kind": "List", "items": items}))


if __name__ == "__main__":
    main()
