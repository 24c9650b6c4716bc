"""The deploy tools. Each sends numbered versions of some objects to a namespace of its own."""

import json
import os
import subprocess
import tempfile
import time
from collections.abc import Callable, Sequence
from pathlib import Path

from objects import Object

REGISTRY = "oci://public.example.com/deploys"
PATIENCE = 150


def attempt(*words: object, text: str | None = None) -> subprocess.CompletedProcess[str]:
    return subprocess.run([str(word) for word in words], input=text, capture_output=True, text=True)


def run(*words: object, text: str | None = None) -> str:
    done = attempt(*words, text=text)
    if done.returncode:
        raise RuntimeError(f"{words[0]} {words[1]}: {done.stderr}")
    return done.stdout


def documents(objects: Sequence[Object]) -> str:
    return "".join(f"---\n{json.dumps(one)}\n" for one in objects)


def comes_true(condition: Callable[[], bool]) -> bool:
    deadline = time.monotonic() + PATIENCE
    while not (is_true := condition()) and time.monotonic() < deadline:
        time.sleep(2)
    return is_true


class Tool:
    """A command that a person runs, and repeats once if it fails."""

    def __init__(self, namespace: str, folder: Path) -> None:
        self.namespace, self.folder, self.said = namespace, folder, ""

    def send(self, objects: Sequence[Object], number: int) -> None:
        raise NotImplementedError

    def errors(self) -> str:
        """What the tool shows of a refusal."""
        return self.said

    def has_warned_of(self, check: str) -> bool:
        return f"[{check}]" in self.said and "New pods will not start" in self.said

    def remove(self) -> None:
        run("kubectl", "delete", "namespace", self.namespace, "--wait=false")

    def apply(self, objects: Sequence[Object], namespace: str | None = None) -> None:
        if objects:
            run("kubectl", "-n", namespace or self.namespace, "apply", "--server-side", "-f", "-", text=documents(objects))

    def get(self, path: str, namespace: str | None = None) -> Object:
        """`path` is GROUP/VERSION/PLURAL/NAME. The object is empty if it does not exist."""
        group, version, rest = path.split("/", 2)
        root = f"/apis/{group}/{version}" if group else f"/api/{version}"
        url = f"https://127.0.0.1:6443{root}/namespaces/{namespace or self.namespace}/{rest}"
        # kubectl takes ten times as long to start, and this is asked all the time.
        access = ["--cacert", f"{os.environ['TEST_CLUSTER']}/tls.crt", "--header", "Authorization: Bearer admin"]
        text = attempt("curl", "--silent", "--fail", *access, url).stdout
        found: Object = json.loads(text or "{}")
        return found

    def run_twice(self, *words: object) -> None:
        done = attempt(*words)
        if done.returncode:
            time.sleep(8)
            done = attempt(*words)
        self.said = done.stdout + done.stderr

    def write_chart(self, objects: Sequence[Object], number: int) -> None:
        (self.folder / "templates").mkdir(exist_ok=True)
        (self.folder / "templates/all.yaml").write_text(documents(objects))
        (self.folder / "Chart.yaml").write_text(f"apiVersion: v2\nname: {self.namespace}\nversion: {number}.0.0\n")


class Kubectl(Tool):
    def send(self, objects: Sequence[Object], number: int) -> None:
        (self.folder / "all.yaml").write_text(documents(objects))
        self.run_twice("kubectl", "-n", self.namespace, "apply", "-f", self.folder / "all.yaml")


class Helm(Tool):
    def send(self, objects: Sequence[Object], number: int) -> None:
        self.write_chart(objects, number)
        self.run_twice("helm", "upgrade", "--install", "app", self.folder, "-n", self.namespace)


class Controller(Tool):
    """Nobody repeats anything for it, and its warnings only reach its log."""

    log = ""

    def has_warned_of(self, check: str) -> bool:
        lines = (Path(os.environ["TEST_CLUSTER"]) / f"{self.log}.log").read_text().splitlines()
        own = "".join(line for line in lines if f"{self.namespace}/app" in line)
        return f"[{check}]" in own and "New pods will not start" in own


class Flux(Controller):
    log = "kustomize-controller"
    path = "kustomize.toolkit.fluxcd.io/v1/kustomizations/app"
    source = {"kind": "OCIRepository", "name": "app"}

    def send(self, objects: Sequence[Object], number: int) -> None:
        (self.folder / "all.yaml").write_text(documents(objects))
        origin = ["--source", "https://example.com/app", "--revision", f"main@sha1:{number:040}"]
        run("flux", "push", "artifact", f"{REGISTRY}/{self.namespace}:{number}", "--path", self.folder, *origin)
        spec = {"retryInterval": "5s", "prune": True, "targetNamespace": self.namespace, "sourceRef": self.source}
        self.point_at(str(number), "kustomize.toolkit.fluxcd.io/v1", "Kustomization", spec)

    def point_at(self, tag: str, api_version: str, kind: str, spec: Object) -> None:
        source: Object = {"interval": "1h", "url": f"{REGISTRY}/{self.namespace}", "ref": {"tag": tag}}
        self.apply([
            {"apiVersion": "source.toolkit.fluxcd.io/v1", "kind": "OCIRepository", "metadata": {"name": "app"}, "spec": source},
            {"apiVersion": api_version, "kind": kind, "metadata": {"name": "app"}, "spec": {"interval": "1h", **spec}},
        ])

    def errors(self) -> str:
        return " ".join(one["message"] for one in self.get(self.path).get("status", {}).get("conditions", []))


class FluxHelm(Flux):
    log = "helm-controller"
    path = "helm.toolkit.fluxcd.io/v2/helmreleases/app"

    def send(self, objects: Sequence[Object], number: int) -> None:
        self.write_chart(objects, number)
        with tempfile.TemporaryDirectory() as packed:
            run("helm", "package", self.folder, "-d", packed)
            run("helm", "push", next(Path(packed).iterdir()), REGISTRY)
        self.point_at(f"{number}.0.0", "helm.toolkit.fluxcd.io/v2", "HelmRelease", {"timeout": "30s", "chartRef": self.source})


class ArgoCd(Controller):
    log = "argocd-application-controller"

    def send(self, objects: Sequence[Object], number: int) -> None:
        (self.folder / "all.yaml").write_text(documents(objects))
        git = ["git", "-C", self.folder, "-c", "user.name=test", "-c", "user.email=test@example.com"]
        for words in ["init"], ["add", "."], ["commit", "-m", str(number)]:
            run(*git, *words)
        spec = {
            "project": "default",
            "source": {"repoURL": f"file://{self.folder}", "path": ".", "targetRevision": run(*git, "rev-parse", "HEAD").strip()},
            "destination": {"server": "https://kubernetes.default.svc", "namespace": self.namespace},
            "syncPolicy": {"automated": {"prune": True}},
        }
        application = {"apiVersion": "argoproj.io/v1alpha1", "kind": "Application", "metadata": {"name": self.namespace}, "spec": spec}
        self.apply([application], "argocd")

    def errors(self) -> str:
        application = self.get(f"argoproj.io/v1alpha1/applications/{self.namespace}", "argocd")
        return str(application.get("status", {}).get("operationState", {}).get("message"))

    def remove(self) -> None:
        run("kubectl", "-n", "argocd", "delete", "application", self.namespace, "--ignore-not-found")
        super().remove()


TOOLS: dict[str, type[Tool]] = {"kubectl": Kubectl, "helm": Helm, "argocd": ArgoCd, "flux": Flux, "flux-helm": FluxHelm}
