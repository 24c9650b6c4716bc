{{/* Binds a ClusterRole in each of `namespaces`, or else everywhere. Takes `role`, `account` and `values`. */}}
{{- define "pod-credentials.bindings" -}}
{{- $namespaces := .values.namespaces | default list }}
{{- if or (not $namespaces) .values.readAllNamespaces }}{{ $namespaces = append $namespaces "" }}{{ end }}
{{- range $namespace := $namespaces }}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: {{ if $namespace }}RoleBinding{{ else }}ClusterRoleBinding{{ end }}
metadata:
  name: {{ $.role }}
  {{- with $namespace }}
  namespace: {{ quote . }}
  {{- end }}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: {{ $.role }}}
subjects:
  - kind: ServiceAccount
    name: {{ quote $.account }}
    namespace: {{ quote $.values.kubewardenNamespace }}
{{- end }}
{{- end }}
