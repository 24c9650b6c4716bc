# Your settings, for every policy and overlay. All are optional: docs/reference/settings.md describes them.
apiVersion: policies.kubewarden.io/v1
kind: ClusterAdmissionPolicy
metadata:
  name: both-policies
spec:
  settings:
    # The overlays turn this off.
    warnOnly: true
    # images:
    #   public: [docker.io/library/*]
    #   private: [{match: registry.example.com/*, pullSecret: regcred}]
    # lateSecrets: ["*-tls"]
