# shellcheck shell=bash
# The ways in which a change reaches the cluster. Most take words that change everyday/app.jq.
# They work for one row of a table, which sets `namespace`, `kind`, `first_words` and `folder`.
# shellcheck disable=SC2154

everyday=tests/neighbours/everyday

render() { # JQ_FILTER WORD...
  jq -n -L $everyday "include \"app\"; \$ARGS.positional | from_words | $1" \
    --args "kind=$kind" "${first_words[@]}" "${@:2}"
}

release() { render 'shipped + [workload] | list' "$@"; }

# kubectl goes through a folder by file name.
apply_folder() { # NAME_OF_THE_SECRETS_FILE WORD...
  local manifests
  manifests=$(mktemp -d -p "$folder")
  render 'shipped | list' "${@:2}" >"$manifests/$1"
  render workload "${@:2}" >"$manifests/web.json"
  k apply -f "$manifests"
}

by_apply() { apply_folder secrets.json "$@"; }
by_apply_secrets_last() { apply_folder with-secrets.json "$@"; }
dry_run() { release "$@" | k apply --dry-run=server -f -; }
by_patch() { k patch "$kind/web" --type merge --patch "$(render workload "$@")"; }
by_set() { k set "$1" "$kind/web" "${@:2}"; }

# kubectl keeps a copy of a refused edit in TMPDIR.
by_edit() {
  render workload "$@" >"$folder/edit.json"
  TMPDIR=$folder KUBE_EDITOR="bash tests/neighbours/support/editor.bash $folder/edit.json" k edit -o json "$kind/web" >/dev/null
}

by_helm() {
  render '{objects: (shipped + [workload])}' "$@" |
    helm upgrade --install web $everyday/chart -n "$namespace" --values -
}

by_kustomize() { # [PASSWORD]
  render '(shipped | map(select(.metadata.name != "database"))) + [workload] | list' >"$folder/web.json"
  cat >"$folder/kustomization.yaml" <<END
resources: [web.json]
secretGenerator: [{name: database, literals: [password=${1:-first}]}]
END
  k apply -k "$folder"
}

by_ci_runner() {
  local runner=system:serviceaccount:$namespace:runner
  k create serviceaccount runner
  k create rolebinding runner --clusterrole edit --user "$runner"
  eventually k auth can-i create pods --as "$runner"
  render pod "$@" | k create --as "$runner" -f -
}

# A Secret with an owner, which comes only once the workload is stored.
sync_secret() { # NAME KEY...
  jq -n -L $everyday 'include "app"; $ARGS.positional | synced(.[0]; .[1:])' --args "$@" | k apply -f -
}

# Sends a bad release, and waits until the workload's status shows it.
get_stuck() { "$@" && eventually is_stuck; }
is_stuck() { k get "$kind/web" -o json | jq --exit-status -L $everyday 'include "status"; is_stuck'; }
