- id: reason
  name: reason
  description: Run the gate that `reason init` wrote, against the last commit or the base given in args.
  entry: sh -c 'sh reason.sh "${1:-HEAD}" && reason check --input reason.toml' reason
  language: python
  pass_filenames: false
  always_run: true
  stages: [pre-commit, manual]
