# What hardened/ changes in the module's defaults. This object is never installed: it lives here so
# that common.yaml and settings.yaml are laid over it too, before hardened/ copies from it.
apiVersion: policies.kubewarden.io/v1
kind: ClusterAdmissionPolicy
metadata:
  name: hardened-defaults
  annotations: {config.kubernetes.io/local-config: "true"}
spec:
  settings:
    annotate: true
    enforceOn: pods
    workloads: warn
    checks:
      pull-secret-missing: fix-or-reject
      pull-secret-unusable: fix-or-reject
      service-account-missing: warn
