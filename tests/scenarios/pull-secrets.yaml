- name: a healthy pod costs one look-up
  secrets: &regcred {regcred: {login: registry.example.com}}
  pod: &named
    imagePullSecrets: [{name: regcred}]
    containers: &private [{image: registry.example.com/app:1}]
  expect: {verdict: accept, lookups: 1}
  kubelet: Running

- name: a pod without Secrets costs none
  expect: {verdict: accept, lookups: 0}
  kubelet: Running

- name: the account's Secret is inherited
  secrets: *regcred
  account: &listing {imagePullSecrets: [{name: regcred}]}
  pod: {containers: *private}
  expect: {verdict: accept, lookups: 1}
  kubelet: Running

- name: a private image that is not declared cannot be judged
  pod: {containers: *private}
  expect: {verdict: accept}
  kubelet: ErrImagePull

- name: a wrong password cannot be judged
  secrets: {regcred: {config: '{"auths": {"registry.example.com": {"username": "puller", "password": "guess"}}}'}}
  pod: *named
  expect: {verdict: accept}
  kubelet: ErrImagePull

- name: an empty entry blocks the account's list
  secrets: *regcred
  account: *listing
  pod: {imagePullSecrets: [{}], containers: *private}
  expect: {verdict: repair, checks: [pull-secret-empty], pullSecrets: [regcred]}
  kubelet: ErrImagePull

- name: an empty entry stays if the account's list would break the pod
  secrets: &broken {broken: {config: '{"auths": {"other.example.com": {"auth": "%"}}}'}}
  account: {imagePullSecrets: [{name: broken}]}
  pod: {imagePullSecrets: [{}]}
  expect: {verdict: warn, checks: [pull-secret-empty]}
  kubelet: Running

- name: a missing Secret rejects when an image may need it
  pod: *named
  expect: {verdict: reject, checks: [pull-secret-missing], says: ['Secret "regcred" does not exist in namespace "shop"', images.public]}
  kubelet: ErrImagePull

- name: a missing Secret is dropped beside one that covers
  secrets: *regcred
  pod: &stale {imagePullSecrets: [{name: old}, {name: regcred}, {name: old}], containers: *private}
  expect: {verdict: repair, checks: [pull-secret-missing], pullSecrets: [regcred]}
  kubelet: Running

- name: a missing Secret is dropped for an image that is always public
  pod: {imagePullSecrets: [{name: old}], containers: [{image: registry.k8s.io/app:1}]}
  expect: {verdict: repair, checks: [pull-secret-missing], pullSecrets: []}
  kubelet: Running

- name: an init container's image counts
  pod:
    imagePullSecrets: [{name: old}]
    initContainers: [{name: setup, image: registry.example.com/app:1}]
    containers: [{image: registry.k8s.io/app:1}]
  expect: {verdict: reject, checks: [pull-secret-missing]}
  kubelet: ErrImagePull

- name: a name that no Secret could have is not looked up
  secrets: *regcred
  pod: {imagePullSecrets: [{name: "regcred?x=1"}], containers: *private}
  expect: {verdict: reject, checks: [pull-secret-missing], says: [not a valid name], lookups: 1}
  kubelet: ErrImagePull

- name: the account's missing Secret would come back, so it only warns
  account: *listing
  expect: {verdict: warn, checks: [pull-secret-missing], says: ['of ServiceAccount "default"']}
  kubelet: Running

- name: fix alone never rejects
  settings: {checks: {pull-secret-missing: fix}}
  pod: *named
  expect: {verdict: warn, checks: [pull-secret-missing]}
  kubelet: ErrImagePull

- name: reject does not spare a harmless finding
  settings: {checks: {pull-secret-missing: reject}}
  secrets: *regcred
  pod: *stale
  expect: {verdict: reject, checks: [pull-secret-missing]}
  kubelet: Running

- name: Istio's placeholder is never secured
  settings: {images: {public: ["*"]}}
  pod: {imagePullSecrets: [{name: old}], containers: [{image: auto}]}
  expect: {verdict: reject, checks: [pull-secret-missing]}
  kubelet: ErrImagePull

- name: an opaque Secret is ignored by the kubelet
  secrets: {regcred: {stringData: {.dockerconfigjson: '{"auths": {"registry.example.com": {"auth": "cHVsbGVyOnMzY3JldA=="}}}'}}}
  pod: *named
  expect: {verdict: reject, checks: [pull-secret-unusable], says: ['type "Opaque"']}
  kubelet: ErrImagePull

