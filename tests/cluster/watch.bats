#!/usr/bin/env bats
# `podcreds watch` from its image and its chart, with a real Prometheus that has the chart's alerts.
# The tests run in order: each finds the watcher that the one before it left.

bats_require_minimum_version 1.5.0
# shellcheck source=tests/cluster/support/watcher.bash
source tests/cluster/support/watcher.bash
# shellcheck source=tests/cluster/support/prometheus.bash
source tests/cluster/support/prometheus.bash

setup_file() {
  [ -x "$static_program" ] || { echo "$static_program is missing: make cluster-tests links it" && return 1; }
  publish
  rendered --set serviceMonitor.enabled=true,prometheusRule.enabled=true | start_prometheus $watcher
  start_forwarder
  kubectl create namespace podcreds
}

# Bats waits for whatever it has started.
teardown_file() {
  stop_prometheus
  stop_forwarder
}

setup() { enter_namespace "test-$BATS_TEST_NUMBER"; }

teardown() {
  # Bats shows this only for a test that failed.
  kubectl -n podcreds logs deployment/podcreds --tail 20 || true
  k delete deployments --all
}

create_database_secret() { k create secret generic database --from-literal password=s3cret; }

run_a_reader_of_the_secret() {
  create_database_secret
  pod "$public" | jq '.spec.containers[0].envFrom = [{secretRef: {name: "database"}}]' | as_workload Deployment | k create -f -
  rolls_out deployment/web
}

# It has no pod, so the kubelet sends nothing to the registry.
create_idle_puller() { # NAME USER PASSWORD
  k create secret docker-registry "$1" --docker-server registry.example.com --docker-username "$2" --docker-password "$3"
  deployment "$private" "$1" | jq --arg name "$1" '.metadata.name = $name | .spec.replicas = 0' | k create -f -
}

is_doomed() { has_series podcreds_credential_fault "namespace=$namespace" kind=Deployment name=web state=doomed; }
results() { metrics | grep -E '^podcreds_(finding|workloads|credential_fault|last_success)' | sort; }
in_registry_log() { grep --count "$1" "$TEST_CLUSTER/registry-127.0.0.1:443.log"; }

@test "before the watcher is installed, an alert says that it is absent" {
  eventually fires PodcredsWatchAbsent
  install_watcher
  eventually is_silent PodcredsWatchAbsent
}

@test "a deleted Secret fires an alert that names its reader and the next command, until it is back" {
  run_a_reader_of_the_secret
  eventually has_series podcreds_workloads "namespace=$namespace" state=running
  is_silent PodcredsWorkloadDoomed

  k delete secret database
  eventually fires PodcredsWorkloadDoomed
  alerts PodcredsWorkloadDoomed | jq --exit-status --arg namespace "$namespace" \
    'map(.labels | [.namespace, .kind, .name]) == [[$namespace, "Deployment", "web"]]'
  read -ra command < <(alerts PodcredsWorkloadDoomed | jq --raw-output '.[0].annotations.description | sub(".*Run: podcreds "; "")')
  says '[secret-missing] Container "app" needs Secret "database"' "$static_program" "${command[@]}"

  create_database_secret
  eventually is_silent PodcredsWorkloadDoomed
}

@test "a pod that cannot start for want of its Secret fires the other alert" {
  pod "$public" | jq '.spec.containers[0].envFrom = [{secretRef: {name: "absent"}}]' | as_workload Deployment | k create -f -
  eventually fires PodcredsWorkloadBroken
  alerts PodcredsWorkloadBroken | jq --exit-status 'map(.labels.name) == ["web"]'
}

@test "credentials with two hours left fire an alert" {
  claims=$(jq -n --join-output '{exp: (now + 7200 | floor)} | tojson' | basenc --base64url --wrap 0)
  create_idle_puller short-lived robot "e30.$claims.signature"
  eventually fires PodcredsLoginExpiring
  alerts PodcredsLoginExpiring | jq --exit-status 'map(.labels | [.secret, .registry]) == [["short-lived", "registry.example.com"]]'
}

@test "while the API server is away, the results stay, the watcher is healthy, and an alert says so" {
  run_a_reader_of_the_secret
  k delete secret database
  eventually is_doomed
  is_silent PodcredsWatchFailing

  stop_forwarder
  eventually exceeds podcreds_errors 0
  before=$(results)
  eventually fires PodcredsWatchFailing
  wait_for_rounds 2
  [ "$(results)" = "$before" ]
  is_doomed
  is_healthy

  start_forwarder
  eventually is_silent PodcredsWatchFailing
}

# The image has no C library and no nsswitch.conf, so this also shows that it resolves a host's name.
@test "a wrong password that two Secrets hold is sent ever more seldom" {
  create_idle_puller first intern wrong
  create_idle_puller second intern wrong
  create_idle_puller right puller s3cret
  install_watcher --set 'pull.enabled=true,pull.interval=200ms,pull.registries={registry.example.com}'
  wait_for_rounds 11

  # It is sent in rounds 1, 3, 7, 15 and so on.
  sent=$(in_registry_log 'error authenticating user.*intern')
  ((sent >= 3 && 2 ** sent - 2 <= $(metric podcreds_rounds_total)))
  (($(in_registry_log '/manifests/1 HTTP/[0-9.]*" 200 .*podcreds') >= 10))
  for name in first second; do has_series podcreds_finding "name=$name" check=pull-denied; done
  fails has_series podcreds_finding name=right
}

