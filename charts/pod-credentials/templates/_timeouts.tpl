{{/*
The API server gives up on a policy after timeoutSeconds, and then follows failurePolicy. But if
the policy server's own limit passes first, it denies the request whatever failurePolicy says.
*/}}

{{/* The variables of the chart's own servers. Their limit lies far beyond the API server's. */}}
{{- define "pod-credentials.own-env" -}}
{{- $env := .Values.server.spec.env | default list }}
{{- $isGiven := false }}
{{- range $env }}{{ if eq .name "KUBEWARDEN_POLICY_TIMEOUT" }}{{ $isGiven = true }}{{ end }}{{ end }}
{{- if not $isGiven }}{{ $env = append $env (dict "name" "KUBEWARDEN_POLICY_TIMEOUT" "value" "30") }}{{ end }}
{{- toYaml $env }}
{{- end }}

{{/* The variables of the server that judges pods, as far as Helm can see them. */}}
{{- define "pod-credentials.server-env" -}}
{{- with .Values.server.existing.name }}
  {{- (include "pod-credentials.installed" (dict "root" $ "kind" "PolicyServer" "name" .) | fromYaml).spec | default dict | dig "env" list | toYaml }}
{{- else }}
  {{- include "pod-credentials.own-env" . }}
{{- end }}
{{- end }}

{{/* A policy's limits. Takes its server's variables. A pod meets two policies, so it waits 10 s at most. */}}
{{- define "pod-credentials.timeouts" -}}
{{- $outlastsTheApiServer := false }}
{{- range . }}
  {{- if and (eq .name "KUBEWARDEN_POLICY_TIMEOUT") (ge (int .value) 7) }}{{ $outlastsTheApiServer = true }}{{ end }}
{{- end -}}
timeoutSeconds: 5
{{- if not $outlastsTheApiServer }}
# Kubewarden allows no more than timeoutSeconds here.
timeoutEvalSeconds: 5
{{- end }}
{{- end }}
