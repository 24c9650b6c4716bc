apiVersion: v1
kind: ServiceAccount
metadata:
  {{- include "podcreds.metadata" (dict "root" .) | nindent 2 }}
{{- /* Releases of one name in two namespaces must not share a role. */}}
{{- $role := printf "%s:%s" (include "podcreds.name" .) .Release.Namespace }}
{{- range $namespace := .Values.namespaces | default (list "") }}
{{- $kind := empty $namespace | ternary "ClusterRole" "Role" }}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: {{ $kind }}
metadata:
  name: {{ quote $role }}
  {{- with $namespace }}
  namespace: {{ quote . }}
  {{- end }}
rules:
  - {apiGroups: [""], resources: [pods, replicationcontrollers, events], verbs: [list]}
  - {apiGroups: [apps], resources: [deployments, statefulsets, daemonsets, replicasets], verbs: [list]}
  - {apiGroups: [apps], resources: [controllerrevisions], verbs: [get]}
  - {apiGroups: [batch], resources: [jobs, cronjobs], verbs: [list]}
  - {apiGroups: [""], resources: [secrets, serviceaccounts], verbs: [get]}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: {{ $kind }}Binding
metadata:
  name: {{ quote $role }}
  {{- with $namespace }}
  namespace: {{ quote . }}
  {{- end }}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: {{ $kind }}, name: {{ quote $role }}}
subjects:
  - kind: ServiceAccount
    name: {{ include "podcreds.name" $ | quote }}
    namespace: {{ quote $.Release.Namespace }}
{{- end }}
{{- if not .Values.settings }}
{{- $role := printf "%s:installed-policy" $role }}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: {{ quote $role }}
rules:
  - {apiGroups: [policies.kubewarden.io], resources: [clusteradmissionpolicies], verbs: [list]}
  # Their labels say which of them the policy is asked about.
  - {apiGroups: [""], resources: [namespaces], verbs: [list]}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  name: {{ quote $role }}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: {{ quote $role }}}
subjects:
  - kind: ServiceAccount
    name: {{ include "podcreds.name" . | quote }}
    namespace: {{ quote .Release.Namespace }}
{{- end }}
