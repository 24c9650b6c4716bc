phase: validate
warnOnly: false
workloads: enforce
cache: false
checks:
  pull-secret-empty: fix
  pull-secret-missing: fix-or-reject
  pull-secret-unusable: fix
  pull-secret-unparsable: fix
  pull-secret-required: fix
  pull-secret-unmatched: reject
  pull-secret-shadowed: warn
  pull-secret-expired: ignore
  pull-secret-newline: warn
  image-invalid: warn
  image-not-found: warn
  secret-missing: reject
  secret-key-missing: reject
  secret-terminating: warn
  secret-env-binary: warn
  service-account-missing: warn
  token-missing: fix
  token-forbidden: fix
  token-automount-ignored: fix
  token-secret-invalid: warn
  token-long-lived: warn
  lookup-failed: reject
images:
  public: ["*", quay.io/acme/*]
  private: [{match: "*.example.com:5000/team-?/*", pullSecret: regcred}, {match: localhost/*}]
  verify: [registry.example.com/*]
tokens:
  required: [{labels: {app: oper*}, annotations: {owner: "*"}, images: [docker.io/library/*]}]
  forbidden: [{namespaces: [ci-*], serviceAccounts: [default]}]
  maxExpirationSeconds: 86400
  apiAudiences: [api]
lateSecrets: ["*-tls"]
overrides:
  - {match: {namespaces: [a]}, warnOnly: true, workloads: ignore, checks: {}, images: {}, tokens: {}, lateSecrets: []}
  - {match: {namespaces: [b]}, workloads: warn}
