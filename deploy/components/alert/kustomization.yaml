# An alert for a policy that is failing open. It needs the Prometheus Operator.
apiVersion: kustomize.config.k8s.io/v1alpha1
kind: Component
resources: [prometheus-rule.yaml]
replacements:
  # Kubewarden's namespace is the one in base/rbac.yaml.
  - source: {name: pod-credentials, kind: ServiceAccount, fieldPath: metadata.namespace}
    targets: [{select: {kind: PrometheusRule}, fieldPaths: [metadata.namespace]}]
