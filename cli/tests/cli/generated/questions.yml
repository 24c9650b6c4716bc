# Rancher's form. Lists of rules (images.private, tokens.required, tokens.forbidden, overrides) are
# written in its YAML editor.
questions:
  - variable: warnOnly
    label: Warn only
    description: Never reject or patch; say what would happen.
    group: Settings
    type: boolean
    default: false
  - variable: phase
    label: Phase
    description: Install the policy twice, as mutate and as validate, to judge pods after other webhooks have changed them. With secrets, it judges Secrets.
    group: Settings
    type: enum
    options: [both, mutate, validate, secrets]
    default: both
  - variable: workloads
    label: Workloads
    description: How Deployments and their like are treated.
    group: Settings
    type: enum
    options: [enforce, warn, ignore]
    default: enforce
  - variable: enforceOn
    label: Enforce on
    description: With changes, a new fault is rejected in the workload, and the pods of a controller are spared.
    group: Settings
    type: enum
    options: [changes, pods]
    default: changes
  - variable: annotate
    label: Annotate repairs
    description: Write on a repaired pod what was changed.
    group: Settings
    type: boolean
    default: true
  - variable: tokens.forbidDefaultAccount
    label: No token for default accounts
    description: Pods of a default account must get no API token.
    group: Settings
    type: boolean
    default: false
  - variable: cache
    label: Use the cache
    description: Accept objects that are up to 5 seconds old for a pod that passes.
    group: Settings
    type: boolean
    default: true
  - variable: images.public
    label: Public images
    description: Patterns such as quay.io/acme/* for images that need no Secret of the pod's.
    group: Settings
    type: array[
    default: []
  - variable: images.verify
    label: Verified images
    description: The registry is asked whether these images exist.
    group: Settings
    type: array[
    default: []
  - variable: lateSecrets
    label: Late Secrets
    description: Globs for Secrets that are expected to appear after the pod.
    group: Settings
    type: array[
    default: []
