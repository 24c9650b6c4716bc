# Each update is of a working workload, with no settings, unless it says otherwise.
- &typo
  name: a typo in a key is refused from any client
  secrets: &db {db: {stringData: {password: s3cret, user: app}}}
  as: StatefulSet
  oldPod: &sound {containers: [{env: [&password {name: P, valueFrom: {secretKeyRef: {name: db, key: password}}}]}]}
  pod: &misspelt {containers: [{env: [&pasword {name: Q, valueFrom: {secretKeyRef: {name: db, key: pasword}}}]}]}
  expect: &rejected {verdict: reject}
  says: |
    [secret-key-missing] Container "app" reads key "pasword" of Secret "db", which has no such key. Did you mean "password"? If it comes later in this deploy, apply it first. (To go ahead anyway, annotate the StatefulSet with pod-credentials/allow=secret-key-missing.)
- {<<: *typo, name: a partitioned workload whose pods are ready is working, oldStatus: {replicas: 3, readyReplicas: 3, updatedReplicas: 1}}
- {<<: *typo, name: so is one with an unready pod of its only template, oldStatus: {replicas: 3, readyReplicas: 2, updatedReplicas: 3}}
- {<<: *typo, name: so is one without pods, oldStatus: {replicas: 0}}

- &spared
  <<: *typo
  name: a workload with no ready pod is being fixed
  oldStatus: {replicas: 2, updatedReplicas: 2}
  expect: &warned {verdict: warn}
  says: |
    Warning: [secret-key-missing] Container "app" reads key "pasword" of Secret "db", which has no such key. Did you mean "password"?
    Warning: New pods will not start until secret-key-missing is fixed. The request was admitted because the workload is already failing, and this may be a rollback.
- {<<: *spared, name: so is one that is stuck between two templates, oldStatus: {replicas: 4, readyReplicas: 3, updatedReplicas: 1}}
- {<<: *spared, name: a DaemonSet says that in its own words, as: DaemonSet, oldStatus: {currentNumberScheduled: 3, numberReady: 2, updatedNumberScheduled: 1}}

- {<<: *spared, name: so is one whose new pod cannot be created, oldStatus: {replicas: 3, readyReplicas: 3, conditions: [{type: ReplicaFailure, status: "True"}]}, as: Deployment}
- {<<: *spared, name: a StatefulSet is then short of pods, oldStatus: {observedGeneration: 2, replicas: 2, readyReplicas: 2}, request: {oldObject: {spec: {replicas: 3}}}}
- {<<: *spared, name: and so is a DaemonSet, as: DaemonSet, oldStatus: {desiredNumberScheduled: 3, currentNumberScheduled: 2, numberReady: 2}}

- &passes
  <<: *spared
  name: a typo that the old template had passes
  oldStatus: {}
  oldPod: *misspelt
  metadata: {annotations: {restartedAt: now}}
  says: |
    Warning: [secret-key-missing] Container "app" reads key "pasword" of Secret "db", which has no such key. Did you mean "password"?
    Warning: New pods will not start until secret-key-missing is fixed. The request was admitted because the old template had the same fault.

- <<: *passes
  name: also under enforceOn pods
  settings: {enforceOn: pods}

- <<: *spared
  name: a new workload is only warned
  oldStatus: null
  oldPod: null
  says: |
    Warning: [secret-key-missing] Container "app" reads key "pasword" of Secret "db", which has no such key. Did you mean "password"?
    Warning: New pods will not start until secret-key-missing is fixed. The request was admitted because what it lacks may still be created.

- <<: *spared
  name: so is an operator's own
  oldStatus: {}
  owned: true
  says: |
    Warning: [secret-key-missing] Container "app" reads key "pasword" of Secret "db", which has no such key. Did you mean "password"?
    Warning: New pods will not start until secret-key-missing is fixed. The request was admitted because it comes from a controller or a deploy tool.

- <<: *spared
  name: so is one under the action warn
  oldStatus: {}
  settings: {checks: {secret-key-missing: warn}}
  says: |
    Warning: [secret-key-missing] Container "app" reads key "pasword" of Secret "db", which has no such key. Did you mean "password"?
    Warning: New pods will not start until secret-key-missing is fixed. The request was admitted because this check only warns.

