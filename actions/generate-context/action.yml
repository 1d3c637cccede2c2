name: abumi generate-context
description: Write abumi.txt, the architecture's rules, decisions and model, for agents that have no MCP.
inputs:
  file:
    description: The file to write.
    default: abumi.txt
  mode:
    description: write leaves the file for later steps, check fails if it is out of date, and commit pushes it to the branch.
    default: write
  working-directory:
    description: The folder that holds .abumi, if that is not the top of the repository.
    default: .
outputs:
  changed:
    description: true if the file was missing or out of date.
    value: ${{ steps.context.outputs.changed }}
runs:
  using: composite
  steps:
    - name: Build abumi, unless it is on PATH
      shell: bash
      run: bash "$GITHUB_ACTION_PATH/../scripts/install.sh" "$RUNNER_TEMP/abumi-bin"
    - name: Write the context
      id: context
      shell: bash
      working-directory: ${{ inputs.working-directory }}
      env:
        ABUMI_CI_FILE: ${{ inputs.file }}
        ABUMI_CI_MODE: ${{ inputs.mode }}
        ABUMI_CI_REF: ${{ github.ref }}
      run: bash "$GITHUB_ACTION_PATH/../scripts/generate-context.sh"
