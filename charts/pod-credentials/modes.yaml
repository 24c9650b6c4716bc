# The settings of each mode. The user's win over `defaults`, and may not contradict `fixed`.
warn:
  defaults: {}
  fixed:
    warnOnly: true
enforce:
  defaults: {}
  fixed: {}
hardened:
  defaults:
    annotate: true
    enforceOn: pods
    workloads: warn
    checks:
      pull-secret-missing: fix-or-reject
      pull-secret-unusable: fix-or-reject
      service-account-missing: warn
  fixed:
    warnOnly: false
    checks: {lookup-failed: reject, secret-missing: reject, secret-key-missing: reject}
    tokens: {forbidDefaultAccount: true}
