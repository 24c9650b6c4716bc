#!/usr/bin/env bats
# With no settings, a correct change rolls out through every deploy tool, and a mistake gets what the
# manual's table of clients says. deploys/changes.py has the changes.

bats_require_minimum_version 1.5.0
# shellcheck source=tests/neighbours/support/controllers.bash
source tests/neighbours/support/controllers.bash

setup_file() { start_with_the_policy external-secrets flux argocd; }
setup() { needs kubewarden external-secrets; }

trials() { python3 -B tests/neighbours/deploys/trials.py "$@"; }

@test "without the policy, each mistake leaves the new pod stuck" { trials control; }
@test "kubectl apply" { trials kubectl; }
@test "Helm" { trials helm; }
@test "a Flux Kustomization" { needs flux && trials flux; }
@test "a Flux HelmRelease" { needs flux && trials flux-helm; }
@test "Argo CD" { needs argocd && trials argocd; }
