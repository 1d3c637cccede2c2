#!/usr/bin/env bash
# Keeps one GitHub pull request that brings the record in line with the branch ABUMI_CI_REF.
# shellcheck source-path=SCRIPTDIR disable=SC2119 # publish needs no options here
source "$(dirname "$0")/draft.sh"

command -v gh >/dev/null || fail "gh is not on PATH: install the GitHub CLI before this step"

# requests STATE FIELD prints a field of each pull request from the branch. A fork's branch of the same name does not count.
requests() {
  gh pr list "--head=$branch" "--base=$base" --state=all --limit=100 "--json=state,isCrossRepository,$2" \
    "--template={{range .}}{{if and (eq .state \"$1\") (not .isCrossRepository)}}{{println .$2}}{{end}}{{end}}"
}

url=$(requests OPEN url)
merged=$(requests MERGED headRefOid)
if [[ -n $url || $merged != *"$tip"* ]]; then
  keep_persons_work
fi

if [[ -z $commit ]]; then
  say "the record agrees with the code"
  if [[ -n $url ]]; then
    # Without its mark, the closed request will not pass for a refusal if the drift comes back.
    gh pr edit "$url" "--body=The drift that this answered is gone." >/dev/null
    gh pr close "$url"
    publish
  fi
  exit 0
fi

mark="<!-- abumi-drift: $drift -->"
refused=$(requests CLOSED body)
if [[ -z $url && $refused == *"$mark"* ]]; then
  say "a pull request for this drift was closed, so no other is opened"
  exit 0
fi

printf '%s\n\n%s\n' "$mark" "$(cat "$body")" >"$scratch/marked"
if [[ -z $url ]]; then
  publish
  url=$(gh pr create "--head=$branch" "--base=$base" "--title=$title" "--body-file=$scratch/marked") ||
    fail "the pull request was refused: give the job pull-requests: write, and let Actions create pull requests in the repository's settings"
elif ! is_current; then
  gh pr edit "$url" "--title=$title" "--body-file=$scratch/marked" >/dev/null
  publish
fi
say "the proposal is $url"
output url "$url"
output branch "$branch"
