# shellcheck shell=bash
# Stands in for a person in `kubectl edit -o json`: editor.bash CHANGES FILE merges the first into the second.

set -e
edited=$(jq --slurpfile changes "$1" '. * $changes[0]' "$2")
echo "$edited" >"$2"
