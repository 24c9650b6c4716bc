{{- if (.Values.networkPolicy).enabled -}}
{{- /* A rule that names no source would let everyone in. */}}
{{- if not .Values.networkPolicy.from }}
  {{- fail "networkPolicy.from: name who may read the metrics, such as [{namespaceSelector: {matchLabels: {kubernetes.io/metadata.name: monitoring}}}]." }}
{{- end -}}
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  {{- include "podcreds.metadata" (dict "root" .) | nindent 2 }}
spec:
  podSelector:
    matchLabels:
      {{- include "podcreds.selector" . | nindent 6 }}
  policyTypes: [Ingress]
  ingress:
    - from: {{ toJson .Values.networkPolicy.from }}
      ports: [{port: metrics}]
{{- end }}
