# shellcheck shell=bash
# What the other scripts share. All their settings come from the environment,
# so that no name or title is ever read as code. They keep to bash 3.2, for macOS.
set -euo pipefail

remote=${ABUMI_CI_REMOTE:-origin}

export GIT_TERMINAL_PROMPT=0
export GIT_AUTHOR_NAME=${GIT_AUTHOR_NAME:-abumi} GIT_AUTHOR_EMAIL=${GIT_AUTHOR_EMAIL:-abumi@noreply.invalid}
export GIT_COMMITTER_NAME=${GIT_COMMITTER_NAME:-abumi} GIT_COMMITTER_EMAIL=${GIT_COMMITTER_EMAIL:-abumi@noreply.invalid}

# A job judges the checkout alone: it uses no server, and nothing that an earlier job stored.
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
export ABUMI_HOME=$scratch/home
unset ABUMI_API_URL ABUMI_DATABASE_URL

say() { printf 'abumi: %s\n' "$1" >&2; }

# annotate LEVEL MESSAGE says it, and on GitHub also shows it on the run's page.
annotate() {
  if [[ -z ${GITHUB_ACTIONS:-} ]]; then
    say "$2"
    return
  fi
  local message=${2//\%/%25}
  printf '::%s title=abumi::%s\n' "$1" "${message//[$'\r\n']/ }" >&2
}

fail() {
  annotate error "$1"
  exit 2
}

# output NAME VALUE sets a one-line output of a GitHub step.
output() { printf '%s=%s\n' "$1" "$2" >>"${GITHUB_OUTPUT:-/dev/null}"; }

# is_true NAME VALUE reads a switch, and refuses a word that is neither.
is_true() {
  case $2 in
  true | True | TRUE) return 0 ;;
  false | False | FALSE | '') return 1 ;;
  *) fail "$1 cannot be \"$2\": write true or false" ;;
  esac
}

# current_branch prints the branch that the job runs for.
current_branch() {
  [[ ${ABUMI_CI_REF:-} == refs/heads/?* ]] || fail "this writes to a branch, and the job runs for none: run it on a push to one"
  printf '%s\n' "${ABUMI_CI_REF#refs/heads/}"
}

# with_history NAME fetches a branch, tag or commit with all that a shallow clone
# lacks, and prints what to call it. Where it cannot fetch, what the clone has
# must serve, and abumi says so if that is too little.
with_history() {
  local branch=${1#origin/} fetch=(git fetch --quiet --no-tags --no-recurse-submodules)
  local tracking=refs/remotes/origin/$branch
  if [[ $(git rev-parse --is-shallow-repository) == true ]]; then
    fetch+=(--unshallow)
  fi
  if [[ $1 == HEAD ]] || ! git check-ref-format "$tracking"; then # a revision, such as HEAD~1
    "${fetch[@]}" -- "$remote" "$(git rev-parse HEAD)" 2>/dev/null || true
    printf '%s\n' "$1"
  elif "${fetch[@]}" -- "$remote" "+refs/heads/$branch:$tracking" 2>/dev/null || git show-ref --quiet --verify "$tracking"; then
    printf '%s\n' "$tracking"
  elif "${fetch[@]}" -- "$remote" "$1"; then
    git rev-parse FETCH_HEAD
  else
    printf '%s\n' "$1"
  fi
}
