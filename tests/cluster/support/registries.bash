# shellcheck shell=bash
# Lets kwctl and Helm use the test registries, and leaves the user's own configuration alone.

: "${TEST_CLUSTER:?run this inside scripts/cluster}"
export XDG_CONFIG_HOME=$TEST_CLUSTER/config XDG_CACHE_HOME=$TEST_CLUSTER/cache DOCKER_CONFIG=$TEST_CLUSTER/docker
sources=$XDG_CONFIG_HOME/kubewarden/sources.yaml

trust_the_registries() {
  mkdir -p "$(dirname "$sources")" "$DOCKER_CONFIG"
  jq -n --arg path "$TEST_CLUSTER/tls.crt" '[{type: "Path", $path}] as $authority
    | {source_authorities: {"public.example.com": $authority, "registry.example.com": $authority}}' >"$sources"
  jq -n '{auths: {"registry.example.com": {auth: ("puller:s3cret" | @base64)}}}' >"$DOCKER_CONFIG/config.json"
}
