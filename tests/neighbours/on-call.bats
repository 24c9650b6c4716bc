#!/usr/bin/env bats
# Workloads break through real controllers, and podcreds leads to the object that a person must change.

bats_require_minimum_version 1.5.0
# shellcheck source=tests/neighbours/support/controllers.bash
source tests/neighbours/support/controllers.bash

setup_file() { start_with_the_policy flux argocd external-secrets argo-workflows telegraf-operator; }

setup() {
  needs kubewarden
  enter_own_namespace
  mkdir "$BATS_TEST_TMPDIR/repository"
  cd "$BATS_TEST_TMPDIR/repository" || return
}

p() { podcreds "$@" -n "$namespace"; }
never_says() { ! says "$@"; }
reader_of() { deployment "$public" | jq --arg name "$1" '.spec.template.spec.containers[0].envFrom = [{secretRef: {$name}}]'; }

external_secret() { # REMOTE_KEY
  jq -n --arg key "$1" '{apiVersion: "external-secrets.io/v1", kind: "ExternalSecret", metadata: {name: "payments"}, spec: {
    secretStoreRef: {kind: "ClusterSecretStore", name: "vault"}, target: {name: "pay"},
    data: [{secretKey: "password", remoteRef: {$key}}]}}'
}

oci_repository() { # NAME PATH TAG
  jq -n --arg name "$1" --arg url "oci://public.example.com/$2" --arg tag "$3" '{
    apiVersion: "source.toolkit.fluxcd.io/v1", kind: "OCIRepository", metadata: {$name}, spec: {interval: "1h", $url, ref: {$tag}}}'
}

# Has Flux apply this folder, as the Kustomization apps.
deploy_with_flux() {
  local tag=$RANDOM
  flux push artifact "oci://public.example.com/$namespace:$tag" --path . --source https://example.com --revision "main@sha1:$tag"
  oci_repository apps "$namespace" $tag | k apply -f -
  jq -n --arg namespace "$namespace" '{apiVersion: "kustomize.toolkit.fluxcd.io/v1", kind: "Kustomization", metadata: {name: "apps"},
    spec: {interval: "1h", prune: true, targetNamespace: $namespace, sourceRef: {kind: "OCIRepository", name: "apps"}}}' | k apply -f -
}

write_chart() { # SECRET
  mkdir -p "$BATS_TEST_TMPDIR/chart/templates"
  echo "{apiVersion: v2, name: $namespace, version: 1.0.0}" >"$BATS_TEST_TMPDIR/chart/Chart.yaml"
  reader_of "$1" >"$BATS_TEST_TMPDIR/chart/templates/web.yaml"
}

@test "a failing ExternalSecret is named, and fixing it where why says starts the pod" {
  needs flux external-secrets
  reader_of pay >web.yaml
  external_secret absent >secret.yaml
  deploy_with_flux
  eventually says "cannot start" p why deploy/web
  for call in "why deploy/web" "why ks/apps" scan "uses secret/pay"; do
    read -ra words <<<"$call"
    eventually says "ExternalSecret $namespace/payments should create the Secret, and reports SecretSyncedError" p "${words[@]}"
    never_says "create secret" p "${words[@]}"
  done
  says "Kustomization $namespace/apps manages it" p why deploy/web
  says "could not get secret data" p why es/payments
  follow_the_fix "$(p why deploy/web)" | grep "absent"

  external_secret text >secret.yaml
  deploy_with_flux
  eventually p why kustomization/apps
}

@test "a Kustomization answers for the workloads of its HelmRelease" {
  needs flux
  write_chart db
  helm package "$BATS_TEST_TMPDIR/chart" -d "$BATS_TEST_TMPDIR"
  helm push "$BATS_TEST_TMPDIR/$namespace-1.0.0.tgz" oci://public.example.com/charts
  oci_repository chart "charts/$namespace" 1.0.0 >source.yaml
  jq -n '{apiVersion: "helm.toolkit.fluxcd.io/v2", kind: "HelmRelease", metadata: {name: "shop"},
    spec: {interval: "1h", chartRef: {kind: "OCIRepository", name: "chart"}}}' >release.yaml
  deploy_with_flux
  for target in deploy/web hr/shop ks/apps; do
    eventually says 'cause  [secret-missing]' p why $target
    says "HelmRelease $namespace/shop manages it" p why $target
  done
}

@test "a Helm release answers for its workloads" {
  write_chart db
  k create secret generic db --from-literal password=x
  helm install shop "$BATS_TEST_TMPDIR/chart" -n "$namespace" --wait
  says "1 of 1 workload is healthy" p why helm/shop
  k delete secret db
  says "would not start again" p why helm/shop
  says "Helm release $namespace/shop manages it" p why deploy/web
}

@test "an Application answers for its workloads" {
  needs argocd
  reader_of db >web.yaml
  git init && git add . && git -c user.name=test -c user.email=test@example.com commit --message first
  jq -n --arg url "file://$PWD" --arg namespace "$namespace" '{
    apiVersion: "argoproj.io/v1alpha1", kind: "Application", metadata: {name: "shop"}, spec: {
      project: "default", source: {repoURL: $url, path: "."}, syncPolicy: {automated: {}},
      destination: {server: "https://kubernetes.default.svc", $namespace}}}' | kubectl -n argocd apply -f -
  eventually says 'cause  [secret-missing]' podcreds why app/shop -n argocd
  says "Application shop manages it" p why deploy/web
  kubectl -n argocd delete application shop
}

@test "a Workflow whose step was refused has that in its status" {
  needs argo-workflows
  k create serviceaccount tokenless
  k patch serviceaccount tokenless -p '{"automountServiceAccountToken": false}'
  for entrypoint in step graph; do
    jq -n --arg entrypoint $entrypoint --arg image "$unlisted" '{
      apiVersion: "argoproj.io/v1alpha1", kind: "Workflow", metadata: {name: $entrypoint}, spec: {
        serviceAccountName: "tokenless", $entrypoint, templates: [
          {name: "graph", dag: {tasks: [{name: "first", template: "step"}]}},
          {name: "step", container: {$image, command: ["true"]}}]}}' | k create -f -
    eventually says "podcreds explain token-missing" p why wf/$entrypoint
  done
  says "there is no workflow/absent" p why workflow/absent
}

@test "a Secret that a webhook added comes again with a new pod" {
  needs telegraf-operator
  kubectl label namespace "$namespace" telegraf=on
  # The pod must not mount its Secret before that is deleted. The operator would drop a scheduling gate.
  kubectl cordon node1
  pod "$public" | as_workload StatefulSet | jq '.spec.template |= (
    .metadata.annotations = {"telegraf.influxdata.com/inputs": "[[inputs.mem]]"} |
    .spec |= {containers, terminationGracePeriodSeconds})' | k create -f -
  eventually k get pod web-0
  k delete secret telegraf-config-web-0
  kubectl uncordon node1
  eventually says "cannot start" p why sts/web
  says "a webhook added it" p why sts/web
  never_says "create secret" p scan
  follow_the_fix "$(p why sts/web)"
  eventually k get secret telegraf-config-web-0
}
