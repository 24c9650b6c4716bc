# shellcheck shell=bash
# What the suites have in common. `k` is kubectl in the test's own namespace.

: "${TEST_CLUSTER:?run this inside scripts/cluster}"
export private=registry.example.com/app:1
# Known to be public without any setting, and not known to be.
export public=registry.k8s.io/app:1 unlisted=public.example.com/app:1

eventually() {
  local deadline=$((SECONDS + 240))
  while ((SECONDS < deadline)); do
    "$@" &>/dev/null && return
    sleep 0.3
  done
  "$@"
}

k() { kubectl --namespace "${namespace:-default}" "$@"; }
fails() { ! "$@"; }
runs() { k wait --for=condition=Ready --timeout=1s pod --all; }

says() { # TEXT COMMAND...
  local said
  said=$("${@:2}" 2>&1) || true
  echo "$said"
  [[ $said == *"$1"* ]]
}

enter_namespace() { # NAME
  namespace=$1
  kubectl create namespace "$namespace"
  eventually k get serviceaccount default
}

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

# Makes the pod on standard input the template of a workload.
as_workload() { # KIND
  jq --arg kind "$1" '{
    apiVersion: "apps/v1", $kind, metadata: {name: .metadata.name},
    spec: {selector: {matchLabels: .metadata.labels}, template: {metadata: {labels: .metadata.labels}, spec}}
  }'
}

deployment() { pod "$@" | as_workload Deployment; }
try() { pod "$@" | k create --dry-run=server -f -; }
rolls_out() { k rollout status --timeout=4m "$1"; }

create_credential() { # NAME
  k create secret docker-registry "$1" --docker-server registry.example.com \
    --docker-username puller --docker-password s3cret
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

# How often the API server has called the webhooks whose names match, answered or not.
calls_to() { # PATTERN
  kubectl get --raw /metrics |
    awk "/^apiserver_admission_webhook_admission_duration_seconds_count.*$1/ { sum += \$2 } END { print sum + 0 }"
}

# Runs the first command in a message, with its capitalised placeholders filled in.
follow_the_fix() { # MESSAGE [PLACEHOLDER=VALUE]...
  local command filling
  command=$(grep --only-matching --max-count 1 'kubectl .*' <<<"$1")
  for filling in "${@:2}"; do command=${command//${filling%%=*}/${filling#*=}}; done
  echo "$command"
  bash -e -c "$command"
}
