name: reason
description: Run the base branch's gate, as `reason init` wrote it, on a pull request.
inputs:
  base:
    description: The commit to read the gate from, and to compare with.
    default: ${{ github.event.pull_request.base.sha || github.event.merge_group.base_sha }}
  format:
    description: The format of the report.
    default: github
runs:
  using: composite
  steps:
    - name: Install reason
      shell: bash
      # Only `reason` goes on the path, so that the project keeps its own Python.
      run: |
        python3 -I -m venv "$RUNNER_TEMP/reason"
        "$RUNNER_TEMP/reason/bin/pip" install --quiet "$GITHUB_ACTION_PATH"
        mkdir -p "$RUNNER_TEMP/reason-bin"
        ln -sf "$RUNNER_TEMP/reason/bin/reason" "$RUNNER_TEMP/reason-bin/reason"
        echo "$RUNNER_TEMP/reason-bin" >> "$GITHUB_PATH"
    - name: Run the gate
      shell: bash
      env:
        BASE: ${{ inputs.base }}
        FORMAT: ${{ inputs.format }}
      run: |
        if ! base=$(git rev-parse --verify --quiet --end-of-options "$BASE^{commit}"); then
          echo "::error::The base commit is missing. Check out with fetch-depth 0, or set the input base."
          exit 1
        fi
        from=$base
        listed=$(git ls-tree --name-only "$base" reason.toml)
        if [ -z "$listed" ]; then
          echo "::warning::The base has no reason.toml yet, so this change is judged by its own gate."
          from=HEAD
        fi
        gate=$(mktemp -d "$RUNNER_TEMP/gate.XXXXXX")
        git show "$from:reason.toml" > "$gate/reason.toml"
        git show "$from:reason.sh" > "$gate/reason.sh"
        sh "$gate/reason.sh" "$base"
        reason check --input "$gate/reason.toml" --root . --format "$FORMAT"
