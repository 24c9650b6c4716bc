"""Changes to a running Deployment. The expectations are model-labelled, and the controls bear them out."""

from collections.abc import Sequence
from dataclasses import dataclass

from objects import DOCKER_KEY, PRIVATE, Object, account, app, external_secret, pull_secret, secret

ALL = ("kubectl", "helm", "argocd", "flux", "flux-helm")
GITOPS = ALL[2:]


@dataclass
class Change:
    """The tool deploys `before`, and then `after`. Someone else makes `outside` first, and `later` afterwards."""

    before: Sequence[Object]
    after: Sequence[Object]
    outside: Sequence[Object] = ()
    later: Sequence[Object] = ()
    tools: Sequence[str] = ALL
    # The Secrets that must be gone in the end.
    pruned: Sequence[str] = ()


@dataclass
class Mistake:
    after: Sequence[Object]
    check: str
    refused_from: Sequence[str]
    # What an event says once the mistake is in the cluster.
    symptom: str


DB = secret("db", password="a")
WITH_USER = secret("db", password="a", user="b")
RUNNING = [app("db:password"), DB]
PULLING = [app(image=PRIVATE, pull_secrets=["regcred"]), pull_secret("regcred")]
PULLING_ANEW = app(image=PRIVATE, pull_secrets=["pull"])

CORRECT = {
    "a key is added": Change(RUNNING, [app("db:password", "db:user"), WITH_USER]),
    "a key is renamed by a letter": Change(RUNNING, [app("db:passwords"), secret("db", passwords="a")]),
    "an ExternalSecret is new": Change(RUNNING, [app("db:password", "api:token"), DB, external_secret("api", "token")]),
    "an ExternalSecret gains a key": Change(
        [app("db:password"), external_secret("db", "password")],
        [app("db:password", "db:user"), external_secret("db", "password", "user")],
    ),
    "an ExternalSecret takes over": Change(
        [app("db:password")], [app("db:password", "db:user"), external_secret("db", "password", "user")], outside=[DB]
    ),
    "an ExternalSecret has a similar name": Change(
        [app("db-cred:password"), secret("db-cred", password="a")],
        [app("db-creds:password"), external_secret("db-creds", "password")],
    ),
    "an ExternalSecret replaces the pull Secret": Change(PULLING, [PULLING_ANEW, external_secret("pull", DOCKER_KEY)]),
    "an ExternalSecret fills the pull Secret": Change(
        PULLING, [PULLING_ANEW, external_secret("pull", DOCKER_KEY)], outside=[pull_secret("pull", "{}")]
    ),
    "a placeholder is filled": Change([*PULLING, pull_secret("pull", "{}")], [PULLING_ANEW, pull_secret("pull")]),
    "a keystore moves out for envFrom": Change(
        [app("db:password"), secret("db", password="a", keystore="a\0b")],
        [app(env_from=["db"]), DB, secret("keys", keystore="a\0b")],
    ),
    "the pull Secret moves to a new account": Change(
        PULLING, [app(image=PRIVATE, account="app"), account("app", "regcred"), pull_secret("regcred")]
    ),
    "a key comes from elsewhere": Change(
        [app("db:password")], [app("db:password", "db:user")], outside=[DB], later=[WITH_USER], tools=GITOPS
    ),
    "an account comes from elsewhere": Change(
        RUNNING, [app("db:password", account="reader"), DB], later=[account("reader")], tools=GITOPS
    ),
}

# Each takes from the running pod something that it needs.
REPLACEMENTS = {
    "a generated Secret is rotated": Change(RUNNING, [app("db-2:password"), secret("db-2", password="b")], pruned=["db"]),
    "a key is renamed": Change(RUNNING, [app("db:token"), secret("db", token="a")]),
    "an ExternalSecret's key is renamed": Change(
        [app("db:password"), external_secret("db", "password")], [app("db:token"), external_secret("db", "token")]
    ),
    "an ExternalSecret is renamed": Change(
        [app("db:password"), external_secret("db", "password")],
        [app("orders:password"), external_secret("orders", "password")],
        pruned=["db"],
    ),
}

# Each mistake starts from this. Together they have every column of the manual's table of clients.
BEFORE_A_MISTAKE = [app("orders:password"), secret("orders", password="a")]
MISTAKES = {
    "an invalid image": Mistake([app(image="public.example.com/App:1")], "image-invalid", ALL, "InvalidImageName"),
    "a typo in a key": Mistake([app("orders:pasword")], "secret-key-missing", ALL, "couldn't find key"),
    "a typo in a name": Mistake([app("ordres:password")], "secret-missing", ALL[:3], "not found"),
    "a missing account": Mistake([app(account="reader")], "service-account-missing", ["helm"], "not found"),
    "a missing Secret": Mistake([app("billing:password")], "secret-missing", [], "not found"),
}
