#!/usr/bin/env bats
# The install with the real policy server, behind the real API server.

bats_require_minimum_version 1.5.0
# shellcheck source=tests/neighbours/support/kubewarden.bash
source tests/neighbours/support/kubewarden.bash

private_images='settings.images.private=[{"match": "registry.example.com/*"}]'
credentials=(HOST=registry.example.com USER=puller PASSWORD=s3cret)

setup_file() {
  has kubewarden || return 0
  start_kubewarden
  install_chart --set mode=enforce --set-json "$private_images"
}

setup() {
  needs kubewarden
  enter_own_namespace
}

running_pods() { k get pods --field-selector status.phase=Running -o jsonpath='{.items[*].metadata.uid}'; }

@test "an update that brings a fault is refused with its fix, while the old pods run" {
  deployment "$public" | k apply -f -
  rolls_out deployment/web
  before=$(running_pods)
  run -1 k patch deployment web -p "$(deployment "$private" regcred)"
  [[ $output == *"denied the request: [pull-secret-"*'"regcred"'* ]]
  [ "$(running_pods)" = "$before" ]
  [ "$(k get replicasets -o name | wc -l)" = 1 ]

  follow_the_fix "$output" "${credentials[@]}"
  [ "$(deployment "$private" regcred | k apply -f - 2>&1)" = "deployment.apps/web configured" ]
  rolls_out deployment/web
}

@test "so is a helm upgrade" {
  app() { helm upgrade --install app tests/cluster/lived-in/chart -n "$namespace" --wait --timeout 4m "$@"; }
  app
  before=$(running_pods)
  # The chart's Secret has no credentials for that host.
  install_chart --set mode=enforce --set-json 'settings.images.private=[{"match": "*registry.example.com/*"}]'
  run -1 app --set image=eu.registry.example.com/app:1
  [[ $output == *"UPGRADE FAILED"*"[pull-secret-required]"*eu.registry.example.com* ]]
  [ "$(running_pods)" = "$before" ]
  app --set image=registry.example.com/team/app:1
}

@test "an update whose pull Secret may come after it is admitted, and says that new pods will not start" {
  deployment "$public" | k apply -f -
  rolls_out deployment/web
  run -0 k apply -f <(deployment "$private" comes-after)
  [[ $output == *"Warning: [pull-secret-missing]"*"Warning: New pods will not start"* ]]
  create_credential comes-after
  rolls_out deployment/web
}

@test "the annotation that a refusal offers lifts it" {
  deployment "$public" | k apply -f -
  rolls_out deployment/web
  run -1 k set serviceaccount deployment/web worker
  k annotate deployment web "$(grep -o 'pod-credentials/allow=[a-z,-]*' <<<"$output")"
  says "because of the annotation" k set serviceaccount deployment/web worker
}

@test "a stale default-token volume is refused, and the pod gets a token once that is removed" {
  stale=$(pod "$public" | jq '.spec.volumes = [{name: "old", secret: {secretName: "default-token-x7k2p"}}]
    | .spec.containers[0].volumeMounts = [{name: "old", mountPath: "/var/run/secrets/kubernetes.io/serviceaccount"}]')
  says "Remove that volume and its mounts" k create -f - <<<"$stale"
  jq 'del(.spec.volumes, .spec.containers[0].volumeMounts)' <<<"$stale" | k create -f -
  eventually runs
  k exec web -- test -s /var/run/secrets/kubernetes.io/serviceaccount/token
}

@test "the command in a message about a Secret, an account or a token fixes it" {
  try_workload() { k apply --dry-run=server -f - <<<"$workload"; }
  is_cured() { # CHECK JQ_FILTER
    workload=$(deployment "$public" | jq ".spec.template.spec |= ($2)")
    run try_workload
    follow_the_fix "$(grep -F "[$1]" <<<"$output")"
    eventually fails says "[$1]" try_workload
    k apply -f - <<<"$workload"
    rolls_out deployment/web
  }
  is_cured secret-missing '.containers[0].env = [{name: "P", valueFrom: {secretKeyRef: {name: "db", key: "password"}}}]'
  is_cured service-account-missing '.serviceAccountName = "web"'
  jq -n '{apiVersion: "v1", kind: "Secret", type: "kubernetes.io/service-account-token", metadata: {
    name: "token", annotations: {"kubernetes.io/service-account.name": "web"},
    labels: {"kubernetes.io/legacy-token-invalid-since": "2026-01-01"}}}' | k create -f -
  is_cured token-secret-invalid '.volumes = [{name: "token", secret: {secretName: "token"}}]
    | .containers[0].volumeMounts = [{name: "token", mountPath: "/token"}]'
}

@test "a warning reaches the terminal whole" {
  create_credential regcred
  run -0 try registry.example.com:5000/app:1 regcred
  [[ ${lines[0]} == 'Warning: [pull-secret-unmatched] '*'the port must match'*'images.public.' ]]
}

@test "a repaired pod runs, and says what was done" {
  pod "$public" old | says "[pull-secret-missing] Repaired: " k create -f -
  eventually runs
  [ -z "$(k get pod web -o jsonpath='{.spec.imagePullSecrets}')" ]
  k describe pod web | grep -A1 pod-credentials/repairs: | grep 'pull-secret-missing.*"old"'
}

@test "a healthy pod leaves no trace" {
  create_credential regcred
  [ "$(pod "$private" regcred | k create -f - 2>&1)" = "pod/web created" ]
  run -1 says pod-credentials k describe pod web
  run -0 server_log
  [[ $output != *"\"namespace\":\"$namespace\""* ]]
  [[ $output == *'"outcome":"repaired"'* ]]
}

