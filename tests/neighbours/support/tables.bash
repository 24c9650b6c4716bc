# shellcheck shell=bash
# Runs a step for each row of a table in everyday/. Each row has a namespace of its own.
# The caller sets `install` and `table`.
# shellcheck disable=SC2154,SC2034

# shellcheck source=tests/neighbours/support/clients.bash
source tests/neighbours/support/clients.bash

# More would only keep the policy server from the processor.
rows_at_once=3

# Prints each row after its line number, without the padding.
rows() { grep --line-number --invert-match '^#' "$everyday/$table.txt" | sed 's/:/|/; s/ *| */|/g'; }

enter_row() { # ROW
  local line starts_as
  IFS='|' read -r line _ starts_as client change outcome check fix <<<"$1"
  namespace=$install-$table-$line
  folder=$TEST_CLUSTER/$namespace
  eval "set -- $starts_as"
  kind=$1 first_words=("${@:2}")
}

# Bash ignores `set -e` in a condition, so the step's status is read afterwards.
run_row() { # STEP ROW
  local said status
  set +e
  said=$(
    exec 2>&1
    set -e -o pipefail
    enter_row "$2"
    "$1"
  )
  status=$?
  ((status == 0)) || printf '%s\n' "$table.txt:${2//|/ | }"$'\n'"  fails $1: $said"
}

# Fails if the step does for any row, and names them all.
each_row() { # STEP
  local failures
  failures=$(
    # Bats traces every command, which takes longer than most steps.
    trap - DEBUG ERR
    running=0
    while read -r row; do
      ((++running <= rows_at_once)) || wait -n
      run_row "$1" "$row" </dev/null &
    done < <(rows)
    wait
  )
  [ -z "$failures" ] || { echo "$failures" && return 1; }
}

create_namespaces() {
  local namespaces
  mapfile -t namespaces < <(rows | sed "s/|.*//; s/^/$install-$table-/")
  ((${#namespaces[@]} >= 25))
  (cd "$TEST_CLUSTER" && mkdir "${namespaces[@]}")
  jq -n -L $everyday 'include "app"; [namespace_with_its_objects($ARGS.positional[])] | list' \
    --args "${namespaces[@]}" | kubectl create -f - >/dev/null
}

# One list serves all rows.
save_state() { # NAME
  kubectl get deployments,statefulsets,daemonsets,cronjobs,jobs,pods -A -o json |
    jq -L $everyday 'include "status"; by_namespace' >"$TEST_CLUSTER/$1.json"
}

state() { # NAME JQ_FILTER
  jq --compact-output --exit-status --arg namespace "$namespace" ".[\$namespace] | $2" "$TEST_CLUSTER/$1.json"
}

# Saves the state once all rows run, or else the last one, so that `each_row` can name those that do not.
wait_and_save_state() { # NAME
  eventually all_rows_run "$1" || true
}

all_rows_run() { # NAME
  save_state "$1"
  jq --exit-status --arg prefix "$install-$table-" \
    'all(to_entries[] | select(.key | startswith($prefix)); .value.runs)' "$TEST_CLUSTER/$1.json"
}
