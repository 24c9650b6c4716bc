{{- if not .Values.server.existing.name -}}
{{ include "pod-credentials.own-server" (dict "name" "pod-credentials" "root" .) }}
{{- end }}
{{- if and (or .Values.guardSecrets (not .Values.server.existing.name)) (not (hasKey .Values.server.spec "priorityClassName")) }}
---
apiVersion: scheduling.k8s.io/v1
kind: PriorityClass
metadata:
  name: pod-credentials
value: 1000000
description: The policy servers of pod-credentials, which every new pod waits for.
{{- end }}
