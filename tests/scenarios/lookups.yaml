- &refused
  name: what RBAC hides is not missing
  hostError: 'ApiError: secrets "regcred" is forbidden: User "policy-server" cannot get resource "secrets"'
  pod: &pod {imagePullSecrets: [{name: regcred}], containers: [{image: registry.example.com/app:1}]}
  expect: {verdict: warn, checks: [lookup-failed], says: ["verbs: [get] and resources: [secrets]"]}

- <<: *refused
  name: failing closed
  settings: {checks: {lookup-failed: reject}}
  expect: {verdict: reject, checks: [lookup-failed]}

- <<: *refused
  name: a finding that the unknown could excuse only warns
  settings: {images: {private: [{match: "*", pullSecret: regcred}]}}
  expect: {verdict: warn, checks: [pull-secret-required, lookup-failed], says: [Unconfirmed]}

- <<: *refused
  name: an audit that cannot look is an error, not a failure
  audit: true
  expect: {verdict: reject, code: 500, checks: [lookup-failed]}

- <<: *refused
  name: the kind is not granted
  hostError: Policy has not been granted access to Kubernetes v1/Secret resources.
  expect: {verdict: warn, checks: [lookup-failed], says: [contextAwareResources]}

- <<: *refused
  name: the capability is withheld
  hostError: Policy has not been granted access to the 'kubernetes/get_resource' host capability.
  expect: {verdict: warn, checks: [lookup-failed], says: [kubernetes/get_resource]}

- <<: *refused
  name: an unknown kind is not a missing object
  hostError: Cannot find resource v1/Secret
  expect: {verdict: warn, checks: [lookup-failed]}

- name: a Secret that was mended within the cache's five seconds
  stale: &stale {regcred: {config: "{}"}}
  secrets: &mended {regcred: {login: registry.example.com}}
  pod: *pod
  expect: {verdict: accept}

- name: without the cache it is read once
  settings: {cache: false}
  stale: *stale
  secrets: *mended
  pod: *pod
  expect: {verdict: accept, lookups: 1}
