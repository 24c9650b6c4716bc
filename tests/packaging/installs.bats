#!/usr/bin/env bats
# The chart and deploy/, as they render. Run by `make install-tests`.

bats_require_minimum_version 1.5.0

setup() {
  for tool in helm kubectl; do command -v $tool >/dev/null || skip "$tool is not on PATH"; done
  deploy=$BATS_TEST_TMPDIR/deploy
  cp -R deploy "$deploy"
}

as_sorted_json() { kubectl label --local -f - rendered=true -o json | jq --slurp --sort-keys 'sort_by(.kind, .metadata.name, .metadata.namespace)'; }
chart() { helm template charts/pod-credentials "$@" | as_sorted_json; }
overlay_of() { if [ "$1" = warn ]; then echo "$deploy"; else echo "$deploy/$1"; fi; }
kustomized() { kubectl kustomize "$(overlay_of "$1")" | as_sorted_json; }
spec_of() { jq --arg name "pod-credentials-$1" '.[] | select(.metadata.name == $name).spec'; }
is() { jq --exit-status "$1"; }

render_the_same() { # MODE HELM_ARGUMENT...
  chart --set "mode=$1" "${@:2}" >"$BATS_TEST_TMPDIR/chart.json"
  is 'length >= 8' <"$BATS_TEST_TMPDIR/chart.json"
  kustomized "$1" | diff - "$BATS_TEST_TMPDIR/chart.json"
}

