name: Kubewarden
description: Puts Kubewarden's programs on PATH, and its chart under NEIGHBOUR_CHARTS

inputs:
  chart-version:
    description: The version of the chart admission-controller. If it is empty, the newest.
    default: 6.2.0

runs:
  using: composite
  steps:
    - uses: azure/setup-helm@1a275c3b69536ee54be43f2070a358922e12c8d4 # v4.3.1
    - name: Take the chart, and the controller and server from its images
      id: chart
      shell: bash
      env:
        CHART_VERSION: ${{ inputs.chart-version }}
      run: |
        folder=$RUNNER_TEMP/neighbours
        mkdir -p "$folder/bin"
        helm pull admission-controller --repo https://charts.kubewarden.io ${CHART_VERSION:+--version "$CHART_VERSION"} \
          --untar --untardir "$folder/kubewarden"
        version=$(helm show chart "$folder/kubewarden/admission-controller" | sed -n 's/^appVersion: //p')
        images=ghcr.io/kubewarden/adm-controller
        docker cp "$(docker create "$images/controller:$version"):/controller" "$folder/bin/kubewarden-controller"
        docker cp "$(docker create "$images/policy-server:$version"):/policy-server" "$folder/bin"
        echo "$folder/bin" >>"$GITHUB_PATH"
        echo "NEIGHBOUR_CHARTS=$folder" >>"$GITHUB_ENV"
        echo "version=$version" >>"$GITHUB_OUTPUT"
    # The installer's own default is signed under a name that it no longer accepts.
    - uses: kubewarden/github-actions/kwctl-installer@143b9e4b11ddc47370482267383586e6f1bc7efe # v7.0.1
      with:
        kwctl-version: ${{ steps.chart.outputs.version }}
