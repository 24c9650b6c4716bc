apiVersion: policies.kubewarden.io/v1
kind: ClusterAdmissionPolicy
metadata:
  name: pod-credentials-guard-secrets
spec:
  # kustomization.yaml copies these two from the validating policy.
  module: ""
  settings: {}
  policyServer: pod-credentials-guard
  mutating: false
  backgroundAudit: false
  # Even when hardened: the server's outage must not keep anyone from fixing a Secret.
  failurePolicy: Ignore
  timeoutSeconds: 5
  contextAwareResources:
    - {apiVersion: v1, kind: Secret}
    - {apiVersion: v1, kind: ServiceAccount}
    - {apiVersion: v1, kind: Pod}
    - {apiVersion: batch/v1, kind: CronJob}
    - {apiVersion: v1, kind: Namespace}
  # Each namespace costs the server two watches until it restarts, so each has to ask.
  namespaceSelector:
    matchExpressions:
      - {key: pod-credentials/guard-secrets, operator: In, values: ["true"]}
      - {key: pod-credentials/exempt, operator: NotIn, values: ["true"]}
  rules:
    - {apiGroups: [""], apiVersions: [v1], resources: [secrets], operations: [CREATE, UPDATE, DELETE]}
  matchConditions:
    - name: is-no-helm-release
      expression: >-
        (request.operation == 'DELETE' ? oldObject : object).type != 'helm.sh/release.v1'
    - name: has-new-data
      expression: >-
        request.operation != 'UPDATE' || object.?data.orValue({}) != oldObject.?data.orValue({})
