- &warned
  name: a Deployment is warned
  settings: {enforceOn: pods, workloads: warn}
  as: Deployment
  pod: &broken {imagePullSecrets: [{name: regcred}], containers: [{image: registry.example.com/app:1}]}
  expect: {verdict: warn}
  says: |
    Warning: [pull-secret-missing] Pods will be rejected: Secret "regcred" does not exist in namespace "shop". Create it. If "registry.example.com/app:1" needs no credentials, remove the entry. An administrator can list it under images.public.
- {<<: *warned, name: a ReplicaSet is warned, as: ReplicaSet}
- {<<: *warned, name: a StatefulSet is warned, as: StatefulSet}
- {<<: *warned, name: a DaemonSet is warned, as: DaemonSet}
- {<<: *warned, name: a ReplicationController is warned, as: ReplicationController}
- {<<: *warned, name: a Job is warned, as: Job}
- {<<: *warned, name: a CronJob is warned, as: CronJob}

- name: an enforced workload is rejected
  settings: {enforceOn: pods}
  as: Deployment
  pod: *broken
  expect: &rejected {verdict: reject}
  says: |
    [pull-secret-missing] Secret "regcred" does not exist in namespace "shop". Create it. If "registry.example.com/app:1" needs no credentials, remove the entry. An administrator can list it under images.public. Run: kubectl -n shop create secret docker-registry regcred --docker-server=registry.example.com --docker-username=USER --docker-password=PASSWORD

- name: a workload is never patched, and its pods' repair counts in every phase
  settings: {phase: validate}
  as: Deployment
  pod: &repairable {imagePullSecrets: [{name: old}], containers: [{image: registry.k8s.io/app:1}]}
  expect: {verdict: warn}
  says: |
    Warning: [pull-secret-missing] Pods will be repaired: Secret "old" does not exist in namespace "shop". It is dropped from the pod's imagePullSecrets.

- name: a template inherits the account's list
  settings: {images: {private: [{match: "*"}]}}
  secrets: {regcred: {credentials: registry.example.com}}
  account: {imagePullSecrets: [{name: regcred}]}
  as: Deployment
  pod: {containers: [{image: registry.example.com/app:1}]}
  expect: {verdict: accept}

- name: a template names an account that does not exist
  as: CronJob
  pod: {serviceAccountName: backup}
  expect: {verdict: warn}
  says: |
    Warning: [service-account-missing] ServiceAccount "backup" does not exist in namespace "shop", so no pod can be created. Create it, or correct serviceAccountName. Run: kubectl -n shop create serviceaccount backup
    Warning: New pods will not start until service-account-missing is fixed. The request was admitted because what it lacks may still be created.

- &at-once
  name: a Pod's update is accepted at once
  pod: *broken
  request: {operation: UPDATE}
  expect: {verdict: accept, lookups: 0}
