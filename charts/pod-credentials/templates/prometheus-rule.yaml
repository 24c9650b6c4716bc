{{- if (.Values.prometheusRule).enabled -}}
apiVersion: monitoring.coreos.com/v1
kind: PrometheusRule
metadata:
  name: pod-credentials
  namespace: {{ quote .Values.kubewardenNamespace }}
  {{- with .Values.prometheusRule.labels }}
  labels: {{ toJson . }}
  {{- end }}
spec:
  {{- .Files.Get "alerts.yaml" | fromYaml | toYaml | nindent 2 }}
{{- end }}
