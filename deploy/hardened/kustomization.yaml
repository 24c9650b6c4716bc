# Fails closed: outside the exempt namespaces, no pod is admitted unchecked.
# Come here, and leave, by way of ../hardened-admit-unrepaired.
resources: [../base]
# components: [../components/secrets]
patches:
  # These win over base/settings.yaml. An override there can relax them for some pods.
  - target: {kind: ClusterAdmissionPolicy}
    patch: |
      apiVersion: policies.kubewarden.io/v1
      kind: ClusterAdmissionPolicy
      metadata: {name: both-policies}
      spec:
        settings:
          warnOnly: false
          checks:
            lookup-failed: reject
            secret-missing: reject
            secret-key-missing: reject
          tokens: {forbidDefaultAccount: true}
  - target: {kind: ClusterAdmissionPolicy, name: pod-credentials-(mutate|validate)}
    patch: |
      - {op: add, path: /spec/failurePolicy, value: Fail}
  - target: {kind: ClusterAdmissionPolicy, name: pod-credentials-validate}
    patch: |
      - {op: add, path: /spec/settings/phase, value: validate}
# base/hardened-defaults.yaml gives the other settings, and a selector without base/exempt-label.yaml.
replacements:
  - source: {name: hardened-defaults, fieldPath: spec.settings.annotate}
    targets: [{select: {kind: ClusterAdmissionPolicy}, fieldPaths: [spec.settings.annotate], options: {create: true}}]
  - source: {name: hardened-defaults, fieldPath: spec.settings.enforceOn}
    targets: [{select: {kind: ClusterAdmissionPolicy}, fieldPaths: [spec.settings.enforceOn], options: {create: true}}]
  - source: {name: hardened-defaults, fieldPath: spec.settings.workloads}
    targets: [{select: {kind: ClusterAdmissionPolicy}, fieldPaths: [spec.settings.workloads], options: {create: true}}]
  - source: {name: hardened-defaults, fieldPath: spec.settings.checks}
    targets: [{select: {kind: ClusterAdmissionPolicy}, fieldPaths: [spec.settings.checks], options: {create: true}}]
  - source: {name: hardened-defaults, fieldPath: spec.namespaceSelector}
    targets:
      - {select: {name: pod-credentials-mutate}, fieldPaths: [spec.namespaceSelector]}
      - {select: {name: pod-credentials-validate}, fieldPaths: [spec.namespaceSelector]}
