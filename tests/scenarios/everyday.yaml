# `make generate` writes these into docs/concepts/verdicts.md, so each name is a sentence of the manual.
- &typo
  name: "`kubectl apply` makes a working Deployment read the key `pasword`. The Secret has `password`."
  secrets: &db {db: {stringData: {password: s3cret}}}
  as: Deployment
  request: {object: {metadata: {name: web}}}
  oldPod: &working {containers: [{env: [{name: P, valueFrom: {secretKeyRef: {name: db, key: password}}}]}]}
  pod: {containers: [{env: [{name: P, valueFrom: {secretKeyRef: {name: db, key: pasword}}}]}]}
  expect: &rejected {verdict: reject}
  says: |
    [secret-key-missing] Container "app" reads key "pasword" of Secret "db", which has no such key. Did you mean "password"? If it comes later in this deploy, apply it first. (To go ahead anyway, annotate the Deployment with pod-credentials/allow=secret-key-missing.)
- <<: *typo
  name: Flux applies that same typo.
  client: kustomize-controller
  says: |
    [secret-key-missing] Container "app" reads key "pasword" of Secret "db", which has no such key. Did you mean "password"? (To go ahead anyway, annotate the Deployment with pod-credentials/allow=secret-key-missing.)
- <<: *typo
  name: A new Deployment has that typo.
  oldPod: null
  expect: &warned {verdict: warn}
  says: |
    Warning: [secret-key-missing] Container "app" reads key "pasword" of Secret "db", which has no such key. Did you mean "password"?
    Warning: New pods will not start until secret-key-missing is fixed. The request was admitted because what it lacks may still be created.
- <<: *typo
  name: You apply that typo with `--dry-run=server`.
  request: {dryRun: true}
  expect: *warned
  says: |
    Warning: [secret-key-missing] Would reject: Container "app" reads key "pasword" of Secret "db", which has no such key. Did you mean "password"? If it comes later in this deploy, apply it first.
    Warning: New pods will not start until secret-key-missing is fixed. The request was admitted because it is a dry run.
- <<: *typo
  name: You apply that typo to a Deployment that has no ready pod.
  oldStatus: {replicas: 2, updatedReplicas: 2}
  expect: *warned
  says: |
    Warning: [secret-key-missing] Container "app" reads key "pasword" of Secret "db", which has no such key. Did you mean "password"?
    Warning: New pods will not start until secret-key-missing is fixed. The request was admitted because the workload is already failing, and this may be a rollback.
- &new-key
  <<: *typo
  name: "`kubectl apply` makes a working Deployment read a new key, `api-key`, which the Secret lacks."
  pod: {containers: [{env: [{name: P, valueFrom: {secretKeyRef: {name: db, key: api-key}}}]}]}
  expect: *warned
  says: |
    Warning: [secret-key-missing] Container "app" reads key "api-key" of Secret "db", which has no such key. Add the key, or mark the reference optional.
    Warning: New pods will not start until secret-key-missing is fixed. The request was admitted because the rest of the deploy may still fix this.
- <<: *new-key
  name: "`helm upgrade` makes that same change."
  client: helm
  expect: *rejected
  says: |
    [secret-key-missing] Container "app" reads key "api-key" of Secret "db", which has no such key. Add the key, or mark the reference optional. (To go ahead anyway, annotate the Deployment with pod-credentials/allow=secret-key-missing.)
- &new-secret
  <<: *new-key
  name: "`helm upgrade` makes a working Deployment use a new Secret, `payments`, which does not exist."
  client: helm
  pod: &payments {containers: [{envFrom: [{secretRef: {name: payments}}]}]}
  says: |
    Warning: [secret-missing] Container "app" needs Secret "payments", which does not exist in namespace "shop". Create it, or correct the name. Run: kubectl -n shop create secret generic payments --from-literal=KEY=VALUE
    Warning: New pods will not start until secret-missing is fixed. The request was admitted because the rest of the deploy may still fix this.
- <<: *new-secret
  name: "`kubectl edit` makes that same change."
  client: kubectl-edit
  expect: *rejected
  says: |
    [secret-missing] Container "app" needs Secret "payments", which does not exist in namespace "shop". Create it, or correct the name. (To go ahead anyway, annotate the Deployment with pod-credentials/allow=secret-missing.) Run: kubectl -n shop create secret generic payments --from-literal=KEY=VALUE
- name: A ReplicaSet replaces an evicted pod, whose Secret has been deleted.
  owned: true
  pod: *payments
  expect: *warned
  says: |
    Warning: [secret-missing] Container "app" needs Secret "payments", which does not exist in namespace "shop". Create it, or correct the name. Run: kubectl -n shop create secret generic payments --from-literal=KEY=VALUE
    Warning: The pod will not start until secret-missing is fixed. The request was admitted because what it lacks may still be created.
- name: You create a Pod with an image from `registry.example.com`. Its pull Secret does not exist.
  pod: {imagePullSecrets: [{name: regcred}], containers: [{image: registry.example.com/app:1}]}
  expect: *rejected
  says: |
    [pull-secret-missing] Secret "regcred" does not exist in namespace "shop". Create it. If "registry.example.com/app:1" needs no credentials, remove the entry. An administrator can list it under images.public. (To go ahead anyway, annotate the Pod with pod-credentials/allow=pull-secret-missing.) Run: kubectl -n shop create secret docker-registry regcred --docker-server=registry.example.com --docker-username=USER --docker-password=PASSWORD
  kubelet: ErrImagePull
- name: You create that Pod with an image from `registry.k8s.io`, which is known to be public.
  pod: {imagePullSecrets: [{name: regcred}], containers: [{image: registry.k8s.io/app:1}]}
  expect: {verdict: repair, pullSecrets: []}
  says: |
    Warning: [pull-secret-missing] Repaired: Secret "regcred" does not exist in namespace "shop". It is dropped from the pod's imagePullSecrets.
  kubelet: Running
- name: A new CronJob has the image `https://registry.example.com/app:1`.
  as: CronJob
  pod: {containers: [{image: "https://registry.example.com/app:1"}]}
  expect: *rejected
  says: |
    [image-invalid] Container "app" has the invalid image "https://registry.example.com/app:1": it must not start with a scheme such as https://. Write it as HOST/PATH:TAG.
