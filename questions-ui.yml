# Written by `make generate`.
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
  - variable: checks.pull-secret-empty
    label: pull-secret-empty
    description: "An entry of imagePullSecrets has no name."
    group: Checks
    type: enum
    options: [ignore, warn, reject, fix, fix-or-reject]
    default: fix
  - variable: checks.pull-secret-missing
    label: pull-secret-missing
    description: "A pull Secret does not exist."
    group: Checks
    type: enum
    options: [ignore, warn, reject, fix, fix-or-reject]
    default: fix-or-reject
  - variable: checks.pull-secret-unusable
    label: pull-secret-unusable
    description: "A pull Secret has the wrong type, or holds no credentials."
    group: Checks
    type: enum
    options: [ignore, warn, reject, fix, fix-or-reject]
    default: fix-or-reject
  - variable: checks.pull-secret-unparsable
    label: pull-secret-unparsable
    description: "The kubelet cannot parse a pull Secret."
    group: Checks
    type: enum
    options: [ignore, warn, reject, fix, fix-or-reject]
    default: fix-or-reject
  - variable: checks.pull-secret-required
    label: pull-secret-required
    description: "An image under images.private has no credentials, or only expired ones."
    group: Checks
    type: enum
    options: [ignore, warn, reject, fix, fix-or-reject]
    default: fix-or-reject
  - variable: checks.pull-secret-unmatched
    label: pull-secret-unmatched
    description: "A pull Secret has no credentials for any of the pod's images, and an image may need them."
    group: Checks
    type: enum
    options: [ignore, warn, reject]
    default: warn
  - variable: checks.pull-secret-shadowed
    label: pull-secret-shadowed
    description: "The pod's own imagePullSecrets hide the ServiceAccount's Secret that has an image's credentials."
    group: Checks
    type: enum
    options: [ignore, warn, reject]
    default: warn
  - variable: checks.pull-secret-unattached
    label: pull-secret-unattached
    description: "The pod does not use a pull Secret that exists for its image's registry."
    group: Checks
    type: enum
    options: [ignore, warn, reject]
    default: warn
  - variable: checks.pull-secret-expired
    label: pull-secret-expired
    description: "The password for an image is a token that has expired."
    group: Checks
    type: enum
    options: [ignore, warn, reject]
    default: warn
  - variable: checks.pull-secret-newline
    label: pull-secret-newline
    description: "The password for an image ends in a newline."
    group: Checks
    type: enum
    options: [ignore, warn, reject]
    default: warn
  - variable: checks.image-invalid
    label: image-invalid
    description: "The kubelet cannot parse an image's name."
    group: Checks
    type: enum
    options: [ignore, warn, reject]
    default: reject
  - variable: checks.image-not-found
    label: image-not-found
    description: "The registry does not have an image."
    group: Checks
    type: enum
    options: [ignore, warn, reject]
    default: reject
  - variable: checks.secret-missing
    label: secret-missing
    description: "A Secret of a volume, env or envFrom does not exist."
    group: Checks
    type: enum
    options: [ignore, warn, reject-updates, reject]
    default: reject-updates
  - variable: checks.secret-key-missing
    label: secret-key-missing
    description: "A Secret lacks a key that the pod reads."
    group: Checks
    type: enum
    options: [ignore, warn, reject-updates, reject]
    default: reject-updates
  - variable: checks.secret-terminating
    label: secret-terminating
    description: "A Secret that the pod needs is about to be deleted."
    group: Checks
    type: enum
    options: [ignore, warn, reject]
    default: warn
  - variable: checks.secret-env-binary
    label: secret-env-binary
    description: "A Secret's value with a NUL byte is used as an environment variable."
    group: Checks
    type: enum
    options: [ignore, warn, reject]
    default: reject
  - variable: checks.secret-env-invalid
    label: secret-env-invalid
    description: "A Secret's value that is used as a variable is not UTF-8, or is over Linux's 128 KiB."
    group: Checks
    type: enum
    options: [ignore, warn, reject]
    default: warn
  - variable: checks.secret-env-newline
    label: secret-env-newline
    description: "A one-line value that is used as a variable ends in a line break."
    group: Checks
    type: enum
    options: [ignore, warn, reject]
    default: warn
  - variable: checks.secret-env-order
    label: secret-env-order
    description: "A variable refers to $(X), and X comes from a Secret further down."
    group: Checks
    type: enum
    options: [ignore, warn, reject]
    default: warn
  - variable: checks.secret-env-shadowed
    label: secret-env-shadowed
    description: "An empty env entry hides a value that the container takes from a Secret."
    group: Checks
    type: enum
    options: [ignore, warn, reject]
    default: warn
  - variable: checks.secret-file-missing
    label: secret-file-missing
    description: "A subPath, an argument, or a variable that must hold a path names no file of a Secret's volume."
    group: Checks
    type: enum
    options: [ignore, warn, reject]
    default: warn
  - variable: checks.secret-file-unreadable
    label: secret-file-unreadable
    description: "The container's user may not read a mounted Secret's file."
    group: Checks
    type: enum
    options: [ignore, warn, reject]
    default: warn
  - variable: checks.service-account-missing
    label: service-account-missing
    description: "A workload's ServiceAccount does not exist."
    group: Checks
    type: enum
    options: [ignore, warn, reject-updates, reject]
    default: reject-updates
  - variable: checks.token-missing
    label: token-missing
    description: "A container needs the API, as Argo's executor or by tokens.required, and has no token."
    group: Checks
    type: enum
    options: [ignore, warn, reject, fix, fix-or-reject]
    default: reject
  - variable: checks.token-likely-needed
    label: token-likely-needed
    description: "A container has no token, and probably needs one."
    group: Checks
    type: enum
    options: [ignore, warn, reject]
    default: warn
  - variable: checks.token-incomplete
    label: token-incomplete
    description: "A projected token volume lacks what an API client needs."
    group: Checks
    type: enum
    options: [ignore, warn, reject]
    default: warn
  - variable: checks.token-forbidden
    label: token-forbidden
    description: "A pod under tokens.forbidden gets an API token."
    group: Checks
    type: enum
    options: [ignore, warn, reject, fix, fix-or-reject]
    default: fix-or-reject
  - variable: checks.token-automount-ignored
    label: token-automount-ignored
    description: "The pod turns automount off, and still has the injected token."
    group: Checks
    type: enum
    options: [ignore, warn, reject, fix, fix-or-reject]
    default: warn
  - variable: checks.token-secret-invalid
    label: token-secret-invalid
    description: "A Secret that should supply the token cannot."
    group: Checks
    type: enum
    options: [ignore, warn, reject]
    default: reject
  - variable: checks.token-long-lived
    label: token-long-lived
    description: "The pod uses a token that lives too long."
    group: Checks
    type: enum
    options: [ignore, warn, reject]
    default: warn
  - variable: checks.cloud-identity-inactive
    label: cloud-identity-inactive
    description: "The pod will not get the cloud identity that was meant for it."
    group: Checks
    type: enum
    options: [ignore, warn, reject]
    default: warn
  - variable: checks.secret-in-use
    label: secret-in-use
    description: "Deleting or changing a Secret would leave a live pod or a CronJob unable to start again."
    group: Checks
    type: enum
    options: [ignore, warn, reject]
    default: warn
  - variable: checks.pull-secret-faulty
    label: pull-secret-faulty
    description: "A pull Secret that is being created or updated will not work."
    group: Checks
    type: enum
    options: [ignore, warn, reject]
    default: warn
  - variable: checks.lookup-failed
    label: lookup-failed
    description: "An object or image could not be checked."
    group: Checks
    type: enum
    options: [ignore, warn, reject]
    default: warn
