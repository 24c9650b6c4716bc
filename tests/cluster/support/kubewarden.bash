# shellcheck shell=bash
# Stands in for Kubewarden's controller: `reconcile` turns the cluster's ClusterAdmissionPolicies into
# real webhooks, and a real policy server for each PolicyServer that they name.

# shellcheck source=tests/cluster/support/helpers.bash
source tests/cluster/support/helpers.bash

# Servers are numbered from 0, which judges pods. The number is added to each port.
first_port=8443 first_readiness_port=8081
server=https://127.0.0.1:$first_port
registry=registry.example.com/policies
# kwctl, Helm and the server find the registry's certificate and login here, and leave the user's alone.
export XDG_CONFIG_HOME=$TEST_CLUSTER/config XDG_CACHE_HOME=$TEST_CLUSTER/cache DOCKER_CONFIG=$TEST_CLUSTER/docker
sources=$XDG_CONFIG_HOME/kubewarden/sources.yaml

has_kubewarden() { command -v kwctl >/dev/null && command -v policy-server >/dev/null; }

needs_kubewarden() {
  has_kubewarden && return
  [ -z "${REQUIRE_KUBEWARDEN:-}" ] || { echo "kwctl and policy-server must be on PATH" && return 1; }
  skip "kwctl and policy-server are not both on PATH"
}

trust_the_registries() {
  mkdir -p "$(dirname "$sources")" "$DOCKER_CONFIG"
  jq -n --arg path "$TEST_CLUSTER/tls.crt" '[{type: "Path", $path}] as $authority
    | {source_authorities: {"public.example.com": $authority, "registry.example.com": $authority}}' >"$sources"
  jq -n '{auths: {"registry.example.com": {auth: ("puller:s3cret" | @base64)}}}' >"$DOCKER_CONFIG/config.json"
}

# What Kubewarden's own chart would bring.
install_kubewarden() {
  trust_the_registries
  kubectl create namespace kubewarden
  kubectl -n kubewarden create serviceaccount policy-server
  kubectl apply --server-side -f "${KUBEWARDEN_CRDS:-tests/cluster/support/crds.yaml}"
  kubectl wait --for=condition=Established crd --all
  eventually kubectl apply -f tests/cluster/support/default-server.yaml
}

push_module() { make --silent push-module REGISTRY=$registry; }

apply_chart() { # HELM_ARGUMENT...
  helm upgrade --install pod-credentials charts/pod-credentials -n kubewarden --reset-values "$@" >/dev/null
}

install_chart() { apply_chart "$@" && reconcile; }

policies() { kubectl get clusteradmissionpolicies -o json | jq .items; }

# A JSON list of the PolicyServers that have policies, by their numbers.
servers() {
  policies | jq 'sort_by(.spec.settings.phase == "secrets") | map(.spec.policyServer // "default")
    | reduce .[] as $name ([]; . + ([$name] - .))'
}

# Like the controller, it leaves the webhooks as they were unless the servers run.
reconcile() {
  local name number=0
  stop_policy_server
  for name in $(servers | jq --raw-output '.[]'); do
    policies | jq --arg name "$name" 'map(select((.spec.policyServer // "default") == $name))' |
      as_server_policies | start_policy_server "$name" $number || return
    number=$((number + 1))
  done
  policies | register_webhooks
  # The server's first look-up of a kind is slow. On a busy machine it would outlast the policy's patience.
  deployment "$private" warm-up | kubectl -n default create --dry-run=server -f - &>/dev/null || true
}

# Turns a JSON list of policies into the policy server's own file.
as_server_policies() {
  jq 'map({key: .metadata.name, value: (.spec | {
    "module": .module, allowedToMutate: .mutating, settings, contextAwareResources, timeoutEvalSeconds,
    hostCapabilities: ["*"]
  })}) | from_entries'
}

# The path of a server's files, but for their endings.
files_of_server() { # [NUMBER]
  if ((${1:-0} == 0)); then echo "$TEST_CLUSTER/policy-server"; else echo "$TEST_CLUSTER/policy-server-$1"; fi
}

# Takes that file on standard input. The server has the rights of that PolicyServer's account.
start_policy_server() { # [POLICY_SERVER [NUMBER]]
  local name=${1:-} number=${2:-0} files account
  files=$(files_of_server "$number")
  stop_one_server "$number"
  cat >"$files.yml"
  [ -n "$name" ] || name=$(servers | jq --raw-output '.[0] // "default"')
  account=$(kubectl get policyserver "$name" -o jsonpath='{.spec.serviceAccountName}')
  kubeconfig_of kubewarden "$account" >"$files.kubeconfig"
  (
    cd "$TEST_CLUSTER" || exit
    KUBECONFIG=$files.kubeconfig policy-server --addr 127.0.0.1 --port $((first_port + number)) \
      --readiness-probe-port $((first_readiness_port + number)) \
      --cert-file tls.crt --key-file tls.key --policies "$files.yml" --sources-path "$sources" \
      --docker-config-json-path "$DOCKER_CONFIG" &>>"$files.log" 3>&- &
    echo $! >"$files.pid"
  )
  eventually server_answers_or_has_ended "$number"
  server_is_running "$number" || { tail "$files.log" && return 1; }
}

