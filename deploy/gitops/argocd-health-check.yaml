# Merge this into the ConfigMap argocd-cm. A policy stays `active` while its server crashes, so Argo CD
# would show it as healthy. With this, it is Progressing while the server restarts, and Degraded once
# that has taken three minutes.
data:
  resource.customizations.health.policies.kubewarden.io_ClusterAdmissionPolicy: |
    local os = require("os")
    local patience = 180
    local conditions = {}
    for _, condition in ipairs((obj.status or {}).conditions or {}) do
      conditions[condition.type] = condition
    end
    local active, reachable = conditions.PolicyActive, conditions.PolicyUniquelyReachable
    if active and active.status == "True" and reachable and reachable.status == "True" then
      return {status = "Healthy", message = "The policy is in force."}
    end
    local since = reachable and reachable.lastTransitionTime or obj.metadata.creationTimestamp
    -- Times in this form sort as text.
    if since < os.date("!%Y-%m-%dT%H:%M:%SZ", os.time() - patience) then
      return {status = "Degraded", message = "The policy server's pods are not all ready. Run: podcreds status"}
    end
    return {status = "Progressing", message = "Waiting for the policy server's pods."}
