# shellcheck shell=bash
# Installs the policy in Kubewarden's own way: a scaffolded manifest, as it comes, on the default server.

# shellcheck source=tests/neighbours/support/kubewarden.bash
source tests/neighbours/support/kubewarden.bash

scaffolded=$TEST_CLUSTER/scaffolded.yaml

install_scaffolded() {
  local module
  module=registry://$registry/pod-credentials-policy:v$(sed -n 's/^version = "\(.*\)"/\1/p' Cargo.toml)
  uninstall_chart
  kwctl pull "$module"
  kwctl scaffold manifest --allow-context-aware --type ClusterAdmissionPolicy "$module" >"$scaffolded"
  kubectl create -f "$scaffolded"
  kubectl create clusterrole pod-credentials --verb get --resource secrets,serviceaccounts
  kubectl create clusterrolebinding pod-credentials --clusterrole pod-credentials \
    --serviceaccount kubewarden:policy-server
  policies | jq --exit-status 'length == 1 and (.[0].spec.settings | length == 0)'
  settle
}

uninstall_scaffolded() {
  kubectl delete --ignore-not-found clusterrole,clusterrolebinding pod-credentials
  [ ! -e "$scaffolded" ] || kubectl delete --ignore-not-found -f "$scaffolded"
}
