#!/usr/bin/env bats
# With no settings, Argo Workflows runs what would work, and a refusal names fixes that work.

bats_require_minimum_version 1.5.0
# shellcheck source=tests/neighbours/support/controllers.bash
source tests/neighbours/support/controllers.bash

setup_file() { start_with_the_policy argo-workflows; }

setup() {
  needs kubewarden argo-workflows
  enter_own_namespace
  k create role executor --verb create,patch --resource workflowtaskresults.argoproj.io
  k create rolebinding executor --role executor --group "system:serviceaccounts:$namespace"
  for account in executor tokenless; do k create serviceaccount $account; done
  k patch serviceaccount tokenless -p '{"automountServiceAccountToken": false}'
}

submit() { # NAME JQ_SPEC
  jq -n --arg name "$1" --arg image "$unlisted" '{
    apiVersion: "argoproj.io/v1alpha1", kind: "Workflow", metadata: {$name}, spec: ({
      serviceAccountName: "tokenless", entrypoint: "main",
      templates: [{name: "main", container: {$image, command: ["sh", "-c", "true"]}}]
    } + '"$2"')}' | k create -f -
}

ends_in() { # PHASE NAME
  eventually says true k get workflow "$2" -o jsonpath='{.metadata.labels.workflows\.argoproj\.io/completed}'
  says "$1: " k get workflow "$2" -o jsonpath='{.status.phase}: {.status.message}'
}

create_token_secret() { # NAME ACCOUNT
  jq -n --arg name "$1" --arg account "$2" '{apiVersion: "v1", kind: "Secret", type: "kubernetes.io/service-account-token",
    metadata: {$name, annotations: {"kubernetes.io/service-account.name": $account}}}' | k create -f -
}

@test "workflows that would work do" {
  kubeconfig_of "$namespace" executor | jq --arg namespace "$namespace" '
    .clusters[0].cluster.server = "https://kubernetes.default.svc" | .contexts[0].context += {$namespace}' |
    k create secret generic access --from-file config=/dev/stdin
  submit plain '{serviceAccountName: "executor"}'
  submit stale-pull-secret '{serviceAccountName: "executor", imagePullSecrets: [{name: "gone"}]}'
  submit token-by-patch '{podSpecPatch: ({automountServiceAccountToken: true} | tojson)}'
  # shellcheck disable=SC2016 # jq's variable
  submit by-kubeconfig '{podSpecPatch: (
    {env: [{name: "KUBECONFIG", value: "/access/config"}], volumeMounts: [{name: "access", mountPath: "/access"}]} as $access
    | {volumes: [{name: "access", secret: {secretName: "access"}}],
      initContainers: [{name: "init"} + $access], containers: [{name: "wait"} + $access]} | tojson)}'
  for name in plain stale-pull-secret token-by-patch by-kubeconfig; do ends_in Succeeded $name; done
}

@test "an executor without a token is refused, and fails without the policy too" {
  submit refused '{}'
  run -0 ends_in Error refused
  [[ $output == *"[token-missing]"*'true on ServiceAccount "tokenless"'*executor.serviceAccountName*ACCOUNT.service-account-token* ]]

  kubectl label namespace "$namespace" pod-credentials/exempt=true
  eventually try Bad
  submit unjudged '{}'
  run -0 ends_in Error unjudged
  [[ $output != *denied* ]]
}

@test "both fixes that the refusal names work" {
  create_token_secret executor.service-account-token executor
  submit other-account '{executor: {serviceAccountName: "executor"}}'
  ends_in Succeeded other-account
  k patch serviceaccount tokenless -p '{"automountServiceAccountToken": true}'
  submit same-account '{}'
  ends_in Succeeded same-account
}

@test "a step waits for its executor's token Secret, which the warning describes" {
  submit late '{automountServiceAccountToken: false, executor: {serviceAccountName: "executor"}}'
  eventually k get pod late
  grep 'token-secret-invalid.*executor.service-account-token.*service-account.name: .*executor' "$TEST_CLUSTER/workflow-controller.log"
  create_token_secret executor.service-account-token executor
  ends_in Succeeded late
}
