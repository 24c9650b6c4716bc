- name: many references cost one look-up
  secrets: &db {db: {stringData: {password: s3cret, user: ""}}}
  pod:
    volumes: [{name: files, secret: {secretName: db, items: [{key: password, path: p}]}}]
    containers:
      - env: [{name: USER, valueFrom: {secretKeyRef: {name: db, key: user}}}]
        envFrom: [{secretRef: {name: db}}]
        volumeMounts: &mounts [{name: files, mountPath: /files}]
  expect: {verdict: accept, lookups: 1}
  kubelet: Running

- name: a volume's Secret is missing
  pod: &volume
    volumes: [{name: files, secret: {secretName: db}}]
    containers: &mounting [{volumeMounts: *mounts}]
  expect: {verdict: warn}
  says: |
    Warning: [secret-missing] Volume "files" needs Secret "db", which does not exist in namespace "shop". Create it, or correct the name. Run: kubectl -n shop create secret generic db --from-literal=KEY=VALUE
    Warning: The pod will not start until secret-missing is fixed. The request was admitted because what it lacks may still be created.
  kubelet: FailedMount

- name: a volume names what no Secret could be called
  pod: {volumes: [{name: files, secret: {secretName: My DB}}], containers: *mounting}
  expect: {verdict: warn, lookups: 0}
  says: |
    Warning: [secret-missing] Volume "files" needs Secret "My DB", which cannot exist, as that is not a valid name. Correct it: a name has only lower case letters, digits, "-" and ".".
    Warning: The pod will not start until secret-missing is fixed. The request was admitted because what it lacks may still be created.
  kubelet: FailedMount

- name: a volume that nothing mounts is never set up
  pod: {volumes: [{name: files, secret: {secretName: db}}]}
  expect: {verdict: accept, lookups: 0}
  kubelet: Running

- name: a projected Secret is missing
  pod: {volumes: [{name: files, projected: {sources: [{secret: {name: db}}]}}], containers: *mounting}
  expect: {verdict: warn}
  says: |
    Warning: [secret-missing] Volume "files" needs Secret "db", which does not exist in namespace "shop". Create it, or correct the name. Run: kubectl -n shop create secret generic db --from-literal=KEY=VALUE
    Warning: The pod will not start until secret-missing is fixed. The request was admitted because what it lacks may still be created.
  kubelet: FailedMount

- name: a CSI driver's Secret is missing
  pod: {volumes: [{name: files, csi: {driver: disk.example.com, nodePublishSecretRef: {name: db}}}], containers: *mounting}
  expect: {verdict: warn}
  says: |
    Warning: [secret-missing] Volume "files" needs Secret "db", which does not exist in namespace "shop". Create it, or correct the name. Run: kubectl -n shop create secret generic db --from-literal=KEY=VALUE
    Warning: The pod will not start until secret-missing is fixed. The request was admitted because what it lacks may still be created.
  kubelet: "skip: the test cluster has no CSI driver"

- name: a variable's Secret is missing
  settings: &strict {checks: {secret-missing: reject, secret-key-missing: reject}}
  pod: &variable {containers: [{env: [{name: PASSWORD, valueFrom: {secretKeyRef: {name: db, key: pasword}}}]}]}
  expect: {verdict: reject}
  says: |
    [secret-missing] Container "app" needs Secret "db", which does not exist in namespace "shop". Create it, or correct the name. (To go ahead anyway, annotate the Pod with pod-credentials/allow=secret-missing.) Run: kubectl -n shop create secret generic db --from-literal=pasword=VALUE
  kubelet: CreateContainerConfigError

- name: the Secret of envFrom is missing
  pod: &whole {containers: [{envFrom: [{secretRef: {name: db}}]}]}
  expect: {verdict: warn}
  says: |
    Warning: [secret-missing] Container "app" needs Secret "db", which does not exist in namespace "shop". Create it, or correct the name. Run: kubectl -n shop create secret generic db --from-literal=KEY=VALUE
    Warning: The pod will not start until secret-missing is fixed. The request was admitted because what it lacks may still be created.
  kubelet: CreateContainerConfigError

- name: optional references may be absent
  secrets: *db
  pod:
    volumes: [{name: files, secret: {secretName: absent, optional: true}}]
    containers:
      - env: [{name: X, valueFrom: {secretKeyRef: {name: db, key: absent, optional: true}}}]
        envFrom: [{secretRef: {name: absent, optional: true}}]
        volumeMounts: *mounts
  expect: {verdict: accept}
  kubelet: Running

- name: a key is misspelt
  secrets: *db
  pod: *variable
  expect: {verdict: warn}
  says: |
    Warning: [secret-key-missing] Container "app" reads key "pasword" of Secret "db", which has no such key. Did you mean "password"?
    Warning: The pod will not start until secret-key-missing is fixed. The request was admitted because what it lacks may still be created.
  kubelet: CreateContainerConfigError

