#!/usr/bin/env bash
# conformance-check.sh FORMAT FILE [FORMAT FILE]... appends the check's report to each file in
# its format, and exits as the check does. With ABUMI_CI_BASE it judges what was added since that.
# shellcheck source-path=SCRIPTDIR
source "$(dirname "$0")/common.sh"

check=(abumi check)
if [[ -n ${ABUMI_CI_BASE:-} ]]; then
  check+=("--base=$(with_history "$ABUMI_CI_BASE")")
fi
if is_true no-new-waivers "${ABUMI_CI_NO_NEW_WAIVERS:-}" && [[ -n ${ABUMI_CI_BASE:-} ]]; then
  check+=(--no-new-waivers)
fi
for word in $(tr -c 'A-Za-z0-9-' ' ' <<<"${ABUMI_CI_FAIL_ON:-}"); do
  check+=("--fail-on=$word")
done

status=0
while (($# > 0)); do
  "${check[@]}" --format "$1" >"$scratch/report" 2>"$scratch/talk" || status=$?
  if ((status > 1)); then
    fail "the check could not run: $(head -n 20 "$scratch/talk")"
  fi
  cat "$scratch/talk" >&2
  if [[ $2 == - ]]; then
    cat "$scratch/report"
  else
    cat "$scratch/report" >>"$2"
  fi
  shift 2
done
exit "$status"
