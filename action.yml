name: Verify problems with domare
description: Checks the test data, checkers and jury submissions of competitive-programming problems.
inputs:
  problems:
    description: The problems' folders, with a path or a pattern on each line.
    default: problems/*/
  flags:
    description: Flags for `judge verify`, one on each line, as in `--jobs=2`.
    default: ""

runs:
  using: composite
  steps:
    # `hashFiles` sees only the caller's files.
    - id: sources
      shell: bash
      run: |
        cd "$GITHUB_ACTION_PATH"
        digest=$(find Cargo.* build.rs src problems testdata -type f -print0 | sort -z | xargs -0 sha256sum | sha256sum)
        echo "key=$ImageOS-$RUNNER_ARCH-${digest%% *}" >> "$GITHUB_OUTPUT"
    - id: judge
      uses: actions/cache/restore@v4
      with:
        path: ${{ runner.temp }}/domare
        key: domare-judge-${{ steps.sources.outputs.key }}
    - if: steps.judge.outputs.cache-hit != 'true'
      shell: bash
      run: |
        rustup toolchain install 1.95 --profile minimal --no-self-update
        cargo +1.95 install --locked --path "$GITHUB_ACTION_PATH" --root "$RUNNER_TEMP/domare"
    # Saved now, so that a problem that fails does not cost another build.
    - if: steps.judge.outputs.cache-hit != 'true'
      uses: actions/cache/save@v4
      with:
        path: ${{ runner.temp }}/domare
        key: domare-judge-${{ steps.sources.outputs.key }}
    - uses: actions/cache@v4
      with:
        path: ~/.cache/domare
        key: domare-cache-${{ steps.sources.outputs.key }}-${{ github.sha }}
        restore-keys: domare-cache-${{ steps.sources.outputs.key }}-
    - shell: bash
      env:
        PROBLEMS: ${{ inputs.problems }}
        FLAGS: ${{ inputs.flags }}
      run: |
        echo "$RUNNER_TEMP/domare/bin" >> "$GITHUB_PATH"
        PATH=$RUNNER_TEMP/domare/bin:$PATH bash "$GITHUB_ACTION_PATH/packaging/verify-action.sh"
