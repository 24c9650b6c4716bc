#!/usr/bin/env bats
# The chart of `podcreds watch` as it renders, and its alerts. Run by `make install-tests`.

bats_require_minimum_version 1.5.0

setup() {
  for tool in helm kubectl promtool; do command -v $tool >/dev/null || skip "$tool is not on PATH"; done
  set -o pipefail
}

with_the_operator=--set=serviceMonitor.enabled=true,prometheusRule.enabled=true

render() { helm template "${release:-podcreds}" charts/podcreds -n "${namespace:-podcreds}" "$@"; }
chart() { render "$@" | kubectl annotate --local -f - rendered=true -o json | jq --slurp; }
the() { jq --arg kind "$1" '.[] | select(.kind == $kind)'; }
template() { chart "$@" | the Deployment | jq .spec.template; }
is() { jq --exit-status "$1"; }

@test "the watcher's chart lints" {
  helm lint --strict charts/podcreds "$with_the_operator"
}

@test "as it comes, it needs no custom resource" {
  chart | is 'map(.kind) | unique == ["ClusterRole", "ClusterRoleBinding", "Deployment", "Service", "ServiceAccount"]'
}

@test "it may list workloads and events, get Secrets and accounts, and do nothing else" {
  chart --set settings.warnOnly=true | the ClusterRole | is '[.rules[] | "\(.verbs[]) \(.resources[])"] | sort == [
    "get controllerrevisions", "get secrets", "get serviceaccounts", "list cronjobs", "list daemonsets", "list deployments", "list events",
    "list jobs", "list pods", "list replicasets", "list replicationcontrollers", "list statefulsets"]'
}

@test "with no settings, it may read the installed policy's, and is given no file" {
  chart --set 'namespaces={shop}' | the ClusterRole |
    is '[.rules[] | "\(.verbs[]) \(.resources[])"] == ["list clusteradmissionpolicies", "list namespaces"]'
  template | is '.spec | .volumes == null and all(.containers[0].args[]; startswith("--settings") | not)'
}

@test "a NetworkPolicy lets only the given peers reach the watcher's pod" {
  objects=$(chart --set networkPolicy.enabled=true,networkPolicy.from[0].podSelector.matchLabels.app=prometheus)
  the NetworkPolicy <<<"$objects" | jq --exit-status --argjson selector "$(the Deployment <<<"$objects" | jq .spec.selector)" '
    .spec | .podSelector == $selector and .ingress == [{from: [{podSelector: {matchLabels: {app: "prometheus"}}}], ports: [{port: "metrics"}]}]'
}

@test "the nodes' credentials are mounted where the watcher is told to read them" {
  template --set 'pull.enabled=true,pull.registries={a},pull.nodeCredentialsSecret=ecr' | is '.spec
    | .volumes[0].secret.secretName == "ecr"
      and (.containers[0] | ["--node-credentials=\(.volumeMounts[0].mountPath)/.dockerconfigjson"] - .args == [])'
}

@test "with namespaces and settings, it has rights only there" {
  chart --set 'namespaces={shop,pay},settings.warnOnly=true' | is 'map(select(.kind | contains("Role")) | "\(.kind) \(.metadata.namespace)")
    | sort == ["Role pay", "Role shop", "RoleBinding pay", "RoleBinding shop"]'
}

@test "new settings make a new pod" {
  before=$(template)
  after=$(template --set 'settings.lateSecrets={*-tls}')
  [ "$before" != "$after" ]
}

@test "users' text stays text" {
  text=$'{{ .Release.Name }} "a": #b\n- $c'
  jq -n --arg text "$text" '{
    namespaces: ["123", "true"], settings: {lateSecrets: ["*-tls"]}, priorityClassName: "null",
    pull: {enabled: true, registries: ["*.example.com", "*"]}, env: [{name: "NOTE", value: $text}],
    imagePullSecrets: [{name: "1e3"}], nodeSelector: {spot: "no"}, listenAddress: "::",
    tolerations: [{key: "on"}], affinity: {nodeAffinity: {}}, image: "example.com/a:1",
    volumes: [{name: "off", configMap: {name: "007"}}], volumeMounts: [{name: "off", mountPath: "/a: b"}],
    serviceMonitor: {labels: {release: "1.10"}}, prometheusRule: {labels: {release: "yes"}}
  }' >"$BATS_TEST_TMPDIR/values.json"
  objects=$(release=1.5 namespace=456 chart "$with_the_operator" -f "$BATS_TEST_TMPDIR/values.json")

  is 'map(.metadata.namespace) | unique == ["123", "456", "true"]' <<<"$objects"
  is 'map(.metadata.labels.release // empty) | sort == ["1.10", "yes"]' <<<"$objects"
  the Service <<<"$objects" | is '.metadata.name == "podcreds-1-5"'
  the ConfigMap <<<"$objects" | is '.data["settings.json"] | fromjson == {lateSecrets: ["*-tls"]}'
  the Deployment <<<"$objects" | jq --exit-status --slurpfile given "$BATS_TEST_TMPDIR/values.json" '
    def passed_on: {priorityClassName, imagePullSecrets, nodeSelector, tolerations, affinity, env, image, volumes, volumeMounts};
    .spec.template.spec | . + .containers[0] | del(.volumes[0], .volumeMounts[0])
    | passed_on == ($given[0] | passed_on)
      and ["--namespaces=123,true", "--listen=[::]:9464", "--registry=*.example.com", "--registry=*"] - .args == []'
}

@test "values that could not work are refused by name" {
  for value in interval=5 interval=0s pull.enabled=true 'pull.registries={https://example.com}' \
    'namespaces={Shop}' settings.lateSecret=a settings.phase=mutate listenAddress=0.0.0.0:80 intervall=5m \
    networkPolicy.enabled=true; do
    run -1 render --set "$value"
    name=${value%%[.=]*}
    [[ $output == *"$name"* ]]
  done
}

@test "the alerts fire when they should, and only then" {
  promtool test rules tests/packaging/alerts.test.yaml
}

@test "the PrometheusRule has the rules of the plain file" {
  chart --set prometheusRule.enabled=true | the PrometheusRule | jq .spec >"$BATS_TEST_TMPDIR/rules.json"
  sed 's/^rule_files: .*/rule_files: [rules.json]/' tests/packaging/alerts.test.yaml >"$BATS_TEST_TMPDIR/test.yaml"
  promtool test rules "$BATS_TEST_TMPDIR/test.yaml"
}

@test "the PrometheusRule follows the release's job, name and interval" {
  objects=$(release=team namespace=shop chart "$with_the_operator" --set interval=2h)
  the ServiceMonitor <<<"$objects" | is '.spec.endpoints[0].relabelings[0].replacement == "shop/podcreds-team"'
  the PrometheusRule <<<"$objects" | is '.spec.groups[0].rules
    | ([.[].expr | scan("job=\"[^\"]*\"")] | unique == ["job=\"shop/podcreds-team\""])
      and ([.[].annotations.description | scan("deployment/.*")] | unique == ["deployment/podcreds-team -n shop"])
      and any(.expr | contains("> 7200 +"))'
}
