{{/* The installed Kubewarden's image of the server, or else that of the newest release that the chart knows. */}}
{{- define "pod-credentials.image" -}}
{{- $name := .Values.server.existing.name | default "default" }}
{{- $image := ((include "pod-credentials.installed" (dict "root" . "kind" "PolicyServer" "name" $name) | fromYaml).spec).image }}
{{- if not $image }}
  {{- /* Kubewarden publishes the server beside the controller, under the same tag. */}}
  {{- range (lookup "apps/v1" "Deployment" .Values.kubewardenNamespace "").items }}
    {{- range .spec.template.spec.containers }}
      {{- if regexMatch "(kubewarden|adm-controller)/(kubewarden-)?controller:[^@]+$" .image }}
        {{- $image = regexReplaceAll "/(kubewarden-)?controller:" .image "/policy-server:" }}
      {{- end }}
    {{- end }}
  {{- end }}
{{- end }}
{{- $image | default "ghcr.io/kubewarden/adm-controller/policy-server:v1.39.0" }}
{{- end }}

{{/* `server.spec`, with what it leaves open. Takes `name` and `root`. */}}
{{- define "pod-credentials.server-spec" -}}
{{- $spec := deepCopy .root.Values.server.spec }}
{{- $_ := set $spec "serviceAccountName" .name }}
{{- $_ = set $spec "env" (include "pod-credentials.own-env" .root | fromYamlArray) }}
{{- if not $spec.image }}{{ $_ = set $spec "image" (include "pod-credentials.image" .root) }}{{ end }}
{{- if not (hasKey $spec "priorityClassName") }}{{ $_ = set $spec "priorityClassName" "pod-credentials" }}{{ end }}
{{- if and (hasKey $spec "minAvailable") (hasKey $spec "maxUnavailable") }}
  {{- fail "server.spec: Kubewarden takes minAvailable or maxUnavailable, but not both. Leave one out." }}
{{- else if not (or (hasKey $spec "minAvailable") (hasKey $spec "maxUnavailable")) }}
  {{- $_ = set $spec "maxUnavailable" 1 }}
{{- end }}
{{- if not ($spec.affinity).podAntiAffinity }}
  {{- $ownPods := dict "matchExpressions" (list (dict "key" "kubewarden/policy-server" "operator" "In" "values" (list .name))) }}
  {{- $apart := dict "weight" 100 "podAffinityTerm" (dict "topologyKey" "kubernetes.io/hostname" "labelSelector" $ownPods) }}
  {{- $_ = set $spec "affinity" (set ($spec.affinity | default dict) "podAntiAffinity" (dict "preferredDuringSchedulingIgnoredDuringExecution" (list $apart))) }}
{{- end }}
{{- toYaml $spec }}
{{- end }}

{{/* A PolicyServer and its account, closed to namespaced policies. Takes `name` and `root`. */}}
{{- define "pod-credentials.own-server" -}}
apiVersion: v1
kind: ServiceAccount
metadata:
  name: {{ .name }}
  namespace: {{ .root.Values.kubewardenNamespace | quote }}
---
# A server of its own keeps Secrets away from all other policies.
apiVersion: policies.kubewarden.io/v1
kind: PolicyServer
metadata:
  name: {{ .name }}
spec:
  {{- include "pod-credentials.server-spec" . | nindent 2 }}
---
# One module that cannot be loaded stops the server's pods from starting, so tenants may add none.
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata:
  name: {{ .name }}-server
spec:
  matchConstraints:
    resourceRules:
      - apiGroups: [policies.kubewarden.io]
        apiVersions: ["*"]
        resources: [admissionpolicies, admissionpolicygroups]
        operations: [CREATE]
  validations:
    - expression: "!has(object.spec.policyServer) || object.spec.policyServer != '{{ .name }}'"
      message: The policy server {{ .name }} takes no namespaced policies. Name another in policyServer.
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata:
  name: {{ .name }}-server
spec:
  policyName: {{ .name }}-server
  validationActions: [Deny]
{{- end }}
