#!/usr/bin/env bats
# The install tutorial, as it is printed.

bats_require_minimum_version 1.5.0
# shellcheck source=tests/neighbours/support/kubewarden.bash
source tests/neighbours/support/kubewarden.bash
# shellcheck source=tests/cluster/support/manual.bash
source tests/cluster/support/manual.bash

page=tutorials/first-install.md
step() { follow $page "$@"; }

# Fails unless the last output has each line that the page shows under the heading. The page cuts lines with "…".
shows_what_is_under() { # HEADING
  local line shown
  shown=$(LANGUAGE_OF_BLOCKS=text blocks_of $page "$1" 1 | sed 's/ *… *//g')
  [ -n "$shown" ]
  while read -r line; do [[ ${output//\\\"/\"} == *"$line"* ]]; done <<<"$shown"
}

@test "a newcomer sees a warning and then a rejection, and cleans up" {
  needs kubewarden
  start_kubewarden
  skopeo copy --quiet --insecure-policy "docker://$public" docker://registry.k8s.io/pause:3.10
  step "1. Push the policy"
  cd "$BATS_TEST_TMPDIR"
  # The tutorial leaves it to its reader to give the server what it needs in order to download the module.
  echo "server: $(jq --compact-output .server "$values")" >values.yaml
  namespace=demo

  step "2. Deploy an application"
  run -0 step "3. Install the policy"
  shows_what_is_under "3. Install the policy"
  [ "$(as_server pod-credentials auth can-i get secrets -n default)" = no ]

  run -0 step "4. See a warning"
  shows_what_is_under "4. See a warning"
  eventually says CreateContainerConfigError k get pods
  step "4. See a warning" 2

  step "5. Enforce"
  run -1 step "6. See a rejection"
  shows_what_is_under "6. See a rejection"
  run -1 says pasword k get deployment web -o jsonpath='{.spec}'

  step "7. Clean up"
  eventually is_gone
  all_were_followed $page
}