server_pid() { cat "$(files_of_server "${1:-0}").pid"; }
server_is_running() { [ -e "$(files_of_server "${1:-0}").pid" ] && [ -e "/proc/$(server_pid "${1:-0}")/exe" ]; }

server_answers_or_has_ended() { # [NUMBER]
  curl --silent --cacert "$TEST_CLUSTER/tls.crt" --output /dev/null "https://127.0.0.1:$((first_port + ${1:-0}))" ||
    ! server_is_running "${1:-0}"
}

stop_one_server() { # NUMBER
  server_is_running "$1" || return 0
  kill -KILL "$(server_pid "$1")"
  eventually fails server_is_running "$1"
}

# Stops every server.
stop_policy_server() {
  local number
  for ((number = 0; ; number++)); do
    [ -e "$(files_of_server $number).pid" ] || return 0
    stop_one_server $number
  done
}

# The server runs beside the cluster. This pod has its labels and its log, for `kubectl logs`.
show_server_log() {
  touch "$TEST_CLUSTER/policy-server.log"
  pod "$public" | jq --arg path "$TEST_CLUSTER/policy-server.log" '
    .metadata = {name: "policy-server", labels: {app: "kubewarden-policy-server-pod-credentials"}}
    | .spec.volumes = [{name: "log", hostPath: {$path}}]
    | .spec.containers[0] += {
      command: ["/bin/busybox", "tail", "-n+1", "-f", "/log"], volumeMounts: [{name: "log", mountPath: "/log"}]
    }' | kubectl -n kubewarden create -f -
  namespace=kubewarden eventually runs
}

# Takes a JSON list of policies, or of anything with their fields and a `url`.
as_webhooks() {
  jq --argjson servers "$(servers)" --argjson first_port $first_port --arg prefix "${webhook_prefix:-kw.cap.}" \
    --arg ca "$(base64 -w0 "$TEST_CLUSTER/tls.crt")" '.[]
    | ((.spec.policyServer // "default") as $server | $first_port + ($servers | index($server) // 0)) as $port
    | (if .url then .metadata.name else $prefix + .metadata.name end) as $name | {
    apiVersion: "admissionregistration.k8s.io/v1",
    kind: (if .spec.mutating then "MutatingWebhookConfiguration" else "ValidatingWebhookConfiguration" end),
    metadata: {$name, labels: {"app.kubernetes.io/part-of": "kubewarden"}},
    webhooks: [(.spec | {rules, failurePolicy, matchConditions}) + {
      name: "\($name).kubewarden.admission", sideEffects: "None", admissionReviewVersions: ["v1"],
      namespaceSelector: {matchExpressions: ([{key: "kubernetes.io/metadata.name", operator: "NotIn", values: ["kubewarden"]}]
        + .spec.namespaceSelector.matchExpressions)},
      clientConfig: {url: (.url // "https://127.0.0.1:\($port)/validate/\(.metadata.name)"), caBundle: $ca}
    }]
  }'
}

# Takes such a list, in the place of the webhooks that there were.
register_webhooks() {
  local webhooks
  webhooks=$(as_webhooks)
  kubectl delete mutatingwebhookconfigurations,validatingwebhookconfigurations -l app.kubernetes.io/part-of=kubewarden
  [ -z "$webhooks" ] || kubectl create -f - <<<"$webhooks"
  wait_for_webhooks
}

# The API server learns of webhooks in order. Once it calls a newer one, it knows of all before it.
wait_for_webhooks() {
  local mutating name=marker-$RANDOM
  for mutating in true false; do
    jq -n --arg name $name --arg url $server/validate/$name --argjson mutating $mutating '[{metadata: {$name}, $url, spec: {
      $mutating, failurePolicy: "Fail", matchConditions: [{name: "is-marker", expression: "request.name == \"\($name)\""}],
      rules: [{apiGroups: [""], apiVersions: ["v1"], resources: ["configmaps"], operations: ["CREATE"]}]
    }}]' | as_webhooks >"$TEST_CLUSTER/marker.json"
    kubectl create -f "$TEST_CLUSTER/marker.json" >/dev/null
    eventually fails kubectl create configmap $name --dry-run=server
    kubectl delete -f "$TEST_CLUSTER/marker.json" >/dev/null
    eventually kubectl create configmap $name --dry-run=server
  done
}
