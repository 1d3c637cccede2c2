#!/usr/bin/env bash
# Keeps one GitLab merge request that brings the record in line with the branch ABUMI_CI_REF.
# Push options open and update it, and deleting its branch closes it, so no API is called.
# shellcheck source-path=SCRIPTDIR
source "$(dirname "$0")/draft.sh"

keep_persons_work

if [[ -z $commit ]]; then
  say "the record agrees with the code"
  [[ -z $tip ]] || publish
elif [[ $proposed == "$drift" ]]; then
  say "$branch proposes this already"
  is_current || publish
else
  # GitLab reads \n as a line break. One in the text itself could start a line that it takes for a command.
  description=$(sed 's/\\n/\\ n/g' "$body" | awk '{ printf "%s\\n", $0 }')
  publish --push-option=merge_request.create --push-option=merge_request.remove_source_branch \
    "--push-option=merge_request.target=$base" "--push-option=merge_request.title=$title" \
    "--push-option=merge_request.description=$description"
fi
