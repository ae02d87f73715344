- id: findings
  name: findings
  description: Checks every finding in the repository against the code. It needs `findings` on PATH.
  entry: findings check
  language: system
  # An edit to the code can break any finding, so the whole root is checked.
  pass_filenames: false
  always_run: true
