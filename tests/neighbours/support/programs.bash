# shellcheck shell=bash
# What each neighbour needs: its programs on PATH, and its folder under NEIGHBOUR_CHARTS.

declare -gA programs_of=(
  [kubewarden]="kubewarden-controller policy-server kwctl"
  [flux]="flux source-controller kustomize-controller helm-controller"
  [argocd]="argocd git-verify-wrapper.sh redis-server"
  [external-secrets]="external-secrets"
  [argo-workflows]="workflow-controller argoexec"
  [telegraf-operator]="telegraf-operator"
)

# Prints the first thing that is lacking, and fails, unless all of these can run.
has() { # NEIGHBOUR...
  local neighbour program
  for neighbour in "$@"; do
    for program in ${programs_of[$neighbour]}; do
      command -v "$program" >/dev/null || { echo "$program is not on PATH" && return 1; }
    done
    # The Telegraf operator has no kinds of its own.
    [ "$neighbour" = telegraf-operator ] || [ -d "${NEIGHBOUR_CHARTS:-/nonexistent}/$neighbour" ] ||
      { echo "NEIGHBOUR_CHARTS has no folder $neighbour" && return 1; }
  done
}

# Skips the test unless they can, or fails it if REQUIRE_NEIGHBOURS names one of them.
needs() { # NEIGHBOUR...
  local neighbour lack
  for neighbour in "$@"; do
    lack=$(has "$neighbour") && continue
    [[ " ${REQUIRE_NEIGHBOURS:-} " != *" $neighbour "* ]] || { echo "$lack" && return 1; }
    skip "$lack"
  done
}

# True the first time only, since several suites can share a cluster.
is_first() { mkdir "$TEST_CLUSTER/done-$1" 2>/dev/null; }

# Pushes an image that runs the program, and holds its libraries.
push_program() { # IMAGE PROGRAM PATH_IN_THE_IMAGE
  local work program
  work=$(mktemp -d -p "$TEST_CLUSTER")
  program=$(command -v "$2")
  install -D "$program" "$work/root$3"
  { ldd "$program" 2>/dev/null || true; } | { grep -o '/[^ ]*' || true; } | xargs -r cp -L --parents -t "$work/root"
  install -d -m 1777 "$work/root/tmp"
  install -D -m 644 "$TEST_CLUSTER/tls.crt" "$work/root/etc/ssl/certs/ca-certificates.crt"
  tar -C "$work/root" -cf "$work/layer.tar" .
  jq -n --arg path "$3" --arg architecture "$(dpkg --print-architecture)" \
    --arg layer "sha256:$(sha256sum "$work/layer.tar" | cut -c-64)" '{
      $architecture, os: "linux", rootfs: {type: "layers", diff_ids: [$layer]},
      config: {Entrypoint: [$path], User: "65532:65532", Env: ["PATH=/bin"]}}' >"$work/config.json"
  echo '[{"Config":"config.json","RepoTags":["app:1"],"Layers":["layer.tar"]}]' >"$work/manifest.json"
  tar -C "$work" -cf "$work/image.tar" manifest.json config.json layer.tar
  skopeo copy --quiet --insecure-policy --dest-compress-level 1 "docker-archive:$work/image.tar" "docker://$1"
  rm -r "$work"
}
