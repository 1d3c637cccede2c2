# One line or more for each operation, in the order in which they are timed. Those that disturb the others come last.
# sample.go explains the keys, and values.go the variables.

- {name: find_relevant_context, in: {task: $task}, cli: [context, $task]}
- {name: plan_work, in: {task: $task}, cli: [plan, $task]}
- {name: start_work_session, in: {task: $task, agentName: newcomer}, then: [{op: cancel_work_session, in: {sessionId: $lastSession}}]}
- {name: heartbeat_work_session, in: {sessionId: $newSession}, then: [{op: cancel_work_session, in: {sessionId: $newSession}}]}
- {name: finish_work_session, in: {sessionId: $newSession, summary: $text, decisions: [$task], createChangeRequest: true}}
- {name: list_work_sessions, cli: [session, list]}
- {name: cancel_work_session, in: {sessionId: $newSession}, cli: [session, cancel, $newSession]}
- {name: get_work_session, in: {sessionId: $session}}

- {name: run_conformance_check, in: {files: [{path: $file, content: $newContent}]}}
- {name: "run_conformance_check: what is uncommitted", op: run_conformance_check}
- {name: check, cli: [check], exit: 1}
- {name: "check: one file", op: check, in: {paths: [$file]}, cli: [check, $file], exit: 1}
- {name: "check: a branch", op: check, in: {base: HEAD~5}, cli: [check, --base, HEAD~5], exit: 1}
- {name: "check: staged", op: check, in: {staged: true}, cli: [check, --staged], exit: 1, first: [{run: [git, add, $file]}]}
- {name: write_baseline, in: {pruneOnly: true}, cli: [baseline, prune]}
- {name: impact_of, in: {element: $element}, cli: [impact, $element]}
- {name: "impact_of: a file", op: impact_of, in: {files: [$file]}, cli: [impact, $file]}
- {name: "impact_of: a branch", op: impact_of, in: {base: HEAD~5}, cli: [impact, --base, HEAD~5]}
- {name: explain_file, in: {file: $file}, cli: [why, $file]}
- {name: get_drift, cli: [drift]}
- {name: propose_drift_fix, cli: [drift, --propose]}

- {name: remember, in: {content: $text, element: $element}, cli: [remember, $text, --element, $element]}
- {name: recall, in: {query: $task}, cli: [recall, $task]}
- {name: confirm_memory, in: {memory: Fact 10}, cli: [memory, confirm, Fact 10]}
- {name: list_memories, cli: [memory, list]}
- {name: show_memory, in: {memory: Fact 10}, cli: [memory, show, Fact 10]}
- {name: support_memory, in: {memory: $fact, evidence: [$text]}, cli: [memory, support, $fact, --evidence, $text]}
- {name: list_review_queue, cli: [memory, review]}
- {name: knowledge_map, cli: [memory, map]}
- name: verify_memory
  in: {memory: $fact, evidence: [$text], sources: [a test], appliesTo: all versions}
  cli: [memory, verify, $fact, --evidence, $text, --source, a test, --applies-to, all versions]
- {name: edit_memory, in: {memory: $fact, content: $text}, cli: [memory, edit, $fact, --content, $text]}
- {name: retire_memory, in: {memory: $fact}, cli: [memory, retire, $fact]}
- {name: restore_memory, in: {memory: $fact}, cli: [memory, restore, $fact], first: [{op: retire_memory, in: {memory: $fact}}]}
- {name: erase_memory, in: {memory: $fact}, cli: [memory, erase, --yes, $fact], long: rewrites the store}
- name: withdraw_memories
  in: {sessionId: $newSession}
  cli: [memory, withdraw, $newSession]
  first: [{op: finish_work_session, in: {sessionId: $newSession, summary: $text}}]
- {name: browse_memories}
- {name: "browse_memories: a search", op: browse_memories, in: {query: $task}}
- {name: get_memory, in: {memory: Fact 10}}
- {name: get_memory_coverage}
- {name: get_memory_web}

