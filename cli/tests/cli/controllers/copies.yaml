# Copies in other namespaces. ../controllers.yaml explains the form.
- input: {apiVersion: clustersecret.io/v1, kind: ClusterSecret, metadata: {name: a}, matchNamespace: [sho], data: {k: eA==}}
  makes: [a/k]
  finds: {a/other: secret-key-missing, a: pull-secret-unusable}
- input: {apiVersion: clustersecret.io/v1, kind: ClusterSecret, metadata: {name: a}, matchNamespace: [hop, sho$]}
  finds: {a/k: secret-missing}
- input: {apiVersion: clustersecret.io/v1, kind: ClusterSecret, metadata: {name: a}, avoidNamespaces: [sh]}
  finds: {a/k: secret-missing}
- input: {apiVersion: clustersecret.io/v1, kind: ClusterSecret, metadata: {name: a}, avoidNamespaces: ["sh[0-9]"], data: {valueFrom: {}}}
  makes: [a/any]
- input: {apiVersion: networking.k8s.io/v1, kind: Ingress, metadata: {namespace: other, annotations: {cert-manager.io/issuer: x, cert-manager.io/secret-template: '{"annotations": {"replicator.v1.mittwald.de/replicate-to": "shop"}}'}}, spec: {tls: [{secretName: a}]}}
  makes: [a/tls.crt]
  finds: {a/other: secret-key-missing}
- input: {apiVersion: networking.k8s.io/v1, kind: Ingress, metadata: {namespace: other, annotations: {cert-manager.io/issuer: x, replicator.v1.mittwald.de/replicate-to: shop}}, spec: {tls: [{secretName: a}]}}
  finds: {a/tls.crt: secret-missing}
- input: {apiVersion: bitnami.com/v1alpha1, kind: SealedSecret, metadata: {name: a, namespace: other, annotations: &to-shop {replicator.v1.mittwald.de/replicate-to: shop}}, spec: {encryptedData: {k: AgAA}}}
  finds: {a/k: secret-missing}
- input: {apiVersion: external-secrets.io/v1, kind: ExternalSecret, metadata: {name: a, namespace: other, annotations: *to-shop}}
  makes: [a/k]
- input: {apiVersion: postgresql.cnpg.io/v1, kind: Cluster, metadata: {name: db, namespace: other}, spec: {inheritedMetadata: {annotations: *to-shop}}}
  makes: [db-app/uri]
- input:
  - {apiVersion: v1, kind: Secret, metadata: {name: a, namespace: other, annotations: *to-shop}, stringData: {own: x}}
  - {apiVersion: external-secrets.io/v1, kind: ExternalSecret, metadata: {name: a, namespace: other}, spec: {data: [{secretKey: k}], target: {creationPolicy: Merge}}}
  makes: [a/own, a/k]
  finds: {a/other: secret-key-missing}
- input: {apiVersion: v1, kind: Secret, metadata: {name: a, namespace: other, annotations: {reflector.v1.k8s.emberstack.com/reflection-allowed: "true", reflector.v1.k8s.emberstack.com/reflection-auto-enabled: "true", reflector.v1.k8s.emberstack.com/reflection-auto-namespaces: shop, reflector.v1.k8s.emberstack.com/reflection-allowed-namespaces: sho}}}
  finds: {a/k: secret-missing}
