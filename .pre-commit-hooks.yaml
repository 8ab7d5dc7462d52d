- id: gerenuk
  name: gerenuk
  description: Run the tests that this commit can break, with the gerenuk that is on PATH.
  entry: gerenuk run
  args: [--base, HEAD]
  language: system
  pass_filenames: false
  always_run: true
  stages: [pre-commit]

- id: gerenuk-build
  name: gerenuk
  description: The same, with a gerenuk that pre-commit compiles from this revision.
  entry: gerenuk run
  args: [--base, HEAD]
  language: python
  pass_filenames: false
  always_run: true
  stages: [pre-commit]
