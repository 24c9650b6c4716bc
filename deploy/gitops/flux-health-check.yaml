# Merge this into the Flux Kustomization that applies the policy, or that applies its HelmRelease.
# A policy stays `active` while its server crashes, so Flux's own check would pass. With this one,
# the Kustomization stops being Ready once its `timeout` has passed.
spec:
  healthChecks:
    - {apiVersion: policies.kubewarden.io/v1, kind: ClusterAdmissionPolicy, name: pod-credentials-mutate}
    - {apiVersion: policies.kubewarden.io/v1, kind: ClusterAdmissionPolicy, name: pod-credentials-validate}
  healthCheckExprs:
    - apiVersion: policies.kubewarden.io/v1
      kind: ClusterAdmissionPolicy
      current: >-
        has(status.conditions) && ['PolicyActive', 'PolicyUniquelyReachable'].all(wanted,
        status.conditions.exists(condition, condition.type == wanted && condition.status == 'True'))