@test "memory is level over 200 rounds" {
  run_a_reader_of_the_secret
  create_idle_puller idle puller s3cret
  install_watcher --set interval=10ms
  wait_for_rounds 100
  resident=$(resident_kib)
  wait_for_rounds 200
  resident_after=$(resident_kib)
  echo "# resident, in KiB: $resident to $resident_after" >&3
  [ "$(metric podcreds_errors)" = 0 ]
  ((resident_after - resident < 8192))
}

@test "with no settings, it takes those of the installed policy" {
  kubectl create -f - <<END
{apiVersion: apiextensions.k8s.io/v1, kind: CustomResourceDefinition, metadata: {name: clusteradmissionpolicies.policies.kubewarden.io},
 spec: {group: policies.kubewarden.io, scope: Cluster, names: {kind: ClusterAdmissionPolicy, plural: clusteradmissionpolicies}, versions: [
   {name: v1, served: true, storage: true, schema: {openAPIV3Schema: {type: object, x-kubernetes-preserve-unknown-fields: true}}}]}}
END
  kubectl wait --for=condition=Established crd --all
  helm template charts/pod-credentials --set mode=enforce,server.existing.name=default,settings.checks.secret-missing=reject |
    kubectl annotate --local -f - rendered=true -o json | jq 'select(.kind == "ClusterAdmissionPolicy")' | kubectl create -f -
  run_a_reader_of_the_secret
  k delete secret database
  eventually has_series podcreds_finding name=web check=secret-missing level=reject
  kubectl delete crd clusteradmissionpolicies.policies.kubewarden.io
}

@test "a StatefulSet's revision below its partition counts" {
  create_database_secret
  pod "$public" | jq '.spec.containers[0].envFrom = [{secretRef: {name: "database"}}]' | as_workload StatefulSet | k create -f -
  rolls_out statefulset/web
  k patch statefulset web --type json -p '[{"op": "remove", "path": "/spec/template/spec/containers/0/envFrom"},
    {"op": "add", "path": "/spec/updateStrategy/rollingUpdate/partition", "value": 1}]'
  k delete secret database
  eventually has_series podcreds_credential_fault kind=StatefulSet state=doomed subject=database
  k delete statefulset web
}

@test "the image has the licence notices of what it links" {
  skopeo copy --quiet --insecure-policy "docker://$published/podcreds-cli:v$("$static_program" --version | cut -d' ' -f2)" "dir:$BATS_TEST_TMPDIR/image"
  tar -tf "$BATS_TEST_TMPDIR/image/$(jq --raw-output '.layers[0].digest | ltrimstr("sha256:")' "$BATS_TEST_TMPDIR/image/manifest.json")" >"$BATS_TEST_TMPDIR/files"
  for notice in glibc/LGPL-2.1 rust/COPYRIGHT podcreds/LICENSE 'ring-.*/LICENSE' 'libmimalloc-sys-.*/mimalloc/LICENSE' crates.tsv; do
    grep "^usr/share/licenses/$notice" "$BATS_TEST_TMPDIR/files"
  done
}

@test "with namespaces and settings, it works with no right elsewhere" {
  run_a_reader_of_the_secret
  install_watcher --set "namespaces={$namespace,default},settings.checks.secret-missing=reject"
  account=system:serviceaccount:podcreds:podcreds
  says yes k auth can-i get secrets --as $account
  says no kubectl auth can-i list pods --all-namespaces --as $account
  says no kubectl auth can-i get secrets -n kube-system --as $account

  k delete secret database
  eventually is_doomed
  has_series podcreds_finding name=web check=secret-missing level=reject
  suggested=$(rendered --set prometheusRule.enabled=true,settings.warnOnly=true | grep --only-matching --max-count 1 'kubectl -n [^"]* -s -')
  says "reject  [secret-missing]" bash -c "${suggested/podcreds why/$static_program scan} -n $namespace"
  [ "$(metric podcreds_errors)" = 0 ]
  fails has_series podcreds_workloads namespace=podcreds
}

@test "its pod is admitted as rendered under the restricted Pod Security Standard" {
  kubectl label namespace "$namespace" pod-security.kubernetes.io/enforce=restricted
  k create serviceaccount podcreds
  as_rendered=$(rendered | jq '.[] | select(.kind == "Deployment").spec.template
    | {apiVersion: "v1", kind: "Pod", metadata: {name: "podcreds"}, spec}')
  eventually says "violates PodSecurity" try "$public"
  k create --dry-run=server -f - <<<"$as_rendered"
  jq --exit-status '.spec.containers[0].securityContext.readOnlyRootFilesystem' <<<"$as_rendered"
}

@test "in all of that it wrote nothing, and used each of its rights" {
  jq --slurp 'map(select(.user.username == "system:serviceaccount:podcreds:podcreds"))' "$TEST_CLUSTER"/audit*.log >"$BATS_TEST_TMPDIR/asked"
  jq --exit-status 'map(.verb) | unique == ["get", "list"]' "$BATS_TEST_TMPDIR/asked"
  rendered | jq --raw-output '.[] | select(.kind == "ClusterRole").rules[] | "\(.verbs[]) \(.resources[])"' |
    sort >"$BATS_TEST_TMPDIR/granted"
  jq --raw-output '.[] | select(.responseStatus.code != 403) | "\(.verb) \(.objectRef.resource)"' "$BATS_TEST_TMPDIR/asked" |
    sort --unique | diff "$BATS_TEST_TMPDIR/granted" -
}
