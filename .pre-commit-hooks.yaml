- id: podcreds
  name: podcreds
  description: Find pods whose pull Secrets or service account token settings will not work
  # pre-commit can install only a repository's top crate, which is the policy.
  language: system
  entry: podcreds check
  # A pod is judged with all the Secrets and accounts around it, not only the changed files.
  args: [--base, HEAD, .]
  pass_filenames: false
  # pre-commit would skip a commit that only deletes files.
  always_run: true
