#!/usr/bin/env bats
# With `secret-in-use: reject`, the guard wedges no deploy tool or controller, and still stops the
# Telegraf operator.

bats_require_minimum_version 1.5.0
# shellcheck source=tests/neighbours/support/controllers.bash
source tests/neighbours/support/controllers.bash

setup_file() {
  has kubewarden || return 0
  start_kubewarden
  start external-secrets flux argocd telegraf-operator
  install_chart --set mode=enforce,guardSecrets=true,settings.checks.secret-in-use=reject
}

setup() { needs kubewarden; }

replaces_secrets() { python3 -B tests/neighbours/deploys/trials.py guard "$1"; }

@test "Flux and External Secrets replace Secrets that are in use" { needs flux external-secrets && replaces_secrets flux; }
@test "so does Argo CD" { needs argocd external-secrets && replaces_secrets argocd; }

# The operator deletes a pod's Secret when that pod is deleted, even in a dry run.
run_and_pretend_to_delete() {
  kubectl label namespace "$namespace" telegraf=on
  pod "$public" | jq '.metadata.annotations."telegraf.influxdata.com/class" = "default"' >"$BATS_TEST_TMPDIR/pod.json"
  eventually says telegraf-config k create --dry-run=server -o json -f "$BATS_TEST_TMPDIR/pod.json"
  k create -f "$BATS_TEST_TMPDIR/pod.json"
  eventually k get secret telegraf-config-web
  k delete pod web --dry-run=server
}

@test "unguarded, the Telegraf operator deletes the Secret of a pod that lives on" {
  needs telegraf-operator
  enter_own_namespace
  run_and_pretend_to_delete
  k get pod web
  fails k get secret telegraf-config-web
}

@test "guarded, that Secret stays, and the pod can still be deleted" {
  needs telegraf-operator
  enter_own_namespace
  kubectl label namespace "$namespace" pod-credentials/guard-secrets=true
  run_and_pretend_to_delete
  k get secret telegraf-config-web
  k delete pod web --timeout 1m
}
