#!/usr/bin/env bats
# A slow API server, a hung or crashed policy server, and a drain must not hurt, and must be seen.

bats_require_minimum_version 1.5.0
# shellcheck source=tests/neighbours/support/kubewarden.bash
source tests/neighbours/support/kubewarden.bash

setup_file() {
  has kubewarden || return 0
  start_kubewarden
}

setup() {
  needs kubewarden
  enter_own_namespace
}

own_pods() { kubectl -n kubewarden get pods -l $server_pods=pod-credentials "$@"; }

# The policy server's packets to the API server are dropped for that long, while a healthy pod is created.
is_admitted_after_a_wait_of() { # SECONDS
  local rule name=db-$RANDOM status=0
  rule=(INPUT -s "$(own_pods -o jsonpath='{.items[0].status.podIP}')" -p tcp --dport 6443 -j DROP)
  # The server has never seen this Secret, so its cache cannot answer.
  k create secret generic $name
  iptables -I "${rule[@]}"
  (sleep "$1" && iptables -D "${rule[@]}") 3>&- &
  pod "$public" | jq --arg name $name '.spec.containers[0].envFrom = [{secretRef: {$name}}]' |
    k create --dry-run=server -f - || status=$?
  wait $!
  return $status
}

failed_open() {
  kubectl get --raw /metrics |
    awk '/^apiserver_admission_webhook_fail_open_count.*pod-credentials-/ { sum += $2 } END { print sum + 0 }'
}

@test "in warn, no wait for the API server becomes a denial" {
  install_chart
  for seconds in 2 4 6; do is_admitted_after_a_wait_of $seconds; done
}

@test "nor in enforce, where the pod misses its repair by that wait" {
  install_chart --set mode=enforce,settings.tokens.forbidDefaultAccount=true
  for seconds in 2 5 6 12; do is_admitted_after_a_wait_of $seconds; done
}

@test "a hung server holds a pod for 10 s, and the alert's metric shows it" {
  before=$(failed_open)
  pkill -STOP --exact policy-server
  run k create --dry-run=server --request-timeout 13s -f <(pod "$public")
  pkill -CONT --exact policy-server
  ((status == 0 && $(failed_open) == before + 2))
}

@test "the server has the installed Kubewarden's image and a priority, and its one replica blocks no drain" {
  image=$(kubectl get policyserver default -o jsonpath='{.spec.image}')
  own_pods -o json | jq --exit-status --arg image "$image" '.items | length == 1 and (.[0].spec
    | .containers[0].image == $image and .priority == 1000000 and .affinity.podAntiAffinity != null)'
  eventually kubectl drain node1 --dry-run=server --timeout 2s --delete-emptydir-data --pod-selector $server_pods=pod-credentials
}

@test "a failed pod holds the webhooks back, and status gives the command that frees them" {
  kubectl -n kubewarden patch "$(own_pods -o name)" -p '{"spec": {"activeDeadlineSeconds": 1}}'
  eventually says pod/ own_pods --field-selector status.phase=Failed -o name
  apply_chart --set mode=enforce,settings.tokens.forbidDefaultAccount=true --set "exemptNamespaces={$namespace}"
  run -1 podcreds status --wait 2m
  [[ $output == *"has failed"* ]]
  eventually says "denied the request: [image-invalid]" try Bad
  follow_the_fix "$output"
  settle
  try Bad
}

@test "after a bad upgrade, status says so, the old pod crashes at its next restart, and a rollback recovers" {
  install_chart --set mode=enforce
  old=$(own_pods -o name)
  apply_chart --set "mode=enforce,module=registry://$registry/absent:v1"
  run -1 podcreds status --wait 4m
  [[ $output == *crashes* ]]
  says absent follow_the_fix "$output"
  policies | jq --exit-status 'all(.status.policyStatus == "active")'
  says "denied the request: [image-invalid]" try Bad

  restart_the_old_pod() {
    # Any change makes the kubelet bring the pod's ConfigMap up to date.
    kubectl -n kubewarden annotate --overwrite "$old" synced=$RANDOM
    pkill -KILL --exact policy-server || true
    sleep 2
    kubectl -n kubewarden logs "$old" | grep absent
  }
  eventually restart_the_old_pod
  try Bad

  helm rollback pod-credentials -n kubewarden
  settle
  says "denied the request: [image-invalid]" try Bad
}

@test "on an existing server, the policy has a limit of its own only if the server's is short" {
  own_limits() {
    helm template pod-credentials "$chart" -n kubewarden --dry-run=server --set server.existing.name=default |
      grep --count timeoutEvalSeconds
  }
  [ "$(own_limits)" = 2 ]
  kubectl patch policyserver default --type merge -p '{"spec": {"env": [{"name": "KUBEWARDEN_POLICY_TIMEOUT", "value": "30"}]}}'
  run -1 own_limits
  [ "$output" = 0 ]
}

@test "without a default server, the image is the one beside the controller's" {
  image=$(kubectl get policyserver default -o jsonpath='{.spec.image}')
  says "image: $image" helm template pod-credentials "$chart" -n kubewarden --dry-run=server \
    --set server.existing.name=absent,guardSecrets=true
}
