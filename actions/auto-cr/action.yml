name: abumi auto-cr
description: Keep one pull request that brings the architecture record in line with the merged code.
inputs:
  branch:
    description: The branch that holds the proposal. By default, abumi/drift/ and the name of the branch that was pushed to.
    default: ""
  since:
    description: A tag or commit. Drift that is older is left out.
    default: ""
  token:
    description: The token that opens the pull request.
    default: ${{ github.token }}
  working-directory:
    description: The folder that holds .abumi, if that is not the top of the repository.
    default: .
outputs:
  url:
    description: The open pull request; empty if there is nothing to propose.
    value: ${{ steps.propose.outputs.url }}
  branch:
    description: Its branch.
    value: ${{ steps.propose.outputs.branch }}
runs:
  using: composite
  steps:
    - name: Build abumi, unless it is on PATH
      shell: bash
      run: bash "$GITHUB_ACTION_PATH/../scripts/install.sh" "$RUNNER_TEMP/abumi-bin"
    - name: Propose the change
      id: propose
      shell: bash
      working-directory: ${{ inputs.working-directory }}
      env:
        ABUMI_CI_BRANCH: ${{ inputs.branch }}
        ABUMI_CI_REF: ${{ github.ref }}
        ABUMI_CI_SINCE: ${{ inputs.since }}
        GH_TOKEN: ${{ inputs.token }}
        GH_ENTERPRISE_TOKEN: ${{ inputs.token }}
      run: GH_HOST=${GITHUB_SERVER_URL#*://} GH_REPO=$GITHUB_REPOSITORY bash "$GITHUB_ACTION_PATH/../scripts/pull-request.sh"
