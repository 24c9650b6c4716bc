# existingSecret names a Secret that nothing makes, beside one of a similar name that nothing uses.
# expect: {checks: [secret-missing], says: [gallery-db-auth]}
apiVersion: external-secrets.io/v1
kind: ExternalSecret
metadata: {name: gallery-db}
spec:
  secretStoreRef: {kind: ClusterSecretStore, name: main}
  data:
  - secretKey: password
    remoteRef: {key: gallery-db/password}
---
apiVersion: helm.toolkit.fluxcd.io/v2
kind: HelmRelease
metadata: {name: gallery}
spec:
  interval: 1h
  chartRef: {kind: OCIRepository, name: gallery}
  values:
    database: {existingSecret: gallery-db-auth}
