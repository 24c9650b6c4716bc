name: podcreds
description: Fail a pull request that breaks a pod's Secrets, pull Secrets or ServiceAccount
inputs:
  paths:
    description: The files and folders to check, one on each line
    default: .
  base:
    description: The commit to compare with. If it is empty, every error counts.
    default: ${{ github.event.pull_request.base.sha || github.event.merge_group.base_sha }}
  archive:
    description: The URL of a release's archive. Without it, podcreds is built from this action's checkout.
  sha256:
    description: The archive's checksum, from the release's SHA256SUMS
runs:
  using: composite
  steps:
    - name: Install podcreds
      shell: bash
      env:
        ARCHIVE: ${{ inputs.archive }}
        SHA256: ${{ inputs.sha256 }}
      run: |
        "$GITHUB_ACTION_PATH/scripts/install-podcreds" "$RUNNER_TEMP/podcreds"
        echo "$RUNNER_TEMP/podcreds/bin" >>"$GITHUB_PATH"
    - name: Check the manifests
      shell: bash
      env:
        BASE: ${{ inputs.base }}
        PATHS: ${{ inputs.paths }}
      run: |
        arguments=(-o github)
        if [ -n "$BASE" ]; then
          # A checkout has only the last commit, unless it is told otherwise.
          if [ "$(git rev-parse --is-shallow-repository)" = true ]; then
            git fetch --quiet --no-tags --unshallow -- origin "$(git rev-parse HEAD)" "$BASE"
          fi
          arguments+=("--base=$BASE")
        fi
        arguments+=(--)
        while IFS= read -r path; do
          if [ -n "$path" ]; then arguments+=("$path"); fi
        done <<<"$PATHS"
        podcreds check "${arguments[@]}"
