# Kubewarden calls a mutating policy once, before injectors whose names sort later. So one policy
# repairs, and another judges the final pod. common.yaml and settings.yaml complete both.
apiVersion: policies.kubewarden.io/v1
kind: ClusterAdmissionPolicy
metadata:
  name: pod-credentials-mutate
spec:
  mutating: true
  backgroundAudit: false
  settings: {phase: mutate}
  rules:
    - {apiGroups: [""], apiVersions: [v1], resources: [pods], operations: [CREATE]}
---
apiVersion: policies.kubewarden.io/v1
kind: ClusterAdmissionPolicy
metadata:
  name: pod-credentials-validate
  annotations:
    io.kubewarden.policy.severity: medium
    io.kubewarden.policy.category: Resource validation
spec:
  mutating: false
  backgroundAudit: true
  settings: {phase: validate}
  rules:
    - {apiGroups: [""], apiVersions: [v1], resources: [pods], operations: [CREATE]}
    - {apiGroups: [""], apiVersions: [v1], resources: [replicationcontrollers], operations: [CREATE, UPDATE]}
    - {apiGroups: [apps], apiVersions: [v1], resources: [deployments, replicasets, statefulsets, daemonsets], operations: [CREATE, UPDATE]}
    - {apiGroups: [batch], apiVersions: [v1], resources: [jobs, cronjobs], operations: [CREATE, UPDATE]}
