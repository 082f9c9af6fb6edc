name: kubefix
description: Annotate Kubernetes manifests whose APIs the target has removed or deprecated.
branding:
  icon: check-circle
  color: blue

inputs:
  paths:
    description: Files and folders, one a line.
    default: .
  target:
    description: Releases such as 1.34 or traefik=3.0, separated by spaces. The default is that of .kubefix.toml.
    default: ""
  args:
    description: More options of `kubefix check`, separated by spaces.
    default: ""
  sarif-file:
    description: Where to save a SARIF report too.
    default: ""

runs:
  using: composite
  steps:
    - id: python
      uses: actions/setup-python@v6
      with:
        python-version: "3.13"
        update-environment: false
    - name: Install kubefix
      shell: bash
      env:
        PYTHON: ${{ steps.python.outputs.python-path }}
      run: |
        "$PYTHON" -m venv "$RUNNER_TEMP/kubefix"
        "$RUNNER_TEMP/kubefix/bin/pip" install --quiet --constraint "$GITHUB_ACTION_PATH/requirements.lock" "$GITHUB_ACTION_PATH"
    - name: Check
      shell: bash
      # Inputs pass through the environment, so that the shell never runs them.
      env:
        PATHS: ${{ inputs.paths }}
        TARGET: ${{ inputs.target }}
        ARGS: ${{ inputs.args }}
        SARIF_FILE: ${{ inputs.sarif-file }}
      run: |
        set -o noglob
        command=("$RUNNER_TEMP/kubefix/bin/kubefix" check)
        for target in $TARGET; do command+=("--target=$target"); done
        for word in $ARGS; do command+=("$word"); done
        paths=(--)
        while IFS= read -r path; do [ -z "$path" ] || paths+=("$path"); done <<< "$PATHS"

        "${command[@]}" --format=markdown --fail-on=never "${paths[@]}" > "$RUNNER_TEMP/kubefix.md"
        # GitHub drops a summary of more than 1 MiB.
        head -c 1000000 "$RUNNER_TEMP/kubefix.md" >> "$GITHUB_STEP_SUMMARY"
        [ -z "$SARIF_FILE" ] || "${command[@]}" --format=sarif --fail-on=never "${paths[@]}" > "$SARIF_FILE"
        "${command[@]}" --format=github "${paths[@]}"
