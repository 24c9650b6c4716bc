name: Release

on:
  push:
    tags: ["v*"]

permissions:
  contents: read

jobs:
  test:
    uses: ./.github/workflows/test.yml

  release:
    needs: test
    runs-on: ubuntu-latest
    permissions:
      contents: write # the release
      packages: write # the registry
      id-token: write # keyless signing
    steps:
      - uses: actions/checkout@v4
      - name: Check the tag against the version
        run: grep -qxF "version = \"${GITHUB_REF_NAME#v}\"" Cargo.toml
      - uses: kubewarden/github-actions/kwctl-installer@v7.0.1
      - uses: sigstore/cosign-installer@v4.1.2
      - uses: docker/login-action@v3
        with:
          registry: ghcr.io
          username: ${{ github.actor }}
          password: ${{ github.token }}
      - name: Build and annotate
        run: make annotated-policy.wasm dist
      - name: Make the SBOM
        uses: anchore/sbom-action@v0
        with:
          file: Cargo.lock
          format: spdx-json
          output-file: sbom.spdx.json
          upload-release-assets: false
      - name: Push and sign
        run: |
          registry="ghcr.io/${GITHUB_REPOSITORY_OWNER,,}/policies"
          make --silent push REGISTRY="$registry" PUSH_FLAGS="--output json" >pushed.json
          module=$(jq --raw-output --exit-status .immutable_ref pushed.json)
          cosign sign --yes "$module"
          cosign attest --yes --type spdxjson --predicate sbom.spdx.json "$module"
      - name: Publish the release
        env:
          GH_TOKEN: ${{ github.token }}
        run: gh release create "$GITHUB_REF_NAME" --generate-notes annotated-policy.wasm sbom.spdx.json dist/*.tar.gz
