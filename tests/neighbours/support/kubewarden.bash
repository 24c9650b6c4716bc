# shellcheck shell=bash
# Kubewarden, installed from its own charts, and the policy under it.

# shellcheck source=tests/cluster/support/helpers.bash
source tests/cluster/support/helpers.bash
# shellcheck source=tests/cluster/support/registries.bash
source tests/cluster/support/registries.bash
# shellcheck source=tests/neighbours/support/programs.bash
source tests/neighbours/support/programs.bash

registry=registry.example.com/policies
chart=$PWD/charts/pod-credentials
# What a server needs here in order to download the module. It has one replica, which is quicker.
values=$TEST_CLUSTER/values.json
server_pods=kubewarden/policy-server

# Every suite begins so, and finds the policy pushed but not installed.
start_kubewarden() {
  if is_first kubewarden; then
    trust_the_registries
    install_kubewarden
    make --silent push-module REGISTRY=$registry
  fi
  start_the_servers
  uninstall_chart
}

install_kubewarden() {
  local folder image options
  kubectl create namespace kubewarden
  kubectl create -f tests/neighbours/support/quick-servers.yaml
  kubectl -n kubewarden create secret generic registry --type kubernetes.io/dockerconfigjson \
    --from-file ".dockerconfigjson=$DOCKER_CONFIG/config.json"
  jq -n --rawfile certificate "$TEST_CLUSTER/tls.crt" '{server: {spec: {
    replicas: 1, imagePullSecret: "registry", sourceAuthorities: {"registry.example.com": [$certificate]}}}}' >"$values"
  # Before 1.37 there are three charts, and the CRDs come first.
  for folder in $(printf '%s\n' "$NEIGHBOUR_CHARTS"/kubewarden/*/ | awk '{ print !/crds\/$/, $0 }' | sort | cut -d' ' -f2); do
    options=("$(basename "$folder")" "$folder" -n kubewarden --set global.cattle.systemDefaultRegistry=public.example.com)
    for image in $(helm template "${options[@]}" | grep -o 'public.example.com/[^ "'"'"']*' | sort -u); do
      case $image in
        */controller:*) push_program "$image" kubewarden-controller /controller ;;
        */policy-server:*) push_program "$image" policy-server /policy-server ;;
      esac
    done
    # The controller's own webhook takes a moment to be reachable.
    eventually helm upgrade --install "${options[@]}" --wait --timeout 4m
  done
  kubectl patch policyserver default --type merge -p "$(jq .server "$values")"
}

apply_chart() { # HELM_ARGUMENT...
  helm upgrade --install pod-credentials "$chart" -n kubewarden --reset-values --force-conflicts -f "$values" "$@" >/dev/null
}

install_chart() { apply_chart "$@" && settle; }

# For a change that Helm would refuse in one step.
reinstall_chart() { uninstall_chart && install_chart "$@"; }

uninstall_chart() {
  helm uninstall pod-credentials -n kubewarden --ignore-not-found
  eventually is_gone
}

is_gone() {
  [ -z "$(kubectl get -A -o name clusteradmissionpolicies,policyservers,pods | grep pod-credentials || true)" ]
}

# Waits until the policies are in force as they are now written.
settle() {
  podcreds status --wait 4m || return
  # The API server learns of a changed webhook a moment after it is stored.
  sleep 0.5
  # The server's first look-up of a kind is slow. On a busy machine it would outlast the policy's patience.
  deployment "$private" warm-up | kubectl -n default create --dry-run=server -f - &>/dev/null || true
}

# Their replacements find no node. The tests' own pods name theirs, and so need no scheduler.
stop_the_servers() {
  kubectl cordon node1
  kubectl -n kubewarden delete pods -l $server_pods
}

start_the_servers() { kubectl uncordon node1; }

policies() { kubectl get clusteradmissionpolicies -o json | jq .items; }
server_log() { kubectl -n kubewarden logs -l "$server_pods=${1:-pod-credentials}" --tail=-1; }
as_server() { kubectl --as "system:serviceaccount:kubewarden:$1" "${@:2}"; }

enter_own_namespace() { enter_namespace "$(basename "$BATS_TEST_FILENAME" .bats)-$BATS_TEST_NUMBER"; }

# Unlike `try`, this is no dry run, which is refused only for a fault in the manifest.
create_pod() { pod "$@" | jq '.metadata |= {generateName: "web-"}' | k create -f -; }