- name: a volume's item is absent
  secrets: *db
  pod: {volumes: [{name: files, secret: {secretName: db, items: [{key: ca.crt, path: ca}]}}], containers: *mounting}
  expect: {verdict: warn}
  says: |
    Warning: [secret-key-missing] Volume "files" reads key "ca.crt" of Secret "db", which has no such key. Add the key, or mark the reference optional.
    Warning: The pod will not start until secret-key-missing is fixed. The request was admitted because what it lacks may still be created.
  kubelet: FailedMount

- name: a late Secret only warns
  settings: {<<: *strict, lateSecrets: ["d?"]}
  pod: *volume
  expect: {verdict: warn}
  says: |
    Warning: [secret-missing] Volume "files" needs Secret "db", which does not exist in namespace "shop". The Secret is expected to be created or filled after the pod.
    Warning: The pod will not start until the Secret is there. The request was admitted because the Secret is expected after the pod.
  kubelet: FailedMount

- name: a late Secret that is filled is late no more
  settings: {<<: *strict, lateSecrets: [db]}
  secrets: *db
  pod: *variable
  expect: {verdict: reject}
  says: |
    [secret-key-missing] Container "app" reads key "pasword" of Secret "db", which has no such key. Did you mean "password"? (To go ahead anyway, annotate the Pod with pod-credentials/allow=secret-key-missing.)
  kubelet: CreateContainerConfigError

- name: a Spark driver's Secrets come after it
  settings: *strict
  metadata: {labels: {spark-role: driver}}
  pod: *volume
  expect: {verdict: warn}
  says: |
    Warning: [secret-missing] Volume "files" needs Secret "db", which does not exist in namespace "shop". The Secret is expected to be created or filled after the pod.
    Warning: The pod will not start until the Secret is there. The request was admitted because the Secret is expected after the pod.
  kubelet: FailedMount

- name: mounting the secrets store creates the Secret
  settings: *strict
  pod:
    volumes: [{name: files, csi: {driver: secrets-store.csi.k8s.io}}]
    containers: [{volumeMounts: *mounts, envFrom: [{secretRef: {name: db}}]}]
  expect: {verdict: warn}
  says: |
    Warning: [secret-missing] Container "app" needs Secret "db", which does not exist in namespace "shop". The Secret is expected to be created or filled after the pod.
    Warning: The pod will not start until the Secret is there. The request was admitted because the Secret is expected after the pod.
  kubelet: "skip: the test cluster has no CSI driver"

- name: the Secret is being deleted
  secrets: {db: {metadata: {deletionTimestamp: "2026-01-01T00:00:00Z"}}}
  pod: *volume
  expect: {verdict: warn}
  says: |
    Warning: [secret-terminating] Volume "files" needs Secret "db", which is being deleted. Once it is gone, create it again, or delete the pod so that both are made anew.
  kubelet: "skip: the outcome depends on when the Secret goes"

- name: a value with a NUL byte cannot be a variable
  secrets: &binary {db: {data: {KEYSTORE: YQBi}}}
  pod: *whole
  expect: {verdict: reject}
  says: |
    [secret-env-binary] Container "app" reads key "KEYSTORE" of Secret "db" as a variable, but it holds a NUL byte. Mount it as a file, and read only the other keys as variables.
  kubelet: StartError

- name: it can be a file
  secrets: *binary
  pod: *volume
  expect: {verdict: accept}
  kubelet: Running

- name: a later variable keeps it from the container
  secrets: *binary
  pod: {containers: [{envFrom: [{secretRef: {name: db}}], env: [{name: KEYSTORE, value: /files/keystore}]}]}
  expect: {verdict: accept}
  kubelet: Running

- name: the store cannot make the Secret that it logs in with
  settings: *strict
  pod:
    volumes: [{name: files, csi: {driver: secrets-store.csi.k8s.io, nodePublishSecretRef: {name: credentials}}}]
    containers: *mounting
  expect: {verdict: reject}
  says: |
    [secret-missing] Volume "files" needs Secret "credentials", which does not exist in namespace "shop". Create it, or correct the name. (To go ahead anyway, annotate the Pod with pod-credentials/allow=secret-missing.) Run: kubectl -n shop create secret generic credentials --from-literal=KEY=VALUE
  kubelet: "skip: the test cluster has no CSI driver"

