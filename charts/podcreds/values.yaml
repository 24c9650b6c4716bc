# The settings, which docs/reference/settings.md describes. With none, it reads those of the installed policy.
settings: {}
#  images:
#    private: [{match: registry.example.com/*}]
#  lateSecrets: ["*-tls"]

# If there are any, only these are watched, and only their Secrets can be read. Each must exist
# already. Quote a name such as "123" or "true".
namespaces: []

# How often the cluster is scanned, as a whole number of ms, s, m or h.
interval: 5m

# Asks registries whether they still accept each Secret's credentials, and still have each image.
pull:
  enabled: false
  # Globs for the hosts that may be asked. There is no default, since tenants choose the images.
  registries: []
  interval: 1h
  # A pull Secret in the release's namespace that stands for the nodes' own credentials.
  nodeCredentialsSecret: ""

# The metrics name workloads and Secrets. This lets only the peers under `from` read them.
networkPolicy:
  enabled: false
  from: []
#    - namespaceSelector: {matchLabels: {kubernetes.io/metadata.name: monitoring}}

# Both need the Prometheus Operator. Give them the labels by which your Prometheus selects them.
serviceMonitor:
  enabled: false
  labels: {}
prometheusRule:
  enabled: false
  labels: {}

# Where `make push-image` put the image. A chart that `make push-chart` published has the right value.
registry: registry.example.com/policies
# The image's whole address, such as HOST/PATH@sha256:DIGEST, in the place of that.
image: ""

# Where pods have only IPv6 addresses, use "::".
listenAddress: 0.0.0.0

# The rest are the pod's and its container's fields of these names.
imagePullSecrets: []
#  - name: regcred
env: []
#  - {name: HTTPS_PROXY, value: "http://proxy.example.com:3128"}
#  - {name: NO_PROXY, value: "$(KUBERNETES_SERVICE_HOST)"}
volumes: []
volumeMounts: []
resources:
  requests: {cpu: 10m, memory: 64Mi}
  limits: {memory: 512Mi}
nodeSelector: {}
tolerations: []
affinity: {}
priorityClassName: ""
