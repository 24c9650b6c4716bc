# The module's defaults: it repairs pods, and rejects changes that would break a workload.
resources: [../base]
# components: [../components/secrets]
patches:
  - target: {kind: ClusterAdmissionPolicy}
    patch: |
      apiVersion: policies.kubewarden.io/v1
      kind: ClusterAdmissionPolicy
      metadata: {name: both-policies}
      spec:
        settings: {warnOnly: null}
