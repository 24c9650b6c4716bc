# An example for each check, in the namespace `shop`. A line marked `bad` is only in the faulty manifests,
# and one marked `good` only in the fixed ones. examples.rs runs both, and explains the other fields.

pull-secret-empty:
  manifests: |
    apiVersion: v1
    kind: Pod
    metadata: {name: web}
    spec:
      imagePullSecrets: [{name: ""}]  # bad
      containers: [{name: app, image: nginx}]

pull-secret-missing:
  manifests: |
    apiVersion: v1
    kind: Secret
    metadata: {name: regcred}
    type: kubernetes.io/dockerconfigjson
    stringData:
      .dockerconfigjson: '{"auths": {"registry.example.com": {"username": "ci", "password": "PASSWORD"}}}'
    ---
    apiVersion: v1
    kind: Pod
    metadata: {name: web}
    spec:
      imagePullSecrets: [{name: registry}]  # bad
      imagePullSecrets: [{name: regcred}]  # good
      containers: [{name: app, image: registry.example.com/app:1}]

pull-secret-unusable:
  manifests: |
    apiVersion: v1
    kind: Secret
    metadata: {name: regcred}
    type: Opaque  # bad
    type: kubernetes.io/dockerconfigjson  # good
    stringData:
      .dockerconfigjson: '{"auths": {"registry.example.com": {"username": "ci", "password": "PASSWORD"}}}'
    ---
    apiVersion: v1
    kind: Pod
    metadata: {name: web}
    spec:
      imagePullSecrets: [{name: regcred}]
      containers: [{name: app, image: registry.example.com/app:1}]

pull-secret-unparsable:
  manifests: |
    apiVersion: v1
    kind: Secret
    metadata: {name: regcred}
    type: kubernetes.io/dockerconfigjson
    stringData:
      .dockerconfigjson: '{"auths": {"registry.example.com": {"auth": "ci:PASSWORD"}}}'  # bad
      .dockerconfigjson: '{"auths": {"registry.example.com": {"username": "ci", "password": "PASSWORD"}}}'  # good
    ---
    apiVersion: v1
    kind: Pod
    metadata: {name: web}
    spec:
      imagePullSecrets: [{name: regcred}]
      containers: [{name: app, image: registry.example.com/app:1}]

pull-secret-required:
  settings: 'images: {private: [{match: registry.example.com/*}]}'
  manifests: |
    apiVersion: v1
    kind: Secret
    metadata: {name: regcred}
    type: kubernetes.io/dockerconfigjson
    stringData:
      .dockerconfigjson: '{"auths": {"registry.example.com": {"username": "ci", "password": "PASSWORD"}}}'
    ---
    apiVersion: v1
    kind: Pod
    metadata: {name: web}
    spec:
      imagePullSecrets: [{name: regcred}]  # good
      containers: [{name: app, image: registry.example.com/app:1}]

pull-secret-unmatched:
  manifests: |
    apiVersion: v1
    kind: Secret
    metadata: {name: regcred}
    type: kubernetes.io/dockerconfigjson
    stringData:
      .dockerconfigjson: '{"auths": {"registry.example.com:5000": {"username": "ci", "password": "PASSWORD"}}}'  # bad
      .dockerconfigjson: '{"auths": {"registry.example.com": {"username": "ci", "password": "PASSWORD"}}}'  # good
    ---
    apiVersion: v1
    kind: Pod
    metadata: {name: web}
    spec:
      imagePullSecrets: [{name: regcred}]
      containers: [{name: app, image: registry.example.com/app:1}]

pull-secret-shadowed:
  manifests: |
    apiVersion: v1
    kind: Secret
    metadata: {name: regcred}
    type: kubernetes.io/dockerconfigjson
    stringData:
      .dockerconfigjson: '{"auths": {"registry.example.com": {"username": "ci", "password": "PASSWORD"}}}'
    ---
    apiVersion: v1
    kind: ServiceAccount
    metadata: {name: default}
    imagePullSecrets: [{name: regcred}]
    ---
    apiVersion: v1
    kind: Secret
    metadata: {name: mirror}
    type: kubernetes.io/dockerconfigjson
    stringData:
      .dockerconfigjson: '{"auths": {"mirror.example.com": {"username": "ci", "password": "PASSWORD"}}}'
    ---
    apiVersion: v1
    kind: Pod
    metadata: {name: web}
    spec:
      imagePullSecrets: [{name: mirror}]  # bad
      imagePullSecrets: [{name: mirror}, {name: regcred}]  # good
      containers:
        - {name: app, image: registry.example.com/app:1}
        - {name: proxy, image: mirror.example.com/proxy:1}

