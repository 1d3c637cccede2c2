# shellcheck shell=bash
# Drafts the commit that ends the drift, for pull-request.sh and merge-request.sh.
# One branch holds it, so newer drift replaces the proposal and never adds a second.
#
#   base, branch   the branch that has drifted, and the one that mends it
#   commit, drift  the new commit, and a digest of its edits; empty if there is no drift
#   title, body    the proposal's title, and the file with its description
#   tip, proposed  the branch on the remote now, and its digest if no person has added to it
# shellcheck source-path=SCRIPTDIR disable=SC2034
source "$(dirname "${BASH_SOURCE[0]}")/common.sh"

base=$(current_branch)
project=$(git rev-parse --show-prefix)
branch=${ABUMI_CI_BRANCH:-abumi/drift/$base${project:+-$(printf %s "${project%/}" | tr -c 'A-Za-z0-9_' -)}}
if [[ $branch == "$base" ]] || ! git check-ref-format "refs/heads/$branch"; then
  fail "\"$branch\" cannot hold the proposal: name a branch of its own, such as abumi/drift"
fi
commit='' drift='' title='' body=$scratch/body tip='' proposed=''

draft() {
  local propose=(abumi drift --propose --json) id local_branch=abumi-draft-$$
  if [[ -n ${ABUMI_CI_SINCE:-} ]]; then
    propose+=("--range=$(with_history "$ABUMI_CI_SINCE")..HEAD")
  elif [[ $(git rev-parse --is-shallow-repository) == true ]]; then
    with_history HEAD >/dev/null # to tell moved code from deleted code, and an ADR's example from a path that is gone
  fi
  "${propose[@]}" >"$scratch/draft"
  id=$(sed -n 's/^    "id": "\(cr_[^"]*\)",$/\1/p' "$scratch/draft")
  if [[ -z $id ]]; then
    return
  fi
  abumi change show "$id" >"$scratch/review"
  # Both services limit a description, to about 65,000 characters.
  LC_ALL=C awk 'NR > 2 && (size += length + 2) < 50000' "$scratch/review" >"$body"

  abumi change approve "$id" --branch "$local_branch" >/dev/null
  commit=$(git rev-parse "refs/heads/$local_branch")
  git update-ref -d "refs/heads/$local_branch"

  # Nobody has approved yet: whoever merges does. And the draft's id means nothing outside this job.
  git log -1 --format=%B "$commit" | grep -Ev '^(Change-Request|Proposed-by|Approved-by): ' >"$scratch/message"
  title=$(head -n 1 "$scratch/message")
  # The evidence is left out of the digest: an import that moves to another line is the same drift.
  drift=$(sed -n '/^    "operations": \[$/,/^    \]/p' "$scratch/draft" | grep -v '^ *"why": ' | git hash-object --stdin)
  commit=$(git commit-tree -p HEAD -m "$(cat "$scratch/message")" -m "Abumi-Drift: $drift" "$commit^{tree}")
}

read_remote() {
  local status=0
  git ls-remote --exit-code -- "$remote" "refs/heads/$branch" >/dev/null || status=$?
  if ((status == 2)); then
    return
  fi
  git fetch --quiet --no-tags --no-recurse-submodules -- "$remote" "refs/heads/$branch" ||
    fail "the remote cannot be read: let the checkout keep its credentials"
  tip=$(git rev-parse FETCH_HEAD)
  if [[ $(git log -1 --format=%ce "$tip") == "$GIT_COMMITTER_EMAIL" ]]; then
    proposed=$(git log -1 --format=%B "$tip" | sed -n 's/^Abumi-Drift: //p')
  fi
}

# keep_persons_work ends the job if the branch has commits that are not abumi's.
keep_persons_work() {
  if [[ -n $tip && -z $proposed ]]; then
    annotate warning "a person has committed to $branch, so it is left alone: merge it or delete it to get new proposals"
    exit 0
  fi
}

# is_current succeeds if the branch proposes this drift, on the record as it is now.
is_current() { [[ $proposed == "$drift" ]] && git diff --quiet "$tip" "$commit" -- .abumi; }

# publish [OPTION]... moves the branch to the commit, or with none deletes it, unless someone has pushed meanwhile.
publish() {
  git push --quiet --no-verify "--force-with-lease=refs/heads/$branch:$tip" "$@" -- "$remote" "$commit:refs/heads/$branch" ||
    fail "the push to $branch was refused: let the job write to the repository"
}

draft
read_remote
