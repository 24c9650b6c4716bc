- name: a token is mounted by default
  settings: &required {tokens: {required: [{namespaces: ["*"]}]}}
  expect: {verdict: accept}
  kubelet: Running
  tokenIn: [app]

- name: no token, and no need for one
  pod: &off {automountServiceAccountToken: false}
  expect: {verdict: accept, lookups: 0}
  kubelet: Running
  tokenIn: []

- name: the pod turns off the token that it needs
  settings: *required
  pod: *off
  expect: {verdict: reject, checks: [token-missing], says: ["the pod sets automountServiceAccountToken: false"]}
  kubelet: Running
  tokenIn: []

- name: the pod's true wins over the account's false
  settings: *required
  account: *off
  pod: {automountServiceAccountToken: true}
  expect: {verdict: accept}
  kubelet: Running
  tokenIn: [app]

- name: a chart projects the token itself
  settings: *required
  pod: &projected
    <<: *off
    volumes: [{name: kube-api-access, projected: {sources: [{serviceAccountToken: {path: token}}]}}]
    containers: [{volumeMounts: [{name: kube-api-access, mountPath: /var/run/secrets/kubernetes.io/serviceaccount/}]}]
  expect: {verdict: accept}
  kubelet: Running
  tokenIn: [app]

- name: an empty folder in the token's place cannot be repaired
  settings: {<<: *required, checks: {token-missing: fix-or-reject}}
  pod:
    volumes: &empty [{name: nothing, emptyDir: {}}]
    containers: [{volumeMounts: [{name: nothing, mountPath: &directory /var/run/secrets/kubernetes.io/serviceaccount}]}]
  expect: {verdict: reject, checks: [token-missing], says: [holds none]}
  kubelet: Running
  tokenIn: []

- name: with a trailing slash, automount covers that folder
  settings: *required
  pod:
    volumes: *empty
    containers: [{volumeMounts: [{name: nothing, mountPath: /var/run/secrets/kubernetes.io/serviceaccount/}]}]
  expect: {verdict: accept}
  kubelet: Running
  tokenIn: [app]

- name: automount reuses a volume with its prefix, whatever that holds
  settings: *required
  pod: {volumes: [{name: kube-api-access-mine, emptyDir: {}}]}
  expect: {verdict: reject, checks: [token-missing]}
  kubelet: Running
  tokenIn: []

- name: one container with a token is enough
  settings: *required
  pod: &one-of-two
    volumes: *empty
    containers:
      - {name: proxy}
      - {name: operator, image: public.example.com/team/app:1, volumeMounts: [{name: nothing, mountPath: *directory}]}
  expect: {verdict: accept}
  kubelet: Running
  tokenIn: [proxy]