pull-secret-unattached:
  manifests: |
    apiVersion: v1
    kind: Secret
    metadata: {name: regcred}
    type: kubernetes.io/dockerconfigjson
    stringData:
      .dockerconfigjson: '{"auths": {"registry.example.com": {"username": "ci", "password": "PASSWORD"}}}'
    ---
    apiVersion: v1
    kind: Pod
    metadata: {name: web}
    spec:
      imagePullSecrets: [{name: regcred}]  # good
      containers: [{name: app, image: registry.example.com/app:1}]

pull-secret-expired:
  manifests: |
    apiVersion: v1
    kind: Secret
    metadata: {name: regcred}
    type: kubernetes.io/dockerconfigjson
    stringData:
      .dockerconfigjson: '{"auths": {"registry.example.com": {"username": "ci", "password": "eyJhbGciOiJub25lIn0.eyJleHAiOjE3MDAwMDAwMDB9.x"}}}'  # bad
      .dockerconfigjson: '{"auths": {"registry.example.com": {"username": "ci", "password": "NEW-TOKEN"}}}'  # good
    ---
    apiVersion: v1
    kind: Pod
    metadata: {name: web}
    spec:
      imagePullSecrets: [{name: regcred}]
      containers: [{name: app, image: registry.example.com/app:1}]

pull-secret-newline:
  manifests: |
    apiVersion: v1
    kind: Secret
    metadata: {name: regcred}
    type: kubernetes.io/dockerconfigjson
    stringData:
      .dockerconfigjson: '{"auths": {"registry.example.com": {"username": "ci", "password": "PASSWORD\n"}}}'  # bad
      .dockerconfigjson: '{"auths": {"registry.example.com": {"username": "ci", "password": "PASSWORD"}}}'  # good
    ---
    apiVersion: v1
    kind: Pod
    metadata: {name: web}
    spec:
      imagePullSecrets: [{name: regcred}]
      containers: [{name: app, image: registry.example.com/app:1}]

image-invalid:
  manifests: |
    apiVersion: v1
    kind: Pod
    metadata: {name: web}
    spec:
      containers: [{name: app, image: "https://registry.example.com/app:1"}]  # bad
      containers: [{name: app, image: registry.example.com/app:1}]  # good

image-not-found:
  by: pull
  manifests: |
    apiVersion: v1
    kind: Secret
    metadata: {name: regcred}
    type: kubernetes.io/dockerconfigjson
    stringData:
      .dockerconfigjson: '{"auths": {"registry.example.com": {"username": "ci", "password": "PASSWORD"}}}'
    ---
    apiVersion: v1
    kind: Pod
    metadata: {name: web}
    spec:
      imagePullSecrets: [{name: regcred}]
      containers: [{name: app, image: registry.example.com/app:v1}]  # bad
      containers: [{name: app, image: registry.example.com/app:1}]  # good

secret-missing:
  manifests: |
    apiVersion: v1
    kind: Secret
    metadata: {name: db}
    stringData: {password: hunter2}
    ---
    apiVersion: v1
    kind: Pod
    metadata: {name: web}
    spec:
      containers:
        - name: app
          image: nginx
          envFrom: [{secretRef: {name: database}}]  # bad
          envFrom: [{secretRef: {name: db}}]  # good

secret-key-missing:
  manifests: |
    apiVersion: v1
    kind: Secret
    metadata: {name: db}
    stringData: {password: hunter2}
    ---
    apiVersion: v1
    kind: Pod
    metadata: {name: web}
    spec:
      containers:
        - name: app
          image: nginx
          env:
            - name: PASSWORD
              valueFrom: {secretKeyRef: {name: db, key: pasword}}  # bad
              valueFrom: {secretKeyRef: {name: db, key: password}}  # good