- <<: *spared
  name: no rejection of its pods is foretold
  oldStatus: {}
  settings: {enforceOn: pods, workloads: warn}
  says: |
    Warning: [secret-key-missing] Container "app" reads key "pasword" of Secret "db", which has no such key. Did you mean "password"?
    Warning: New pods will not start until secret-key-missing is fixed. The request was admitted because the policy is set to only warn about workloads.

- <<: *spared
  name: its author may allow it
  oldStatus: {}
  request: {object: &allowed {metadata: {annotations: {pod-credentials/allow: "true"}}}}
  says: |
    Warning: [secret-key-missing] Container "app" reads key "pasword" of Secret "db", which has no such key. Did you mean "password"?
    Warning: New pods will not start until secret-key-missing is fixed. The request was admitted because of the annotation pod-credentials/allow.

- <<: *spared
  name: the annotation may name the check
  oldStatus: {}
  request: {object: {metadata: {annotations: {pod-credentials/allow: "secret-missing, secret-key-missing"}}}}
  says: |
    Warning: [secret-key-missing] Container "app" reads key "pasword" of Secret "db", which has no such key. Did you mean "password"?
    Warning: New pods will not start until secret-key-missing is fixed. The request was admitted because of the annotation pod-credentials/allow.

- {<<: *typo, name: it then lifts no other, request: {object: {metadata: {annotations: {pod-credentials/allow: secret-missing}}}}}

- <<: *spared
  name: or may have done so beforehand
  oldStatus: {}
  request: {oldObject: *allowed}
  says: |
    Warning: [secret-key-missing] Container "app" reads key "pasword" of Secret "db", which has no such key. Did you mean "password"?
    Warning: New pods will not start until secret-key-missing is fixed. The request was admitted because of the annotation pod-credentials/allow.

- <<: *spared
  name: it is no typo if the key is still read
  oldStatus: {}
  pod: {containers: [{env: [*password, *pasword]}]}
  says: |
    Warning: [secret-key-missing] Container "app" reads key "pasword" of Secret "db", which has no such key. Add the key, or mark the reference optional.
    Warning: New pods will not start until secret-key-missing is fixed. The request was admitted because the rest of the deploy may still fix this.

- &synced
  <<: *spared
  name: nor if a controller owns the Secret
  oldStatus: {}
  secrets: &owned {db: {metadata: {ownerReferences: [{kind: ExternalSecret, name: db}]}, stringData: {password: s3cret}}}
  says: |
    Warning: [secret-key-missing] Container "app" reads key "pasword" of Secret "db", which has no such key. Did you mean "password"?
    Warning: New pods will not start until secret-key-missing is fixed. The request was admitted because the rest of the deploy may still fix this.
- {<<: *synced, name: or has left its mark, secrets: {db: {metadata: {labels: {reconcile.external-secrets.io/managed: "true"}}, stringData: {password: s3cret}}}}
- {<<: *synced, name: or the Secret is empty, secrets: {db: {stringData: {password: ""}}}}

- <<: *synced
  name: Flux may bring the key of a managed Secret
  client: kustomize-controller
  says: |
    Warning: [secret-key-missing] StatefulSet "shop/": Container "app" reads key "pasword" of Secret "db", which has no such key. Did you mean "password"?
    Warning: StatefulSet "shop/": New pods will not start until secret-key-missing is fixed. The request was admitted because the rest of the deploy may still fix this.

- <<: *typo
  name: by hand, nothing brings it
  secrets: *owned
  client: kubectl-edit
  says: |
    [secret-key-missing] Container "app" reads key "pasword" of Secret "db", which has no such key. Did you mean "password"? (To go ahead anyway, annotate the StatefulSet with pod-credentials/allow=secret-key-missing.)

- <<: *typo
  name: a dry run says what would come of the typo
  request: {dryRun: true}
  expect: *warned
  says: |
    Warning: [secret-key-missing] Would reject: Container "app" reads key "pasword" of Secret "db", which has no such key. Did you mean "password"? If it comes later in this deploy, apply it first.
    Warning: New pods will not start until secret-key-missing is fixed. The request was admitted because it is a dry run.

