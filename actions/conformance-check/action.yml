name: abumi conformance-check
description: Fail a pull request that breaks the architecture's rules, with annotations and a summary.
inputs:
  base:
    description: Judge what was added since this branch, tag or commit, by its record. Empty judges all the code.
    default: ${{ github.base_ref || github.event.merge_group.base_sha }}
  fail-on:
    description: Also fail on medium, low or a kind of notice, separated by commas.
    default: ""
  no-new-waivers:
    description: With true, a waiver that the pull request adds excuses nothing.
    default: "false"
  working-directory:
    description: The folder that holds .abumi, if that is not the top of the repository.
    default: .
runs:
  using: composite
  steps:
    - name: Build abumi, unless it is on PATH
      shell: bash
      run: bash "$GITHUB_ACTION_PATH/../scripts/install.sh" "$RUNNER_TEMP/abumi-bin"
    - name: Check the rules
      shell: bash
      working-directory: ${{ inputs.working-directory }}
      env:
        ABUMI_CI_BASE: ${{ inputs.base }}
        ABUMI_CI_FAIL_ON: ${{ inputs.fail-on }}
        ABUMI_CI_NO_NEW_WAIVERS: ${{ inputs.no-new-waivers }}
      run: bash "$GITHUB_ACTION_PATH/../scripts/conformance-check.sh" github - markdown "$GITHUB_STEP_SUMMARY"