# They contradict each mode's defaults, and make any pod repairable.
settings='annotate: false
workloads: ignore
checks: {pull-secret-missing: reject, token-long-lived: ignore}
images:
  private: [{match: registry.example.com/*, pullSecret: regcred}]
tokens:
  forbidden: [{namespaces: [shop]}]
overrides: [{match: {namespaces: [ci-*]}, warnOnly: true}]'

give_both_the_settings() {
  printf '    %s\n' "${settings//$'\n'/$'\n'    }" | tee -a "$deploy/base/settings.yaml" |
    cat <(echo settings:) - >"$BATS_TEST_TMPDIR/values.yaml"
}

@test "the chart lints" {
  helm lint --strict charts/pod-credentials
}

@test "the plain manifest is what kustomize renders" {
  kubectl kustomize deploy | diff - <(tail -n +2 deploy/pod-credentials.yaml)
}

@test "both render the same as they come" {
  echo 'components: [components/pull-secret-repairs-only]' >>"$deploy/kustomization.yaml"
  echo 'components: [../components/pull-secret-repairs-only]' >>"$deploy/enforce/kustomization.yaml"
  render_the_same warn
  render_the_same enforce
  chart --set mode=hardened | jq 'del(.[].spec.matchConditions[]? | select(.name == "may-be-repaired"))' |
    diff - <(kustomized hardened)
}

@test "both render the same for the step to hardened, and with the alert" {
  give_both_the_settings
  echo 'components: [../components/alert]' >>"$deploy/hardened/kustomization.yaml"
  chart --set mode=hardened,admitUnrepairedPods=true,prometheusRule.enabled=true -f "$BATS_TEST_TMPDIR/values.yaml" |
    diff - <(kustomized hardened-admit-unrepaired)
}

@test "the alert fires for a policy that is failing open, and only then" {
  command -v promtool >/dev/null || skip "promtool is not on PATH"
  promtool test rules tests/packaging/failing-open.test.yaml
}

@test "the API server gives up before the policy server does, and after 10 s for both policies" {
  limits() { chart "$@" | jq 'map(select(.kind == "ClusterAdmissionPolicy").spec | [.timeoutSeconds, .timeoutEvalSeconds]) | unique'; }
  variables() { chart "$@" | jq 'map(select(.kind == "PolicyServer").spec.env | from_entries) | unique'; }
  limits --set guardSecrets=true | is '. == [[5, null]]'
  variables --set guardSecrets=true --set-json 'server.spec.env=[{"name": "A", "value": "b"}]' |
    is '. == [{A: "b", KUBEWARDEN_POLICY_TIMEOUT: "30"}]'
  limits --set server.existing.name=default | is '. == [[5, 5]]'
  limits --set-json 'server.spec.env=[{"name": "KUBEWARDEN_POLICY_TIMEOUT", "value": "3"}]' | is '. == [[5, 5]]'
}

@test "the server's budget, priority and affinity give way to the user's" {
  server() { chart "$@" | jq '.[] | select(.kind == "PolicyServer").spec'; }
  server --set server.spec.replicas=1 | is '.maxUnavailable == 1 and .minAvailable == null'
  server --set server.spec.maxUnavailable=50% | is '.maxUnavailable == "50%" and .minAvailable == null'
  server --set server.spec.minAvailable=1 | is '.maxUnavailable == null and .minAvailable == 1'
  server --set-json 'server.spec.affinity={"nodeAffinity": {}}' | is '.affinity | keys == ["nodeAffinity", "podAntiAffinity"]'
  server --set server.spec.priorityClassName=mine | is '.priorityClassName == "mine"'
  chart --set server.spec.priorityClassName=mine | is 'all(.kind != "PriorityClass")'
}

@test "enforce has no settings, and warn has one" {
  settings_of() { chart --set "mode=$1" | jq 'map(.spec.settings // empty | del(.phase)) | unique'; }
  settings_of enforce | is '. == [{}]'
  settings_of warn | is '. == [{warnOnly: true}]'
}

@test "both render the same with a user's settings, namespaces and module, and the guard" {
  give_both_the_settings
  sed -i.bak 's/kube-node-lease]/kube-node-lease, calico]/; s|//registry.example.com/|//mine.example.com/|' "$deploy/base/common.yaml"
  sed -i.bak 's/^# components:/components:/' "$deploy"/{.,enforce,hardened}/kustomization.yaml
  for mode in warn enforce hardened; do
    render_the_same $mode -f "$BATS_TEST_TMPDIR/values.yaml" \
      --set 'guardSecrets=true,exemptNamespaces={calico},registry=mine.example.com/policies'
  done
}

@test "the user's settings win over a mode's defaults, and hardened adds to tokens.forbidden" {
  give_both_the_settings
  for mode in warn enforce hardened; do
    kustomized $mode | spec_of validate |
      is '.settings | .annotate == false and .workloads == "ignore" and .checks."pull-secret-missing" == "reject"'
  done
  kustomized hardened | spec_of validate |
    is '.settings.tokens == {forbidden: [{namespaces: ["shop"]}], forbidDefaultAccount: true}'
}

@test "only hardened fails closed and ignores the label, and its guard still fails open" {
  honours_label='any(.namespaceSelector.matchExpressions[]; .key == "pod-credentials/exempt")'
  for phase in mutate validate; do
    chart --set mode=enforce | spec_of $phase | is ".failurePolicy == \"Ignore\" and $honours_label"
    chart --set mode=hardened | spec_of $phase | is ".failurePolicy == \"Fail\" and ($honours_label | not)"
  done
  chart --set mode=hardened,guardSecrets=true | spec_of guard-secrets | is '.failurePolicy == "Ignore"'
}

@test "every setting that repairs a pod without pull Secrets sends it to the mutating policy" {
  is_narrowed() { chart --set-json "settings=$1" | spec_of mutate | is 'any(.matchConditions[]; .name == "may-be-repaired")'; }
  is_narrowed '{"images": {"private": [{"match": "*"}]}, "checks": {"pull-secret-empty": "fix", "token-missing": "warn"}}'
  for layer in '"images": {"private": [{"match": "*", "pullSecret": "regcred"}]}' '"tokens": {"forbidden": [{"namespaces": ["a"]}]}' \
    '"checks": {"token-missing": "fix"}' '"checks": {"token-automount-ignored": "fix-or-reject"}'; do
    run -1 is_narrowed "{$layer}"
    run -1 is_narrowed "{\"overrides\": [{\"match\": {\"namespaces\": [\"a\"]}, $layer}]}"
  done
}

@test "both render the same when limited to a namespace, with Kubewarden in another" {
  give_both_the_settings
  sed -i.bak 's/namespace: kubewarden/namespace: kw/' "$deploy"/{base/rbac,components/namespaces/bindings}.yaml
  echo 'components: [components/secrets, components/namespaces]' >>"$deploy/kustomization.yaml"
  echo 'components: [../components/secrets, ../components/namespaces]' | tee -a "$deploy"/{enforce,hardened}/kustomization.yaml
  for mode in warn enforce hardened; do
    render_the_same $mode -f "$BATS_TEST_TMPDIR/values.yaml" --set 'guardSecrets=true,namespaces={shop},kubewardenNamespace=kw'
  done
}

@test "namespaces that look like a number or a boolean stay names, and get an existing server's bindings" {
  chart --set-json 'namespaces=["123", "true"]' --set server.existing.name=default | is '
    map(select(.subjects) | [.kind, .metadata.namespace, .subjects[].name])
      == [["RoleBinding", "123", "policy-server"], ["RoleBinding", "true", "policy-server"]]
    and map(.spec.namespaceSelector.matchExpressions[]? | select(.operator == "In").values) == [["123", "true"], ["123", "true"]]'
}

@test "an existing server gets the rights and the policies, and nothing else is made" {
  chart --set server.existing.name=default,kubewardenNamespace=kw | is '
    (map(.kind) | unique) == ["ClusterAdmissionPolicy", "ClusterRole", "ClusterRoleBinding"]
    and map(.subjects // empty) == [[{kind: "ServiceAccount", name: "policy-server", namespace: "kw"}]]
    and (map(.spec.policyServer // empty) | unique) == ["default"]'
}

@test "beside an existing server, the guard has its own, and knows its account" {
  rendered=$(chart --set guardSecrets=true,server.existing.name=default,kubewardenNamespace=kw,settings.serverUser=stale)
  spec_of guard-secrets <<<"$rendered" |
    is '.policyServer == "pod-credentials-guard" and .settings.serverUser == "system:serviceaccount:kw:pod-credentials-guard"'
  is 'map(select(.kind == "PolicyServer") | [.metadata.name, .spec.serviceAccountName]) == [["pod-credentials-guard", "pod-credentials-guard"]]
    and map(select(.subjects[]?.name == "policy-server").roleRef.name) == ["pod-credentials"]' <<<"$rendered"
}

@test "the policy accepts the settings of every mode" {
  for mode in warn enforce hardened; do
    helm template charts/pod-credentials --set mode=$mode,guardSecrets=true,kubewardenNamespace=kw >"$BATS_TEST_TMPDIR/install.yaml"
    kubectl create deployment web --image registry.k8s.io/pause --dry-run=client -o yaml |
      podcreds check -s "$BATS_TEST_TMPDIR/install.yaml" -
  done
}

@test "a mistake in the values is refused by name" {
  refuses() { # VALUE WORDS
    run -1 helm template charts/pod-credentials --set "$1"
    [[ $output == *"$2"* ]]
  }
  refuses mode=enforcing "/mode"
  refuses exemptNamespace=shop "'exemptNamespace' not allowed"
  refuses 'exemptNamespaces={ci-*}' "/exemptNamespaces/0"
  refuses 'namespaces={team-*}' "/namespaces/0"
  refuses 'namespaces={123}' "/namespaces/0"
  refuses 'namespaces={shop,shop}' "/namespaces"
  refuses 'namespaces={shop,kube-system}' "kube-system is always exempt"
  refuses 'namespaces={kw},kubewardenNamespace=kw' "kw is always exempt"
  refuses registry=oci://registry.example.com "/registry"
  refuses settings.checks.secret-mising=warn "'secret-mising' not allowed"
  refuses server.spec.minAvailable=1,server.spec.maxUnavailable=1 "not both"
  refuses settings.phase=both "settings.phase"
  refuses settings.warnOnly=false 'mode warn means {"warnOnly":true}'
  refuses mode=enforce,settings.warnOnly=true "mode enforce rejects"
  refuses mode=hardened,settings.checks.secret-missing=warn "mode hardened means"
}
