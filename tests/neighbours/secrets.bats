#!/usr/bin/env bats
# The guard of Secrets, with the real policy server behind the real API server.

bats_require_minimum_version 1.5.0
# shellcheck source=tests/neighbours/support/kubewarden.bash
source tests/neighbours/support/kubewarden.bash

value=never-to-be-shown

setup_file() {
  has kubewarden || return 0
  start_kubewarden
  install_chart --set mode=enforce,guardSecrets=true
}

setup() {
  needs kubewarden
  enter_own_namespace
  kubectl label namespace "$namespace" pod-credentials/guard-secrets=true
  eventually is_guarded
}

is_guarded() {
  local before
  before=$(calls_to pod-credentials-guard-secrets)
  k create secret generic probe --dry-run=server
  (($(calls_to pod-credentials-guard-secrets) > before))
}

create_db() { k create secret generic db --from-literal user=shop --from-literal password=$value; }

# It reads the key `password` of the Secret db. Its pods take some seconds to end, as real ones do.
run_web() {
  deployment "$public" | jq '.spec.template.spec |= (.terminationGracePeriodSeconds = 3
    | .containers[0].env = [{name: "P", valueFrom: {secretKeyRef: {name: "db", key: "password"}}}])' | k create -f -
  rolls_out deployment/web
}

db_is_held() { says "denied the request: [secret-in-use]" k delete secret db --dry-run=server; }

give_db_to() { # KIND/NAME
  k get "$1" -o json |
    jq '{metadata: {ownerReferences: [{apiVersion, kind, name: .metadata.name, uid: .metadata.uid, blockOwnerDeletion: true}]}}' |
    k patch secret db --patch-file /dev/stdin
}

@test "deleting a Secret in use warns, and names its users" {
  create_db
  run_web
  eventually says "[secret-in-use]" k delete secret db --dry-run=server
  run -0 k delete secret db
  [[ ${lines[0]} == 'Warning: [secret-in-use] '*'"db"'*web* && $output != *$value* ]]
  fails k get secret db
}

@test "a CronJob's Secrets are guarded between its runs, unless it is suspended" {
  create_db
  create_credential regcred
  k create serviceaccount nightly
  k patch serviceaccount nightly -p '{"imagePullSecrets": [{"name": "regcred"}]}'
  k create cronjob nightly --schedule '0 3 31 2 *' --image "$private" --dry-run=client -o json |
    jq '.spec.jobTemplate.spec.template.spec |= (.serviceAccountName = "nightly"
      | .containers[0].envFrom = [{secretRef: {name: "db"}}])' | k create -f -
  [ -z "$(k get pods -o name)" ]
  for secret in db regcred; do
    eventually says "[secret-in-use]" k delete secret $secret --dry-run=server
    says nightly k delete secret $secret --dry-run=server
  done
  k patch cronjob nightly -p '{"spec": {"suspend": true}}'
  eventually fails says Warning k delete secret db --dry-run=server
}

@test "the guard's server may list pods, and the pods' server may not" {
  as_server pod-credentials-guard -n "$namespace" get pods,cronjobs
  for kind in pods cronjobs; do
    says "cannot list resource \"$kind\"" as_server pod-credentials -n "$namespace" get $kind
  done
}

@test "dropping a used key warns; a rotation, an unused key and an unused Secret are silent" {
  create_db
  run_web
  eventually says "[secret-in-use]" k delete secret db --dry-run=server
  [ "$(k patch secret db -p '{"stringData": {"password": "rotated"}}' 2>&1)" = "secret/db patched" ]
  [ "$(k patch secret db -p '{"data": {"user": null}}' 2>&1)" = "secret/db patched" ]
  run -0 k patch secret db -p '{"data": {"password": null}}'
  [[ ${lines[0]} == 'Warning: [secret-in-use] '* && ${lines[0]} == *'"password"'* && ${lines[0]} == *web* ]]
  k create secret generic unused
  [[ $(k delete secret unused 2>&1) == 'secret "unused" deleted'* ]]
}

@test "a pull Secret with a bad auth warns, and a good one is silent" {
  config=$(jq -n --arg auth $value '{auths: {"registry.example.com": {$auth}}}')
  run -0 k create secret generic bad --type kubernetes.io/dockerconfigjson --from-literal ".dockerconfigjson=$config"
  [[ ${lines[0]} == 'Warning: [pull-secret-faulty] '*auth* && $output != *$value* ]]
  [ "$(create_credential regcred 2>&1)" = "secret/regcred created" ]
}

