apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: pod-credentials
rules:
  - apiGroups: [""]
    resources: [secrets, serviceaccounts]
    verbs: [get]
{{- include "pod-credentials.bindings" (dict "role" "pod-credentials" "account" (include "pod-credentials.account" .) "values" .Values) }}
