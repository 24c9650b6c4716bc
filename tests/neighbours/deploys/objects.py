"""The objects that the changes are made of."""

import base64
import json
from collections.abc import Sequence
from typing import Any

Object = dict[str, Any]

PUBLIC = "public.example.com/app:1"
PRIVATE = "registry.example.com/team/app:1"
DOCKER_KEY = ".dockerconfigjson"
DOCKER_TYPE = "kubernetes.io/dockerconfigjson"
CREDENTIALS = json.dumps({"auths": {"registry.example.com": {"username": "puller", "password": "s3cret"}}})


def secret(name: str, **values: str) -> Object:
    data = {key: base64.b64encode(value.encode()).decode() for key, value in values.items()}
    return {"apiVersion": "v1", "kind": "Secret", "metadata": {"name": name}, "data": data}


def pull_secret(name: str, config: str = CREDENTIALS) -> Object:
    return secret(name, **{DOCKER_KEY: config}) | {"type": DOCKER_TYPE}


def external_secret(name: str, *keys: str) -> Object:
    is_docker = keys == (DOCKER_KEY,)
    return {
        "apiVersion": "external-secrets.io/v1",
        "kind": "ExternalSecret",
        "metadata": {"name": name},
        "spec": {
            "refreshInterval": "10s",
            "secretStoreRef": {"kind": "ClusterSecretStore", "name": "vault"},
            "target": {"template": {"type": DOCKER_TYPE}} if is_docker else {},
            "data": [{"secretKey": key, "remoteRef": {"key": "docker" if is_docker else "text"}} for key in keys],
        },
    }


def account(name: str, *pull_secrets: str) -> Object:
    entries = [{"name": entry} for entry in pull_secrets]
    return {"apiVersion": "v1", "kind": "ServiceAccount", "metadata": {"name": name}, "imagePullSecrets": entries}


def app(
    *reads: str,
    image: str = PUBLIC,
    pull_secrets: Sequence[str] = (),
    env_from: Sequence[str] = (),
    account: str = "default",
) -> Object:
    """The Deployment `app`. Each of `reads` is SECRET:KEY."""
    references = [dict(zip(("name", "key"), read.split(":"))) for read in reads]
    container = {
        "name": "app",
        "image": image,
        "imagePullPolicy": "Always",
        "env": [{"name": f"V{at}", "valueFrom": {"secretKeyRef": one}} for at, one in enumerate(references)],
        "envFrom": [{"secretRef": {"name": name}} for name in env_from],
    }
    spec = {
        "containers": [container],
        "hostNetwork": True,
        "imagePullSecrets": [{"name": name} for name in pull_secrets],
        "serviceAccountName": account,
        "terminationGracePeriodSeconds": 0,
    }
    template = {"metadata": {"labels": {"app": "app"}}, "spec": spec}
    return {
        "apiVersion": "apps/v1",
        "kind": "Deployment",
        "metadata": {"name": "app"},
        "spec": {"selector": {"matchLabels": {"app": "app"}}, "template": template},
    }
