# Rejects and repairs.
resources: [../base]
patches:
  - target: {kind: ClusterAdmissionPolicy}
    patch: |
      apiVersion: policies.kubewarden.io/v1
      kind: ClusterAdmissionPolicy
      metadata: {name: both-policies}
      spec:
        settings: {warnOnly: false}
