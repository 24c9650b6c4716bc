# Runs tests/neighbours with the newest published release of each project.
name: Neighbours

on:
  schedule: [{cron: "17 4 * * 1"}]
  workflow_dispatch:

permissions:
  contents: read

jobs:
  newest:
    runs-on: ubuntu-latest
    timeout-minutes: 90
    steps:
      - uses: actions/checkout@11d5960a326750d5838078e36cf38b85af677262 # v4.4.0
      - uses: mamba-org/setup-micromamba@add3a49764cedee8ee24e82dfde87f5bc2914462 # v2.0.7
      - uses: ./.github/actions/kubewarden
        with:
          chart-version: ""
      - uses: fluxcd/flux2/action@889be9d6cc8afa8ed639e1e1ba4ab678e3b38d8c # v2.9.4
      - name: Take each program from its image, and the CRDs from its release
        env:
          GH_TOKEN: ${{ github.token }}
        run: |
          cd "$NEIGHBOUR_CHARTS"
          mkdir flux argocd external-secrets argo-workflows
          # Some repositories also release charts, or patches of older versions.
          newest() {
            gh release list --repo "$1" --exclude-pre-releases --json tagName --jq '.[].tagName' |
              grep '^v' | sort --version-sort | tail -n 1
          }
          program() { # IMAGE PATH [NAME]
            docker cp "$(docker create "$1"):$2" "bin/${3:-${2##*/}}"
            echo "- $1" >>"$GITHUB_STEP_SUMMARY"
          }
          file() { curl --fail --silent --show-error --location --remote-name --output-dir "$1" "$2"; }
          source=https://raw.githubusercontent.com

          flux install --export --components source-controller,kustomize-controller,helm-controller >flux.yaml
          yq 'select(.kind == "CustomResourceDefinition")' flux.yaml >flux/crds.yaml
          for name in source-controller kustomize-controller helm-controller; do
            program "$(grep -o "ghcr.io/fluxcd/$name:.*" flux.yaml)" "/usr/local/bin/$name"
          done

          tag=$(newest argoproj/argo-cd)
          program "quay.io/argoproj/argocd:$tag" /usr/local/bin/argocd
          program "quay.io/argoproj/argocd:$tag" /usr/local/bin/git-verify-wrapper.sh
          for kind in application applicationset appproject; do
            file argocd "$source/argoproj/argo-cd/$tag/manifests/crds/$kind-crd.yaml"
          done

          tag=$(newest external-secrets/external-secrets)
          program "ghcr.io/external-secrets/external-secrets:$tag" /bin/external-secrets
          file external-secrets "$source/external-secrets/external-secrets/$tag/deploy/crds/bundle.yaml"

          tag=$(newest argoproj/argo-workflows)
          for name in workflow-controller argoexec; do program "quay.io/argoproj/$name:$tag" "/bin/$name"; done
          kubectl kustomize "https://github.com/argoproj/argo-workflows/manifests/base/crds/minimal?ref=$tag" >argo-workflows/crds.yaml

          program quay.io/influxdb/telegraf-operator:latest /manager telegraf-operator
      - run: sudo apt-get update && sudo apt-get install -y redis-server
      - run: rustup target add wasm32-wasip1
      - name: Run the suites, as root for the test cluster
        env:
          REQUIRE_NEIGHBOURS: kubewarden flux argocd external-secrets argo-workflows telegraf-operator
        run: sudo --preserve-env env "PATH=$PATH" "HOME=$HOME" make neighbour-tests
