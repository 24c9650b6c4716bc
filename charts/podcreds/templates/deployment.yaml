{{- if and .Values.pull.enabled (not .Values.pull.registries) }}
  {{- fail "pull.registries: name the hosts that may be asked, such as [registry.example.com]." }}
{{- end -}}
apiVersion: apps/v1
kind: Deployment
metadata:
  {{- include "podcreds.metadata" (dict "root" .) | nindent 2 }}
spec:
  replicas: 1
  # A second pod would only repeat each request and each metric.
  strategy: {type: Recreate}
  selector:
    matchLabels:
      {{- include "podcreds.selector" . | nindent 6 }}
  template:
    metadata:
      labels:
        {{- include "podcreds.selector" . | nindent 8 }}
      annotations:
        # New settings make a new pod.
        checksum/settings: {{ include "podcreds.settings" . | sha256sum | quote }}
    spec:
      serviceAccountName: {{ include "podcreds.name" . | quote }}
      automountServiceAccountToken: true
      # The image names its user by number, so a platform that assigns users can choose another.
      securityContext:
        runAsNonRoot: true
        seccompProfile: {type: RuntimeDefault}
      containers:
        - name: podcreds
          image: {{ .Values.image | default (printf "%s/podcreds-cli:v%s" .Values.registry .Chart.AppVersion) | quote }}
          args:
            - watch
            {{- with .Values.namespaces }}
            - {{ printf "--namespaces=%s" (join "," .) | quote }}
            {{- else }}
            - -A
            {{- end }}
            {{- if .Values.settings }}
            - --settings=/etc/podcreds/settings.json
            {{- end }}
            - {{ printf (contains ":" .Values.listenAddress | ternary "--listen=[%s]:9464" "--listen=%s:9464") .Values.listenAddress | quote }}
            - {{ printf "--interval=%s" .Values.interval | quote }}
            {{- if .Values.pull.enabled }}
            - --pull
            - {{ printf "--pull-interval=%s" .Values.pull.interval | quote }}
            {{- if .Values.pull.nodeCredentialsSecret }}
            - --node-credentials=/etc/podcreds-node/.dockerconfigjson
            {{- end }}
            {{- range .Values.pull.registries }}
            - {{ printf "--registry=%s" . | quote }}
            {{- end }}
            {{- end }}
          ports:
            - {name: metrics, containerPort: 9464}
          readinessProbe:
            httpGet: {path: /healthz, port: metrics}
            timeoutSeconds: 5
          livenessProbe:
            httpGet: {path: /healthz, port: metrics}
            timeoutSeconds: 5
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities: {drop: [ALL]}
          volumeMounts:
            {{- if .Values.settings }}
            - {name: settings, mountPath: /etc/podcreds, readOnly: true}
            {{- end }}
            {{- if .Values.pull.nodeCredentialsSecret }}
            - {name: node-credentials, mountPath: /etc/podcreds-node, readOnly: true}
            {{- end }}
            {{- range .Values.volumeMounts }}
            - {{ toJson . }}
            {{- end }}
          {{- range $field, $value := pick .Values "env" "resources" }}
          {{- if $value }}
          {{ $field }}: {{ toJson $value }}
          {{- end }}
          {{- end }}
      volumes:
        {{- if .Values.settings }}
        - name: settings
          configMap: {name: {{ include "podcreds.name" . | quote }}}
        {{- end }}
        {{- with .Values.pull.nodeCredentialsSecret }}
        - name: node-credentials
          secret: {secretName: {{ quote . }}}
        {{- end }}
        {{- range .Values.volumes }}
        - {{ toJson . }}
        {{- end }}
      {{- range $field, $value := pick .Values "imagePullSecrets" "nodeSelector" "tolerations" "affinity" "priorityClassName" }}
      {{- if $value }}
      {{ $field }}: {{ toJson $value }}
      {{- end }}
      {{- end }}
