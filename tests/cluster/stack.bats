#!/usr/bin/env bats
# deploy/ with the real policy server, behind the real API server. Run by `make cluster-tests`.

bats_require_minimum_version 1.5.0
# shellcheck source=tests/cluster/stack.bash
source tests/cluster/stack.bash

private=registry.example.com/app:1
public=registry.k8s.io/app:1

has_kubewarden() { command -v kwctl >/dev/null && command -v policy-server >/dev/null; }

setup_file() {
  has_kubewarden || return 0
  prepare_stack
  install_overlay enforce
  eventually is_refused try "$private" absent
}

setup() {
  has_kubewarden || skip "kwctl and policy-server are not both on PATH"
  namespace=test-$BATS_TEST_NUMBER
  kubectl create namespace "$namespace"
  eventually k get serviceaccount default
}

teardown_file() { stop_policy_server; }

k() { kubectl --namespace "${namespace:-default}" "$@"; }
is_refused() { ! "$@"; }
says() { "${@:2}" 2>&1 | grep -F -- "$1"; }
runs() { k wait --for=condition=Ready --timeout=1s pod --all; }

pod() { # IMAGE PULL_SECRET...
  jq -n --arg image "$1" '{
    apiVersion: "v1", kind: "Pod", metadata: {name: "web", labels: {app: "web"}},
    spec: {
      nodeName: "node1", hostNetwork: true, terminationGracePeriodSeconds: 0,
      containers: [{name: "app", $image, imagePullPolicy: "Always"}],
      imagePullSecrets: $ARGS.positional | map({name: .})
    }
  }' --args "${@:2}"
}

deployment() {
  pod "$@" | jq '{
    apiVersion: "apps/v1", kind: "Deployment", metadata: {name: "web"},
    spec: {selector: {matchLabels: .metadata.labels}, template: {metadata, spec}}
  }'
}

try() { pod "$@" | k create --dry-run=server -f -; }

create_login() {
  k create secret docker-registry regcred --docker-server registry.example.com \
    --docker-username puller --docker-password s3cret
}

@test "a rejection reaches the terminal whole" {
  run -1 try $private one two
  for name in one two; do
    [[ $output == *"[pull-secret-missing] Secret \"$name\" does not exist in namespace \"$namespace\". Create it, or list the image under images.public. Run: kubectl -n $namespace create secret docker-registry $name ..."* ]]
  done
}

@test "a warning reaches the terminal whole" {
  create_login
  run -0 try registry.example.com:5000/app:1 regcred
  [ "${lines[0]}" = 'Warning: [pull-secret-unmatched] Secret "regcred" has a login for "registry.example.com", but the image is on "registry.example.com:5000": the port must match. Correct its --docker-server, or list the image under images.public.' ]
}

@test "a repaired pod runs" {
  create_login
  pod $private old regcred | says "[pull-secret-missing] Repaired: " k create -f -
  eventually runs
  [ "$(k get pod web -o jsonpath='{.spec.imagePullSecrets[*].name}')" = regcred ]
}

@test "a Deployment with a repaired pod makes exactly one ReplicaSet" {
  deployment $public old | says "Pods will be repaired" k create -f -
  k rollout status deployment/web --timeout=120s
  # A controller loop makes several a second.
  sleep 3
  [ "$(k get replicasets -o name | wc -l)" = 1 ]
  [ -z "$(k get pods -o jsonpath='{.items[*].spec.imagePullSecrets}')" ]
}

@test "a rejected Deployment's pod heals once the Secret is created" {
  deployment $private regcred | says "Pods will be rejected" k create -f -
  eventually says "[pull-secret-missing]" k get events --field-selector reason=FailedCreate
  [ -z "$(k get pods -o name)" ]
  create_login
  k rollout status deployment/web --timeout=120s
}

@test "a finalizer can be removed from a pod whose Secret is gone" {
  create_login
  pod $private regcred | jq '.metadata.finalizers = ["example.com/hold"]' | k create -f -
  k delete secret regcred
  k delete pod web --wait=false
  eventually is_refused try $private regcred
  k patch pod web --type merge -p '{"metadata": {"finalizers": null}}'
  eventually is_refused k get pod web
}

@test "a volume that a later webhook adds is seen" {
  python3 tests/cluster/injector.py &>"$TEST_CLUSTER/injector.log" 3>&- &
  injector=$!
  policies_of enforce | jq --arg namespace "$namespace" 'map(select(.spec.mutating)
    | .metadata.name = "later-injector" | .url = "https://127.0.0.1:9443/"
    | .spec.namespaceSelector = {matchLabels: {"kubernetes.io/metadata.name": $namespace}})' | register_webhooks
  run eventually says '[secret-missing] Volume "injected" needs Secret "injected-config"' try $public
  kill $injector
  [ "$status" = 0 ]
}

@test "an audit fails a stuck pod, and passes it once it can start" {
  audit() {
    k get pod web -o json | as_request "" | jq '{apiVersion: "admission.k8s.io/v1", kind: "AdmissionReview", request: .}' |
      curl --silent --fail --cacert "$TEST_CLUSTER/tls.crt" --json @- $server/audit/pod-credentials-validate |
      jq --exit-status ".response | $1"
  }
  pod $public | jq '.spec.containers[0].envFrom = [{secretRef: {name: "db"}}]' | k create -f -
  eventually says CreateContainerConfigError k get pod web
  audit '(.allowed | not) and .status.code != 500 and (.status.message | startswith("[secret-missing]"))'
  k create secret generic db
  audit .allowed
}

@test "system namespaces are left out" {
  namespace=kube-system try $private absent
}

@test "without its RBAC the policy calls nothing missing" {
  kubectl delete clusterrolebinding pod-credentials
  eventually try $private absent
  run -0 try $private absent
  kubectl apply -f deploy/base/rbac.yaml
  [[ $output == *"[lookup-failed]"*"verbs: [get] and resources: [secrets]"* && $output != *missing* ]]
  eventually is_refused try $private absent
}

@test "pods are admitted while the policy server is down" {
  stop_policy_server
  try $private absent
}

@test "the first step warns once, and changes nothing" {
  install_overlay base
  run -0 try $private absent
  [[ ${lines[0]} == "Warning: [pull-secret-missing] Would reject: "* ]]
  run -0 try $public old
  [[ ${lines[0]} == *"Would repair: "* && ${#lines[@]} = 2 ]]
}

@test "hardened takes the default account's token, and fails closed" {
  install_overlay hardened
  pod $public | k create -f -
  eventually runs
  [ -z "$(k get pod web -o jsonpath='{.spec.volumes}')" ]
  stop_policy_server
  eventually says "failed calling webhook" try $public
}

@test "deleting the webhooks as the manual says lets pods in again" {
  is_refused try $public
  eval "$(sed -n '/^kubectl delete --ignore-not-found/,/validatingwebhook/p' docs/operating.md)"
  eventually try $public
}

@test "Kubewarden's CRDs accept every overlay" {
  [ -n "${KUBEWARDEN_CRDS:-}" ] || skip "set KUBEWARDEN_CRDS to a folder with Kubewarden's CRDs"
  kubectl apply --server-side -f "$KUBEWARDEN_CRDS"
  kubectl wait --for=condition=Established crd --all
  for overlay in . enforce hardened; do
    run -0 kubectl apply --dry-run=server --validate=strict -k deploy/$overlay
    [ "$(grep -c 'kubewarden.io.* created (server dry run)' <<<"$output")" = 3 ]
  done
}
