resources: [rbac.yaml, policy-server.yaml, policies.yaml]
patches:
  - {path: common.yaml, target: {kind: ClusterAdmissionPolicy}}
  - {path: settings.yaml, target: {kind: ClusterAdmissionPolicy}}
