name: mergelint
description: Check SQL MERGE statements, and annotate the lines of a pull request.

inputs:
  paths:
    description: Files and folders, one on each line.
    default: .
  args:
    description: Further flags of `mergelint check`, separated by spaces.
    default: ""

runs:
  using: composite
  steps:
    - id: source
      shell: bash
      run: |
        cd "$GITHUB_ACTION_PATH"
        hash=$(find CMakeLists.txt environment.yml cmake grammar rules src -type f -exec cksum {} + | sort | cksum)
        echo "hash=${hash%% *}" >> "$GITHUB_OUTPUT"
    - id: cache
      uses: actions/cache/restore@v5
      with:
        path: ~/.cache/mergelint
        key: mergelint-${{ runner.os }}-${{ runner.arch }}-${{ steps.source.outputs.hash }}
    - if: steps.cache.outputs.cache-hit != 'true'
      shell: bash
      run: '"$GITHUB_ACTION_PATH/dev" install ~/.cache/mergelint/installed'
    # Saved here, since a job that ends with findings saves no cache.
    - if: steps.cache.outputs.cache-hit != 'true'
      uses: actions/cache/save@v5
      with:
        path: ~/.cache/mergelint
        key: ${{ steps.cache.outputs.cache-primary-key }}
    - shell: bash
      env:
        MERGELINT_PATHS: ${{ inputs.paths }}
        MERGELINT_ARGS: ${{ inputs.args }}
      run: |
        mapfile -t paths < <(grep . <<< "$MERGELINT_PATHS")
        read -r -a args <<< "${MERGELINT_ARGS//$'\n'/ }"
        # The base of a pull request tells which findings are its own. Without it they only keep their usual order.
        if [[ -n ${GITHUB_BASE_REF:-} ]] && ! git rev-parse --quiet --verify 'HEAD^1' > /dev/null; then
          git fetch --quiet --no-tags --depth=2 origin "$GITHUB_SHA" || true
        fi
        ~/.cache/mergelint/installed/bin/mergelint check --format github "${args[@]}" -- "${paths[@]}"