@test "a Deployment with a repaired pod makes exactly one ReplicaSet" {
  deployment "$public" old | says "Pods will be repaired" k create -f -
  rolls_out deployment/web
  # A controller loop makes several a second.
  sleep 3
  [ "$(k get replicasets -o name | wc -l)" = 1 ]
  [ -z "$(k get pods -o jsonpath='{.items[*].spec.imagePullSecrets}')" ]
}

@test "a finalizer can be removed from a pod whose Secret is gone" {
  create_credential regcred
  pod "$private" regcred | jq '.metadata.finalizers = ["example.com/hold"]' | k create -f -
  k delete secret regcred
  k delete pod web --wait=false
  eventually says "Would reject" try "$private" regcred
  k patch pod web --type merge -p '{"metadata": {"finalizers": null}}'
  eventually fails k get pod web
}

@test "a volume that a later webhook adds is seen" {
  python3 tests/neighbours/support/injector.py &>"$TEST_CLUSTER/injector.log" 3>&- &
  injector=$!
  # Mutating webhooks are called in the order of their names.
  jq -n --arg namespace "$namespace" --arg ca "$(base64 -w0 "$TEST_CLUSTER/tls.crt")" '{
    apiVersion: "admissionregistration.k8s.io/v1", kind: "MutatingWebhookConfiguration", metadata: {name: "later-injector"},
    webhooks: [{
      name: "injector.example.com", sideEffects: "None", admissionReviewVersions: ["v1"],
      clientConfig: {url: "https://127.0.0.1:9443/", caBundle: $ca},
      namespaceSelector: {matchLabels: {"kubernetes.io/metadata.name": $namespace}},
      rules: [{apiGroups: [""], apiVersions: ["v1"], resources: ["pods"], operations: ["CREATE"]}]
    }]}' | kubectl create -f -
  run eventually says '[secret-missing] Volume "injected" needs Secret "injected-config"' try "$public"
  kill $injector
  [ "$status" = 0 ]
}

@test "an audit fails a stuck pod, and passes it once it can start" {
  address=$(kubectl -n kubewarden get service policy-server-pod-credentials -o jsonpath='{.spec.clusterIP}:{.spec.ports[0].port}')
  name=$(kubectl get validatingwebhookconfigurations -o name | grep pod-credentials-validate)
  audit() {
    k get pod web -o json | as_request "" | jq '{apiVersion: "admission.k8s.io/v1", kind: "AdmissionReview", request: .}' |
      curl --silent --fail --insecure --json @- "https://$address/audit/${name#*/}" |
      jq --exit-status ".response | $1"
  }
  pod "$public" | jq '.spec.containers[0].envFrom = [{secretRef: {name: "db"}}]' | k create -f -
  eventually says CreateContainerConfigError k get pod web
  audit '(.allowed | not) and .status.code != 500 and (.status.message | startswith("[secret-missing]"))'
  k create secret generic db
  audit .allowed
}

@test "system namespaces are left out" {
  [ "$(namespace=kube-system try Bad 2>&1)" = "pod/web created (server dry run)" ]
}

@test "without its RBAC the policy calls nothing missing" {
  kubectl delete clusterrolebinding pod-credentials
  eventually create_pod "$private" absent
  run -0 create_pod "$private" absent
  apply_chart --set mode=enforce --set-json "$private_images"
  [[ $output == *"[lookup-failed]"*"verbs: [get] and resources: [secrets]"* && $output != *missing* ]]
  eventually fails create_pod "$private" absent
}

@test "the command in a message about a pull Secret gives the pod its image" {
  # A warning has no room for a command beside a long text, and a rejection has.
  install_chart --set mode=enforce --set-json "$private_images" \
    --set settings.checks.pull-secret-missing=reject,settings.checks.pull-secret-unusable=reject \
    --set settings.checks.pull-secret-unmatched=reject
  k create secret generic opaque --from-literal .dockerconfigjson={}
  k create secret generic unparsable --type kubernetes.io/dockerconfigjson \
    --from-literal '.dockerconfigjson={"auths": {"registry.example.com": {"auth": "!"}}}'
  k create secret docker-registry elsewhere --docker-server registry.example.com --docker-username u --docker-password p
  is_cured() { # CHECK IMAGE PULL_SECRET
    run -1 create_pod "$2" ${3:+"$3"}
    message=$(grep -F "[pull-secret-$1]" <<<"$output")
    follow_the_fix "$message" "${credentials[@]}" "NEW_NAME=for-$1"
    if [[ $message == *NEW_NAME* ]]; then secret=for-$1; else secret=$3; fi
    [ "$(pod "$2" "$secret" | jq --arg name "$1" '.metadata.name = $name' | k create -f - 2>&1)" = "pod/$1 created" ]
  }
  is_cured required "$private" ""
  # Not under images.private, where pull-secret-required would speak for these.
  is_cured missing busybox:1 absent
  is_cured unusable eu.registry.example.com/app:1 opaque
  is_cured unparsable eu.registry.example.com/app:1 unparsable
  is_cured unmatched registry.example.com:5000/app:1 elsewhere
  eventually runs
}

@test "pods are admitted while the policy server is down" {
  stop_the_servers
  create_pod "$private" absent
  start_the_servers
}

@test "the first step warns once, and changes nothing" {
  install_chart --set-json "$private_images"
  run -0 try "$private" absent
  [[ $output == *"Warning: [pull-secret-required] Would reject: "* ]]
  run -0 try "$public" old
  [[ ${lines[0]} == *"Would repair: "* && ${#lines[@]} = 2 ]]
}

@test "hardened takes the default account's token, and fails closed" {
  reinstall_chart --set mode=hardened
  pod "$public" | k create -f -
  eventually runs
  [ -z "$(k get pod web -o jsonpath='{.spec.volumes}')" ]
  stop_the_servers
  eventually says "failed calling webhook" try "$public"
}