- name: volume plugins name Secrets too, iSCSI only with CHAP
  pod:
    volumes:
      - {name: share, azureFile: {secretName: storage, shareName: x}}
      - {name: flex, flexVolume: {driver: example.com/x, secretRef: {name: driver}}}
      - {name: chap, iscsi: {chapAuthSession: true, secretRef: {name: chap}}}
      - {name: open, iscsi: {secretRef: {name: unread}}}
    containers:
      - volumeMounts:
          - {name: share, mountPath: /a}
          - {name: flex, mountPath: /b}
          - {name: chap, mountPath: /c}
          - {name: open, mountPath: /d}
  expect: {verdict: warn}
  says: |
    Warning: [secret-missing] Volume "share" needs Secret "storage", which does not exist in namespace "shop". Create it, or correct the name. Run: kubectl -n shop create secret generic storage --from-literal=KEY=VALUE
    Warning: [secret-missing] Volume "flex" needs Secret "driver", which does not exist in namespace "shop". Create it, or correct the name. Run: kubectl -n shop create secret generic driver --from-literal=KEY=VALUE
    Warning: [secret-missing] Volume "chap" needs Secret "chap", which does not exist in namespace "shop". Create it, or correct the name. Run: kubectl -n shop create secret generic chap --from-literal=KEY=VALUE
    Warning: The pod will not start until secret-missing is fixed. The request was admitted because what it lacks may still be created.
  kubelet: "skip: the test cluster has none of these plugins"

- name: an empty Secret that a reflector will fill is late
  settings: *strict
  secrets: {db: {metadata: {annotations: {reflector.v1.k8s.emberstack.com/reflects: infra/db}}}}
  pod: *variable
  expect: {verdict: warn}
  says: |
    Warning: [secret-key-missing] Container "app" reads key "pasword" of Secret "db", which has no such key. The Secret is expected to be created or filled after the pod.
    Warning: The pod will not start until the Secret is there. The request was admitted because the Secret is expected after the pod.
  kubelet: CreateContainerConfigError

- name: a later source of envFrom keeps a NUL from the container
  secrets: {<<: *binary, text: {stringData: {STORE: x}}}
  pod: {containers: [{envFrom: [{secretRef: {name: db}}, {prefix: KEY, secretRef: {name: text}}]}]}
  expect: {verdict: accept}
  kubelet: Running

- name: a key that means something to a shell stays out of the command
  pod: {containers: [{env: [{name: X, valueFrom: {secretKeyRef: {name: db, key: "a; reboot"}}}]}]}
  expect: {verdict: warn}
  says: |
    Warning: [secret-missing] Container "app" needs Secret "db", which does not exist in namespace "shop". Create it, or correct the name. Run: kubectl -n shop create secret generic db --from-literal=KEY=VALUE
    Warning: The pod will not start until secret-missing is fixed. The request was admitted because what it lacks may still be created.
  kubelet: "skip: the API server refuses that key after the mutating webhooks"

- name: a reference has no name
  as: Deployment
  pod: {containers: [{env: [{name: P, valueFrom: {secretKeyRef: {key: password, optional: true}}}]}]}
  expect: {verdict: warn}
  says: |
    Warning: [secret-missing] Container "app" refers to a Secret, but gives no name. Name the Secret, or remove the reference.
    Warning: New pods will not start until secret-missing is fixed. The request was admitted because what it lacks may still be created.

- name: a key that the pod reads already is not offered
  secrets: {tls: {stringData: {tls.crt: a}}}
  pod:
    volumes: [{name: tls, secret: {secretName: tls, items: [{key: tls.crt, path: a}, {key: ca.crt, path: b}]}}]
    containers: [{volumeMounts: [{name: tls, mountPath: /tls}]}]
  as: Deployment
  expect: {verdict: warn}
  says: |
    Warning: [secret-key-missing] Volume "tls" reads key "ca.crt" of Secret "tls", which has no such key. Add the key, or mark the reference optional.
    Warning: New pods will not start until secret-key-missing is fixed. The request was admitted because what it lacks may still be created.

- &generated
  name: a generator adds its key beside others
  settings: {checks: {secret-key-missing: reject}}
  secrets: {db: {metadata: {annotations: {secret-generator.v1.mittwald.de/autogenerate: "pin,password"}}, stringData: {user: app}}}
  pod: {containers: [{env: [{name: P, valueFrom: {secretKeyRef: {name: db, key: password}}}]}]}
  expect: {verdict: warn}
  says: |
    Warning: [secret-key-missing] Container "app" reads key "password" of Secret "db", which has no such key. The Secret is expected to be created or filled after the pod.
    Warning: The pod will not start until the Secret is there. The request was admitted because the Secret is expected after the pod.
  kubelet: CreateContainerConfigError
- {<<: *generated, name: or those of its type, secrets: {db: {metadata: {annotations: {secret-generator.v1.mittwald.de/type: basic-auth}}, stringData: {user: app}}}}

- <<: *generated
  name: but no other key
  secrets: {db: {metadata: {annotations: {secret-generator.v1.mittwald.de/autogenerate: pin}}, stringData: {user: app}}}
  expect: {verdict: reject}
  says: |
    [secret-key-missing] Container "app" reads key "password" of Secret "db", which has no such key. Add the key, or mark the reference optional. (To go ahead anyway, annotate the Pod with pod-credentials/allow=secret-key-missing.)