secret-terminating:
  manifests: |
    apiVersion: v1
    kind: Secret
    metadata:
      name: db
      deletionTimestamp: "2026-01-01T00:00:00Z"  # bad
    stringData: {password: hunter2}
    ---
    apiVersion: v1
    kind: Pod
    metadata: {name: web}
    spec:
      containers:
        - name: app
          image: nginx
          envFrom: [{secretRef: {name: db}}]

secret-env-binary:
  manifests: |
    apiVersion: v1
    kind: Secret
    metadata: {name: db}
    data: {keystore: AAECAw==}
    ---
    apiVersion: v1
    kind: Pod
    metadata: {name: web}
    spec:
      containers:
        - name: app
          image: nginx
          envFrom: [{secretRef: {name: db}}]  # bad
          volumeMounts: [{name: db, mountPath: /etc/db}]  # good
      volumes: [{name: db, secret: {secretName: db}}]  # good

secret-env-invalid:
  manifests: |
    apiVersion: v1
    kind: Secret
    metadata: {name: db}
    data: {password: password}  # bad
    stringData: {password: password}  # good
    ---
    apiVersion: v1
    kind: Pod
    metadata: {name: web}
    spec:
      containers:
        - name: app
          image: nginx
          envFrom: [{secretRef: {name: db}}]

secret-env-newline:
  manifests: |
    apiVersion: v1
    kind: Secret
    metadata: {name: db}
    stringData:
      password: |  # bad
      password: |-  # good
        hunter2
    ---
    apiVersion: v1
    kind: Pod
    metadata: {name: web}
    spec:
      containers:
        - name: app
          image: nginx
          envFrom: [{secretRef: {name: db}}]

secret-env-order:
  manifests: |
    apiVersion: v1
    kind: Secret
    metadata: {name: db}
    stringData: {password: hunter2}
    ---
    apiVersion: v1
    kind: Pod
    metadata: {name: web}
    spec:
      containers:
        - name: app
          image: nginx
          env:
            - {name: URL, value: "postgres://app:$(PASSWORD)@db"}  # bad
            - {name: PASSWORD, valueFrom: {secretKeyRef: {name: db, key: password}}}
            - {name: URL, value: "postgres://app:$(PASSWORD)@db"}  # good

secret-env-shadowed:
  manifests: |
    apiVersion: v1
    kind: Secret
    metadata: {name: db}
    stringData: {PASSWORD: hunter2}
    ---
    apiVersion: v1
    kind: Pod
    metadata: {name: web}
    spec:
      containers:
        - name: app
          image: nginx
          envFrom: [{secretRef: {name: db}}]
          env: [{name: PASSWORD, value: ""}]  # bad

secret-file-missing:
  manifests: |
    apiVersion: v1
    kind: Secret
    metadata: {name: db}
    stringData: {password: hunter2}
    ---
    apiVersion: v1
    kind: Pod
    metadata: {name: web}
    spec:
      containers:
        - name: app
          image: nginx
          volumeMounts: [{name: db, mountPath: /etc/password, subPath: password.txt}]  # bad
          volumeMounts: [{name: db, mountPath: /etc/password, subPath: password}]  # good
      volumes: [{name: db, secret: {secretName: db}}]

secret-file-unreadable:
  manifests: |
    apiVersion: v1
    kind: Secret
    metadata: {name: db}
    stringData: {password: hunter2}
    ---
    apiVersion: v1
    kind: Pod
    metadata: {name: web}
    spec:
      securityContext: {runAsUser: 1000}  # bad
      securityContext: {runAsUser: 1000, fsGroup: 1000}  # good
      containers:
        - name: app
          image: nginx
          volumeMounts: [{name: db, mountPath: /etc/db}]
      volumes: [{name: db, secret: {secretName: db, defaultMode: 0400}}]

service-account-missing:
  manifests: |
    apiVersion: batch/v1
    kind: Job
    metadata: {name: web}
    spec:
      template:
        spec:
          restartPolicy: Never
          serviceAccountName: web
          containers: [{name: app, image: nginx}]
    ---  # good
    apiVersion: v1  # good
    kind: ServiceAccount  # good
    metadata: {name: web}  # good