- {<<: *at-once, name: so is a deletion, request: {operation: DELETE, object: null}}
- {<<: *at-once, name: so is a subresource, request: {subResource: ephemeralcontainers}}
- {<<: *at-once, name: so is another kind, request: {kind: {kind: Service}, object: {spec: {containers: 1}}}}
- {<<: *at-once, name: so is another group's Job, as: Job, request: {kind: {group: batch.volcano.sh}}}
- {<<: *at-once, name: so is a mirror pod, request: {object: {metadata: {annotations: {kubernetes.io/config.mirror: ""}}}}}
- {<<: *at-once, name: so is a Deployment's ReplicaSet, as: ReplicaSet, request: {object: {metadata: {ownerReferences: [{kind: Deployment}]}}}}
- {<<: *at-once, name: so is a CronJob's Job, as: Job, request: {object: {metadata: {ownerReferences: [{kind: CronJob}]}}}}
- {<<: *at-once, name: so is an ignored workload, as: Deployment, settings: {workloads: ignore}, request: {}}
- <<: *at-once
  name: so is scaling
  as: Deployment
  request:
    operation: UPDATE
    object: {spec: {replicas: 0}}
    oldObject:
      spec:
        replicas: 3
        template: {metadata: {}, spec: {<<: *broken, containers: [{name: app, image: registry.example.com/app:1}]}}

- <<: *warned
  name: an update of the template is judged
  request: {operation: UPDATE, oldObject: {spec: {template: {spec: {containers: [{name: app}]}}}}}

- name: an audit fails what admission would repair
  audit: true
  pod: *repairable
  expect: *rejected
  says: |
    [pull-secret-missing] Secret "old" does not exist in namespace "shop". Create it, or remove it from imagePullSecrets. Run: kubectl -n shop create secret docker-registry old --docker-server=HOST --docker-username=USER --docker-password=PASSWORD

- &failed
  name: an audit ignores warnOnly
  audit: true
  settings: {warnOnly: true}
  pod: *broken
  expect: *rejected
  says: |
    [pull-secret-missing] Secret "regcred" does not exist in namespace "shop". Create it. If "registry.example.com/app:1" needs no credentials, remove the entry. An administrator can list it under images.public. Run: kubectl -n shop create secret docker-registry regcred --docker-server=registry.example.com --docker-username=USER --docker-password=PASSWORD

- {<<: *failed, name: an audit fails a workload, as: Deployment}
- {<<: *at-once, name: an audit passes a finished pod, audit: true, request: {object: {status: {phase: Succeeded}}}}
- {<<: *at-once, name: an audit passes a finished Job, audit: true, as: Job, request: {object: {status: {conditions: [{type: Complete, status: "True"}]}}}}
- {<<: *at-once, name: an audit passes what is being deleted, audit: true, request: {object: {metadata: {deletionTimestamp: "2026-01-01T00:00:00Z"}}}}
- {<<: *at-once, name: the mutating policy passes an audit, audit: true, settings: {phase: mutate}, request: {}}

- name: an unreadable request says where, and not what
  request: &unreadable {object: {spec: {containers: [{name: app, env: s3cret}]}}}
  expect: {verdict: reject, code: 400}
  says: |
    The request cannot be read: request.object.spec.containers[0].env: expected a sequence.

- name: under warnOnly it warns
  settings: {warnOnly: true}
  request: *unreadable
  expect: {verdict: warn}
  says: |
    Warning: The request cannot be read: request.object.spec.containers[0].env: expected a sequence.

- {name: the mutating policy accepts it, settings: {phase: mutate}, request: *unreadable, expect: {verdict: accept}}

- name: the mutating policy never rejects
  settings: {phase: mutate}
  pod: *broken
  expect: {verdict: accept}
  kubelet: ErrImagePull

- name: it reports only its repairs
  settings: {phase: mutate}
  pod: {<<: *repairable, containers: [{image: registry.k8s.io/app:1, env: [{name: X, valueFrom: {secretKeyRef: {name: db, key: x, optional: true}}}]}]}
  expect: {verdict: repair, pullSecrets: [], lookups: 2}
  says: |
    Warning: [pull-secret-missing] Repaired: Secret "old" does not exist in namespace "shop". It is dropped from the pod's imagePullSecrets.
  kubelet: Running

- name: the validating policy never patches
  settings: {phase: validate}
  pod: *repairable
  expect: {verdict: warn}
  says: |
    Warning: [pull-secret-missing] Secret "old" does not exist in namespace "shop". Create it, or remove it from imagePullSecrets. Run: kubectl -n shop create secret docker-registry old --docker-server=HOST --docker-username=USER --docker-password=PASSWORD
  kubelet: Running

- name: warnOnly says what would be rejected
  settings: {warnOnly: true}
  pod: *broken
  expect: {verdict: warn}
  says: |
    Warning: [pull-secret-missing] Would reject: Secret "regcred" does not exist in namespace "shop". Create it. If "registry.example.com/app:1" needs no credentials, remove the entry. An administrator can list it under images.public.
  kubelet: ErrImagePull

- name: and what would be repaired
  settings: {warnOnly: true}
  pod: *repairable
  expect: {verdict: warn}
  says: |
    Warning: [pull-secret-missing] Would repair: Secret "old" does not exist in namespace "shop". It is dropped from the pod's imagePullSecrets.
  kubelet: Running

- name: overrides apply in order, merge maps and replace lists
  settings:
    checks: {pull-secret-missing: reject, secret-missing: reject}
    lateSecrets: [db]
    overrides:
      - {match: {namespaces: [s*]}, checks: {pull-secret-missing: warn}, lateSecrets: [other]}
      - {match: {namespaces: [s*], labels: {team: a}}, checks: {pull-secret-missing: ignore}}
      - {match: {namespaces: [s*], labels: {team: b}}, warnOnly: true}
  metadata: {labels: {team: a}}
  pod: {imagePullSecrets: [{name: old}], containers: [{envFrom: [{secretRef: {name: db}}]}]}
  expect: {verdict: reject}
  says: |
    [secret-missing] Container "app" needs Secret "db", which does not exist in namespace "shop". Create it, or correct the name. (To go ahead anyway, annotate the Pod with pod-credentials/allow=secret-missing.) Run: kubectl -n shop create secret generic db --from-literal=KEY=VALUE
  kubelet: CreateContainerConfigError

- &missed-repair
  name: a pod that has missed its repair is not rejected as repaired
  settings: {phase: validate-as-repaired, tokens: {forbidDefaultAccount: true}}
  owned: true
  expect: {verdict: warn}
  says: |
    Warning: [token-forbidden] Would repair: The pod gets the API token of ServiceAccount "default", but falls under tokens.forbidden. The token is removed.

- <<: *missed-repair
  name: what no repair would fix is still rejected
  pod: {automountServiceAccountToken: true}
  expect: {verdict: reject}
  says: |
    [token-forbidden] The pod gets the API token of ServiceAccount "default" as it asks, but falls under tokens.forbidden. Set automountServiceAccountToken: false, or ask the policy's administrator to list the pod under tokens.required.