- name: a laptop's config leaves its password in a store
  secrets: {regcred: {config: '{"auths": {"registry.example.com": {}}, "credsStore": "desktop"}'}}
  pod: *named
  expect: {verdict: reject, checks: [pull-secret-unusable], says: [credsStore]}
  kubelet: ErrImagePull

- name: a config without auths
  secrets: {regcred: {config: '{"registry.example.com": {"auth": "cHVsbGVyOnMzY3JldA=="}}'}}
  pod: *named
  expect: {verdict: reject, checks: [pull-secret-unusable], says: ['no "auths"']}
  kubelet: ErrImagePull

- name: an identity token is no login
  secrets: {regcred: {config: '{"auths": {"registry.example.com": {"identitytoken": "s3cret"}}}'}}
  pod: *named
  expect: {verdict: reject, checks: [pull-secret-unusable], says: [identitytoken]}
  kubelet: ErrImagePull

- name: the legacy type works
  secrets:
    regcred:
      type: kubernetes.io/dockercfg
      stringData: {.dockercfg: '{"registry.example.com": {"auth": "cHVsbGVyOnMzY3JldA=="}}'}
  pod: *named
  expect: {verdict: accept}
  kubelet: Running

- name: an unparsable Secret fails even a public image
  secrets: *broken
  pod: {imagePullSecrets: [{name: broken}]}
  expect: {verdict: reject, checks: [pull-secret-unparsable], says: [fails every pull]}
  kubelet: ErrImagePull

- name: an unparsable Secret is dropped beside one that covers
  secrets: {<<: [*regcred, *broken]}
  pod: {imagePullSecrets: [{name: broken}, {name: regcred}], containers: *private}
  expect: {verdict: repair, checks: [pull-secret-unparsable], pullSecrets: [regcred]}
  kubelet: ErrImagePull

- name: the account's unparsable Secret is never harmless
  secrets: *broken
  account: {imagePullSecrets: [{name: broken}]}
  pod: {containers: [{image: registry.k8s.io/app:1}]}
  expect: {verdict: reject, checks: [pull-secret-unparsable], says: [ServiceAccount]}
  kubelet: ErrImagePull

