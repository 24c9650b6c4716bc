{{- if not .Values.server.existing.name -}}
{{ include "pod-credentials.own-server" (dict "name" "pod-credentials" "values" .Values) }}
{{- end }}