- &new-key
  name: a new key may follow in the folder
  secrets: *db
  as: Deployment
  client: kubectl-client-side-apply
  oldPod: *sound
  pod: {containers: [{env: [*password, {name: K, valueFrom: {secretKeyRef: {name: db, key: api-key}}}]}]}
  expect: *warned
  says: |
    Warning: [secret-key-missing] Container "app" reads key "api-key" of Secret "db", which has no such key. Add the key, or mark the reference optional.
    Warning: New pods will not start until secret-key-missing is fixed. The request was admitted because the rest of the deploy may still fix this.

- &not-brought
  <<: *new-key
  name: Helm would have brought it
  client: helm
  expect: *rejected
  says: |
    [secret-key-missing] Container "app" reads key "api-key" of Secret "db", which has no such key. Add the key, or mark the reference optional. (To go ahead anyway, annotate the Deployment with pod-credentials/allow=secret-key-missing.)
- {<<: *not-brought, name: so would Terraform's Helm, client: terraform-provider-helm_v3.0.2_x5}

- <<: *new-key
  name: Flux would never get past a refusal
  request: {object: {metadata: {name: web}}}
  client: helm-controller
  says: |
    Warning: [secret-key-missing] Deployment "shop/web": Container "app" reads key "api-key" of Secret "db", which has no such key. Add the key, or mark the reference optional.
    Warning: Deployment "shop/web": New pods will not start until secret-key-missing is fixed. The request was admitted because the rest of the deploy may still fix this.

- <<: *new-key
  name: Argo CD may bring it through a controller
  client: argocd-controller
  says: |
    Warning: [secret-key-missing] Deployment "shop/": Container "app" reads key "api-key" of Secret "db", which has no such key. Add the key, or mark the reference optional.
    Warning: Deployment "shop/": New pods will not start until secret-key-missing is fixed. The request was admitted because the rest of the deploy may still fix this.

- <<: *new-key
  name: under reject, the key may follow a dry run
  settings: {checks: {secret-key-missing: reject}}
  request: {dryRun: true}
  says: |
    Warning: [secret-key-missing] Would reject: Container "app" reads key "api-key" of Secret "db", which has no such key. Add the key, or mark the reference optional. If it comes later in this deploy, apply it first.
    Warning: New pods will not start until secret-key-missing is fixed. The request was admitted because it is a dry run.

- &new-secret
  name: a controller may make a Secret after Helm's update
  secrets: *db
  as: Deployment
  client: helm
  oldPod: &whole {containers: [{envFrom: [{secretRef: {name: db}}]}]}
  pod: {containers: [{envFrom: [{secretRef: {name: db2}}]}]}
  expect: *warned
  says: |
    Warning: [secret-missing] Container "app" needs Secret "db2", which does not exist in namespace "shop". Create it, or correct the name. Run: kubectl -n shop create secret generic db2 --from-literal=KEY=VALUE
    Warning: New pods will not start until secret-missing is fixed. The request was admitted because the rest of the deploy may still fix this.

- &by-hand
  <<: *new-secret
  name: nothing follows kubectl set
  client: kubectl-set
  expect: *rejected
  says: |
    [secret-missing] Container "app" needs Secret "db2", which does not exist in namespace "shop". Create it, or correct the name. (To go ahead anyway, annotate the Deployment with pod-credentials/allow=secret-missing.) Run: kubectl -n shop create secret generic db2 --from-literal=KEY=VALUE
- {<<: *by-hand, name: nor kubectl patch, client: kubectl-patch}

- <<: *new-secret
  name: but a late Secret is expected
  settings: {lateSecrets: [db2]}
  client: kubectl-set
  says: |
    Warning: [secret-missing] Container "app" needs Secret "db2", which does not exist in namespace "shop". The Secret is expected to be created or filled after the pod.
    Warning: New pods will not start until the Secret is there. The request was admitted because the Secret is expected after the pod.

- <<: *new-secret
  name: reject refuses every absent Secret
  settings: {checks: {secret-missing: reject}}
  expect: *rejected
  says: |
    [secret-missing] Container "app" needs Secret "db2", which does not exist in namespace "shop". Create it, or correct the name. If it comes later in this deploy, apply it first, or have the policy's administrator list it under lateSecrets. (To go ahead anyway, annotate the Deployment with pod-credentials/allow=secret-missing.) Run: kubectl -n shop create secret generic db2 --from-literal=KEY=VALUE

- &misnamed
  <<: *new-secret
  name: a typo in a Secret's name
  pod: {containers: [{envFrom: [{secretRef: {name: bd}}]}]}
  expect: *rejected
  says: |
    [secret-missing] Container "app" needs Secret "bd", which does not exist in namespace "shop". Did you mean "db"? If it comes later in this deploy, apply it first, or have the policy's administrator list it under lateSecrets. (To go ahead anyway, annotate the Deployment with pod-credentials/allow=secret-missing.)

- &renamed
  <<: *misnamed
  name: a synced Secret may be renamed
  secrets: *owned
  expect: *warned
  says: |
    Warning: [secret-missing] Container "app" needs Secret "bd", which does not exist in namespace "shop". Create it, or correct the name. Run: kubectl -n shop create secret generic bd --from-literal=KEY=VALUE
    Warning: New pods will not start until secret-missing is fixed. The request was admitted because the rest of the deploy may still fix this.
- {<<: *renamed, name: a name that did not exist either is not offered, secrets: {}}
- {<<: *renamed, name: nor one that is still used, secrets: *db, pod: {containers: [{envFrom: [{secretRef: {name: db}}, {secretRef: {name: bd}}]}]}}

- <<: *misnamed
  name: a name that no Secret could have is never on its way
  pod: {containers: [{envFrom: [{secretRef: {name: infra/db}}]}]}
  says: |
    [secret-missing] Container "app" needs Secret "infra/db", which cannot exist, as that is not a valid name. Leave out the namespace: a pod can only use the Secrets of its own. (To go ahead anyway, annotate the Deployment with pod-credentials/allow=secret-missing.)

- &new-account
  name: an account may follow in the folder
  account: {metadata: {name: orders}}
  as: CronJob
  oldPod: {serviceAccountName: orders}
  pod: {serviceAccountName: billing}
  expect: *warned
  says: |
    Warning: [service-account-missing] ServiceAccount "billing" does not exist in namespace "shop", so no pod can be created. Create it, or correct serviceAccountName. Run: kubectl -n shop create serviceaccount billing
    Warning: New pods will not start until service-account-missing is fixed. The request was admitted because the rest of the deploy may still fix this.

- <<: *new-account
  name: Helm would have brought the account
  client: helm
  expect: *rejected
  says: |
    [service-account-missing] ServiceAccount "billing" does not exist in namespace "shop", so no pod can be created. Create it, or correct serviceAccountName. (To go ahead anyway, annotate the CronJob with pod-credentials/allow=service-account-missing.) Run: kubectl -n shop create serviceaccount billing

- <<: *new-account
  name: a typo in the account's name
  pod: {serviceAccountName: order}
  expect: *rejected
  says: |
    [service-account-missing] ServiceAccount "order" does not exist in namespace "shop", so no pod can be created. Did you mean "orders"? If it comes later in this deploy, apply it first. (To go ahead anyway, annotate the CronJob with pod-credentials/allow=service-account-missing.)

- &credentials
  name: a typo in the name of the Secret that had the credentials
  secrets: {regcred: &regcred {credentials: registry.example.com}, plain: {stringData: {a: b}}, other: {credentials: eu.registry.example.com}}
  as: Deployment
  oldPod: {imagePullSecrets: [{name: regcred}], containers: [{image: registry.example.com/app:0}]}
  pod: {imagePullSecrets: [{name: regcerd}], containers: &private [{image: registry.example.com/app:1}]}
  expect: *rejected
  says: |
    [pull-secret-missing] Secret "regcerd" does not exist in namespace "shop". Did you mean "regcred"? If it comes later in this deploy, apply it first, or have the policy's administrator list it under lateSecrets. (To go ahead anyway, annotate the Deployment with pod-credentials/allow=pull-secret-missing.)

- &new-credentials
  <<: *credentials
  name: a new pull Secret may follow
  pod: {imagePullSecrets: [{name: harbor}], containers: *private}
  expect: *warned
  says: |
    Warning: [pull-secret-missing] Secret "harbor" does not exist in namespace "shop". The old template had its credentials from "regcred". Create it. If "registry.example.com/app:1" needs no credentials, remove the entry.

- <<: *new-credentials
  name: but not a change by hand
  client: kubectl-patch
  expect: *rejected
  says: |
    [pull-secret-missing] Secret "harbor" does not exist in namespace "shop". The old template had its credentials from "regcred". Create it. If "registry.example.com/app:1" needs no credentials, remove the entry. An administrator can list it under images.public. (To go ahead anyway, annotate the Deployment with pod-credentials/allow=pull-secret-missing.) Run: kubectl -n shop create secret docker-registry harbor --docker-server=registry.example.com --docker-username=USER --docker-password=PASSWORD

- &unproven
  <<: *new-credentials
  name: nothing proves that an image which had no credentials wants one
  client: kubectl-patch
  oldPod: {containers: *private}
  says: |
    Warning: [pull-secret-missing] Secret "harbor" does not exist in namespace "shop". Create it. If "registry.example.com/app:1" needs no credentials, remove the entry. An administrator can list it under images.public.

- <<: *credentials
  name: an unusable Secret takes the place of the credentials
  pod: &plain {imagePullSecrets: [{name: plain}], containers: *private}
  says: |
    [pull-secret-unusable] Secret "plain" has type "Opaque", not kubernetes.io/dockerconfigjson, so the kubelet ignores it. The old template had its credentials from "regcred". Name a new Secret with credentials for "registry.example.com/app:1". (To go ahead anyway, annotate the Deployment with pod-credentials/allow=pull-secret-unusable.) Run: kubectl -n shop create secret docker-registry NEW_NAME --docker-server=registry.example.com --docker-username=USER --docker-password=PASSWORD

- &new-and-unusable
  <<: *credentials
  name: a new workload with that Secret may have a public image
  oldPod: null
  pod: *plain
  expect: *warned
  says: |
    Warning: [pull-secret-unusable] Secret "plain" has type "Opaque", not kubernetes.io/dockerconfigjson, so the kubelet ignores it. Name a new Secret with credentials for "registry.example.com/app:1".

- <<: *new-and-unusable
  name: unless the image is private
  settings: {images: {private: [{match: "*"}]}, checks: {pull-secret-required: ignore}}
  expect: *rejected
  says: |
    [pull-secret-unusable] Secret "plain" has type "Opaque", not kubernetes.io/dockerconfigjson, so the kubelet ignores it. Name a new Secret with credentials for "registry.example.com/app:1". (To go ahead anyway, annotate the Deployment with pod-credentials/allow=pull-secret-unusable.) Run: kubectl -n shop create secret docker-registry NEW_NAME --docker-server=registry.example.com --docker-username=USER --docker-password=PASSWORD

- &dropped
  <<: *credentials
  name: the credentials are dropped
  pod: {containers: *private}
  expect: *warned
  says: |
    Warning: [pull-secret-unattached] "registry.example.com/app:1" has no credentials, though the old template had them from Secret "regcred". Add "regcred" to imagePullSecrets. An administrator can list a public image under images.public.

- <<: *dropped
  name: it is lost with the account that listed it
  account: {metadata: {name: puller}, imagePullSecrets: [{name: regcred}]}
  secrets: {regcred: *regcred}
  oldPod: {serviceAccountName: puller, containers: *private}
  settings: {checks: {service-account-missing: ignore}}
- {<<: *dropped, name: the account has it now, account: {imagePullSecrets: [{name: regcred}]}, expect: {verdict: accept}, says: ""}
- {<<: *dropped, name: the image is now listed as public, settings: {images: {public: [registry.example.com/*]}}, expect: {verdict: accept}, says: ""}
- {<<: *dropped, name: another repository never had credentials, pod: {containers: [{image: registry.example.com/other:1}]}, expect: {verdict: accept}, says: ""}

- <<: *dropped
  name: another finding says why the credentials are lacking
  pod: {imagePullSecrets: [{name: other}], containers: *private}
  says: |
    Warning: [pull-secret-unmatched] Secret "other" is for "eu.registry.example.com", but the image is on "registry.example.com". Name a Secret for "registry.example.com/app:1". An administrator can list it under images.public.

- <<: *dropped
  name: or says that the account's is hidden
  account: {imagePullSecrets: [{name: regcred}]}
  pod: {imagePullSecrets: [{name: other}], containers: [{image: registry.example.com/app:1}, {name: eu, image: eu.registry.example.com/app:1}]}
  says: |
    Warning: [pull-secret-shadowed] The pod's own imagePullSecrets hide Secret "regcred" of ServiceAccount "default", which has the credentials for "registry.example.com/app:1". Add "regcred" to the pod's imagePullSecrets.

- <<: *new-secret
  name: a switch from db-a to db-b is no typo
  secrets: {db-a: {stringData: {password: s3cret}}}
  oldPod: {containers: [{envFrom: [{secretRef: {name: db-a}}]}]}
  pod: {containers: [{envFrom: [{secretRef: {name: db-b}}]}]}
  says: |
    Warning: [secret-missing] Container "app" needs Secret "db-b", which does not exist in namespace "shop". Create it, or correct the name. Run: kubectl -n shop create secret generic db-b --from-literal=KEY=VALUE
    Warning: New pods will not start until secret-missing is fixed. The request was admitted because the rest of the deploy may still fix this.

- &binary
  name: the annotation is offered for a binary value, which the Secret may lose
  secrets: {db: {data: {keystore: AAEC}}}
  as: Deployment
  oldPod: {}
  pod: *whole
  expect: *rejected
  says: |
    [secret-env-binary] Container "app" reads key "keystore" of Secret "db" as a variable, but it holds a NUL byte. Mount it as a file, and read only the other keys as variables. (To go ahead anyway, annotate the Deployment with pod-credentials/allow=secret-env-binary.)

- <<: *binary
  name: and lifts the workload's refusal, though not that of its pods
  request: {object: {metadata: {annotations: {pod-credentials/allow: secret-env-binary}}}}
  expect: *warned
  says: |
    Warning: [secret-env-binary] Pods will be rejected: Container "app" reads key "keystore" of Secret "db" as a variable, but it holds a NUL byte. Mount it as a file, and read only the other keys as variables.
    Warning: New pods will not start until secret-env-binary is fixed. The request was admitted because of the annotation pod-credentials/allow.

- <<: *binary
  name: the offer repeats what the annotation lifts already
  pod: {containers: [{envFrom: [{secretRef: {name: db}}, {secretRef: {name: gone}}]}]}
  client: kubectl-edit
  request: {oldObject: {metadata: {annotations: {pod-credentials/allow: secret-missing}}}}
  says: |
    [secret-env-binary] Container "app" reads key "keystore" of Secret "db" as a variable, but it holds a NUL byte. Mount it as a file, and read only the other keys as variables. (To go ahead anyway, annotate the Deployment with pod-credentials/allow=secret-missing,secret-env-binary.)
    Warning: [secret-missing] Container "app" needs Secret "gone", which does not exist in namespace "shop". Create it, or correct the name. Run: kubectl -n shop create secret generic gone --from-literal=KEY=VALUE

- &renamed-container
  name: renaming a container does not make its fault new
  settings: {tokens: {required: [{images: ["*"]}]}}
  as: Deployment
  oldPod: {automountServiceAccountToken: false, containers: [{name: app}]}
  pod: {automountServiceAccountToken: false, containers: [{name: web}]}
  expect: *warned
  says: |
    Warning: [token-missing] Container "web" needs the API (tokens.required), but has no token: the pod sets automountServiceAccountToken: false. Set it to true.

- <<: *renamed-container
  name: but one more container with that fault is new
  pod: {automountServiceAccountToken: false, containers: [{name: web}, {name: worker}]}
  expect: *rejected
  says: |
    [token-missing] Container "worker" needs the API (tokens.required), but has no token: the pod sets automountServiceAccountToken: false. Set it to true. (To go ahead anyway, annotate the Deployment with pod-credentials/allow=token-missing.)
    Warning: [token-missing] Container "web" needs the API (tokens.required), but has no token: the pod sets automountServiceAccountToken: false. Set it to true.

- name: nor does renaming a volume
  settings: {checks: {secret-file-missing: reject}}
  secrets: *db
  as: Deployment
  client: kubectl-edit
  oldPod: {volumes: [{name: old, secret: {secretName: db}}], containers: [{volumeMounts: [{name: old, mountPath: /a, subPath: absent}]}]}
  pod: {volumes: [{name: new, secret: {secretName: db}}], containers: [{volumeMounts: [{name: new, mountPath: /a, subPath: absent}]}]}
  expect: *warned
  says: |
    Warning: [secret-file-missing] Container "app" mounts subPath "absent" of volume "new", which has no such file, so it gets an empty folder. Add that key to the Secret, or correct the path.
