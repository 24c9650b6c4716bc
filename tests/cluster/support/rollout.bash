# shellcheck shell=bash
# What Kubewarden's controller shows of a change: the server's Deployment, and each policy's status.

# shellcheck source=tests/cluster/support/kubewarden.bash
source tests/cluster/support/kubewarden.bash

# As with the controller, a policy that was active stays so, and only its condition tells of a failure.
reconcile_and_report() {
  local status='{"conditions": [{"type": "PolicyUniquelyReachable", "status": "False"}]}' policy
  if reconcile; then
    status='{"policyStatus": "active", "conditions": [{"type": "PolicyUniquelyReachable", "status": "True"}]}'
  fi
  status=$(jq '.conditions[] += {reason: "Reconciled", message: "", lastTransitionTime: (now | todate)}' <<<"$status")
  for policy in $(kubectl get clusteradmissionpolicies -o name); do
    kubectl patch "$policy" --subresource status --type merge -p "{\"status\": $status}"
  done
  roll_out_the_server
}

# The server runs beside the cluster. This Deployment has its name, and a new pod that is ready if the
# server is. A rollout that cannot end is given up after seconds, where a real one takes minutes.
roll_out_the_server() {
  local deadline=5
  ! server_is_running || deadline=600
  pod "$public" | jq --argjson port "$first_readiness_port" --arg version "$RANDOM" '
    .metadata = {name: "policy-server-pod-credentials", labels: {"kubewarden/policy-server": "pod-credentials"}}
    | .spec.containers[0] += {
      env: [{name: "VERSION", value: $version}],
      readinessProbe: {httpGet: {host: "127.0.0.1", $port, path: "/readiness"}, periodSeconds: 1}
    }' | as_workload Deployment | jq --argjson deadline $deadline '.spec.progressDeadlineSeconds = $deadline' |
    kubectl -n kubewarden apply -f -
}