- {name: propose_change, in: {reason: $text, operations: [{op: change_element, element: $element, description: $text}]}}
- {name: list_change_requests, cli: [change, list]}
- {name: get_change_request, in: {id: $newChange}, cli: [change, show, $newChange]}
- {name: reject_change_request, in: {id: $newChange, reason: $task}, cli: [change, reject, $newChange, $task]}
- {name: compare_diagrams, in: {id: $newChange}}
- {name: get_alerts, cli: [alerts]}
- {name: propose_from_alerts, cli: [alerts, --propose]}
- {name: get_alert_year}

- {name: list_elements}
- {name: list_relationships}
- {name: list_decisions, cli: [adr, list]}
- {name: get_decision, in: {id: ADR-0003, path: docs/adr/0003-decision.md}}
- {name: list_rules}
- {name: get_rule_verdicts}
- {name: get_diagram}
- {name: "get_diagram: a container, with drift", op: get_diagram, in: {reveal: $element, drift: true}}
- {name: export_diagram, in: {reveal: $element}, cli: [export, --format, svg, --element, $element]}
- {name: describe_element, in: {element: $element}}
- {name: list_imports, in: {inside: $container, from: $element, to: $used}}
- {name: find_anything, in: {query: $task}}
- {name: get_inbox}

- {name: explain_policy, in: {command: git push --force}, cli: [policy, explain, git push --force]}
- {name: list_traces, cli: [trace]}
- {name: get_trace, in: {id: $session}, cli: [trace, $session]}
- {name: add_spans, in: {pieces: [{id: $newPiece, subject: $session, entries: [{id: $hex, name: hook, layer: transport, start: 1, end: 2}]}]}}

- {name: get_phase_state, cli: [phase, show]}
- {name: get_context_for_phase, cli: [phase, context]}
- {name: set_phase_state, in: {phase: $nextPhase}, cli: [phase, set, $nextPhase]}
- {name: list_teams, cli: [team, list]}
- {name: check_team, in: {team: feature}, cli: [team, check, feature]}
- {name: explain_team, in: {team: feature}, cli: [team, explain, feature]}
- {name: trust_team, in: {team: notes, digest: $teamDigest}, cli: [team, trust, notes]}
- {name: list_runs, cli: [runs, list]}
- {name: get_run, in: {id: $run, diff: true}, cli: [runs, show, $run]}
- {name: steer_run, in: {id: $newRun, message: $text}, cli: [runs, steer, $newRun, $text], then: [{op: cancel_run, in: {id: $newRun}}]}
- {name: resume_run, in: {id: $run}}
- {name: cancel_run, in: {id: $newRun}, cli: [runs, cancel, $newRun]}
- {name: clean_runs, cli: [runs, clean]}
- {name: list_questions, cli: [runs, questions]}
- {name: answer_question, in: {id: $newQuestion, option: deny}, cli: [runs, answer, $newQuestion, deny]}

- {name: whoami}
- {name: create_key, in: {scope: read}, cli: [key, create, --scope, read]}
- {name: list_keys, cli: [key, list]}
- {name: revoke_key, in: {id: $newKey}, cli: [key, revoke, $newKey]}
- {name: list_audit, cli: [audit]}
- {name: list_projects, cli: [project, list]}

- {name: relay_policy_question, in: {key: $hex, asker: agent, title: $task, context: $text}}
- {name: relay_start, in: {intent: {task: $task, elements: [$element]}}, then: [{op: cancel_work_session, in: {sessionId: $lastSession}}]}
- {name: relay_session_past, in: {sessionId: $session, others: true}}
- {name: relay_finish, in: {account: {sessionId: $newSession, summary: $text}}}
- {name: relay_conflicts, in: {elements: [$element]}}
- {name: relay_visit, in: {client: visitor, elements: [$element], entering: [$element], files: [$file], opening: {agentName: visitor, task: $task}}}
- {name: relay_tie, in: {sessionId: $lastSession, client: visitor}}
- {name: relay_release, in: {client: visitor}}
- name: relay_alerts
  in: {alerts: [{id: $newAlert, at: $now, rule: a-rule, severity: high, action: warned, operation: Write, client: claude, file: $file, resolved: false, personSteppedIn: false}]}
