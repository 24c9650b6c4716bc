#!/usr/bin/env bats
# With no settings, everyday mistakes are refused or warned of, and good changes pass at the first try.
# everyday/README.md explains the tables.
# shellcheck disable=SC2154,SC2034

# shellcheck source=tests/neighbours/support/scaffold.bash
source tests/neighbours/support/scaffold.bash
# shellcheck source=tests/neighbours/support/tables.bash
source tests/neighbours/support/tables.bash

setup_file() {
  has kubewarden || return 0
  start_kubewarden
}

setup() { needs kubewarden; }

run_if_cronjob() { [ "$kind" != CronJob ] || k create job "$1" --from cronjob/web; }

deploy() {
  local installer=$client
  case $client in edit | patch | set) installer=apply ;; esac
  "by_$installer"
  run_if_cronjob before
}

ran_before() { state before .runs; }
runs_now() { state after .runs || { k get pods && return 1; }; }
is_unchanged() { [ "$(state before .objects)" = "$(state after .objects)" ]; }

# The verdict on an update depends on the workload's status, so all must run first.
deploy_all() {
  create_namespaces
  each_row deploy
  wait_and_save_state before
  each_row ran_before
}

has_line() { # TEXT PART...
  local lines=$1 part
  for part in "${@:2}"; do
    lines=$(grep --fixed-strings -- "$part" <<<"$lines") || { echo "no line has: ${*:2}" && return 1; }
  done
}

gets_its_verdict() {
  local words answer refusal status=0
  read -ra words <<<"$change"
  # Helm escapes the quotes of a warning.
  answer=$("by_$client" "${words[@]}" 2>&1 | sed 's/\\"/"/g') || status=$?
  echo "$answer"
  if [ "$outcome" = warned ]; then
    ((status == 0))
    has_line "$answer" "Warning: [$check]" "$fix"
    run_if_cronjob after
    return
  fi
  ((status != 0))
  has_line "$answer" "denied the request: "
  refusal=${answer#*denied the request: }
  has_line "$refusal" "[$check]" "$fix"
  has_line "$refusal" "pod-credentials/allow=$check"
}

symptom() {
  case $check in
    secret-key-missing) echo "couldn't find key" ;;
    secret-missing) echo "secrets \"${change#*=}\" not found" ;;
    service-account-missing) echo "serviceaccount \"${change#*=}\" not found" ;;
    pull-secret-*) echo "401 Unauthorized" ;;
    *) return 1 ;;
  esac
}

is_stuck_if_warned() {
  [ "$outcome" = warned ] || return 0
  local symptom
  symptom=$(symptom) && has_line "$(<"$TEST_CLUSTER/events")" "$namespace: " "$symptom"
}

the_warned_are_stuck() {
  kubectl get events -A --field-selector type=Warning -o json |
    jq --raw-output '.items[] | "\(.metadata.namespace): \(.message)"' >"$TEST_CLUSTER/events"
  each_row is_stuck_if_warned
}

is_unharmed_if_refused() {
  [ "$outcome" = refused ] || return 0
  is_unchanged
  runs_now
}

mistakes_are_caught() {
  table=mistakes
  deploy_all
  each_row gets_its_verdict
  eventually the_warned_are_stuck
  save_state after
  each_row is_unharmed_if_refused
}

passes_at_the_first_try() {
  eval "$change"
  run_if_cronjob after
}

runs_changed() {
  fails is_unchanged
  runs_now
}

good_changes_pass() {
  table=good-changes
  deploy_all
  each_row passes_at_the_first_try
  wait_and_save_state after
  each_row runs_changed
}

@test "scaffolded, each mistake is refused while the old pods run, or warned of" {
  install=scaffolded
  install_scaffolded
  mistakes_are_caught
}

@test "scaffolded, a good change passes at the first try, and runs" {
  install=scaffolded
  good_changes_pass
}

@test "from the chart, each mistake is refused while the old pods run, or warned of" {
  install=chart
  uninstall_scaffolded
  install_chart --set mode=enforce
  mistakes_are_caught
}

@test "from the chart, a good change passes at the first try, and runs" {
  install=chart
  good_changes_pass
}
