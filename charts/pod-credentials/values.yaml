# warn:     says what enforce would do, and changes nothing.
# enforce:  the module's defaults. It repairs pods, and rejects changes that would certainly break a workload.
# hardened: rejects pods too, fails closed, and takes the token from `default` accounts.
mode: warn

# The policy's settings, which docs/settings.md describes. All are optional, and win over the mode's defaults.
settings: {}
#  images:
#    public: [docker.io/library/*]
#    private: [{match: registry.example.com/*, pullSecret: regcred}]
#  lateSecrets: ["*-tls"]

# If there are any, only these are judged and guarded, and only their Secrets can be read. Each must
# exist already. Quote a name such as "123" or "true".
namespaces: []

# Left alone, even if under `namespaces`, besides Kubewarden's namespace, kube-system, kube-public
# and kube-node-lease. Before you harden, add those of your network and storage plugins.
exemptNamespaces: []

# Guards the Secrets of namespaces with the label pod-credentials/guard-secrets=true.
# Their content then passes through a second server, which may list and watch pods and CronJobs.
guardSecrets: false

# Where `make push` put the module. A chart that it published has the right value.
registry: registry.example.com/policies
# The module's whole address, such as registry://HOST/PATH@sha256:DIGEST, in the place of that.
module: ""

kubewardenNamespace: kubewarden

server:
  # A PolicyServer to use, such as `default`, in the place of one that is this policy's alone.
  # Its account gets the right to read Secrets. Kubewarden cannot move an installed policy to
  # another server: uninstall first. The guard has its own server all the same.
  existing:
    name: ""
    serviceAccountName: policy-server
  # The policy's own PolicyServer, and the guard's. Any field of Kubewarden's may stand here, such
  # as imagePullSecret.
  spec:
    # Use the image of your default server:
    #   kubectl get policyserver default -o jsonpath='{.spec.image}'
    image: ghcr.io/kubewarden/adm-controller/policy-server:v1.39.0
    replicas: 2
    # Kubewarden makes a PodDisruptionBudget of this.
    minAvailable: 1
    requests: {cpu: 100m, memory: 256Mi}
    # No CPU limit: a throttled evaluation could overrun, and an overrun is a denial.
    limits: {memory: 1Gi}
    # Left out, this would let a tenant's policy use the server's registry login.
    namespacedPoliciesCapabilities: []
