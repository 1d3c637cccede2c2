# abumi's three jobs for GitLab CI. docs/ci.md lists their variables.
# ABUMI_SOURCE must be the URL or path of a git repository with abumi's source.

.abumi:
  stage: test
  image: golang:1.26
  needs: []
  before_script:
    - |
      : "${ABUMI_SOURCE:?set it to the URL of a git repository with the source of abumi}"
      abumi_dir=$(mktemp -d)
      git init --quiet "$abumi_dir"
      git -C "$abumi_dir" fetch --quiet --depth=1 -- "$ABUMI_SOURCE" "${ABUMI_SOURCE_REF:-HEAD}"
      git -C "$abumi_dir" checkout --quiet FETCH_HEAD
      bash "$abumi_dir/actions/scripts/install.sh" "$abumi_dir/bin"
      export PATH="$PATH:$abumi_dir/bin"
      cd -- "${ABUMI_CI_DIRECTORY:-.}"
    - |
      export ABUMI_CI_REF="refs/heads/${CI_COMMIT_BRANCH:-}"
      if [ -n "${ABUMI_CI_PUSH_TOKEN:-}" ] && [ -n "${CI_COMMIT_BRANCH:-}" ]; then
        # git asks the helper for the token, so that it is in no URL, argument or file.
        # The user in the URL keeps the runner's settings from putting the job's own token there.
        ABUMI_CI_REMOTE="$(printf '%s' "$CI_PROJECT_URL" | sed 's|://|://abumi@|').git"
        export ABUMI_CI_REMOTE GIT_CONFIG_COUNT=2
        export GIT_CONFIG_KEY_0=credential.helper GIT_CONFIG_VALUE_0=
        export GIT_CONFIG_KEY_1="credential.$CI_SERVER_URL.helper"
        export GIT_CONFIG_VALUE_1='!f() { printf "password=%s\n" "$ABUMI_CI_PUSH_TOKEN"; }; f'
      fi

abumi-conformance-check:
  extends: .abumi
  rules:
    - if: $CI_PIPELINE_SOURCE == "merge_request_event"
    - if: $CI_COMMIT_BRANCH == $CI_DEFAULT_BRANCH # the report that merge requests are compared with
  script:
    - |
      export ABUMI_CI_BASE="${CI_MERGE_REQUEST_TARGET_BRANCH_NAME:-}"
      if [ "${CI_MERGE_REQUEST_PROJECT_ID:-$CI_PROJECT_ID}" != "$CI_PROJECT_ID" ]; then
        ABUMI_CI_BASE=$CI_MERGE_REQUEST_DIFF_BASE_SHA # a fork's copy of the target may be old
      fi
      rm -f "$CI_PROJECT_DIR/abumi-code-quality.json"
      bash "$abumi_dir/actions/scripts/conformance-check.sh" text - gitlab "$CI_PROJECT_DIR/abumi-code-quality.json"
  artifacts:
    when: always
    reports:
      codequality: abumi-code-quality.json

abumi-generate-context:
  extends: .abumi
  rules:
    - if: $CI_COMMIT_BRANCH == $CI_DEFAULT_BRANCH
    - if: $CI_PIPELINE_SOURCE == "merge_request_event" && $ABUMI_CI_MODE == "check"
  script:
    - bash "$abumi_dir/actions/scripts/generate-context.sh"
  artifacts:
    paths: ["**/abumi.txt"]

abumi-auto-cr:
  extends: .abumi
  resource_group: abumi-auto-cr
  rules:
    - if: $CI_COMMIT_BRANCH == $CI_DEFAULT_BRANCH && $ABUMI_CI_PUSH_TOKEN
  script:
    - bash "$abumi_dir/actions/scripts/merge-request.sh"
