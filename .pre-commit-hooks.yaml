- id: memdesk
  name: memdesk check
  description: Fail on the errors and warnings in memory that this change brings.
  entry: memdesk check --pre-commit
  language: python
  pass_filenames: false
  always_run: true
  stages: [pre-commit]
  minimum_pre_commit_version: 3.2.0
- id: memdesk-drift
  name: memdesk check against the code
  description: Fail only when this change leaves memory citing a file or a name that is gone.
  entry: memdesk check --pre-commit --code missing-path --code missing-name
  language: python
  pass_filenames: false
  always_run: true
  stages: [pre-commit]
  minimum_pre_commit_version: 3.2.0
