# Guards the Secrets of namespaces with the label pod-credentials/guard-secrets=true.
apiVersion: kustomize.config.k8s.io/v1alpha1
kind: Component
resources: [policy.yaml, policy-server.yaml, rbac.yaml]
patches:
  # Every policy gets it, since `podcreds -s` wants one set of settings in an install.
  - target: {kind: ClusterAdmissionPolicy}
    patch: |
      - {op: add, path: /spec/settings/serverUser, value: "system:serviceaccount:kubewarden:pod-credentials-guard"}
replacements:
  # Kubewarden's namespace is the one in base/rbac.yaml.
  - source: {name: pod-credentials, kind: ClusterRoleBinding, fieldPath: subjects.0.namespace}
    targets:
      - {select: {name: pod-credentials-guard, kind: ServiceAccount}, fieldPaths: [metadata.namespace]}
      - {select: {kind: ClusterRoleBinding}, fieldPaths: [subjects.0.namespace]}
      - select: {kind: ClusterAdmissionPolicy}
        fieldPaths: [spec.settings.serverUser]
        options: {delimiter: ":", index: 2}
  - source: {name: pod-credentials-validate, fieldPath: spec.module}
    targets: [{select: {name: pod-credentials-guard-secrets}, fieldPaths: [spec.module]}]
  - source: {name: pod-credentials-validate, fieldPath: spec.settings}
    targets: [{select: {name: pod-credentials-guard-secrets}, fieldPaths: [spec.settings]}]
  # That copied the other policy's phase. This one's is the last word of its name.
  - source: {name: pod-credentials-guard-secrets, options: {delimiter: "-", index: 3}}
    targets: [{select: {name: pod-credentials-guard-secrets}, fieldPaths: [spec.settings.phase]}]
  - source: {name: pod-credentials, kind: PolicyServer, fieldPath: spec}
    targets: [{select: {name: pod-credentials-guard, kind: PolicyServer}, fieldPaths: [spec]}]
  # That copied the other server's account, and the label of its pods.
  - source: {name: pod-credentials-guard, kind: ServiceAccount}
    targets:
      - select: {name: pod-credentials-guard, kind: PolicyServer}
        fieldPaths:
          - spec.serviceAccountName
          - spec.affinity.podAntiAffinity.preferredDuringSchedulingIgnoredDuringExecution.0.podAffinityTerm.labelSelector.matchExpressions.0.values.0