- name: unless the selector's images choose the other
  settings: {tokens: {required: [{images: [public.example.com/team/*]}]}}
  pod: *one-of-two
  expect: {verdict: reject, checks: [token-missing], says: ['Container "operator"']}
  kubelet: Running
  tokenIn: [proxy]

- name: an executor with a kubeconfig needs none
  metadata: &workflow {labels: {workflows.argoproj.io/workflow: build}}
  pod: {<<: *off, containers: [{name: wait, args: ["--kubeconfig=/kube/config"]}]}
  expect: {verdict: accept}
  kubelet: Running

- name: a forbidden token is removed from every container
  settings: &forbidden {tokens: {forbidden: [{serviceAccounts: [default]}]}}
  pod:
    volumes: *empty
    initContainers: [{name: setup}]
    containers: [{volumeMounts: [{name: nothing, mountPath: /scratch}]}, {name: sidecar}]
  expect: {verdict: repair, checks: [token-forbidden], automount: false}
  kubelet: Running
  tokenIn: [setup, app, sidecar]

- name: the account has already turned it off
  settings: *forbidden
  account: *off
  expect: {verdict: accept}
  kubelet: Running
  tokenIn: []

- name: required wins over forbidden
  settings: {tokens: {forbidden: [{namespaces: ["*"]}], required: [{labels: {app: oper*}}]}}
  metadata: {labels: {app: operator}}
  expect: {verdict: accept}
  kubelet: Running
  tokenIn: [app]

- name: a pod that asks for a forbidden token is not broken silently
  settings: *forbidden
  pod: {automountServiceAccountToken: true}
  expect: {verdict: reject, checks: [token-forbidden], says: [as it asks]}
  kubelet: Running
  tokenIn: [app]

- name: nor is one with Vault's agent
  settings: *forbidden
  metadata: {annotations: {vault.hashicorp.com/agent-inject: "true"}}
  expect: {verdict: reject, checks: [token-forbidden], says: [Vault]}
  kubelet: Running

- name: dressing as a workflow is no way round
  settings: *forbidden
  metadata: *workflow
  pod: {containers: [{name: wait}]}
  expect: {verdict: reject, checks: [token-forbidden]}
  kubelet: Running

- name: projecting it by hand is no way round
  settings: *forbidden
  pod: *projected
  expect: {verdict: reject, checks: [token-forbidden], says: [projects an API token]}
  kubelet: Running

- name: nor is a token Secret in a volume that is not mounted yet
  settings: *forbidden
  secrets: &filled
    robot:
      type: kubernetes.io/service-account-token
      metadata: &of-default {annotations: {kubernetes.io/service-account.name: default}}
      stringData: {token: s3cret}
  pod: {<<: *off, volumes: [{name: later, secret: {secretName: robot}}]}
  expect: {verdict: reject, checks: [token-forbidden], says: ['Secret "robot"']}
  kubelet: Running

- name: a token for another audience is left alone
  settings: *forbidden
  pod: {<<: *off, volumes: [{name: aws, projected: {sources: [{serviceAccountToken: {path: token, audience: sts.amazonaws.com}}]}}]}
  expect: {verdict: accept}
  kubelet: Running

- name: automount was turned off after the injection
  pod: &copied
    <<: *off
    volumes:
      - name: kube-api-access-b7x2k
        projected:
          sources:
            - serviceAccountToken: {path: token, expirationSeconds: 3607}
            - configMap: {name: kube-root-ca.crt, items: [{key: ca.crt, path: ca.crt}]}
            - downwardAPI: {items: [{path: namespace, fieldRef: {fieldPath: metadata.namespace}}]}
    containers: [{volumeMounts: [{name: kube-api-access-b7x2k, mountPath: *directory}]}]
  expect: {verdict: warn, checks: [token-automount-ignored]}
  kubelet: Running
  tokenIn: [app]

- name: that token is removed on request
  settings: {checks: {token-automount-ignored: fix}}
  pod: *copied
  expect: {verdict: repair, checks: [token-automount-ignored], automount: false}
  kubelet: Running

- name: but not from a pod that needs it
  settings: {<<: *required, checks: {token-automount-ignored: fix}}
  pod: *copied
  expect: {verdict: warn, checks: [token-automount-ignored]}
  kubelet: Running

- name: the Secret that Argo mounts as the token was never made
  metadata: *workflow
  pod: &from-secret
    <<: *off
    volumes: [{name: kube-api-access-q4z8m, secret: {secretName: robot}}]
    containers: [{name: wait, volumeMounts: [{name: kube-api-access-q4z8m, mountPath: *directory}]}]
  expect: {verdict: reject, checks: [token-secret-invalid]}
  kubelet: FailedMount

- name: it has no token
  secrets: {robot: {stringData: {jwt: s3cret}}}
  pod: *from-secret
  expect: {verdict: reject, checks: [token-secret-invalid], says: ['has no key "token"']}
  kubelet: Running
  tokenIn: []

- name: it is yet to be filled
  secrets: {robot: {type: kubernetes.io/service-account-token, metadata: *of-default}}
  pod: *from-secret
  expect: {verdict: warn, checks: [token-secret-invalid, token-long-lived]}
  kubelet: Running

- name: it works, and never expires
  secrets: *filled
  metadata: *workflow
  pod: *from-secret
  expect: {verdict: warn, checks: [token-long-lived]}
  kubelet: Running
  tokenIn: [wait]

- name: it is labelled invalid
  secrets:
    robot:
      type: kubernetes.io/service-account-token
      metadata: {<<: *of-default, labels: {kubernetes.io/legacy-token-invalid-since: "2025-01-01"}}
      stringData: {token: s3cret}
  pod: *from-secret
  expect: {verdict: reject, checks: [token-secret-invalid, token-long-lived], says: [labelled invalid]}
  kubelet: Running

- name: a projection outlives the limit, which the injected one may
  settings: {tokens: {maxExpirationSeconds: 600}}
  pod: {volumes: [{name: year, projected: {sources: [{serviceAccountToken: {path: t, expirationSeconds: 31536000}}]}}]}
  expect: {verdict: warn, checks: [token-long-lived], says: ['Volume "year"', "600 or less"]}
  kubelet: Running

- name: a stored pod has only what it mounts
  settings: *required
  audit: true
  account: *off
  pod: {containers: [{}]}
  request: {object: {spec: {automountServiceAccountToken: true}}}
  expect: {verdict: reject, checks: [token-missing], says: [Create the pod again]}
