{{- if .Values.prometheusRule.enabled -}}
{{- $rules := .Files.Get "alerts.yaml"
  | replace `job="podcreds"` (printf "job=%q" (include "podcreds.job" .))
  | replace "deployment/podcreds -n podcreds" (printf "deployment/%s -n %s" (include "podcreds.name" .) .Release.Namespace)
  | replace "> 300 +" (printf "> %s +" (include "podcreds.seconds" .Values.interval)) -}}
{{- /* `why` must judge by the watcher's settings, or it may not show the fault. */}}
{{- if .Values.settings }}
  {{- $settings := printf "kubectl -n %s get configmap %s -o jsonpath='{.data.*}'" .Release.Namespace (include "podcreds.name" .) }}
  {{- $rules = replace "Run: podcreds why" (printf "Run: %s | podcreds why -s -" $settings) $rules }}
{{- end -}}
apiVersion: monitoring.coreos.com/v1
kind: PrometheusRule
metadata:
  {{- include "podcreds.metadata" (dict "root" . "labels" .Values.prometheusRule.labels) | nindent 2 }}
spec:
  {{- fromYaml $rules | toYaml | nindent 2 }}
{{- end }}
