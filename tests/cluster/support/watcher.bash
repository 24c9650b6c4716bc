# shellcheck shell=bash
# Publishes, installs and reads `podcreds watch`. It runs in the namespace podcreds, which is audited.

# shellcheck source=tests/cluster/support/helpers.bash
source tests/cluster/support/helpers.bash

watcher=127.0.0.1:9464
published=public.example.com/mine
static_program=${CARGO_TARGET_DIR:-target}/debug/podcreds-static
forwarder_port=6444
export XDG_CONFIG_HOME=$TEST_CLUSTER/config XDG_CACHE_HOME=$TEST_CLUSTER/cache

publish() {
  CA_BUNDLE=$TEST_CLUSTER/tls.crt make --silent push-image push-chart REGISTRY=$published PROGRAMS="$static_program"
}

# The watcher reaches the API server only through this.
start_forwarder() {
  socat TCP-LISTEN:$forwarder_port,bind=127.0.0.1,reuseaddr,fork,nodelay TCP:127.0.0.1:6443,nodelay \
    &>>"$TEST_CLUSTER/forwarder.log" 3>&- &
  echo $! >"$TEST_CLUSTER/forwarder.pid"
}

stop_forwarder() { kill "$(cat "$TEST_CLUSTER/forwarder.pid")"; }

rendered() { # HELM_ARGUMENT...
  helm template podcreds oci://$published/podcreds -n podcreds "$@" |
    kubectl annotate --local -f - rendered=true -o json | jq --slurp
}

# Starts a new watcher, and waits for its first success.
install_watcher() { # HELM_ARGUMENT...
  helm uninstall podcreds -n podcreds --ignore-not-found
  eventually fails is_healthy
  helm install podcreds oci://$published/podcreds -n podcreds --set interval=200ms --set-json "env=[
    {\"name\": \"KUBERNETES_SERVICE_HOST\", \"value\": \"127.0.0.1\"},
    {\"name\": \"KUBERNETES_SERVICE_PORT\", \"value\": \"$forwarder_port\"}]" "$@"
  kubectl -n podcreds patch deployment podcreds -p '{"spec": {"template": {"spec": {"nodeName": "node1", "hostNetwork": true}}}}'
  eventually exceeds podcreds_last_success_timestamp_seconds 0
}

is_healthy() { curl --silent --fail "$watcher/healthz"; }
metrics() { curl --silent --fail "$watcher/metrics"; }
metric() { metrics | awk -v name="$1" '$1 == name { printf "%d\n", $2 }'; }
exceeds() { [ "$(metric "$1")" -gt "$2" ]; }
wait_for_rounds() { eventually exceeds podcreds_rounds_total $(($(metric podcreds_rounds_total) + $1 - 1)); }

has_series() { # METRIC LABEL=VALUE...
  local series label
  series=$(metrics | grep "^$1{") || return
  for label in "${@:2}"; do series=$(grep "[{,]${label%%=*}=\"${label#*=}\"" <<<"$series") || return; done
}

resident_kib() { awk '$1 == "VmRSS:" { print $2 }' "/proc/$(pgrep --exact podcreds)/status"; }
