# shellcheck shell=bash
# Does inside scripts/cluster what Kubewarden's controller would do with deploy/.

: "${TEST_CLUSTER:?run this inside scripts/cluster}"
server=https://127.0.0.1:8443

eventually() {
  for _ in $(seq 240); do
    "$@" &>/dev/null && return
    sleep 0.5
  done
  "$@"
}

# Wraps the pod on standard input in an admission request. The audit scanner has no USER.
as_request() { # USER
  jq --arg user "$1" '{
    uid: "0", operation: "CREATE", name: .metadata.name, namespace: .metadata.namespace,
    kind: {group: "", version: "v1", kind: "Pod"}, resource: {group: "", version: "v1", resource: "pods"},
    userInfo: (if $user == "" then {} else {username: $user} end), object: .
  }'
}

kubeconfig_of() { # NAMESPACE ACCOUNT
  kubectl config view --raw -o json |
    jq --arg token "$(kubectl -n "$1" create token "$2")" '.users[0].user = {$token}'
}

trust_the_registry() {
  jq -n --arg path "$TEST_CLUSTER/tls.crt" \
    '{source_authorities: {"public.example.com": [{type: "Path", $path}]}}' >"$TEST_CLUSTER/sources.yml"
}

# Pushes the module, and applies the RBAC.
prepare_stack() {
  trust_the_registry
  make --silent push REGISTRY=public.example.com/policies PUSH_FLAGS="--sources-path $TEST_CLUSTER/sources.yml"
  kubectl create namespace kubewarden
  kubectl apply -f deploy/base/rbac.yaml
  kubeconfig_of kubewarden pod-credentials >"$TEST_CLUSTER/policy-server.kubeconfig"
}

# An overlay's policies, as a JSON list.
policies_of() { # OVERLAY
  kubectl kustomize "deploy/$1" | kubectl label --local -f - rendered=true -o json |
    jq --slurp 'map(select(.kind == "ClusterAdmissionPolicy"))'
}

# Turns that list into the policy server's own file.
as_server_policies() {
  jq 'map({key: .metadata.name, value: (.spec | {
    module: (.module | sub("registry.example.com"; "public.example.com")), allowedToMutate: .mutating,
    settings, contextAwareResources, timeoutEvalSeconds, hostCapabilities: ["*"]
  })}) | from_entries'
}

# Takes that file on standard input.
start_policy_server() {
  stop_policy_server
  cat >"$TEST_CLUSTER/policies.yml"
  (
    cd "$TEST_CLUSTER" || exit
    KUBECONFIG=policy-server.kubeconfig policy-server --addr 127.0.0.1 --port "${server##*:}" \
      --cert-file tls.crt --key-file tls.key --policies policies.yml --sources-path sources.yml \
      &>>policy-server.log 3>&- &
    echo $! >policy-server.pid
  )
  eventually curl --silent --show-error --cacert "$TEST_CLUSTER/tls.crt" --output /dev/null $server
}

stop_policy_server() {
  pkill -KILL --exact policy-server || return 0
  eventually test ! -e "/proc/$(cat "$TEST_CLUSTER/policy-server.pid")/exe"
}

# Takes a JSON list of policies, or of anything with their fields and a `url`.
register_webhooks() {
  jq --arg server $server --arg ca "$(base64 -w0 "$TEST_CLUSTER/tls.crt")" '.[] | {
    apiVersion: "admissionregistration.k8s.io/v1",
    kind: (if .spec.mutating then "MutatingWebhookConfiguration" else "ValidatingWebhookConfiguration" end),
    metadata: {name: (if .url then .metadata.name else "clusterwide-\(.metadata.name)" end)},
    webhooks: [(.spec | {rules, failurePolicy, namespaceSelector}) + {
      name: "\(.metadata.name).kubewarden.admission", sideEffects: "None", admissionReviewVersions: ["v1"],
      clientConfig: {url: (.url // "\($server)/validate/\(.metadata.name)"), caBundle: $ca}
    }]
  }' | kubectl apply -f -
}

install_overlay() { # OVERLAY
  policies_of "$1" | as_server_policies | start_policy_server
  policies_of "$1" | register_webhooks
}
