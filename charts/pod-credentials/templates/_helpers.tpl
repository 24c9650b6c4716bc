{{- define "pod-credentials.module" -}}
{{ .Values.module | default (printf "registry://%s/pod-credentials-policy:v%s" .Values.registry .Chart.AppVersion) }}
{{- end }}

{{- define "pod-credentials.server" -}}
{{ .Values.server.existing.name | default "pod-credentials" }}
{{- end }}

{{- define "pod-credentials.account" -}}
{{ if .Values.server.existing.name }}{{ .Values.server.existing.serviceAccountName }}{{ else }}pod-credentials{{ end }}
{{- end }}

{{/* An object of Kubewarden's, as YAML. Takes `root`, `kind` and `name`. Empty where Helm sees no cluster. */}}
{{- define "pod-credentials.installed" -}}
{{- if .root.Capabilities.APIVersions.Has "policies.kubewarden.io/v1" }}
  {{- $object := lookup "policies.kubewarden.io/v1" .kind "" .name }}
  {{- if and $object (not $object.metadata.deletionTimestamp) }}{{ pick $object "spec" "status" | toYaml }}{{ end }}
{{- end }}
{{- end }}

{{- define "pod-credentials.system-namespaces" -}}
kube-system kube-public kube-node-lease
{{- end }}

{{/* The expression that keeps a policy to `namespaces`, as an item of a list. Empty if there are none. */}}
{{- define "pod-credentials.listed" -}}
{{- $exempt := append (include "pod-credentials.system-namespaces" . | splitList " ") .Values.kubewardenNamespace }}
{{- range .Values.namespaces }}
  {{- if has . $exempt }}
    {{- fail (printf "namespaces: %s is always exempt, so the policy needs no rights there. Leave it out." .) }}
  {{- end }}
{{- end }}
{{- with .Values.namespaces -}}
- {key: kubernetes.io/metadata.name, operator: In, values: {{ toJson . }}}
{{- end }}
{{- end }}

{{/* The settings of every policy, but for its phase. */}}
{{- define "pod-credentials.settings" -}}
{{- $mode := get (.Files.Get "modes.yaml" | fromYaml) .Values.mode }}
{{- $given := .Values.settings | default dict }}
{{- if hasKey $given "phase" }}
  {{- fail "settings.phase: the chart installs one policy for each phase. Leave it out." }}
{{- end }}
{{- if and (eq .Values.mode "enforce") $given.warnOnly }}
  {{- fail "settings.warnOnly: mode enforce rejects. Choose mode warn, or set it for some pods under settings.overrides." }}
{{- end }}
{{- if not (deepEqual (mergeOverwrite (deepCopy $mode.fixed) (deepCopy $given)) (mergeOverwrite (deepCopy $given) (deepCopy $mode.fixed))) }}
  {{- fail (printf "settings: mode %s means %s. Choose another mode, or relax it for some pods under settings.overrides." .Values.mode (toJson $mode.fixed)) }}
{{- end }}
{{- $settings := mergeOverwrite $mode.defaults (deepCopy $given) $mode.fixed }}
{{- /* Every policy gets it, since `podcreds -s` wants one set of settings in an install. */}}
{{- if .Values.guardSecrets }}
  {{- $settings = set $settings "serverUser" (printf "system:serviceaccount:%s:pod-credentials-guard" .Values.kubewardenNamespace) }}
{{- end }}
{{- toYaml $settings }}
{{- end }}

{{/* Only hardened rejects a pod that has missed its repair: in the other modes the mutating policy may be skipped. */}}
{{- define "pod-credentials.validating-phase" -}}
{{ if and (eq .Values.mode "hardened") (not .Values.admitUnrepairedPods) }}validate{{ else }}validate-as-repaired{{ end }}
{{- end }}

{{/* What the mutating and the validating policy have in common. */}}
{{- define "pod-credentials.pods" -}}
module: {{ include "pod-credentials.module" . | quote }}
policyServer: {{ include "pod-credentials.server" . | quote }}
contextAwareResources:
  - {apiVersion: v1, kind: Secret}
  - {apiVersion: v1, kind: ServiceAccount}
failurePolicy: {{ eq .Values.mode "hardened" | ternary "Fail" "Ignore" }}
{{ include "pod-credentials.timeouts" (include "pod-credentials.server-env" . | fromYamlArray) }}
namespaceSelector:
  matchExpressions:
    - key: kubernetes.io/metadata.name
      operator: NotIn
      values: {{ concat (include "pod-credentials.system-namespaces" . | splitList " ") .Values.exemptNamespaces | uniq | toJson }}
    {{- if ne .Values.mode "hardened" }}
    - {key: pod-credentials/exempt, operator: NotIn, values: ["true"]}
    {{- end }}
    {{- with include "pod-credentials.listed" . }}
    {{ . }}
    {{- end }}
{{- end }}

{{/* CEL for the pods that a repair could change under these settings. Empty if that is any pod. */}}
{{- define "pod-credentials.repairable" -}}
{{- $settings := include "pod-credentials.settings" . | fromYaml }}
{{- $anyPod := false }}
{{- $defaultAccounts := false }}
{{- range $layer := append ($settings.overrides | default list) $settings }}
  {{- range ($layer.images).private }}
    {{- if .pullSecret }}{{ $anyPod = true }}{{ end }}
  {{- end }}
  {{- range $check, $action := $layer.checks }}
    {{- if and (hasPrefix "fix" $action) (not (hasPrefix "pull-secret-" $check)) }}{{ $anyPod = true }}{{ end }}
  {{- end }}
  {{- if ($layer.tokens).forbidden }}{{ $anyPod = true }}{{ end }}
  {{- if ($layer.tokens).forbidDefaultAccount }}{{ $defaultAccounts = true }}{{ end }}
{{- end }}
{{- if not $anyPod -}}
has(object.spec.imagePullSecrets)
{{- if $defaultAccounts }} || object.spec.?serviceAccountName.orValue('default') == 'default'{{ end }}
{{- end }}
{{- end }}
