# Fails closed: outside the system namespaces, no pod is admitted unchecked.
resources: [../enforce]
patches:
  - target: {kind: ClusterAdmissionPolicy}
    patch: |
      apiVersion: policies.kubewarden.io/v1
      kind: ClusterAdmissionPolicy
      metadata: {name: both-policies}
      spec:
        failurePolicy: Fail
        settings:
          checks:
            lookup-failed: reject
            secret-missing: reject
            secret-key-missing: reject
          tokens:
            # This replaces any list in base/settings.yaml.
            forbidden: [{serviceAccounts: [default]}]