token-missing:
  settings: 'tokens: {required: [{labels: {app: operator}}]}'
  manifests: |
    apiVersion: v1
    kind: Pod
    metadata:
      name: operator
      labels: {app: operator}
    spec:
      automountServiceAccountToken: false  # bad
      automountServiceAccountToken: true  # good
      containers: [{name: app, image: nginx}]

token-likely-needed:
  manifests: |
    apiVersion: v1
    kind: Pod
    metadata: {name: metrics}
    spec:
      automountServiceAccountToken: false  # bad
      automountServiceAccountToken: true  # good
      containers: [{name: app, image: registry.k8s.io/kube-state-metrics/kube-state-metrics:v2.13.0}]

token-incomplete:
  manifests: |
    apiVersion: v1
    kind: Pod
    metadata: {name: web}
    spec:
      containers:
        - name: app
          image: nginx
          volumeMounts: [{name: token, mountPath: /var/run/secrets/kubernetes.io/serviceaccount}]
      volumes:
        - name: token
          projected:
            sources:
              - serviceAccountToken: {path: token}
              - configMap: {name: kube-root-ca.crt}  # good

token-forbidden:
  settings: 'tokens: {forbidDefaultAccount: true}'
  manifests: |
    apiVersion: v1
    kind: Pod
    metadata: {name: web}
    spec:
      automountServiceAccountToken: true  # bad
      automountServiceAccountToken: false  # good
      containers: [{name: app, image: nginx}]

token-automount-ignored:
  manifests: |
    apiVersion: v1
    kind: Pod
    metadata: {name: web}
    spec:
      automountServiceAccountToken: false
      containers:
        - name: app
          image: nginx
          volumeMounts: [{name: kube-api-access-x7k2p, mountPath: /var/run/secrets/kubernetes.io/serviceaccount}]  # bad
      volumes:  # bad
        - name: kube-api-access-x7k2p  # bad
          projected:  # bad
            sources:  # bad
              - serviceAccountToken: {path: token, expirationSeconds: 3607}  # bad
              - configMap: {name: kube-root-ca.crt}  # bad
              - downwardAPI: {items: [{path: namespace, fieldRef: {fieldPath: metadata.namespace}}]}  # bad

token-secret-invalid:
  manifests: |
    apiVersion: v1
    kind: Pod
    metadata: {name: web}
    spec:
      containers:
        - name: app
          image: nginx
          volumeMounts: [{name: default-token-x7k2p, mountPath: /var/run/secrets/kubernetes.io/serviceaccount}]  # bad
      volumes: [{name: default-token-x7k2p, secret: {secretName: default-token-x7k2p}}]  # bad

token-long-lived:
  settings: 'tokens: {maxExpirationSeconds: 86400}'
  manifests: |
    apiVersion: v1
    kind: Pod
    metadata: {name: web}
    spec:
      containers:
        - name: app
          image: nginx
          volumeMounts: [{name: vault, mountPath: /var/run/vault}]
      volumes:
        - name: vault
          projected:
            sources:
              - serviceAccountToken: {path: token, audience: vault, expirationSeconds: 31536000}  # bad
              - serviceAccountToken: {path: token, audience: vault, expirationSeconds: 3600}  # good

cloud-identity-inactive:
  manifests: |
    apiVersion: v1
    kind: ServiceAccount
    metadata:
      name: web
      annotations: {azure.workload.identity/client-id: CLIENT-ID}
    ---
    apiVersion: v1
    kind: Pod
    metadata:
      name: web
      labels: {azure.workload.identity/use: "true"}  # good
    spec:
      serviceAccountName: web
      containers: [{name: app, image: nginx}]

secret-in-use:
  by: guard
  stored: {password: hunter2}
  manifests: |
    apiVersion: v1
    kind: Secret
    metadata: {name: db}
    stringData: {pass: hunter2}  # bad
    stringData: {pass: hunter2, password: hunter2}  # good
    ---
    apiVersion: v1
    kind: Pod
    metadata: {name: web}
    spec:
      containers:
        - name: app
          image: nginx
          env: [{name: PASSWORD, valueFrom: {secretKeyRef: {name: db, key: password}}}]