- {name: relay_remember, in: {content: $text, elements: [$element], seen: {anchor: {at: $now}, elements: [$element]}}}
- {name: relay_confirm_memory, in: {memory: Fact 10, seen: {anchor: {at: $now}}}}
- {name: relay_edit_memory, in: {memory: $fact, change: {content: $text}}}
- {name: relay_memories_about, in: {elements: [$element], task: $task, limit: 10}}
- {name: relay_memory_anchors, in: {one: Fact 10}}
- {name: relay_memory_page, in: {after: ""}}
- {name: relay_memory_sequence}
- {name: relay_propose, in: {reason: $text, operations: [{op: change_element, element: $element, description: $text}]}}
- name: relay_upload
  in: {memories: [{memory: {id: $newMemoryID, kind: note, title: $task, content: $text, author: bench, createdAt: $now, state: live}, anchor: {at: $now}, history: []}]}

- {name: SessionStart, hook: {hook_event_name: SessionStart, source: startup}}
- {name: UserPromptSubmit, hook: {hook_event_name: UserPromptSubmit, prompt: $task}}
- {name: "PreToolUse: a read", hook: {hook_event_name: PreToolUse, tool_name: Read, tool_input: {file_path: $file}}}
- name: "PreToolUse: a write"
  hook: &write {hook_event_name: PreToolUse, tool_name: Write, tool_input: {file_path: $file, content: $newContent}}
- {name: "PreToolUse: a conversation's first write", hook: {<<: *write, session_id: $hex}, then: [{hook: {hook_event_name: SessionEnd, session_id: $hex}}]}
- {name: "PostToolUse: a write", hook: {<<: *write, hook_event_name: PostToolUse}, first: [{hook: *write}]}
- name: "PreToolUse: a command"
  hook: &command {hook_event_name: PreToolUse, tool_name: Bash, tool_input: {command: make imports}}
- {name: "PostToolUse: a command", hook: {<<: *command, hook_event_name: PostToolUse}, first: [{hook: *command}]}
- {name: PostToolUseFailure, hook: {<<: *command, hook_event_name: PostToolUseFailure}, first: [{hook: *command}]}
- {name: Stop, hook: {hook_event_name: Stop}, first: [{hook: *write}]}
- {name: SessionEnd, hook: {hook_event_name: SessionEnd}, first: [{hook: *write}]}

- {name: abumi version, cli: [version]}
- {name: abumi graph, cli: [graph, --json]}
- {name: abumi export structurizr, cli: [export, --format, structurizr]}
- {name: abumi export mermaid, cli: [export, --format, mermaid]}
- {name: abumi export context, cli: [export, --format, context]}
- {name: abumi policy check, cli: [policy, check]}
- {name: abumi store status, cli: [store, status]}
- {name: abumi runs diff, cli: [runs, diff, $run]}
- {name: abumi init --print, cli: [init, --print], long: once for a project}
- {name: abumi store prune, cli: [store, prune], long: upkeep}
- {name: abumi backup, cli: [backup, $newFile], long: copies the store}
- {name: abumi vault sync, cli: [vault, sync, $newFile], long: writes a file for each memory}

- {name: abumi adr new, cli: [adr, new, $task]}
- {name: approve_change_request, in: {id: $newChange}, cli: [change, approve, $newChange], then: [{run: [git, checkout, --quiet, .abumi]}]}
- {name: start_run, in: {team: feature, task: $task}, then: [{op: cancel_run, in: {id: $lastRun}}]}
- name: abumi run
  cli: [run, feature, $task]
  exit: 3
  long: a run, up to its first question
  then: [{op: cancel_run, in: {id: $lastRun}}, {op: clean_runs}]
- name: add_project
  in: {source: $root, branch: hosted}
  cli: [project, add, $root, --branch, hosted]
  long: clones
  then: [{op: remove_project, in: {id: hosted}}]
- {name: sync_project, in: {id: $hostedProject}, cli: [project, sync, $hostedProject], long: fetches}
- {name: remove_project, in: {id: $hostedProject}, cli: [project, remove, $hostedProject], long: deletes a clone}