- name: the rule's Secret is appended
  settings: &rule {images: {private: [{match: registry.example.com/*, pullSecret: regcred}]}}
  secrets: *regcred
  pod: {containers: *private}
  expect: {verdict: repair, checks: [pull-secret-required], pullSecrets: [regcred]}
  kubelet: ErrImagePull

- name: appending comes before dropping
  settings: *rule
  secrets: *regcred
  pod: {imagePullSecrets: [{name: old}], containers: *private}
  expect: {verdict: repair, checks: [pull-secret-missing, pull-secret-required], pullSecrets: [regcred]}
  kubelet: ErrImagePull

- name: the rule's Secret is absent
  settings: *rule
  pod: {containers: *private}
  expect: {verdict: reject, checks: [pull-secret-required], says: ['The rule''s Secret "regcred" does not exist']}
  kubelet: ErrImagePull

- name: an account that enforces mountable secrets does not list the rule's
  settings: *rule
  secrets: *regcred
  account: {metadata: {annotations: {kubernetes.io/enforce-mountable-secrets: "true"}}}
  pod: {containers: *private}
  expect: {verdict: reject, checks: [pull-secret-required], says: [enforces mountable secrets]}
  kubelet: ErrImagePull

- name: private wins over public
  settings: {images: {public: ["*"], private: [{match: "*.example.com/app"}]}}
  pod: {containers: *private}
  expect: {verdict: reject, checks: [pull-secret-required]}
  kubelet: ErrImagePull

- name: a mounted image volume needs a login too
  settings: *rule
  secrets: *regcred
  pod:
    volumes: [{name: model, image: {reference: registry.example.com/team/app:1}}]
    containers: [{volumeMounts: [{name: model, mountPath: /model}]}]
  expect: {verdict: repair, checks: [pull-secret-required], pullSecrets: [regcred]}
  kubelet: "skip: image volumes are off by default before Kubernetes 1.35"

- name: the pod's list hides the account's
  secrets: &two {<<: *regcred, other: {login: eu.registry.example.com}}
  account: *listing
  pod: &hiding {imagePullSecrets: [{name: other}], containers: *private}
  expect: {verdict: warn, checks: [pull-secret-unmatched, pull-secret-shadowed]}
  kubelet: ErrImagePull

- name: the hidden Secret is appended for a private image
  settings: {images: {private: [{match: registry.example.com/*}]}}
  secrets: *two
  account: *listing
  pod: *hiding
  expect: {verdict: repair, checks: [pull-secret-required], pullSecrets: [other, regcred]}
  kubelet: ErrImagePull

- name: the login lacks the port
  secrets: *regcred
  pod: {imagePullSecrets: [{name: regcred}], containers: [{image: "registry.example.com:5000/app:1"}]}
  expect: {verdict: warn, checks: [pull-secret-unmatched], says: [the port must match]}
  kubelet: ErrImagePull

- name: a path holds no wildcard
  secrets: {regcred: {login: registry.example.com/*}}
  pod: *named
  expect: {verdict: warn, checks: [pull-secret-unmatched], says: [cannot hold a wildcard]}
  kubelet: ErrImagePull

- name: a character class in a key
  secrets: {regcred: {login: "registr[x-z].example.com"}}
  pod: *named
  expect: {verdict: warn, checks: [pull-secret-unmatched]}
  kubelet: ErrImagePull

- name: Docker Hub's real host is not its key
  secrets: {regcred: {login: registry-1.docker.io}}
  pod: &hub {imagePullSecrets: [{name: regcred}], containers: [{image: "busybox:1"}]}
  expect: {verdict: warn, checks: [pull-secret-unmatched], says: ["https://index.docker.io/v1/"]}
  kubelet: ErrImagePull

- name: the key that docker login writes
  secrets: {regcred: {login: "https://index.docker.io/v1/"}}
  pod: *hub
  expect: {verdict: accept}
  kubelet: Running

- name: an entry without a login turns Docker Hub's fallback off
  secrets: {regcred: {config: '{"auths": {"https://index.docker.io/v1/": {"auth": "cHVsbGVyOnMzY3JldA=="}, "docker.io": {}}}'}}
  pod: *hub
  expect: {verdict: warn, checks: [pull-secret-unmatched]}
  kubelet: ErrImagePull

- name: a public sidecar beside a covered image
  secrets: *regcred
  pod: {imagePullSecrets: [{name: regcred}], containers: [{image: registry.example.com/app:1}, {name: sidecar}]}
  expect: {verdict: accept}
  kubelet: Running

- name: the account's Secret is not expected to match every pod
  secrets: *regcred
  account: *listing
  expect: {verdict: accept}
  kubelet: Running

- name: a password made with echo
  secrets: {regcred: {config: '{"auths": {"registry.example.com": {"auth": "cHVsbGVyOnMzY3JldAo="}}}'}}
  pod: *named
  expect: {verdict: warn, checks: [pull-secret-newline]}
  kubelet: ErrImagePull

- name: a JSON key is meant to end in a newline
  secrets: {regcred: {config: '{"auths": {"registry.example.com": {"username": "_json_key", "password": "{\n}\n"}}}'}}
  pod: *named
  expect: {verdict: accept}
  kubelet: "skip: the test registry takes no JSON keys"

- name: an ECR token of 2020
  secrets: {regcred: {config: '{"auths": {"registry.example.com": {"username": "AWS", "password": "eyJleHBpcmF0aW9uIjoxNjAwMDAwMDAwfQ=="}}}'}}
  pod: *named
  expect: {verdict: warn, checks: [pull-secret-expired]}
  kubelet: ErrImagePull

- name: a JWT of 2020
  secrets: {regcred: {config: '{"auths": {"registry.example.com": {"username": "ci", "password": "eyJhbGciOiJub25lIn0.eyJleHAiOjE2MDAwMDAwMDB9.c2ln"}}}'}}
  pod: *named
  expect: {verdict: warn, checks: [pull-secret-expired]}
  kubelet: ErrImagePull

- name: a JWT that lasts until 2099
  secrets: {regcred: {config: '{"auths": {"registry.example.com": {"username": "ci", "password": "eyJhbGciOiJub25lIn0.eyJleHAiOjQxMDAwMDAwMDB9.c2ln"}}}'}}
  pod: *named
  expect: {verdict: accept}
  kubelet: "skip: the test registry takes no JWTs"

- name: a late Secret is waited for, even by a private image
  settings: {<<: *rule, lateSecrets: [reg*]}
  pod: *named
  expect: {verdict: warn, checks: [pull-secret-missing, pull-secret-required], says: [after the pod]}
  kubelet: ErrImagePull

- name: OpenShift's Secret is late while it is empty
  secrets: {default-dockercfg-x7k2p: {type: kubernetes.io/dockercfg, stringData: {.dockercfg: "{}"}}}
  pod: {imagePullSecrets: [{name: default-dockercfg-x7k2p}], containers: [{image: registry.k8s.io/app:1}]}
  expect: {verdict: warn, checks: [pull-secret-unusable]}
  kubelet: Running
