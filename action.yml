name: reason
description: Run the base branch's gate on a pull request.
inputs:
  base:
    description: The branch or commit to compare with. By default it is the pull request's target.
    default: ${{ github.event.merge_group.base_sha }}
  message:
    description: The author's account of the change.
    default: ${{ github.event.pull_request.body }}
  waive:
    description: The findings to accept, as words of the form waive:ID. Other words are passed over.
    default: ""
  working-directory:
    description: The folder of reason.toml.
    default: .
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
      working-directory: ${{ inputs.working-directory }}
      env:
        BASE: ${{ inputs.base }}
        MESSAGE: ${{ inputs.message }}
        WAIVE: ${{ inputs.waive }}
        FORMAT: ${{ inputs.format }}
      run: |
        set -f
        options=(--format "$FORMAT" --message -)
        if [ -n "$BASE" ]; then options+=(--base "$BASE"); fi
        for word in $WAIVE; do
          if [[ $word == waive:* ]]; then options+=(--waive "${word#waive:}"); fi
        done
        printf %s "$MESSAGE" | env -u BASE -u MESSAGE -u WAIVE -u FORMAT reason gate "${options[@]}"
