# A Secret that a controller will create has known keys and a known type.
# expect: {checks: [secret-key-missing, secret-key-missing, pull-secret-unusable], exit: 1, says: ['comes from SealedSecret']}
apiVersion: external-secrets.io/v1
kind: ExternalSecret
metadata: {name: db}
spec:
  secretStoreRef: {name: s}
  data: [{secretKey: password, remoteRef: {key: db}}]
---
apiVersion: bitnami.com/v1alpha1
kind: SealedSecret
metadata: {name: api}
spec: {encryptedData: {token: AgAA}}
---
apiVersion: bitnami.com/v1alpha1
kind: SealedSecret
metadata: {name: regcred}
spec: {encryptedData: {config.json: AgAA}, template: {type: Opaque}}
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: app}
spec:
  selector: {matchLabels: {a: b}}
  template:
    metadata: {labels: {a: b}}
    spec:
      imagePullSecrets: [{name: regcred}]
      containers:
      - name: c
        image: ghcr.io/acme/app:1
        env:
        - {name: P, valueFrom: {secretKeyRef: {name: db, key: pasword}}}
        - {name: T, valueFrom: {secretKeyRef: {name: api, key: TOKEN}}}
