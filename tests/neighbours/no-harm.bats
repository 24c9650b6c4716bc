#!/usr/bin/env bats
# Whatever ran without the policy runs with it enforced: the lived-in cluster, and generated workloads.

bats_require_minimum_version 1.5.0
# shellcheck source=tests/neighbours/support/scaffold.bash
source tests/neighbours/support/scaffold.bash

lived_in_namespaces=(shop pay data tools)
# Not shop/rotated, which does not survive a restart without the policy either.
lived_in_that_run=(shop/{web,cart,report,frontend} pay/cached data/{pg,redis,backup} tools/{watcher,agent})
restartable=deployments,statefulsets,daemonsets
scalable=deployments,statefulsets,replicasets,replicationcontrollers
long_running=$restartable,replicasets,replicationcontrollers,jobs
with_private_images='settings.images={"public": ["public.example.com/*"],
  "private": [{"match": "registry.example.com/*", "pullSecret": "regcred"}]}'

ran=$TEST_CLUSTER/ran
old_pods=$TEST_CLUSTER/old-pods.json

setup_file() {
  has kubewarden || return 0
  start_kubewarden
  tests/cluster/lived-in/create
  enter_namespace generated
  python3 tests/neighbours/support/workloads.py >"$TEST_CLUSTER/workloads.json"
  {
    printf '%s\n' "${lived_in_that_run[@]}"
    jq --raw-output '.items[].metadata | select(.labels.runs) | "generated/\(.name)"' "$TEST_CLUSTER/workloads.json"
  } | sort >"$ran"
}

setup() {
  needs kubewarden
  namespace=generated
}

# NAMESPACE/NAME of the workloads that ran.
that_ran() { # KINDS
  kubectl get "$1" -A -o json | jq --raw-output '.items[].metadata | "\(.namespace)/\(.name)"' | sort | comm -12 - "$ran"
}

# NAMESPACE/NAME of the workloads with a pod that is not among the old ones.
with_a_new_pod() { # JQ_CONDITION
  kubectl get pods -A -o json | jq --raw-output --slurpfile old "$old_pods" ".items[]
    | select((.metadata.uid | IN(\$old[0][]) | not) and ($1)) | .metadata | .namespace + \"/\" + .labels.app" | sort -u
}

is_running='.status.phase == "Succeeded" or any(.status.conditions[]?; .type == "Ready" and .status == "True")'

# Prints those that have none. It pauses, as a list of all pods takes time from the kubelet.
all_have_a_new_pod() { # WORKLOADS JQ_CONDITION
  sleep 2
  ! with_a_new_pod "$2" | comm -13 - <(echo "$1") | grep .
}

# Every workload of KINDS that ran must get a new pod while the late Secrets are absent, and then run.
survive() { # KINDS COMMAND...
  local started=$SECONDS workloads
  k delete secret --ignore-not-found late-credentials late-values
  kubectl get pods -A -o json | jq '[.items[].metadata.uid]' >"$old_pods"
  "${@:2}" >/dev/null
  workloads=$(that_ran "$1")
  [ -n "$workloads" ]
  eventually all_have_a_new_pod "$workloads" true
  create_credential late-credentials
  k create secret generic late-values
  eventually all_have_a_new_pod "$workloads" "$is_running"
  echo "# $2: $(wc -l <<<"$workloads") workloads run again after $((SECONDS - started)) s" >&3
}

in_each_namespace() {
  local namespace
  for namespace in generated "${lived_in_namespaces[@]}"; do "$@"; done
}

start() {
  for lived_in in "${lived_in_namespaces[@]}"; do kubectl -n "$lived_in" delete pods --all --wait=false; done
  k create -f "$TEST_CLUSTER/workloads.json"
  run_cronjobs
}

evict() {
  # The only node is drained of all but Kubewarden, which would be down otherwise.
  kubectl drain node1 --force --ignore-daemonsets --pod-selector 'app.kubernetes.io/part-of!=kubewarden' 2>&1
  kubectl uncordon node1
  # A drain leaves the pods of DaemonSets.
  kubectl delete pods -A --wait=false -l 'pod-template-generation'
}

