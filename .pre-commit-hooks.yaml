- id: reason
  name: reason
  description: Run the gate that `reason init` wrote, against the last commit or the base given in args.
  # pre-commit puts the hook's own environment first, where the jobs would find the wrong Python.
  entry: sh -c 'own=$(command -v reason); PATH=${PATH#*:}; unset VIRTUAL_ENV; "$own" gate --base "${1:-HEAD}"' reason
  language: python
  pass_filenames: false
  always_run: true
  stages: [pre-commit, manual]
