#!/usr/bin/env bats
# An install that is limited to some namespaces, with the real policy servers behind the real API server.

bats_require_minimum_version 1.5.0
# shellcheck source=tests/neighbours/support/kubewarden.bash
source tests/neighbours/support/kubewarden.bash

# Under hardened, a look-up that the server may not make would refuse the pod.
limited=(--set 'mode=hardened,guardSecrets=true,exemptNamespaces={paused}' --set-json 'namespaces=["shop", "123", "paused"]')

setup_file() {
  has kubewarden || return 0
  start_kubewarden
  for name in shop 123 paused other; do
    enter_namespace $name
    kubectl label namespace $name pod-credentials/guard-secrets=true
    k create secret generic db
  done
  kubectl -n kube-system create secret generic db
  install_chart "${limited[@]}"
}

setup() { needs kubewarden; }

reading() { pod "$public" | jq --arg name "$1" '.spec.containers[0].envFrom = [{secretRef: {$name}}]'; }
try_reading() { reading "$1" | k create --dry-run=server -f -; }

@test "a listed namespace is judged by its Secrets" {
  for namespace in shop 123; do
    eventually try_reading db
    says "denied the request: [secret-missing]" try_reading absent
  done
}

@test "another namespace is not judged, nor a listed one that is exempt" {
  for namespace in other paused; do
    [ "$(try_reading absent 2>&1)" = "pod/web created (server dry run)" ]
  done
}

@test "the label guards only a listed namespace" {
  for namespace in shop other; do reading db | k create -f -; done
  namespace=shop eventually says "Warning: [secret-in-use]" k delete secret db --dry-run=server
  run -0 kubectl -n other delete secret db --dry-run=server
  [[ $output != *Warning* ]]
}

@test "the servers can read Secrets and accounts in the listed namespaces alone" {
  for account in pod-credentials{,-guard}; do
    as_server "$account" -n shop get secret/db serviceaccount/default
    for namespace in kube-system other; do
      says 'cannot get resource "secrets"' as_server "$account" -n $namespace get secret db
      says 'cannot get resource "serviceaccounts"' as_server "$account" -n $namespace get serviceaccount default
    done
  done
  as_server pod-credentials-guard get namespace shop
  says 'cannot list resource "pods"' as_server pod-credentials-guard -n kube-system get pods
}

@test "a namespace that does not exist fails the upgrade by name, and passes once it does" {
  more=("${limited[@]}" --set-json 'namespaces=["shop", "123", "paused", "later"]')
  run -1 apply_chart "${more[@]}"
  [[ $output == *'namespaces "later" not found'* ]]
  enter_namespace later
  install_chart "${more[@]}"
  eventually says "denied the request: [secret-missing]" try_reading absent
}
