#!/usr/bin/env bash
# Brings the file ABUMI_CI_FILE in line with the record. ABUMI_CI_MODE is write, check or commit.
# shellcheck source-path=SCRIPTDIR
source "$(dirname "$0")/common.sh"

file=${ABUMI_CI_FILE:-abumi.txt}
mode=${ABUMI_CI_MODE:-write}
case $mode in
write | check) ;;
commit) branch=$(current_branch) ;;
*) fail "the mode cannot be \"$mode\": write one of write, check, commit" ;;
esac
if [[ -d $file || -L $file ]]; then
  fail "$file is a folder or a link: name a plain file"
fi

abumi export --format context >"$scratch/context"

# A checkout may have given the file CRLF.
if [[ -f $file ]] && tr -d '\r' <"$file" | cmp -s - "$scratch/context"; then
  output changed false
else
  output changed true
  if [[ $mode == check ]]; then
    annotate error "$file is out of date: write it again with abumi export --format context"
    exit 1
  fi
  mkdir -p -- "$(dirname -- "$file")"
  cat "$scratch/context" >"$file"
fi

if [[ $mode == commit ]]; then
  export GIT_LITERAL_PATHSPECS=1
  git add -- "$file"
  if ! git diff --cached --quiet -- "$file"; then
    git commit --quiet --no-verify --message "Update the architecture context for agents" -- "$file"
    git push --quiet --no-verify -- "$remote" "HEAD:refs/heads/$branch" ||
      fail "the push to $branch was refused: let the job write to it, or use the mode check"
  fi
fi
