# Every setting that release 0.4.0 added.
phase: validate-as-repaired
