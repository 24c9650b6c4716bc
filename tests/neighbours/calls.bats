#!/usr/bin/env bats
# What the install asks of the API server: which requests reach a policy, and what a server may do.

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

# Prints the calls that COMMAND causes, as MUTATING/VALIDATING/GUARD.
calls_of() { # COMMAND...
  local phase before=() made=()
  for phase in mutate validate guard-secrets; do before+=("$(calls_to pod-credentials-$phase)"); done
  "$@" >&2 || return
  for phase in mutate validate guard-secrets; do made+=($(($(calls_to pod-credentials-$phase) - before[${#made[@]}]))); done
  echo "${made[0]}/${made[1]}/${made[2]}"
}

create() { k create -f - <<<"$1"; }
create_and_wait() { create "$1" && rolls_out deployment/web; }
restart() { k rollout restart deployment/web && rolls_out deployment/web; }

@test "a rollout costs one call for the Deployment, and one for each pod" {
  install_chart --set mode=enforce
  [ "$(calls_of create_and_wait "$(deployment "$public" | jq '.spec.replicas = 3')")" = 0/4/0 ]
  [ "$(calls_of restart)" = 0/4/0 ]

  kubectl patch clusteradmissionpolicy pod-credentials-{mutate,validate} --type merge -p '{"spec": {"matchConditions": null}}'
  settle
  unfiltered=$(calls_of restart)
  echo "# a rollout of 3 pods, as mutating/validating/guard calls: 0/4/0, and $unfiltered without matchConditions" >&3
  [[ $unfiltered == 3/* && $unfiltered != */4/* ]]
}

@test "an update is sent only if it changes the template" {
  install_chart --set mode=enforce
  create "$(deployment "$public" | jq '.spec.replicas = 0')"
  k create cronjob nightly --schedule '0 3 31 2 *' --image "$public"
  [ "$(calls_of k label deployment/web cronjob/nightly team=shop)" = 0/0/0 ]
  [ "$(calls_of k patch cronjob nightly -p '{"spec": {"suspend": true}}')" = 0/0/0 ]
  [ "$(calls_of k set image --dry-run=server deployment/web cronjob/nightly "*=$private")" = 0/2/0 ]
}

@test "a Job or ReplicaSet is sent unless its owner was judged with its template" {
  install_chart --set mode=enforce
  k create cronjob nightly --schedule '0 3 31 2 *' --image "$public"
  [ "$(calls_of k create job now --dry-run=server --from cronjob/nightly)" = 0/0/0 ]
  [ "$(calls_of k create job now --dry-run=server --image "$public")" = 0/1/0 ]
  of_a_rollout=$(pod "$public" | as_workload ReplicaSet |
    jq '.metadata.ownerReferences = [{apiVersion: "argoproj.io/v1alpha1", kind: "Rollout", name: "web", uid: "1"}]')
  [ "$(calls_of k create --dry-run=server -f - <<<"$of_a_rollout")" = 0/1/0 ]
}

@test "a mirror pod is not sent" {
  install_chart --set mode=enforce
  mirror=$(pod "$public" | jq '.metadata.annotations."kubernetes.io/config.mirror" = "1"')
  [ "$(calls_of create "$mirror")" = 0/0/0 ]
}

@test "the mutating policy gets the pods that it could repair" {
  install_chart --set mode=enforce
  [ "$(calls_of try "$public")" = 0/1/0 ]
  [ "$(calls_of try "$public" old)" = 1/1/0 ]

  install_chart --set-json 'settings.images.private=[{"match": "*", "pullSecret": "regcred"}]'
  [ "$(calls_of try "$public")" = 1/1/0 ]

  install_chart --set settings.tokens.forbidDefaultAccount=true
  k create serviceaccount web
  [ "$(calls_of try "$public")" = 1/1/0 ]
  [ "$(calls_of create "$(pod "$public" | jq '.spec.serviceAccountName = "web"')")" = 0/1/0 ]
}

@test "the guard gets new data and deletions, in labelled namespaces, and never a Helm release" {
  install_chart --set guardSecrets=true
  [ "$(calls_of k create secret generic unguarded)" = 0/0/0 ]
  kubectl label namespace "$namespace" pod-credentials/guard-secrets=true
  is_guarded() { [ "$(calls_of k create secret generic db --dry-run=server)" = 0/0/1 ]; }
  eventually is_guarded
  k create secret generic db
  [ "$(calls_of k label secret db team=shop)" = 0/0/0 ]
  [ "$(calls_of k patch secret db -p '{"stringData": {"password": "a"}}')" = 0/0/1 ]
  [ "$(calls_of k patch secret db -p '{"data": null}')" = 0/0/1 ]
  [ "$(calls_of k delete secret db)" = 0/0/1 ]
  [ "$(calls_of k create secret generic release --type helm.sh/release.v1)" = 0/0/0 ]
  [ "$(calls_of k delete secret release)" = 0/0/0 ]
}

@test "only the guard's account may list, and ask for rights" {
  may() { kubectl auth can-i --as "system:serviceaccount:kubewarden:$1" --all-namespaces "${2% *}" "${2#* }"; }
  rights=({list,watch}" "{pods,cronjobs.batch} "create subjectaccessreviews")
  apply_chart --set guardSecrets=true
  for right in "${rights[@]}"; do
    eventually may pod-credentials-guard "$right"
    fails may pod-credentials "$right"
  done
  for account in pod-credentials{,-guard}; do
    may "$account" "get secrets"
    fails may "$account" "list secrets"
  done
  apply_chart
  for right in "${rights[@]}" "get secrets"; do eventually fails may pod-credentials-guard "$right"; done
}

@test "neither server takes a namespaced policy" {
  apply_chart --set guardSecrets=true
  add_policy() { # SERVER
    jq -n --arg server "$1" '{apiVersion: "policies.kubewarden.io/v1", kind: "AdmissionPolicy", metadata: {name: "mine"},
      spec: {policyServer: $server, module: "registry://registry.example.com/mine:1", mutating: false,
        rules: [{apiGroups: [""], apiVersions: ["v1"], resources: ["pods"], operations: ["CREATE"]}]}}' |
      k create --dry-run=server -f -
  }
  eventually says "takes no namespaced policies" add_policy pod-credentials
  eventually says "takes no namespaced policies" add_policy pod-credentials-guard
  add_policy default
}

@test "Kubewarden's CRDs know every field of every mode" {
  uninstall_chart
  for mode in warn enforce hardened; do
    helm template charts/pod-credentials --set mode=$mode,guardSecrets=true >"$BATS_TEST_TMPDIR/install.yaml"
    run -0 kubectl apply --dry-run=server --validate=strict -f "$BATS_TEST_TMPDIR/install.yaml"
    [ "$(grep -c 'kubewarden.io/.* (server dry run)' <<<"$output")" = 5 ]
  done
}
