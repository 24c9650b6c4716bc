#!/usr/bin/env bats
# The annotated module in the real kwctl. Look-ups are replayed from tests/e2e/recorded, which
# `make e2e-record` writes again from the test cluster.

bats_require_minimum_version 1.5.0

recorded=tests/e2e/recorded

# The pod `reader` needs the Secret db. No node runs it.
record_secret_requests() {
  kubectl apply --server-side -f tests/e2e/guarded.yaml
  kubectl apply -f deploy/components/secrets/rbac.yaml
  kubectl create clusterrolebinding guard --clusterrole pod-credentials-guard --serviceaccount kubewarden:pod-credentials
  kubectl create clusterrolebinding guard-reviews --clusterrole pod-credentials-guard-reviews \
    --serviceaccount kubewarden:pod-credentials
  about_a_secret() { # NAME JQ_FILTER
    kubectl -n guarded get secret db -o json | as_request admin |
      jq ".kind.kind = \"Secret\" | .resource.resource = \"secrets\" | $2" >"$recorded/$1.json"
  }
  about_a_secret deletion '.operation = "DELETE" | .oldObject = .object | .object = null'
  about_a_secret rotation '.operation = "UPDATE" | .oldObject = .object | .object.data.password = ("new" | @base64)'
  about_a_secret lost-key '.operation = "UPDATE" | .oldObject = .object | del(.object.data.password)'
  about_a_secret bad-auth '.object |= (del(.metadata.resourceVersion) | .type = "kubernetes.io/dockerconfigjson"
    | .data = {".dockerconfigjson": ({auths: {"registry.example.com": {auth: "!"}}} | tojson | @base64)})'
}

