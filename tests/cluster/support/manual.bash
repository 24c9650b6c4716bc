# shellcheck shell=bash
# Runs the commands of docs/ as they are printed.

project=$PWD

# Prints PAGE, HEADING and NUMBER of each `sh` block on a line, or with those given, that block.
# LANGUAGE_OF_BLOCKS picks other blocks.
blocks_of() { # PAGE [HEADING NUMBER]
  awk -v page="$1" -v wanted_heading="${2:-}" -v wanted_number="${3:-}" -v language="${LANGUAGE_OF_BLOCKS:-sh}" '
    $0 == "```" language { inside = 1; number++; if (!wanted_heading) print page "\t" heading "\t" number; next }
    /^```$/ { inside = 0 }
    inside && heading == wanted_heading && number == wanted_number
    !inside && /^#+ / { heading = $0; sub(/^#+ /, "", heading); number = 0 }
  ' "$project/docs/$1"
}

follow() { # PAGE HEADING [NUMBER]
  local commands
  commands=$(blocks_of "$1" "$2" "${3:-1}")
  [ -n "$commands" ] || { echo "docs/$1 has no such block" && return 2; }
  printf '%s\t%s\t%s\n' "$1" "$2" "${3:-1}" >>"$TEST_CLUSTER/followed"
  bash -e -c "$commands"
}

all_were_followed() { # PAGE
  ! blocks_of "$1" | grep -vxFf "$TEST_CLUSTER/followed"
}
