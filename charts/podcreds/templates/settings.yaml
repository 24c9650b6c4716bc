{{- if .Values.settings -}}
apiVersion: v1
kind: ConfigMap
metadata:
  {{- include "podcreds.metadata" (dict "root" .) | nindent 2 }}
data:
  settings.json: {{ include "podcreds.settings" . | quote }}
{{- end }}