@test "no value has reached the server's log" {
  run -0 server_log pod-credentials-guard
  [[ $output == *secret-in-use* && $output == *pull-secret-faulty* ]]
  run -1 grep -e $value -e "$(printf %s $value | base64)" -e s3cret <<<"$output"
}

@test "with reject, a Secret cannot be deleted under a StatefulSet's pod that was just admitted" {
  install_chart --set mode=enforce,guardSecrets=true,settings.checks.secret-in-use=reject
  # Nothing schedules these pods, so the test decides when the kubelet sees one.
  start_the_pod() {
    jq -n '{apiVersion: "v1", kind: "Binding", metadata: {name: "web-0"}, target: {name: "node1"}}' |
      k create --raw "/api/v1/namespaces/$namespace/pods/web-0/binding" -f -
  }
  is_admitted() { k get pod web-0 -o json | jq --exit-status '.spec.nodeName == null'; }
  create_db
  pod "$public" | jq 'del(.spec.nodeName) | .spec.schedulerName = "none" | .spec.volumes = [{name: "db", secret: {secretName: "db"}}]
    | .spec.containers[0].volumeMounts = [{name: "db", mountPath: "/db"}]' | as_workload StatefulSet | k create -f -
  eventually is_admitted
  start_the_pod
  eventually runs

  k delete pod web-0
  eventually is_admitted
  run -1 k delete secret db
  [[ $output == *"[secret-in-use]"*web*pod-credentials/allow* ]]
  start_the_pod
  eventually runs
}

@test "with reject, the command in the message overrides it" {
  create_db
  run_web
  eventually db_is_held
  run -1 k delete secret db
  follow_the_fix "$output"
  k delete secret db
}

@test "with reject, a namespace is deleted" {
  create_db
  run_web
  eventually db_is_held
  kubectl delete namespace "$namespace" --timeout=4m
}

@test "with reject, the garbage collector ends, though the Secret's owner is not its user" {
  for cascade in background foreground; do
    create_db
    k get deployment web || run_web
    k create configmap owner
    eventually db_is_held
    give_db_to configmap/owner
    k delete configmap owner --cascade=$cascade --timeout=4m
    eventually fails k get secret db
  done
}

@test "with reject, the garbage collector ends where the owner is the user" {
  for cascade in background foreground; do
    create_db
    run_web
    eventually db_is_held
    give_db_to deployment/web
    k delete deployment web --cascade=$cascade --timeout=4m
    eventually fails k get secret db
  done
}

@test "with reject, a finalizer can be removed from a Secret in use" {
  create_db
  k patch secret db -p '{"metadata": {"finalizers": ["example.com/hold"]}}'
  k delete secret db --wait=false
  run_web
  k patch secret db --type merge -p '{"metadata": {"finalizers": null}}'
  fails k get secret db
}

@test "with reject, Helm replaces a chart's Secret, and uninstalls" {
  helm install app tests/cluster/lived-in/chart -n "$namespace" --wait --timeout 4m
  eventually says "[secret-in-use]" k delete secret app-pull --dry-run=server
  helm upgrade app tests/cluster/lived-in/chart -n "$namespace" --wait --timeout 4m --set secretName=renamed
  # Helm only logs a deletion that fails.
  fails k get secret app-pull
  helm uninstall app -n "$namespace" --wait --timeout 4m
  fails k get secret renamed
}

@test "beside the default server, the guard has its own" {
  # A policy cannot move to another server.
  reinstall_chart --set mode=enforce,guardSecrets=true,server.existing.name=default
  create_db
  run_web
  eventually says "Warning: [secret-in-use]" k delete secret db --dry-run=server
  # Kubewarden's own chart lets the default server list pods, but not CronJobs.
  fails kubectl auth can-i --as system:serviceaccount:kubewarden:policy-server -n "$namespace" list cronjobs
}

@test "without the right to list pods, Secrets are admitted, even when hardened" {
  reinstall_chart --set mode=hardened,guardSecrets=true,settings.checks.secret-in-use=reject
  kubectl patch clusterrole pod-credentials-guard --type json -p '[{"op": "remove", "path": "/rules/0"}]'
  create_db
  # A call that hung would end in a denial, or in an admission with no warning.
  run -0 k delete secret db
  [[ ${lines[0]} == "Warning: [lookup-failed]"*pods* ]]
}

@test "without any of the guard's rights, Secrets are admitted" {
  kubectl delete clusterrolebinding pod-credentials-guard{,-reviews}
  create_db
  run -0 k delete secret db
  [[ ${lines[0]} == "Warning: [lookup-failed]"* ]]
}

@test "with the server down, Secrets are admitted, even when hardened" {
  stop_the_servers
  create_db
  k delete secret db
}
