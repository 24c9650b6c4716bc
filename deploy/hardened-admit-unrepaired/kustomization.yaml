# hardened, but a pod that the mutating policy should have repaired only gets a warning. While the server
# restarts, the two policies can have different settings, so apply this on the way to hardened and from it.
resources: [../hardened]
patches:
  - target: {kind: ClusterAdmissionPolicy, name: pod-credentials-validate}
    patch: |
      - {op: add, path: /spec/settings/phase, value: validate-as-repaired}
