name: Release

on:
  push:
    tags: ["v*"]

permissions:
  contents: read

jobs:
  test:
    uses: ./.github/workflows/test.yml

  podcreds:
    strategy:
      matrix:
        # A program needs the C library that it was built with, or a newer one. The container keeps
        # that at glibc 2.35, whatever the runner has.
        include:
          - {runner: ubuntu-24.04, container: "ubuntu:22.04"}
          - {runner: ubuntu-24.04-arm, container: "ubuntu:22.04"}
          - {runner: macos-15-intel, container: ""}
          - {runner: macos-15, container: ""}
    runs-on: ${{ matrix.runner }}
    container: ${{ matrix.container }}
    defaults:
      run:
        shell: bash
    steps:
      - name: Give the container the tools that a runner has
        if: matrix.container != ''
        run: |
          apt-get update
          apt-get install --yes --no-install-recommends build-essential ca-certificates curl git jq
          curl --proto '=https' --fail --silent --show-error https://sh.rustup.rs | sh -s -- -y --profile minimal
          echo "$HOME/.cargo/bin" >>"$GITHUB_PATH"
      - uses: actions/checkout@11d5960a326750d5838078e36cf38b85af677262 # v4.4.0
      - run: rustup update stable && rustup target add wasm32-wasip1
      - run: make dist
      - uses: azure/setup-kubectl@776406bce94f63e41d621b960d78ee25c8b76ede # v4.0.1
      - name: Try the archive, as a plugin of kubectl
        run: |
          tar -C "$RUNNER_TEMP" -xzf dist/*.tar.gz
          cd "$RUNNER_TEMP"/podcreds-*
          PATH=$PWD:$PATH kubectl podcreds --version | grep -F "${GITHUB_REF_NAME#v}"
      - uses: actions/upload-artifact@ea165f8d65b6e75b540449e92b4886f43607fa02 # v4.6.2
        with:
          name: podcreds-${{ matrix.runner }}
          path: dist/*.tar.gz
      - name: Link the image's program, and try it where there is nothing else
        if: matrix.container != ''
        run: |
          make static
          chroot dist/static "/podcreds-$(uname -m)" --version | grep -F "${GITHUB_REF_NAME#v}"
      - uses: actions/upload-artifact@ea165f8d65b6e75b540449e92b4886f43607fa02 # v4.6.2
        if: matrix.container != ''
        with:
          name: static-${{ matrix.runner }}
          path: dist/static/*

  release:
    needs: [test, podcreds]
    runs-on: ubuntu-latest
    permissions:
      contents: write # the release
      packages: write # the registry
      id-token: write # keyless signing
    steps:
      - uses: actions/checkout@11d5960a326750d5838078e36cf38b85af677262 # v4.4.0
      - name: Check the tag against the version
        run: grep -qxF "version = \"${GITHUB_REF_NAME#v}\"" Cargo.toml
      - uses: ./.github/actions/kubewarden
      - uses: sigstore/cosign-installer@6f9f17788090df1f26f669e9d70d6ae9567deba6 # v4.1.2
      - uses: docker/login-action@c94ce9fb468520275223c153574b00df6fe4bcc9 # v3.7.0
        with:
          registry: ghcr.io
          username: ${{ github.actor }}
          password: ${{ github.token }}
      - name: Build and annotate
        run: make annotated-policy.wasm
      - name: Make the SBOM
        uses: anchore/sbom-action@e22c389904149dbc22b58101806040fa8d37a610 # v0.24.0
        with:
          file: Cargo.lock
          format: spdx-json
          output-file: sbom.spdx.json
          upload-release-assets: false
      - uses: actions/download-artifact@d3f86a106a0bac45b974a628896c90dbdf5c8093 # v4.3.0
        with:
          pattern: static-*
          merge-multiple: true
          path: programs
      - name: Install skopeo
        run: sudo apt-get update && sudo apt-get install --yes skopeo
      - name: Push and sign
        run: |
          registry="ghcr.io/${GITHUB_REPOSITORY_OWNER,,}/policies"
          make --silent push-module REGISTRY="$registry" PUSH_FLAGS="--output json" >pushed.json
          module=$(jq --raw-output --exit-status .immutable_ref pushed.json)
          make --silent push-image REGISTRY="$registry" IMAGE_PUSH_FLAGS="--digestfile image.digest" \
            PROGRAMS="programs/podcreds-x86_64 programs/podcreds-aarch64"
          artifacts=("$module" "$registry/podcreds-cli@$(cat image.digest)")
          for chart in pod-credentials podcreds; do
            make --silent push-chart REGISTRY="$registry" CHARTS=$chart 2>&1 | tee pushed.txt
            digest=$(grep --only-matching 'sha256:[0-9a-f]*' pushed.txt)
            artifacts+=("$registry/$chart@$digest")
          done
          for artifact in "${artifacts[@]}"; do
            cosign sign --yes "$artifact"
            # Kubewarden 1.36 reads only this older format.
            cosign sign --yes --new-bundle-format=false --use-signing-config=false "$artifact"
          done
          cosign attest --yes --type spdxjson --predicate sbom.spdx.json "$module"
      - uses: actions/download-artifact@d3f86a106a0bac45b974a628896c90dbdf5c8093 # v4.3.0
        with:
          pattern: podcreds-*
          merge-multiple: true
          path: archives
      - name: Publish the release
        env:
          GH_TOKEN: ${{ github.token }}
        run: |
          (cd archives && sha256sum -- *.tar.gz >SHA256SUMS)
          gh release create "$GITHUB_REF_NAME" --generate-notes annotated-policy.wasm sbom.spdx.json archives/*
