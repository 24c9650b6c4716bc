# Controllers that keep or change a Secret that is there already. ../controllers.yaml explains the form.
- input: &external {apiVersion: external-secrets.io/v1, kind: ExternalSecret, metadata: {name: a}, spec: {data: [{secretKey: k}], target: {creationPolicy: CreateOrMerge}}}
  makes: [a/k, a/any, a]
  finds: {b/k: secret-missing}
- input: [*external, &own {apiVersion: v1, kind: Secret, metadata: {name: a}, stringData: {own: x}}]
  makes: [a/k, a/own]
  finds: {a/other: secret-key-missing}
- input: &sealed {apiVersion: bitnami.com/v1alpha1, kind: SealedSecret, metadata: {name: a}, spec: {encryptedData: {k: AgAA}, template: {metadata: {annotations: {sealedsecrets.bitnami.com/patch: "true"}}}}}
  makes: [a/k, a/any]
- input: [*sealed, *own]
  makes: [a/k, a/own]
  finds: {a/other: secret-key-missing}
- input: {apiVersion: bitnami.com/v1alpha1, kind: SealedSecret, metadata: {name: a}, spec: {encryptedData: {k: AgAA}, template: {metadata: {annotations: {sealedsecrets.bitnami.com/managed: "true"}}}}}
  finds: {a/other: secret-key-missing}
- input: [*own, {apiVersion: external-secrets.io/v1, kind: ClusterExternalSecret, metadata: {name: a}, spec: {namespaces: [shop], externalSecretSpec: {data: [{secretKey: k}]}}}]
  makes: [a/k]
  finds: {a/other: secret-key-missing}
- input: [*own, {apiVersion: v1, kind: Secret, metadata: {name: a, namespace: other, annotations: {replicator.v1.mittwald.de/replicate-to: shop}}, stringData: {k: x}}]
  makes: [a/k, a/own]
