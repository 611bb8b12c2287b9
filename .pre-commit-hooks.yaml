- id: reason
  name: reason
  description: Run the gate that `reason init` wrote, against the last commit or the base given in args.
  entry: sh -c 'reason gate --base "${1:-HEAD}"' reason
  language: python
  pass_filenames: false
  always_run: true
  stages: [pre-commit, manual]
