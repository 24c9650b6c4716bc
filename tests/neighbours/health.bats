#!/usr/bin/env bats
# The health checks of deploy/gitops go red when the server crashes, and green again.

bats_require_minimum_version 1.5.0
# shellcheck source=tests/neighbours/support/controllers.bash
source tests/neighbours/support/controllers.bash

repository=$TEST_CLUSTER/install

setup_file() {
  has kubewarden || return 0
  start_kubewarden
  start flux argocd
}

setup() {
  needs kubewarden
  enter_own_namespace
}

as_json() { kubectl patch --local -o json --type merge -p "$(cat "$1")" -f - <<<'{"apiVersion": "v1", "kind": "Patch"}'; }

# Argo CD and Flux's Kustomizations see no cluster while they render, so they must be given the image.
render() { # HELM_ARGUMENT...
  mkdir -p "$repository"
  helm template pod-credentials "$chart" -f "$values" --set mode=enforce "$@" \
    --set "server.spec.image=$(kubectl get policyserver default -o jsonpath='{.spec.image}')" >"$repository/all.yaml"
}

@test "Flux" {
  needs flux
  deploy() {
    local tag=$RANDOM
    render "$@"
    flux push artifact oci://public.example.com/install:$tag --path "$repository" --source https://example.com --revision main@sha1:0
    jq -n --arg tag $tag '{apiVersion: "source.toolkit.fluxcd.io/v1", kind: "OCIRepository", metadata: {name: "install"},
      spec: {interval: "1h", url: "oci://public.example.com/install", ref: {$tag}}}' | k apply -f -
  }
  readiness() { k get kustomization install -o jsonpath='{range .status.conditions[?(@.type=="Ready")]}{.status} {.message}{end}'; }
  deploy
  as_json deploy/gitops/flux-health-check.yaml | jq '{
    apiVersion: "kustomize.toolkit.fluxcd.io/v1", kind: "Kustomization", metadata: {name: "install"},
    spec: (.spec + {interval: "5s", timeout: "30s", prune: true, sourceRef: {kind: "OCIRepository", name: "install"}})}' | k create -f -
  eventually says "True " readiness
  eventually says "denied the request: [image-invalid]" try Bad

  deploy --set "module=registry://$registry/absent:v1"
  eventually says "False health check failed" readiness
  deploy
  eventually says "True " readiness
  k delete kustomization install --wait=false
  eventually is_gone
}

@test "Argo CD" {
  needs argocd
  # Three minutes would be a long test.
  kubectl -n argocd patch configmap argocd-cm -p "$(sed 's/patience = 180/patience = 20/' deploy/gitops/argocd-health-check.yaml)"
  git() { command git -C "$repository" -c user.name=test -c user.email=test@example.com "$@"; }
  deploy() {
    render "$@"
    git init && git add . && git commit --message change
    jq -n --arg url "file://$repository" --arg revision "$(git rev-parse HEAD)" '{
      apiVersion: "argoproj.io/v1alpha1", kind: "Application", metadata: {name: "install"}, spec: {
        project: "default", source: {repoURL: $url, path: ".", targetRevision: $revision}, syncPolicy: {automated: {}},
        destination: {server: "https://kubernetes.default.svc", namespace: "kubewarden"}}}' | kubectl -n argocd apply -f -
  }
  health() {
    kubectl -n argocd annotate --overwrite application install argocd.argoproj.io/refresh=normal
    sleep 2
    kubectl -n argocd get application install -o jsonpath='{.status.sync.status} {.status.health.status}'
  }
  deploy
  eventually says "Synced Healthy" health
  eventually says "denied the request: [image-invalid]" try Bad

  deploy --set "module=registry://$registry/absent:v1"
  eventually says "Synced Progressing" health
  eventually says "Synced Degraded" health
  deploy
  eventually says "Synced Healthy" health
  kubectl -n argocd delete application install
  kubectl delete -f "$repository/all.yaml" --wait=false
  eventually is_gone
}