pull-secret-faulty:
  by: guard
  manifests: |
    apiVersion: v1
    kind: Secret
    metadata: {name: regcred}
    type: kubernetes.io/dockerconfigjson
    stringData:
      .dockerconfigjson: '{"credsStore": "desktop", "auths": {"registry.example.com": {}}}'  # bad
      .dockerconfigjson: '{"auths": {"registry.example.com": {"username": "ci", "password": "PASSWORD"}}}'  # good

lookup-failed:
  by: server
  manifests: |
    apiVersion: rbac.authorization.k8s.io/v1
    kind: ClusterRole
    metadata: {name: pod-credentials}
    rules: [{apiGroups: [""], resources: [serviceaccounts], verbs: [get]}]  # bad
    rules: [{apiGroups: [""], resources: [secrets, serviceaccounts], verbs: [get]}]  # good
    ---
    apiVersion: v1
    kind: Secret
    metadata: {name: db}
    stringData: {password: hunter2}
    ---
    apiVersion: v1
    kind: Pod
    metadata: {name: web}
    spec:
      containers:
        - name: app
          image: nginx
          envFrom: [{secretRef: {name: db}}]

field-misplaced:
  manifests: |
    apiVersion: v1
    kind: Secret
    metadata: {name: regcred}
    type: kubernetes.io/dockerconfigjson
    stringData:
      .dockerconfigjson: '{"auths": {"registry.example.com": {"username": "ci", "password": "PASSWORD"}}}'
    ---
    apiVersion: v1
    kind: Pod
    metadata: {name: web}
    spec:
      containers:
        - name: app
          image: registry.example.com/app:1
          imagePullSecrets: [{name: regcred}]  # bad
      imagePullSecrets: [{name: regcred}]  # good

hook-order:
  manifests: |
    apiVersion: v1
    kind: Secret
    metadata:
      name: db
      annotations: {helm.sh/hook: pre-install, helm.sh/hook-weight: "-1"}  # good
    stringData: {password: hunter2}
    ---
    apiVersion: batch/v1
    kind: Job
    metadata:
      name: migrate
      annotations: {helm.sh/hook: pre-install}
    spec:
      template:
        spec:
          restartPolicy: Never
          containers:
            - name: app
              image: nginx
              envFrom: [{secretRef: {name: db}}]

service-account-unbound:
  manifests: |
    apiVersion: v1
    kind: ServiceAccount
    metadata: {name: web}
    ---
    apiVersion: rbac.authorization.k8s.io/v1
    kind: RoleBinding
    metadata: {name: web}
    roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: view}
    subjects: [{kind: ServiceAccount, name: web, namespace: default}]  # bad
    subjects: [{kind: ServiceAccount, name: web, namespace: shop}]  # good
    ---
    apiVersion: v1
    kind: Pod
    metadata: {name: web}
    spec:
      serviceAccountName: web
      containers: [{name: app, image: nginx}]

token-unused:
  settings: 'checks: {token-unused: warn}'
  manifests: |
    apiVersion: v1
    kind: Pod
    metadata: {name: web}
    spec:
      automountServiceAccountToken: false  # good
      containers: [{name: app, image: nginx}]

pull-denied:
  by: pull
  manifests: |
    apiVersion: v1
    kind: Secret
    metadata: {name: regcred}
    type: kubernetes.io/dockerconfigjson
    stringData:
      .dockerconfigjson: '{"auths": {"registry.example.com": {"username": "ci", "password": "OLD-PASSWORD"}}}'  # bad
      .dockerconfigjson: '{"auths": {"registry.example.com": {"username": "ci", "password": "PASSWORD"}}}'  # good
    ---
    apiVersion: v1
    kind: Pod
    metadata: {name: web}
    spec:
      imagePullSecrets: [{name: regcred}]
      containers: [{name: app, image: registry.example.com/app:1}]

pod-stuck:
  by: scan
  status: {phase: Pending, conditions: [{type: PodScheduled, status: "False", reason: Unschedulable, message: "0/3 nodes are available: 3 node(s) didn't match Pod's node affinity/selector."}]}
  manifests: |
    apiVersion: v1
    kind: Pod
    metadata: {name: web}
    spec:
      nodeSelector: {disk: sdd}  # bad
      nodeSelector: {disk: ssd}  # good
      containers: [{name: app, image: nginx}]