scale_to() { # REPLICAS
  local workloads
  mapfile -t workloads < <(k get $scalable -o json |
    jq --raw-output '.items[] | select(.metadata.ownerReferences | not) | "\(.kind)/\(.metadata.name)"')
  k scale --replicas "$1" "${workloads[@]}"
}

# shop/frontend has two replicas already.
scale_up() {
  in_each_namespace scale_to 2
  kubectl -n shop scale --replicas 3 deployment/frontend
}

restart() { in_each_namespace k rollout restart $restartable; }

run_cronjobs() {
  kubectl get cronjobs -A -o json | jq --raw-output '.items[].metadata | select(.namespace != "kubewarden") | "\(.namespace) \(.name)"' |
    while read -r home name; do kubectl -n "$home" create job "$name-$RANDOM" --from "cronjob/$name"; done
}

restart_and_run_cronjobs() { restart && run_cronjobs; }

restart_evict_and_run_cronjobs() { restart && evict && run_cronjobs; }

survive_each_in_turn() {
  survive $long_running evict
  survive $scalable scale_up
  in_each_namespace scale_to 1
  survive $restartable,cronjobs restart_and_run_cronjobs
}

with_no_pod_refused() { # COMMAND...
  local log_lines
  log_lines=$(server_log "${server:-}" | wc -l)
  "$@"
  run -1 says "denied the request: [" kubectl get events -A --field-selector reason=FailedCreate
  # The policy saw those pods, and their faults.
  (($(server_log "${server:-}" | tail -n "+$log_lines" | grep -c '"namespace":"generated"') >= 100))
}

chart_installs_and_upgrades() {
  enter_namespace "chart-$BATS_TEST_NUMBER"
  helm install app tests/cluster/lived-in/chart -n "$namespace" --wait --timeout 4m
  helm upgrade app tests/cluster/lived-in/chart -n "$namespace" --wait --timeout 4m --set secretName=renamed
  [ "$(k get deployment app -o jsonpath='{.spec.template.spec.imagePullSecrets[0].name} {.status.updatedReplicas}')" = "renamed 1" ]
}

# As Flux does it: a dry run of the whole batch, which stores nothing, and then the batch.
workload_may_come_before_its_secret() {
  enter_namespace "batch-$BATS_TEST_NUMBER"
  local batch
  batch=$(
    deployment "$private" comes-after | jq '.spec.template.spec.containers[0].envFrom = [{secretRef: {name: "db"}}]'
    k create secret docker-registry comes-after --docker-server registry.example.com \
      --docker-username puller --docker-password s3cret --dry-run=client -o json
    k create secret generic db --dry-run=client -o json
  )
  k apply --server-side --dry-run=server -f - <<<"$batch"
  k apply --server-side -f - <<<"$batch"
  rolls_out deployment/web
}

@test "without the policy, exactly the expected workloads run" {
  survive $long_running,cronjobs start
  [ "$(that_ran $long_running,cronjobs)" = "$(cat "$ran")" ]
  [ "$(with_a_new_pod "$is_running" | grep ^generated/)" = "$(grep ^generated/ "$ran")" ]
  chart_installs_and_upgrades
}

@test "with no settings, they survive an eviction, scaling and a restart, and the CronJobs run" {
  install_chart --set mode=enforce
  with_no_pod_refused survive_each_in_turn
}

@test "with no settings, a chart installs and upgrades, and a workload may come before its Secret" {
  chart_installs_and_upgrades
  workload_may_come_before_its_secret
}

@test "with images.private, they survive all that too" {
  install_chart --set mode=enforce --set-json "$with_private_images"
  with_no_pod_refused survive_each_in_turn
}

@test "with images.private, so do the chart and the workload" {
  chart_installs_and_upgrades
  workload_may_come_before_its_secret
}

# One round will do: scaling asks for the same pods as an eviction.
@test "scaffolded, they survive a restart and an eviction, and the CronJobs run" {
  install_scaffolded
  server=default with_no_pod_refused survive $long_running,cronjobs restart_evict_and_run_cronjobs
}

@test "scaffolded, so do the chart and the workload" {
  chart_installs_and_upgrades
  workload_may_come_before_its_secret
}
