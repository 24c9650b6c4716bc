resources: [rbac.yaml, policy-server.yaml, policies.yaml, hardened-defaults.yaml]
patches:
  - {path: common.yaml, target: {kind: ClusterAdmissionPolicy}}
  - {path: exempt-label.yaml, target: {kind: ClusterAdmissionPolicy, name: pod-credentials-.*}}
  - {path: settings.yaml, target: {kind: ClusterAdmissionPolicy}}
