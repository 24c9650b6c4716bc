# Limits the policies, and their right to read, to some namespaces. Name them below and in
# bindings.yaml. With the guard, list this component after that one.
apiVersion: kustomize.config.k8s.io/v1alpha1
kind: Component
resources: [bindings.yaml]
patches:
  - target: {kind: ClusterAdmissionPolicy}
    patch: |
      - op: add
        path: /spec/namespaceSelector/matchExpressions/-
        value: {key: kubernetes.io/metadata.name, operator: In, values: ["shop"]}
  - target: {kind: ClusterRoleBinding, name: "pod-credentials(-guard)?"}
    patch: |
      $patch: delete
      apiVersion: rbac.authorization.k8s.io/v1
      kind: ClusterRoleBinding
      metadata: {name: both-bindings}
