# shellcheck shell=bash
# Flux, Argo CD and the other controllers. Each runs as a process beside the cluster, under a
# ServiceAccount of its own, and logs to TEST_CLUSTER/ACCOUNT.log.

# shellcheck source=tests/neighbours/support/kubewarden.bash
source tests/neighbours/support/kubewarden.bash

# Starts those that are available, unless an earlier suite has.
start() { # NEIGHBOUR...
  local neighbour
  for neighbour in "$@"; do
    if has "$neighbour" && is_first "$neighbour"; then
      kubectl create namespace "$neighbour"
      [ ! -d "$NEIGHBOUR_CHARTS/$neighbour" ] || kubectl apply --server-side -f "$NEIGHBOUR_CHARTS/$neighbour"
      kubectl wait --for=condition=Established crd --all
      "start_${neighbour//-/_}"
    fi
  done
}

# For a suite that needs the policy in the mode enforce, with no settings.
start_with_the_policy() { # NEIGHBOUR...
  has kubewarden || return 0
  start_kubewarden
  start "$@"
  install_chart --set mode=enforce
}

run_as() { # NAMESPACE ACCOUNT COMMAND...
  kubectl -n "$1" create serviceaccount "$2"
  kubectl create clusterrolebinding "$2" --clusterrole cluster-admin --serviceaccount "$1:$2"
  kubeconfig_of "$1" "$2" | jq --arg namespace "$1" '.contexts[0].context += {$namespace}' >"$TEST_CLUSTER/$2.kubeconfig"
  KUBECONFIG=$TEST_CLUSTER/$2.kubeconfig in_the_background "$2" "${@:3}"
}

# Bats would wait for a process that keeps any of its files open.
in_the_background() { # NAME COMMAND...
  mkdir -p "$TEST_CLUSTER/$1"
  HOME=$TEST_CLUSTER/$1 TMPDIR=$TEST_CLUSTER/$1 python3 -c '
import subprocess, sys
subprocess.Popen(sys.argv[2:], stdin=subprocess.DEVNULL, stdout=open(sys.argv[1], "w"), stderr=subprocess.STDOUT)' \
    "$TEST_CLUSTER/$1.log" "${@:2}"
}

start_flux() {
  local common=(--metrics-addr 0 --health-addr 0 --concurrent 10)
  mkdir -p "$TEST_CLUSTER/artifacts"
  run_as flux source-controller source-controller "${common[@]}" --storage-path "$TEST_CLUSTER/artifacts" \
    --storage-addr 127.0.0.1:9090 --storage-adv-addr 127.0.0.1:9090
  run_as flux kustomize-controller kustomize-controller "${common[@]}"
  run_as flux helm-controller helm-controller "${common[@]}"
}

start_argocd() {
  kubectl -n argocd create secret generic argocd-secret --from-literal server.secretkey=test
  kubectl -n argocd apply -f - <<END
{apiVersion: v1, kind: ConfigMap, metadata: {name: argocd-cm, labels: {app.kubernetes.io/part-of: argocd}}}
---
apiVersion: argoproj.io/v1alpha1
kind: AppProject
metadata: {name: default}
spec: {sourceRepos: ["*"], destinations: [{server: "*", namespace: "*"}], clusterResourceWhitelist: [{group: "*", kind: "*"}]}
END
  local -x ARGOCD_FAKE_IN_CLUSTER=true ARGOCD_GPG_ENABLED=false
  in_the_background redis redis-server --bind 127.0.0.1 --save ''
  ARGOCD_BINARY_NAME=argocd-repo-server in_the_background argocd-repo-server argocd --address 127.0.0.1 --redis 127.0.0.1:6379
  ARGOCD_BINARY_NAME=argocd-application-controller run_as argocd argocd-application-controller argocd \
    --redis 127.0.0.1:6379 --repo-server 127.0.0.1:8081
}

start_external_secrets() {
  run_as external-secrets external-secrets external-secrets --metrics-addr 0 --live-addr 127.0.0.1:8182 --concurrent 5
  jq -n '{auths: {"registry.example.com": {username: "puller", password: "s3cret"}}} as $docker | {
    apiVersion: "external-secrets.io/v1", kind: "ClusterSecretStore", metadata: {name: "vault"},
    spec: {provider: {fake: {data: [{key: "text", value: "hunter2"}, {key: "docker", value: ($docker | tojson)}]}}}}' |
    kubectl apply -f -
  kubectl wait --for=condition=Ready --timeout 2m clustersecretstore/vault
}

start_argo_workflows() {
  push_program public.example.com/argoexec:1 argoexec /bin/argoexec
  kubectl -n argo-workflows create configmap workflow-controller-configmap --from-literal 'config=metricsConfig: {enabled: false}'
  LEADER_ELECTION_DISABLE=true DEFAULT_REQUEUE_TIME=2s run_as argo-workflows workflow-controller \
    workflow-controller --executor-image public.example.com/argoexec:1
}

# Its webhook sees only namespaces with the label telegraf=on.
start_telegraf_operator() {
  mkdir "$TEST_CLUSTER/classes"
  echo '[[outputs.file]]' >"$TEST_CLUSTER/classes/default"
  run_as telegraf-operator telegraf-operator telegraf-operator --metrics-addr 0 --cert-dir "$TEST_CLUSTER" \
    --telegraf-classes-directory "$TEST_CLUSTER/classes" --telegraf-image "$public"
  jq -n --arg ca "$(base64 -w0 "$TEST_CLUSTER/tls.crt")" '{
    apiVersion: "admissionregistration.k8s.io/v1", kind: "MutatingWebhookConfiguration", metadata: {name: "telegraf-operator"},
    webhooks: [{
      name: "telegraf.influxdata.com", sideEffects: "None", admissionReviewVersions: ["v1"], reinvocationPolicy: "IfNeeded",
      clientConfig: {url: "https://127.0.0.1:9443/mutate-v1-pod", caBundle: $ca},
      namespaceSelector: {matchLabels: {telegraf: "on"}},
      rules: [{apiGroups: [""], apiVersions: ["v1"], resources: ["pods"], operations: ["CREATE", "DELETE"]}]
    }]}' | kubectl create -f -
}