setup_file() {
  if [ -n "${RECORD:-}" ]; then
    # shellcheck source=tests/cluster/support/helpers.bash
    source tests/cluster/support/helpers.bash
    # shellcheck source=tests/cluster/support/registries.bash
    source tests/cluster/support/registries.bash
    export sources
    rm -rf $recorded && mkdir $recorded
    kubectl apply --server-side -f tests/e2e/cluster.yaml
    for pod in tests/e2e/pods/*.yaml; do
      kubectl -n shop create --dry-run=server -o json -f "$pod" | as_request admin \
        >"$recorded/$(basename "$pod" .yaml).json"
    done
    record_secret_requests
    trust_the_registries
    kubeconfig_of shop default >"$TEST_CLUSTER/powerless"
  fi
}

# judge POD RECORDING ARGUMENT... leaves kwctl's reply in $reply.
judge() {
  local lookups=(--replay-host-capabilities-interactions "$recorded/$2.yml")
  if [ -n "${RECORD:-}" ]; then
    lookups=(--record-host-capabilities-interactions "$recorded/$2.yml" --sources-path "$sources")
  fi
  reply=$(kwctl run --allow-context-aware --request-path "$recorded/$1.json" "${lookups[@]}" "${@:3}")
  echo "$reply"
}

judge_with() { # POD SETTINGS [RECORDING]
  judge "$1" "${3:-$1}" --settings-json "$2" annotated-policy.wasm
}

judge_deployed() { # POD OVERLAY PHASE
  command -v kubectl >/dev/null || skip "kubectl, which renders deploy/, is not on PATH"
  kubectl kustomize "deploy/$2" |
    awk -v name="name: pod-credentials-$3" 'BEGIN { RS = "\n---\n" } index($0, name)' |
    sed "s|module: .*|module: file://$PWD/annotated-policy.wasm|" >"$BATS_TEST_TMPDIR/policy.yaml"
  judge "$1" "$1-$2-$3" "$BATS_TEST_TMPDIR/policy.yaml"
}

holds() { jq --exit-status "$1" <<<"$reply"; }
is_silent() { holds '.allowed and .patch == null and .warnings == null'; }
findings='.warnings | map(select(startswith("[")))'
warns() { holds ".allowed and .patch == null and ($findings | length > 0 and all(test(\"$1\")))"; }
says_that_no_pod_starts() { holds '.warnings[-1] | test("will not start until .* admitted because")'; }
rejects() { holds "(.allowed | not) and (.status.message | test(\"$1\"))"; }

# The patch has this operation, and the annotation that tells of it.
patches() {
  holds ".allowed and (.patch | @base64d | fromjson | sort_by(.path)
    | length == 2 and (.[0] | tojson | test(\"pod-credentials.*repairs\")) and .[1] == $1)"
}

@test "kwctl annotates without a warning" {
  run -0 kwctl annotate -m metadata.yml -o "$BATS_TEST_TMPDIR/annotated.wasm" policy.wasm
  [ -z "$output" ]
}

@test "a healthy pod is accepted" {
  judge_with healthy '{}'
  is_silent
}

@test "credentials for another port are warned about" {
  judge_with other-port '{}'
  warns "pull-secret-unmatched.*the port must match"
}

@test "a refused look-up is not a missing Secret" {
  [ -z "${RECORD:-}" ] || local -x KUBECONFIG=$TEST_CLUSTER/powerless
  judge_with healthy '{}' refused
  warns "lookup-failed.*RBAC"
}

@test "bad settings are refused with the nearest word" {
  run ! kwctl run --request-path $recorded/healthy.json --settings-json '{"checks": {"secret-mising": "warn"}}' \
    --replay-host-capabilities-interactions $recorded/healthy.yml annotated-policy.wasm
  [[ $output == *'checks.secret-mising: '*'Did you mean "secret-missing"?'* ]]
}

@test "field: a storage driver's absent Secrets reject it" {
  judge_with storage-driver '{}'
  rejects "pull-secret-missing.*vendor-pull.*\\\\n.*pull-secret-missing.*vendor-pull-legacy"
}

@test "field: an operator's absent Secret is dropped, since its image is public" {
  judge_with operator '{}'
  patches '{op: "remove", path: "/spec/imagePullSecrets"}'
}

@test "field: a workflow whose account turns the token off is rejected" {
  judge_with workflow '{}'
  rejects "token-missing.*ServiceAccount .workflow. turns automount off"
}

@test "field: or has it switched on" {
  judge_with workflow '{"checks": {"token-missing": "fix"}}' workflow-fixed
  patches '{op: "add", path: "/spec/automountServiceAccountToken", value: true}'
}

@test "field: an agent's unreleased tag is named as the cause" {
  judge_with agent '{"images": {"verify": ["public.example.com/*"]}}'
  rejects "image-not-found"
}

@test "field: a sidecar's vanished Secret is warned about" {
  judge_with sidecar '{}'
  warns "secret-missing.*sidecar-cache-0"
  says_that_no_pod_starts
}

@test "deploy/base only warns" {
  judge_deployed operator base mutate
  warns "Would repair"
  judge_deployed workflow base validate
  warns "Would reject"
}

@test "deploy/enforce repairs in one policy, and rejects in the other" {
  judge_deployed operator enforce mutate
  holds '.allowed and (.patch | @base64d | test("pod-credentials/repairs"))'
  judge_deployed workflow enforce mutate
  is_silent
  judge_deployed workflow enforce validate
  rejects "token-missing"
}

@test "deploy/hardened removes the default account's token, and rejects an absent Secret" {
  judge_deployed healthy hardened mutate
  holds '.patch | @base64d | fromjson | map(.op + " " + .path) | sort == [
    "add /metadata/annotations", "add /spec/automountServiceAccountToken",
    "remove /spec/containers/0/volumeMounts", "remove /spec/volumes"]'
  judge_deployed sidecar hardened validate
  rejects "secret-missing"
}

@test "a reply with findings names its checks for the audit log, and writes one line" {
  judge_with other-port '{}' 2>"$BATS_TEST_TMPDIR/log"
  holds '.auditAnnotations == {checks: "pull-secret-unmatched", impact: "may-block-pull"}'
  [ "$(grep -c '"outcome":"warned"' "$BATS_TEST_TMPDIR/log")" = 1 ]
}

@test "a controller's pod is admitted, unless enforceOn is pods" {
  judge_with replica '{}'
  warns "pull-secret-missing"
  judge_with replica '{"enforceOn": "pods"}' replica-on-pods
  rejects "pull-secret-missing"
}

@test "secrets: the deletion of a Secret in use is warned about, or rejected" {
  judge_with deletion '{"phase": "secrets"}'
  warns "secret-in-use.*reader"
  says_that_no_pod_starts
  judge_with deletion '{"phase": "secrets", "checks": {"secret-in-use": "reject"}}' deletion-rejected
  rejects "secret-in-use.*reader.*pod-credentials/allow"
}

@test "secrets: losing a used key is warned about, and a rotation is not" {
  judge_with lost-key '{"phase": "secrets"}'
  warns "secret-in-use.*password"
  judge_with rotation '{"phase": "secrets"}'
  is_silent
}

@test "secrets: a bad auth is warned about, but not in another phase" {
  judge_with bad-auth '{"phase": "secrets"}'
  warns "pull-secret-faulty.*auth"
  judge_with bad-auth '{}' bad-auth-unread
  is_silent
}

@test "secrets: a server that may not list pods is never made to" {
  judge_with deletion '{"phase": "secrets", "serverUser": "nobody"}' deletion-without-rights
  warns "lookup-failed"
  run -1 grep List $recorded/deletion-without-rights.yml
}
