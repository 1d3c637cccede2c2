// Generated from the catalogue of operations by `make golden`. Do not edit.

interface Operations {
  find_relevant_context: {
    input: { limit?: number; projectId?: string; task: string };
    output: { decisions: Array<{ id: string; path: string; status: string; summary?: string; title: string }>; elements: Array<{ code: Array<string>; description?: string; id: string; kind: string; name: string; owners?: Array<string> }>; files: Array<string>; memories: Array<{ author: string; byPerson?: boolean; content: string; date: string; elements?: Array<string>; id: string; kind: string; marks?: Array<string>; title?: string }>; notices?: Array<string>; omitted?: { decisions?: number; elements?: number; memories?: number; rules?: number }; rules: Array<{ adr?: string; fix?: string; name: string; severity: "critical" | "high" | "medium" | "low"; statement: string }> };
  };
  plan_work: {
    input: { projectId?: string; task: string };
    output: { checks: Array<string>; constraints: Array<string>; notice?: string; risks: Array<string>; steps: Array<{ action: string; after: Array<string>; element: string; files: Array<string> }> };
  };
  start_work_session: {
    input: { agentName?: string; elements?: Array<string>; exclusive?: boolean; files?: Array<string>; projectId?: string; task: string };
    output: { advice: string; conflicts: Array<{ agentName: string; branch?: string; element: string; exclusive: boolean; heartbeatAt: string; owner?: string; sessionId: string; task: string }>; decisions: Array<{ id: string; path: string; status: string; summary?: string; title: string }>; elements: Array<{ code: Array<string>; description?: string; id: string; kind: string; name: string; owners?: Array<string> }>; files: Array<string>; gate: "allow" | "warn" | "deny"; leases: Array<string>; memories: Array<{ author: string; byPerson?: boolean; content: string; date: string; elements?: Array<string>; id: string; kind: string; marks?: Array<string>; title?: string }>; notices?: Array<string>; omitted?: { decisions?: number; elements?: number; memories?: number; rules?: number }; reasons: Array<string>; rules: Array<{ adr?: string; fix?: string; name: string; severity: "critical" | "high" | "medium" | "low"; statement: string }>; sessionId: string };
  };
  heartbeat_work_session: {
    input: { projectId?: string; sessionId: string };
    output: { caution?: string; changes: Array<string>; conflicts: Array<{ agentName: string; branch?: string; element: string; exclusive: boolean; heartbeatAt: string; owner?: string; sessionId: string; task: string }>; expiresAt: string; leases: Array<string>; memories: Array<{ author: string; byPerson?: boolean; content: string; date: string; elements?: Array<string>; id: string; kind: string; marks?: Array<string>; title?: string }>; sessionId: string };
  };
  finish_work_session: {
    input: { createChangeRequest?: boolean; decisions?: Array<string>; followUps?: Array<string>; projectId?: string; sessionId: string; summary: string; usedMemories?: Array<string> };
    output: { changeRequest?: { author: string; branch?: string; commit?: string; createdAt: string; id: string; operations: Array<{ code?: Array<string>; context?: string; decision?: string; definition?: string; description?: string; element?: string; elements?: Array<string>; kind?: "person" | "system" | "container" | "component"; name?: string; op: "add_element" | "change_element" | "move_element" | "remove_element" | "add_code" | "move_code" | "remove_code" | "add_use" | "remove_use" | "add_rule" | "change_rule" | "remove_rule" | "add_decision" | "set_decision_status" | "note_decision"; owners?: Array<string>; rule?: string; severity?: "critical" | "high" | "medium" | "low"; status?: "proposed" | "accepted" | "rejected" | "deprecated" | "superseded"; tags?: Array<string>; technology?: string; text?: string; title?: string; to?: string; unset?: Array<string>; why?: string }>; reason: string; sessionId?: string; source: "proposal" | "session" | "drift" | "commits" | "alerts"; status: "draft" | "approved" | "rejected" | "replaced"; title: string; verdict?: { at: string; branch?: string; by: string; commit?: string; reason?: string }; warnings?: Array<string> }; memories: Array<{ appliesTo?: string; author: string; backlinks?: Array<{ id?: string; target: string; to: "memory" | "element" | "adr" | "pending" }>; byPerson?: boolean; content: string; date: string; elements?: Array<string>; freshness: number; id: string; kind: string; links?: Array<{ id?: string; target: string; to: "memory" | "element" | "adr" | "pending" }>; marks?: Array<string>; supersedes?: Array<string>; title: string; via?: string }>; notices?: Array<string>; sessionId: string; status: "finished" | "cancelled" | "expired" | "released" | "denied" };
  };
  list_work_sessions: {
    input: { activeOnly?: boolean; projectId?: string };
    output: { sessions: Array<{ agentName: string; branch?: string; commit?: string; elements: Array<string>; endedAt?: string; exclusive: boolean; gate: "allow" | "warn" | "deny"; heartbeatAt: string; id: string; implicit?: boolean; leases: Array<string>; owner?: string; report?: { changeRequest?: string; followUps?: Array<string>; memories?: Array<string>; summary: string }; startedAt: string; status: "active" | "finished" | "cancelled" | "expired" | "released" | "denied"; task: string; worktree: string }> };
  };
  cancel_work_session: {
    input: { projectId?: string; sessionId: string };
    output: { sessions: Array<{ agentName: string; branch?: string; commit?: string; elements: Array<string>; endedAt?: string; exclusive: boolean; gate: "allow" | "warn" | "deny"; heartbeatAt: string; id: string; implicit?: boolean; leases: Array<string>; owner?: string; report?: { changeRequest?: string; followUps?: Array<string>; memories?: Array<string>; summary: string }; startedAt: string; status: "active" | "finished" | "cancelled" | "expired" | "released" | "denied"; task: string; worktree: string }> };
  };
  run_conformance_check: {
    input: { files?: Array<{ content?: string; delete?: boolean; path: string }>; projectId?: string };
    output: { baselined: number; files: number; findings: Array<{ chain?: Array<{ column?: number; file: string; imports: string; line: number }>; column?: number; file: string; fix: string; line: number; message: string; rule: string; severity: string; why?: string }>; notices: Array<{ file: string; fix?: string; kind: string; line?: number; message: string }>; waived: number };
  };
  check: {
    input: { base?: string; noNewWaivers?: boolean; paths?: Array<string>; projectId?: string; staged?: boolean };
    output: { baselined: number; files: number; findings: Array<{ chain?: Array<{ column?: number; file: string; imports: string; line: number }>; column?: number; file: string; fix: string; line: number; message: string; rule: string; severity: string; why?: string }>; notices: Array<{ file: string; fix?: string; kind: string; line?: number; message: string }>; waived: number };
  };
  write_baseline: {
    input: { projectId?: string; pruneOnly?: boolean; rules?: Array<string> };
    output: { added: number; entries: number; removed: number };
  };
  impact_of: {
    input: { base?: string; branch?: string; element?: string; files?: Array<string>; projectId?: string; sessionId?: string };
    output: { decisions: Array<{ ground: string; id: string; path: string; status: string; summary?: string; title: string }>; dependents: Array<{ distance: number; id: string; owners?: Array<string>; path: Array<string>; via?: Array<string> }>; elements: Array<string>; files: Array<string>; importers: Array<string>; notices?: Array<string>; omitted?: Record<string, number>; owners: Array<string>; rules: Array<{ adr?: string; fix?: string; name: string; severity: "critical" | "high" | "medium" | "low"; statement: string }>; sessions: Array<{ agentName: string; branch?: string; element: string; exclusive: boolean; heartbeatAt: string; owner?: string; sessionId: string; task: string }>; tests: Array<string> };
  };
  explain_file: {
    input: { file: string; projectId?: string };
    output: { decisions: Array<{ ground: string; id: string; path: string; status: string; summary?: string; title: string }>; element?: { definedAt: string; description?: string; glob: string; id: string; kind: string }; exists: boolean; file: string; notInForce: Array<{ ground: string; id: string; path: string; status: string; summary?: string; title: string }>; notices?: Array<string>; outranked: Array<{ definedAt: string; description?: string; glob: string; id: string; kind: string }>; owners: Array<{ name: string; source: string }>; rules: Array<{ adr?: string; fix?: string; name: string; severity: "critical" | "high" | "medium" | "low"; statement: string }>; rulesOnUse: Array<{ adr?: string; fix?: string; name: string; severity: "critical" | "high" | "medium" | "low"; statement: string }> };
  };
  remember: {
    input: { appliesTo?: string; content: string; element?: string; evidence?: Array<string>; files?: Array<string>; keywords?: Array<string>; kind?: "note" | "convention" | "pitfall" | "outcome" | "decision"; objections?: Array<string>; projectId?: string; sessionId?: string; sources?: Array<string>; supersedes?: string; title?: string; unverified?: Array<string> };
    output: { deduplicated: boolean; memory: { appliesTo?: string; author: string; backlinks?: Array<{ id?: string; target: string; to: "memory" | "element" | "adr" | "pending" }>; byPerson?: boolean; content: string; date: string; elements?: Array<string>; freshness: number; id: string; kind: string; links?: Array<{ id?: string; target: string; to: "memory" | "element" | "adr" | "pending" }>; marks?: Array<string>; supersedes?: Array<string>; title: string; via?: string }; notice?: string; similarTo: Array<{ appliesTo?: string; author: string; backlinks?: Array<{ id?: string; target: string; to: "memory" | "element" | "adr" | "pending" }>; byPerson?: boolean; content: string; date: string; elements?: Array<string>; freshness: number; id: string; kind: string; links?: Array<{ id?: string; target: string; to: "memory" | "element" | "adr" | "pending" }>; marks?: Array<string>; supersedes?: Array<string>; title: string; via?: string }> };
  };
  recall: {
    input: { element?: string; kind?: "note" | "convention" | "pitfall" | "outcome" | "decision"; limit?: number; projectId?: string; query?: string; sessionId?: string };
    output: { caution?: string; memories: Array<{ appliesTo?: string; author: string; backlinks?: Array<{ id?: string; target: string; to: "memory" | "element" | "adr" | "pending" }>; byPerson?: boolean; content: string; date: string; elements?: Array<string>; freshness: number; id: string; kind: string; links?: Array<{ id?: string; target: string; to: "memory" | "element" | "adr" | "pending" }>; marks?: Array<string>; supersedes?: Array<string>; title: string; via?: string }>; notice?: string };
  };
  confirm_memory: {
    input: { memory: string; projectId?: string; sessionId?: string };
    output: { memory: { appliesTo?: string; author: string; backlinks?: Array<{ id?: string; target: string; to: "memory" | "element" | "adr" | "pending" }>; byPerson?: boolean; content: string; date: string; elements?: Array<string>; freshness: number; id: string; kind: string; links?: Array<{ id?: string; target: string; to: "memory" | "element" | "adr" | "pending" }>; marks?: Array<string>; supersedes?: Array<string>; title: string; via?: string } };
  };
  list_memories: {
    input: { all?: boolean; element?: string; kind?: "note" | "convention" | "pitfall" | "outcome" | "decision"; limit?: number; projectId?: string; writtenBy?: string };
    output: { caution: string; memories: Array<{ author: string; backlinks?: Array<{ id?: string; target: string; to: "memory" | "element" | "adr" | "pending" }>; branch?: string; byPerson?: boolean; citations?: number; citedAt?: string; commit?: string; confirmations?: number; confirmedAt?: string; content: string; createdAt: string; editedBy?: string; elements?: Array<string>; elsewhere?: string; files?: Array<string>; freshness?: number; grounds?: { appliesTo?: string; evidence?: Array<string>; objections?: Array<{ answer?: string; text: string }>; sources?: Array<string>; unverified?: Array<{ answer?: string; text: string }> }; id: string; ignored?: boolean; keywords?: Array<string>; kind: string; links?: Array<{ id?: string; target: string; to: "memory" | "element" | "adr" | "pending" }>; loose?: boolean; score?: number; sessionId?: string; state: string; supersededBy?: string; supersedes?: Array<string>; title: string; verified?: { at: string; by: string }; verify?: string; via?: string }>; more?: boolean };
  };
  show_memory: {
    input: { memory: string; projectId?: string };
    output: { caution: string; history: Array<{ action: string; at: string; by: string; content?: string; title?: string }>; memory: { author: string; backlinks?: Array<{ id?: string; target: string; to: "memory" | "element" | "adr" | "pending" }>; branch?: string; byPerson?: boolean; citations?: number; citedAt?: string; commit?: string; confirmations?: number; confirmedAt?: string; content: string; createdAt: string; editedBy?: string; elements?: Array<string>; elsewhere?: string; files?: Array<string>; freshness?: number; grounds?: { appliesTo?: string; evidence?: Array<string>; objections?: Array<{ answer?: string; text: string }>; sources?: Array<string>; unverified?: Array<{ answer?: string; text: string }> }; id: string; ignored?: boolean; keywords?: Array<string>; kind: string; links?: Array<{ id?: string; target: string; to: "memory" | "element" | "adr" | "pending" }>; loose?: boolean; score?: number; sessionId?: string; state: string; supersededBy?: string; supersedes?: Array<string>; title: string; verified?: { at: string; by: string }; verify?: string; via?: string }; served: number };
  };
  support_memory: {
    input: { answers?: Array<{ answer: string; doubt: number }>; appliesTo?: string; evidence?: Array<string>; memory: string; objections?: Array<string>; projectId?: string; sessionId?: string; sources?: Array<string>; unverified?: Array<string> };
    output: { memory: { author: string; backlinks?: Array<{ id?: string; target: string; to: "memory" | "element" | "adr" | "pending" }>; branch?: string; byPerson?: boolean; citations?: number; citedAt?: string; commit?: string; confirmations?: number; confirmedAt?: string; content: string; createdAt: string; editedBy?: string; elements?: Array<string>; elsewhere?: string; files?: Array<string>; freshness?: number; grounds?: { appliesTo?: string; evidence?: Array<string>; objections?: Array<{ answer?: string; text: string }>; sources?: Array<string>; unverified?: Array<{ answer?: string; text: string }> }; id: string; ignored?: boolean; keywords?: Array<string>; kind: string; links?: Array<{ id?: string; target: string; to: "memory" | "element" | "adr" | "pending" }>; loose?: boolean; score?: number; sessionId?: string; state: string; supersededBy?: string; supersedes?: Array<string>; title: string; verified?: { at: string; by: string }; verify?: string; via?: string } };
  };
  list_review_queue: {
    input: { limit?: number; projectId?: string };
    output: { caution: string; memories: Array<{ memory: { author: string; backlinks?: Array<{ id?: string; target: string; to: "memory" | "element" | "adr" | "pending" }>; branch?: string; byPerson?: boolean; citations?: number; citedAt?: string; commit?: string; confirmations?: number; confirmedAt?: string; content: string; createdAt: string; editedBy?: string; elements?: Array<string>; elsewhere?: string; files?: Array<string>; freshness?: number; grounds?: { appliesTo?: string; evidence?: Array<string>; objections?: Array<{ answer?: string; text: string }>; sources?: Array<string>; unverified?: Array<{ answer?: string; text: string }> }; id: string; ignored?: boolean; keywords?: Array<string>; kind: string; links?: Array<{ id?: string; target: string; to: "memory" | "element" | "adr" | "pending" }>; loose?: boolean; score?: number; sessionId?: string; state: string; supersededBy?: string; supersedes?: Array<string>; title: string; verified?: { at: string; by: string }; verify?: string; via?: string }; reasons: Array<string> }>; total: number };
  };
  knowledge_map: {
    input: { projectId?: string };
    output: { edges: Array<{ from: string; id?: string; supersedes?: boolean; target: string; to: "memory" | "element" | "adr" | "pending" }>; elements: Array<{ gone?: boolean; id?: string; inside?: number; kinds?: Record<string, number>; latest?: string; memories: number; verified?: number }>; nodes: Array<{ elements?: Array<string>; id: string; kind: string; state: string; title?: string }>; project: { gone?: boolean; id?: string; inside?: number; kinds?: Record<string, number>; latest?: string; memories: number; verified?: number }; unwritten: Array<string> };
  };
  verify_memory: {
    input: { answers?: Array<{ answer: string; doubt: number }>; appliesTo?: string; evidence?: Array<string>; memory: string; objections?: Array<string>; projectId?: string; sessionId?: string; sources?: Array<string>; unverified?: Array<string> };
    output: { memory: { author: string; backlinks?: Array<{ id?: string; target: string; to: "memory" | "element" | "adr" | "pending" }>; branch?: string; byPerson?: boolean; citations?: number; citedAt?: string; commit?: string; confirmations?: number; confirmedAt?: string; content: string; createdAt: string; editedBy?: string; elements?: Array<string>; elsewhere?: string; files?: Array<string>; freshness?: number; grounds?: { appliesTo?: string; evidence?: Array<string>; objections?: Array<{ answer?: string; text: string }>; sources?: Array<string>; unverified?: Array<{ answer?: string; text: string }> }; id: string; ignored?: boolean; keywords?: Array<string>; kind: string; links?: Array<{ id?: string; target: string; to: "memory" | "element" | "adr" | "pending" }>; loose?: boolean; score?: number; sessionId?: string; state: string; supersededBy?: string; supersedes?: Array<string>; title: string; verified?: { at: string; by: string }; verify?: string; via?: string } };
  };
  edit_memory: {
    input: { content?: string; element?: string; keywords?: Array<string>; kind?: "note" | "convention" | "pitfall" | "outcome" | "decision"; memory: string; projectId?: string; title?: string };
    output: { memory: { author: string; backlinks?: Array<{ id?: string; target: string; to: "memory" | "element" | "adr" | "pending" }>; branch?: string; byPerson?: boolean; citations?: number; citedAt?: string; commit?: string; confirmations?: number; confirmedAt?: string; content: string; createdAt: string; editedBy?: string; elements?: Array<string>; elsewhere?: string; files?: Array<string>; freshness?: number; grounds?: { appliesTo?: string; evidence?: Array<string>; objections?: Array<{ answer?: string; text: string }>; sources?: Array<string>; unverified?: Array<{ answer?: string; text: string }> }; id: string; ignored?: boolean; keywords?: Array<string>; kind: string; links?: Array<{ id?: string; target: string; to: "memory" | "element" | "adr" | "pending" }>; loose?: boolean; score?: number; sessionId?: string; state: string; supersededBy?: string; supersedes?: Array<string>; title: string; verified?: { at: string; by: string }; verify?: string; via?: string } };
  };
  retire_memory: {
    input: { memory: string; projectId?: string };
    output: { memory: { author: string; backlinks?: Array<{ id?: string; target: string; to: "memory" | "element" | "adr" | "pending" }>; branch?: string; byPerson?: boolean; citations?: number; citedAt?: string; commit?: string; confirmations?: number; confirmedAt?: string; content: string; createdAt: string; editedBy?: string; elements?: Array<string>; elsewhere?: string; files?: Array<string>; freshness?: number; grounds?: { appliesTo?: string; evidence?: Array<string>; objections?: Array<{ answer?: string; text: string }>; sources?: Array<string>; unverified?: Array<{ answer?: string; text: string }> }; id: string; ignored?: boolean; keywords?: Array<string>; kind: string; links?: Array<{ id?: string; target: string; to: "memory" | "element" | "adr" | "pending" }>; loose?: boolean; score?: number; sessionId?: string; state: string; supersededBy?: string; supersedes?: Array<string>; title: string; verified?: { at: string; by: string }; verify?: string; via?: string } };
  };
  restore_memory: {
    input: { memory: string; projectId?: string };
    output: { memory: { author: string; backlinks?: Array<{ id?: string; target: string; to: "memory" | "element" | "adr" | "pending" }>; branch?: string; byPerson?: boolean; citations?: number; citedAt?: string; commit?: string; confirmations?: number; confirmedAt?: string; content: string; createdAt: string; editedBy?: string; elements?: Array<string>; elsewhere?: string; files?: Array<string>; freshness?: number; grounds?: { appliesTo?: string; evidence?: Array<string>; objections?: Array<{ answer?: string; text: string }>; sources?: Array<string>; unverified?: Array<{ answer?: string; text: string }> }; id: string; ignored?: boolean; keywords?: Array<string>; kind: string; links?: Array<{ id?: string; target: string; to: "memory" | "element" | "adr" | "pending" }>; loose?: boolean; score?: number; sessionId?: string; state: string; supersededBy?: string; supersedes?: Array<string>; title: string; verified?: { at: string; by: string }; verify?: string; via?: string } };
  };
  erase_memory: {
    input: { memory: string; projectId?: string };
    output: { memory: { author: string; backlinks?: Array<{ id?: string; target: string; to: "memory" | "element" | "adr" | "pending" }>; branch?: string; byPerson?: boolean; citations?: number; citedAt?: string; commit?: string; confirmations?: number; confirmedAt?: string; content: string; createdAt: string; editedBy?: string; elements?: Array<string>; elsewhere?: string; files?: Array<string>; freshness?: number; grounds?: { appliesTo?: string; evidence?: Array<string>; objections?: Array<{ answer?: string; text: string }>; sources?: Array<string>; unverified?: Array<{ answer?: string; text: string }> }; id: string; ignored?: boolean; keywords?: Array<string>; kind: string; links?: Array<{ id?: string; target: string; to: "memory" | "element" | "adr" | "pending" }>; loose?: boolean; score?: number; sessionId?: string; state: string; supersededBy?: string; supersedes?: Array<string>; title: string; verified?: { at: string; by: string }; verify?: string; via?: string } };
  };
  withdraw_memories: {
    input: { projectId?: string; sessionId: string };
    output: { restored: Array<{ author: string; backlinks?: Array<{ id?: string; target: string; to: "memory" | "element" | "adr" | "pending" }>; branch?: string; byPerson?: boolean; citations?: number; citedAt?: string; commit?: string; confirmations?: number; confirmedAt?: string; content: string; createdAt: string; editedBy?: string; elements?: Array<string>; elsewhere?: string; files?: Array<string>; freshness?: number; grounds?: { appliesTo?: string; evidence?: Array<string>; objections?: Array<{ answer?: string; text: string }>; sources?: Array<string>; unverified?: Array<{ answer?: string; text: string }> }; id: string; ignored?: boolean; keywords?: Array<string>; kind: string; links?: Array<{ id?: string; target: string; to: "memory" | "element" | "adr" | "pending" }>; loose?: boolean; score?: number; sessionId?: string; state: string; supersededBy?: string; supersedes?: Array<string>; title: string; verified?: { at: string; by: string }; verify?: string; via?: string }>; retired: Array<{ author: string; backlinks?: Array<{ id?: string; target: string; to: "memory" | "element" | "adr" | "pending" }>; branch?: string; byPerson?: boolean; citations?: number; citedAt?: string; commit?: string; confirmations?: number; confirmedAt?: string; content: string; createdAt: string; editedBy?: string; elements?: Array<string>; elsewhere?: string; files?: Array<string>; freshness?: number; grounds?: { appliesTo?: string; evidence?: Array<string>; objections?: Array<{ answer?: string; text: string }>; sources?: Array<string>; unverified?: Array<{ answer?: string; text: string }> }; id: string; ignored?: boolean; keywords?: Array<string>; kind: string; links?: Array<{ id?: string; target: string; to: "memory" | "element" | "adr" | "pending" }>; loose?: boolean; score?: number; sessionId?: string; state: string; supersededBy?: string; supersedes?: Array<string>; title: string; verified?: { at: string; by: string }; verify?: string; via?: string }> };
  };
  get_drift: {
    input: { projectId?: string };
    output: { findings: Array<{ element?: string; evidence: Array<string>; file: string; kind: "unowned-code" | "missing-code" | "undeclared-dependency" | "unused-dependency" | "stale-decision"; line?: number; message: string; to?: string }>; formula: string; score: number; shares: Array<{ checked: number; drifted: number; kind: string }> };
  };
  propose_drift_fix: {
    input: { projectId?: string; range?: string };
    output: { changeRequest?: { author: string; branch?: string; commit?: string; createdAt: string; id: string; operations: Array<{ code?: Array<string>; context?: string; decision?: string; definition?: string; description?: string; element?: string; elements?: Array<string>; kind?: "person" | "system" | "container" | "component"; name?: string; op: "add_element" | "change_element" | "move_element" | "remove_element" | "add_code" | "move_code" | "remove_code" | "add_use" | "remove_use" | "add_rule" | "change_rule" | "remove_rule" | "add_decision" | "set_decision_status" | "note_decision"; owners?: Array<string>; rule?: string; severity?: "critical" | "high" | "medium" | "low"; status?: "proposed" | "accepted" | "rejected" | "deprecated" | "superseded"; tags?: Array<string>; technology?: string; text?: string; title?: string; to?: string; unset?: Array<string>; why?: string }>; reason: string; sessionId?: string; source: "proposal" | "session" | "drift" | "commits" | "alerts"; status: "draft" | "approved" | "rejected" | "replaced"; title: string; verdict?: { at: string; branch?: string; by: string; commit?: string; reason?: string }; warnings?: Array<string> }; findings: Array<{ element?: string; evidence: Array<string>; file: string; kind: "unowned-code" | "missing-code" | "undeclared-dependency" | "unused-dependency" | "stale-decision"; line?: number; message: string; to?: string }>; formula: string; notices?: Array<string>; repeated?: boolean; score: number; shares: Array<{ checked: number; drifted: number; kind: string }> };
  };
  propose_change: {
    input: { decision?: string; operations?: Array<{ code?: Array<string>; context?: string; decision?: string; definition?: string; description?: string; element?: string; elements?: Array<string>; kind?: "person" | "system" | "container" | "component"; name?: string; op: "add_element" | "change_element" | "move_element" | "remove_element" | "add_code" | "move_code" | "remove_code" | "add_use" | "remove_use" | "add_rule" | "change_rule" | "remove_rule" | "add_decision" | "set_decision_status" | "note_decision"; owners?: Array<string>; rule?: string; severity?: "critical" | "high" | "medium" | "low"; status?: "proposed" | "accepted" | "rejected" | "deprecated" | "superseded"; tags?: Array<string>; technology?: string; text?: string; title?: string; to?: string; unset?: Array<string>; why?: string }>; projectId?: string; reason: string; sessionId?: string; title?: string };
    output: { changeRequest?: { author: string; branch?: string; commit?: string; createdAt: string; id: string; operations: Array<{ code?: Array<string>; context?: string; decision?: string; definition?: string; description?: string; element?: string; elements?: Array<string>; kind?: "person" | "system" | "container" | "component"; name?: string; op: "add_element" | "change_element" | "move_element" | "remove_element" | "add_code" | "move_code" | "remove_code" | "add_use" | "remove_use" | "add_rule" | "change_rule" | "remove_rule" | "add_decision" | "set_decision_status" | "note_decision"; owners?: Array<string>; rule?: string; severity?: "critical" | "high" | "medium" | "low"; status?: "proposed" | "accepted" | "rejected" | "deprecated" | "superseded"; tags?: Array<string>; technology?: string; text?: string; title?: string; to?: string; unset?: Array<string>; why?: string }>; reason: string; sessionId?: string; source: "proposal" | "session" | "drift" | "commits" | "alerts"; status: "draft" | "approved" | "rejected" | "replaced"; title: string; verdict?: { at: string; branch?: string; by: string; commit?: string; reason?: string }; warnings?: Array<string> }; notices?: Array<string>; repeated?: boolean };
  };
  list_change_requests: {
    input: { projectId?: string; status?: "draft" | "approved" | "rejected" | "replaced" };
    output: { changeRequests: Array<{ author: string; branch?: string; createdAt: string; id: string; operations: number; source: "proposal" | "session" | "drift" | "commits" | "alerts"; status: "draft" | "approved" | "rejected" | "replaced"; title: string; verdict?: { at: string; branch?: string; by: string; commit?: string; reason?: string } }> };
  };
  get_change_request: {
    input: { id: string; projectId?: string };
    output: { changeRequest: { author: string; branch?: string; commit?: string; createdAt: string; id: string; operations: Array<{ code?: Array<string>; context?: string; decision?: string; definition?: string; description?: string; element?: string; elements?: Array<string>; kind?: "person" | "system" | "container" | "component"; name?: string; op: "add_element" | "change_element" | "move_element" | "remove_element" | "add_code" | "move_code" | "remove_code" | "add_use" | "remove_use" | "add_rule" | "change_rule" | "remove_rule" | "add_decision" | "set_decision_status" | "note_decision"; owners?: Array<string>; rule?: string; severity?: "critical" | "high" | "medium" | "low"; status?: "proposed" | "accepted" | "rejected" | "deprecated" | "superseded"; tags?: Array<string>; technology?: string; text?: string; title?: string; to?: string; unset?: Array<string>; why?: string }>; reason: string; sessionId?: string; source: "proposal" | "session" | "drift" | "commits" | "alerts"; status: "draft" | "approved" | "rejected" | "replaced"; title: string; verdict?: { at: string; branch?: string; by: string; commit?: string; reason?: string }; warnings?: Array<string> }; check?: { added: Array<{ chain?: Array<{ column?: number; file: string; imports: string; line: number }>; column?: number; file: string; fix: string; line: number; message: string; rule: string; severity: string; why?: string }>; errorsAfter: number; errorsBefore: number; removed: Array<{ chain?: Array<{ column?: number; file: string; imports: string; line: number }>; column?: number; file: string; fix: string; line: number; message: string; rule: string; severity: string; why?: string }> }; diff: string; stale?: string };
  };
  approve_change_request: {
    input: { branch?: string; id: string; projectId?: string };
    output: { changeRequest: { author: string; branch?: string; commit?: string; createdAt: string; id: string; operations: Array<{ code?: Array<string>; context?: string; decision?: string; definition?: string; description?: string; element?: string; elements?: Array<string>; kind?: "person" | "system" | "container" | "component"; name?: string; op: "add_element" | "change_element" | "move_element" | "remove_element" | "add_code" | "move_code" | "remove_code" | "add_use" | "remove_use" | "add_rule" | "change_rule" | "remove_rule" | "add_decision" | "set_decision_status" | "note_decision"; owners?: Array<string>; rule?: string; severity?: "critical" | "high" | "medium" | "low"; status?: "proposed" | "accepted" | "rejected" | "deprecated" | "superseded"; tags?: Array<string>; technology?: string; text?: string; title?: string; to?: string; unset?: Array<string>; why?: string }>; reason: string; sessionId?: string; source: "proposal" | "session" | "drift" | "commits" | "alerts"; status: "draft" | "approved" | "rejected" | "replaced"; title: string; verdict?: { at: string; branch?: string; by: string; commit?: string; reason?: string }; warnings?: Array<string> }; files: Array<string>; repeated?: boolean };
  };
  reject_change_request: {
    input: { id: string; projectId?: string; reason?: string };
    output: { changeRequest: { author: string; branch?: string; commit?: string; createdAt: string; id: string; operations: Array<{ code?: Array<string>; context?: string; decision?: string; definition?: string; description?: string; element?: string; elements?: Array<string>; kind?: "person" | "system" | "container" | "component"; name?: string; op: "add_element" | "change_element" | "move_element" | "remove_element" | "add_code" | "move_code" | "remove_code" | "add_use" | "remove_use" | "add_rule" | "change_rule" | "remove_rule" | "add_decision" | "set_decision_status" | "note_decision"; owners?: Array<string>; rule?: string; severity?: "critical" | "high" | "medium" | "low"; status?: "proposed" | "accepted" | "rejected" | "deprecated" | "superseded"; tags?: Array<string>; technology?: string; text?: string; title?: string; to?: string; unset?: Array<string>; why?: string }>; reason: string; sessionId?: string; source: "proposal" | "session" | "drift" | "commits" | "alerts"; status: "draft" | "approved" | "rejected" | "replaced"; title: string; verdict?: { at: string; branch?: string; by: string; commit?: string; reason?: string }; warnings?: Array<string> }; files: Array<string>; repeated?: boolean };
  };
  get_alerts: {
    input: { month?: string; projectId?: string };
    output: { blocks: number; drafts?: Array<{ changeRequest?: { author: string; branch?: string; commit?: string; createdAt: string; id: string; operations: Array<{ code?: Array<string>; context?: string; decision?: string; definition?: string; description?: string; element?: string; elements?: Array<string>; kind?: "person" | "system" | "container" | "component"; name?: string; op: "add_element" | "change_element" | "move_element" | "remove_element" | "add_code" | "move_code" | "remove_code" | "add_use" | "remove_use" | "add_rule" | "change_rule" | "remove_rule" | "add_decision" | "set_decision_status" | "note_decision"; owners?: Array<string>; rule?: string; severity?: "critical" | "high" | "medium" | "low"; status?: "proposed" | "accepted" | "rejected" | "deprecated" | "superseded"; tags?: Array<string>; technology?: string; text?: string; title?: string; to?: string; unset?: Array<string>; why?: string }>; reason: string; sessionId?: string; source: "proposal" | "session" | "drift" | "commits" | "alerts"; status: "draft" | "approved" | "rejected" | "replaced"; title: string; verdict?: { at: string; branch?: string; by: string; commit?: string; reason?: string }; warnings?: Array<string> }; notices?: Array<string>; repeated?: boolean }>; month: string; mostFrequent: Array<{ blocks: number; personSteppedIn: number; resolvedAlone: number; rule: string; warnings: number }>; personSteppedIn: number; recommendations: Array<{ kind: "earlier-gate" | "block"; message: string; rule: string }>; resolvedAlone: number; warnings: number };
  };
  propose_from_alerts: {
    input: { month?: string; projectId?: string };
    output: { blocks: number; drafts?: Array<{ changeRequest?: { author: string; branch?: string; commit?: string; createdAt: string; id: string; operations: Array<{ code?: Array<string>; context?: string; decision?: string; definition?: string; description?: string; element?: string; elements?: Array<string>; kind?: "person" | "system" | "container" | "component"; name?: string; op: "add_element" | "change_element" | "move_element" | "remove_element" | "add_code" | "move_code" | "remove_code" | "add_use" | "remove_use" | "add_rule" | "change_rule" | "remove_rule" | "add_decision" | "set_decision_status" | "note_decision"; owners?: Array<string>; rule?: string; severity?: "critical" | "high" | "medium" | "low"; status?: "proposed" | "accepted" | "rejected" | "deprecated" | "superseded"; tags?: Array<string>; technology?: string; text?: string; title?: string; to?: string; unset?: Array<string>; why?: string }>; reason: string; sessionId?: string; source: "proposal" | "session" | "drift" | "commits" | "alerts"; status: "draft" | "approved" | "rejected" | "replaced"; title: string; verdict?: { at: string; branch?: string; by: string; commit?: string; reason?: string }; warnings?: Array<string> }; notices?: Array<string>; repeated?: boolean }>; month: string; mostFrequent: Array<{ blocks: number; personSteppedIn: number; resolvedAlone: number; rule: string; warnings: number }>; personSteppedIn: number; recommendations: Array<{ kind: "earlier-gate" | "block"; message: string; rule: string }>; resolvedAlone: number; warnings: number };
  };
  list_elements: {
    input: { element?: string; projectId?: string };
    output: { elements: Array<{ code: Array<string>; description?: string; id: string; kind: "person" | "system" | "container" | "component"; name: string; owners: Array<string>; tags: Array<string>; technology?: string; uses: Array<string> }> };
  };
  list_relationships: {
    input: { element?: string; projectId?: string };
    output: { relationships: Array<{ declared: boolean; description?: string; example?: string; from: string; imports: number; technology?: string; to: string }> };
  };
  list_decisions: {
    input: { projectId?: string };
    output: { decisions: Array<{ date?: string; elements?: Array<string>; id: string; path: string; rawStatus?: string; status: "proposed" | "accepted" | "rejected" | "deprecated" | "superseded"; supersededBy?: Array<string>; title: string }> };
  };
  list_rules: {
    input: { element?: string; projectId?: string };
    output: { rules: Array<{ adr?: string; fix?: string; name: string; severity: "critical" | "high" | "medium" | "low"; statement: string }> };
  };
  explain_policy: {
    input: { agent?: string; checkpoint?: "input" | "tool" | "egress" | "output" | "save"; command?: string; dir?: string; endpoint?: string; projectId?: string; reads?: Array<string>; team?: string; text?: string; tool?: string; writes?: Array<string> };
    output: { checkpoint?: string; checks: Array<{ abumi: boolean; check: string; checkpoint: string; owner: string }>; layers: Array<{ confidential: boolean; layer: string; mistakes?: Array<{ column?: number; file: string; fix?: string; line: number; message: string }>; rules: number }>; reaches?: "local" | "external"; text?: string; verdict?: { at?: { column?: number; file: string; line: number }; effect: "allow" | "redact" | "ask" | "deny"; layer: "default" | "server" | "user" | "project" | "agent"; others?: Array<{ at?: { column?: number; file: string; line: number }; effect: "allow" | "redact" | "ask" | "deny"; layer: "default" | "server" | "user" | "project" | "agent"; reason: string; rule?: string }>; reason: string; rule?: string } };
  };
  list_traces: {
    input: { limit?: number; projectId?: string };
    output: { traces: Array<{ agent?: string; errors: number; id: string; inputTokens: number; kind: "session" | "run" | "calls"; micros: number; open: boolean; outputTokens: number; spanCount: number; start: string; title: string; traceId: string }> };
  };
  get_trace: {
    input: { id: string; projectId?: string; texts?: boolean };
    output: { agent?: string; breakdown: { betweenCallsMicros: number; layers: Array<{ layer: string; micros: number }>; personMicros: number; totalMicros: number }; errors: number; id: string; inputTokens: number; kind: "session" | "run" | "calls"; leftOut?: number; micros: number; open: boolean; outputTokens: number; spanCount: number; spans: Array<{ attributes?: Record<string, string>; collected?: string; depth: number; error?: string; files?: Array<string>; id: string; input?: string; inputTokens?: number; kind: string; layer: string; micros: number; model?: string; name: string; offsetMicros: number; output?: string; outputTokens?: number; parent?: string; produced?: string; shown?: string; status: "ok" | "error" | "open" | "unanswered" }>; start: string; title: string; traceId: string };
  };
  add_spans: {
    input: { pieces: Array<{ caller?: { span: string; trace: string }; entries: Array<{ attributes?: Record<string, string>; collected?: number; end?: number; error?: string; files?: Array<string>; id: string; input?: string; inputTokens?: number; kind?: string; layer?: string; model?: string; name?: string; output?: string; outputTokens?: number; parent?: string; part?: string; produced?: number; shown?: number; start?: number }>; follows?: boolean; id: string; owner?: string; subject?: string }>; projectId?: string };
    output: { pieces: number };
  };
  get_phase_state: {
    input: { projectId?: string; runId?: string };
    output: { goal?: string; history: Array<{ at: string; by: string; note?: string; phase: string }>; later: Array<string>; phase: string; runId?: string };
  };
  set_phase_state: {
    input: { note?: string; phase: string; projectId?: string; runId?: string };
    output: { goal?: string; history: Array<{ at: string; by: string; note?: string; phase: string }>; later: Array<string>; phase: string; runId?: string };
  };
  get_context_for_phase: {
    input: { projectId?: string; runId?: string };
    output: { documents: Array<{ path: string; section?: string; text: string }>; goal?: string; missing?: Array<string>; phase: string; runId?: string; tooLong?: Array<string> };
  };
  list_teams: {
    input: { projectId?: string };
    output: { teams: Array<{ broken?: boolean; commands: Array<string>; description?: string; digest: string; file?: string; name: string; steps: Array<string> }> };
  };
  check_team: {
    input: { projectId?: string; team?: string };
    output: { teams: Array<{ items: Array<{ advice: Array<{ column?: number; file: string; fix?: string; line: number; message: string }>; point: string; problems: Array<{ column?: number; file: string; fix?: string; line: number; message: string }> }>; team: string }> };
  };
  explain_team: {
    input: { projectId?: string; team: string };
    output: { agents: Array<{ forbidden: Array<string>; live: Array<string>; name: string; reads: Array<string>; role: string; runner: string; tools: Array<string> }>; context: Array<{ layer: "project" | "task" | "live"; name: string }>; steps: Array<string>; team: string; tools: Array<{ errors: Array<string>; forbidden: Array<string>; input: string; live: Array<string>; name: string; output: string; required: Array<string>; server?: string }> };
  };
  trust_team: {
    input: { digest?: string; projectId?: string; revoke?: boolean; team: string };
    output: { team: { broken?: boolean; commands: Array<string>; description?: string; digest: string; file?: string; name: string; steps: Array<string> }; trusted: boolean };
  };
  start_run: {
    input: { projectId?: string; task: string; team: string };
    output: { branch: string; cost: { inputTokens: number; outputTokens: number; seconds: number; toolCalls: number }; endedAt?: string; id: string; phase?: string; reason?: string; served?: boolean; startedAt: string; startedBy: string; status: "queued" | "running" | "waiting" | "interrupted" | "failed" | "done" | "rejected" | "cancelled"; stepCount: number; stepsDone: number; task: string; team: string };
  };
  list_runs: {
    input: { limit?: number; projectId?: string };
    output: { more?: boolean; runs: Array<{ branch: string; cost: { inputTokens: number; outputTokens: number; seconds: number; toolCalls: number }; endedAt?: string; id: string; phase?: string; reason?: string; served?: boolean; startedAt: string; startedBy: string; status: "queued" | "running" | "waiting" | "interrupted" | "failed" | "done" | "rejected" | "cancelled"; stepCount: number; stepsDone: number; task: string; team: string }> };
  };
  get_run: {
    input: { after?: number; diff?: boolean; id: string; projectId?: string };
    output: { branch: string; conclusions: Array<{ conclusion: string; objections?: Array<string>; openPoints?: Array<string>; reasons?: Array<string>; rejectedOptions?: Array<string> }>; conversation: Array<{ at: string; from?: string; kind: "kickoff" | "message" | "activity" | "gate" | "steering" | "question" | "answer" | "notice"; seq: number; step?: string; subject?: string; text: string; to?: string }>; cost: { inputTokens: number; outputTokens: number; seconds: number; toolCalls: number }; cursor: number; diff?: { base: string; commit: string; cut?: boolean; files: Array<{ added: number; path: string; removed: number }>; patch: string }; endedAt?: string; id: string; into?: string; limits: { seconds: number; tokens: number; toolCalls: number }; memories: Array<string>; merged?: string; more?: boolean; phase?: string; questions: Array<{ answer?: { at: string; by: string; note?: string; option: string }; askedAt: string; asker: string; context?: string; id: string; kind: "escalation" | "gate" | "merge" | "policy"; options: Array<{ meaning: string; name: string }>; runId?: string; status: "open" | "answered" | "withdrawn"; title: string }>; reason?: string; retrospective: { cost: { inputTokens: number; outputTokens: number; seconds: number; toolCalls: number }; escalations: Array<{ cause: "design" | "schedule" | "budget" | "goal" | "personal-data" | "other" | "loop-spent" | "serious-failure" | "unreadable-verdict"; questionId: string; step?: string }>; flags: Array<string>; gates: Array<{ caught: number; check: string; runs: number; step: string }>; loops: { a: number; b: number; c: number } }; served?: boolean; sessionId?: string; startedAt: string; startedBy: string; status: "queued" | "running" | "waiting" | "interrupted" | "failed" | "done" | "rejected" | "cancelled"; stepCount: number; steps: Array<{ agent: string; blocked?: boolean; commit?: string; conclusion?: { conclusion: string; objections?: Array<string>; openPoints?: Array<string>; reasons?: Array<string>; rejectedOptions?: Array<string> }; cost: { inputTokens: number; outputTokens: number; seconds: number; toolCalls: number }; gate: Array<{ check: string; commit?: string; detail?: string; failures: number; kind: "command" | "conformance" | "judge" | "person"; result: "pending" | "passed" | "failed" | "unreadable" | "accepted"; runs: number; severity: "block" | "warn" | "suggest" }>; id: string; loops: { a: number; b: number; c: number }; needs: Array<string>; output?: string; phase?: string; questionId?: string; remarks: Array<{ by: string; severity: "block" | "warn" | "suggest"; text: string }>; stage: "pending" | "begin" | "debate" | "work" | "gate" | "review" | "confirm" | "triage" | "report" | "join" | "inspect" | "decide" | "offer" | "merge" | "close" | "done"; task: string }>; stepsDone: number; task: string; team: string; whole: { agent: string; blocked?: boolean; commit?: string; conclusion?: { conclusion: string; objections?: Array<string>; openPoints?: Array<string>; reasons?: Array<string>; rejectedOptions?: Array<string> }; cost: { inputTokens: number; outputTokens: number; seconds: number; toolCalls: number }; gate: Array<{ check: string; commit?: string; detail?: string; failures: number; kind: "command" | "conformance" | "judge" | "person"; result: "pending" | "passed" | "failed" | "unreadable" | "accepted"; runs: number; severity: "block" | "warn" | "suggest" }>; id: string; loops: { a: number; b: number; c: number }; needs: Array<string>; output?: string; phase?: string; questionId?: string; remarks: Array<{ by: string; severity: "block" | "warn" | "suggest"; text: string }>; stage: "pending" | "begin" | "debate" | "work" | "gate" | "review" | "confirm" | "triage" | "report" | "join" | "inspect" | "decide" | "offer" | "merge" | "close" | "done"; task: string } };
  };
  steer_run: {
    input: { id: string; message: string; projectId?: string; to?: string };
    output: { branch: string; cost: { inputTokens: number; outputTokens: number; seconds: number; toolCalls: number }; endedAt?: string; id: string; phase?: string; reason?: string; served?: boolean; startedAt: string; startedBy: string; status: "queued" | "running" | "waiting" | "interrupted" | "failed" | "done" | "rejected" | "cancelled"; stepCount: number; stepsDone: number; task: string; team: string };
  };
  resume_run: {
    input: { id: string; projectId?: string };
    output: { branch: string; cost: { inputTokens: number; outputTokens: number; seconds: number; toolCalls: number }; endedAt?: string; id: string; phase?: string; reason?: string; served?: boolean; startedAt: string; startedBy: string; status: "queued" | "running" | "waiting" | "interrupted" | "failed" | "done" | "rejected" | "cancelled"; stepCount: number; stepsDone: number; task: string; team: string };
  };
  cancel_run: {
    input: { id: string; projectId?: string };
    output: { branch: string; cost: { inputTokens: number; outputTokens: number; seconds: number; toolCalls: number }; endedAt?: string; id: string; phase?: string; reason?: string; served?: boolean; startedAt: string; startedBy: string; status: "queued" | "running" | "waiting" | "interrupted" | "failed" | "done" | "rejected" | "cancelled"; stepCount: number; stepsDone: number; task: string; team: string };
  };
  clean_runs: {
    input: { projectId?: string };
    output: { kept: Array<string>; removed: Array<string> };
  };
  list_questions: {
    input: { projectId?: string };
    output: { questions: Array<{ answer?: { at: string; by: string; note?: string; option: string }; askedAt: string; asker: string; context?: string; id: string; kind: "escalation" | "gate" | "merge" | "policy"; options: Array<{ meaning: string; name: string }>; runId?: string; status: "open" | "answered" | "withdrawn"; title: string }> };
  };
  answer_question: {
    input: { id: string; note?: string; option: string; projectId?: string };
    output: { question: { answer?: { at: string; by: string; note?: string; option: string }; askedAt: string; asker: string; context?: string; id: string; kind: "escalation" | "gate" | "merge" | "policy"; options: Array<{ meaning: string; name: string }>; runId?: string; status: "open" | "answered" | "withdrawn"; title: string }; runs: Array<{ branch: string; cost: { inputTokens: number; outputTokens: number; seconds: number; toolCalls: number }; endedAt?: string; id: string; phase?: string; reason?: string; served?: boolean; startedAt: string; startedBy: string; status: "queued" | "running" | "waiting" | "interrupted" | "failed" | "done" | "rejected" | "cancelled"; stepCount: number; stepsDone: number; task: string; team: string }> };
  };
  get_diagram: {
    input: { around?: string; drift?: boolean; inside?: string; page?: number; projectId?: string; reveal?: string };
    output: { boxes: Array<{ change?: "added" | "removed" | "changed"; children: number; drift: number; files: number; height: number; id: string; outside?: boolean; owners: Array<string>; title: string; violations: number; width: number; x: number; y: number }>; drawing: Array<{ box?: string; class: string; from?: string; marks: Array<{ attributes: Record<string, string>; tag: "rect" | "path" | "text"; text?: string }>; title: string; to?: string }>; folded: number; height: number; inside: string; links: Array<{ change?: "added" | "removed" | "changed"; description?: string; drift: number; from: string; imports: number; to: string; violations: number }>; page: number; pages: number; path: Array<{ id: string; title: string }>; undrawn: number; width: number };
  };
  export_diagram: {
    input: { around?: string; inside?: string; page?: number; projectId?: string; reveal?: string };
    output: { folded: number; svg: string; undrawn: number };
  };
  describe_element: {
    input: { element: string; projectId?: string };
    output: { children: number; code: Array<string>; decisions: Array<{ id: string; path: string; status: string; summary?: string; title: string }>; dependents: Array<{ id: string; imports: number; title: string }>; description?: string; fileCount: number; files: Array<string>; findings: Array<{ chain?: Array<{ column?: number; file: string; imports: string; line: number }>; column?: number; file: string; fix: string; line: number; message: string; rule: string; severity: string; why?: string }>; id: string; kind: string; owners: Array<string>; rules: Array<{ adr?: string; fix?: string; name: string; severity: "critical" | "high" | "medium" | "low"; statement: string }>; tags: Array<string>; technology?: string; title: string; uses: Array<{ id: string; imports: number; title: string }>; violations: number };
  };
  list_imports: {
    input: { from: string; inside: string; projectId?: string; to: string };
    output: { count: number; declared: Array<string>; from: { id: string; title: string }; imports: Array<{ column?: number; file: string; import: string; line: number; rules: Array<string> }>; to: { id: string; title: string } };
  };
  compare_diagrams: {
    input: { id: string; projectId?: string };
    output: { after: { boxes: Array<{ change?: "added" | "removed" | "changed"; children: number; drift: number; files: number; height: number; id: string; outside?: boolean; owners: Array<string>; title: string; violations: number; width: number; x: number; y: number }>; drawing: Array<{ box?: string; class: string; from?: string; marks: Array<{ attributes: Record<string, string>; tag: "rect" | "path" | "text"; text?: string }>; title: string; to?: string }>; folded: number; height: number; inside: string; links: Array<{ change?: "added" | "removed" | "changed"; description?: string; drift: number; from: string; imports: number; to: string; violations: number }>; page: number; pages: number; path: Array<{ id: string; title: string }>; undrawn: number; width: number }; before: { boxes: Array<{ change?: "added" | "removed" | "changed"; children: number; drift: number; files: number; height: number; id: string; outside?: boolean; owners: Array<string>; title: string; violations: number; width: number; x: number; y: number }>; drawing: Array<{ box?: string; class: string; from?: string; marks: Array<{ attributes: Record<string, string>; tag: "rect" | "path" | "text"; text?: string }>; title: string; to?: string }>; folded: number; height: number; inside: string; links: Array<{ change?: "added" | "removed" | "changed"; description?: string; drift: number; from: string; imports: number; to: string; violations: number }>; page: number; pages: number; path: Array<{ id: string; title: string }>; undrawn: number; width: number }; differs: boolean };
  };
  find_anything: {
    input: { projectId?: string; query: string };
    output: { hits: Array<{ detail: string; id: string; kind: "element" | "decision" | "rule" | "run" | "memory"; title: string }> };
  };
  get_inbox: {
    input: { projectId?: string };
    output: { changeRequests: Array<{ author: string; branch?: string; createdAt: string; id: string; operations: number; source: "proposal" | "session" | "drift" | "commits" | "alerts"; status: "draft" | "approved" | "rejected" | "replaced"; title: string; verdict?: { at: string; branch?: string; by: string; commit?: string; reason?: string } }>; counting?: boolean; memories: Array<{ author: string; createdAt: string; elements: Array<string>; id: string; kind: string; opening: string; reasons: Array<string>; state: string; title?: string; trust: "verified" | "fresh" | "aging" | "stale" | "ignored" | "suspect" | "past" }>; memoryCount: number; questions: Array<{ answer?: { at: string; by: string; note?: string; option: string }; askedAt: string; asker: string; context?: string; id: string; kind: "escalation" | "gate" | "merge" | "policy"; options: Array<{ meaning: string; name: string }>; runId?: string; status: "open" | "answered" | "withdrawn"; title: string }>; recommendations: Array<{ kind: "earlier-gate" | "block"; message: string; rule: string }>; total: number };
  };
  get_work_session: {
    input: { projectId?: string; sessionId: string };
    output: { sessions: Array<{ agentName: string; branch?: string; commit?: string; elements: Array<string>; endedAt?: string; exclusive: boolean; gate: "allow" | "warn" | "deny"; heartbeatAt: string; id: string; implicit?: boolean; leases: Array<string>; owner?: string; report?: { changeRequest?: string; followUps?: Array<string>; memories?: Array<string>; summary: string }; startedAt: string; status: "active" | "finished" | "cancelled" | "expired" | "released" | "denied"; task: string; worktree: string }> };
  };
  browse_memories: {
    input: { element?: string; from?: number; limit?: number; projectId?: string; query?: string; tray?: "all" | "review" | "ignored" | "stale" | "verified" | "past" | "note" | "convention" | "pitfall" | "outcome" | "decision" };
    output: { counting?: boolean; counts: Record<string, number>; memories: Array<{ author: string; createdAt: string; elements: Array<string>; id: string; kind: string; opening: string; reasons: Array<string>; state: string; title?: string; trust: "verified" | "fresh" | "aging" | "stale" | "ignored" | "suspect" | "past" }>; notice?: string; total: number };
  };
  get_memory: {
    input: { memory: string; projectId?: string };
    output: { advice: Array<string>; body: Array<{ depth: number; id?: string; kind: "text" | "break" | "code" | "emphasis" | "strong" | "struck" | "link" | "paragraph" | "heading" | "quote" | "bullets" | "numbers" | "item" | "listing" | "rule" | "table" | "head" | "row" | "cell"; number?: number; text?: string; to?: "web" | "memory" | "element" | "adr" | "pending" }>; caution: string; history: Array<{ action: string; at: string; by: string; content?: string; title?: string }>; memory: { author: string; backlinks?: Array<{ id?: string; target: string; to: "memory" | "element" | "adr" | "pending" }>; branch?: string; byPerson?: boolean; citations?: number; citedAt?: string; commit?: string; confirmations?: number; confirmedAt?: string; content: string; createdAt: string; editedBy?: string; elements?: Array<string>; elsewhere?: string; files?: Array<string>; freshness?: number; grounds?: { appliesTo?: string; evidence?: Array<string>; objections?: Array<{ answer?: string; text: string }>; sources?: Array<string>; unverified?: Array<{ answer?: string; text: string }> }; id: string; ignored?: boolean; keywords?: Array<string>; kind: string; links?: Array<{ id?: string; target: string; to: "memory" | "element" | "adr" | "pending" }>; loose?: boolean; score?: number; sessionId?: string; state: string; supersededBy?: string; supersedes?: Array<string>; title: string; verified?: { at: string; by: string }; verify?: string; via?: string }; missing: Array<string>; served: number; trust: "verified" | "fresh" | "aging" | "stale" | "ignored" | "suspect" | "past" };
  };
  get_memory_coverage: {
    input: { projectId?: string };
    output: { cells: Array<{ fresh?: number; gone?: boolean; id: string; inside?: number; memories: number; name: string; suspect?: number }>; counting?: boolean; project: number };
  };
  get_memory_web: {
    input: { around?: string; projectId?: string };
    output: { counting?: boolean; edges: Array<{ from: string; id?: string; supersedes?: boolean; target: string; to: "memory" | "element" | "adr" | "pending" }>; memories: Array<{ author: string; createdAt: string; elements: Array<string>; id: string; kind: string; opening: string; reasons: Array<string>; state: string; title?: string; trust: "verified" | "fresh" | "aging" | "stale" | "ignored" | "suspect" | "past" }>; partial?: boolean };
  };
  get_decision: {
    input: { id: string; path: string; projectId?: string };
    output: { amendedBy: Array<{ id: string; path: string }>; amends: Array<{ id: string; path: string }>; body: Array<{ depth: number; id?: string; kind: "text" | "break" | "code" | "emphasis" | "strong" | "struck" | "link" | "paragraph" | "heading" | "quote" | "bullets" | "numbers" | "item" | "listing" | "rule" | "table" | "head" | "row" | "cell"; number?: number; text?: string; to?: "web" | "memory" | "element" | "adr" | "pending" }>; id: string; path: string; rules: Array<string>; supersededBy: Array<{ id: string; path: string }>; supersedes: Array<{ id: string; path: string }> };
  };
  get_rule_verdicts: {
    input: { projectId?: string };
    output: { rules: Record<string, { baseline: Array<{ fixed?: boolean; subject: string; where: string }>; baselineCount: number; findingCount: number; findings: Array<{ chain?: Array<{ column?: number; file: string; imports: string; line: number }>; column?: number; file: string; fix: string; line: number; message: string; rule: string; severity: string; why?: string }> }> };
  };
  get_alert_year: {
    input: { projectId?: string };
    output: { months: Array<{ blocks: number; month: string; personSteppedIn: number; resolvedAlone: number; warnings: number }> };
  };
  list_projects: {
    input: { projectId?: string };
    output: { projects: Array<{ branch?: string; changedAt?: string; commit?: string; folder?: string; hosted: boolean; id: string; name: string; problem?: string; source: string }> };
  };
  add_project: {
    input: { branch?: string; folder?: string; projectId?: string; source: string };
    output: { branch?: string; changedAt?: string; commit?: string; folder?: string; hosted: boolean; id: string; name: string; problem?: string; source: string };
  };
  sync_project: {
    input: { id?: string; projectId?: string };
    output: { branch?: string; changedAt?: string; commit?: string; folder?: string; hosted: boolean; id: string; name: string; problem?: string; source: string };
  };
  remove_project: {
    input: { id: string; projectId?: string };
    output: { branch?: string; changedAt?: string; commit?: string; folder?: string; hosted: boolean; id: string; name: string; problem?: string; source: string };
  };
  whoami: {
    input: { projectId?: string };
    output: { keyId: string; owner: string; projects: Array<{ branch?: string; changedAt?: string; commit?: string; folder?: string; hosted: boolean; id: string; name: string; problem?: string; source: string }>; scope: "read" | "write" | "review" | "admin" };
  };
  create_key: {
    input: { expires?: string; name?: string; owner?: string; projectId?: string; projects?: Array<string>; scope: "read" | "write" | "review" | "admin" };
    output: { createdAt: string; expiresAt?: string; id: string; key: string; name?: string; owner: string; projects: Array<string>; revokedAt?: string; scope: "read" | "write" | "review" | "admin" };
  };
  list_keys: {
    input: { projectId?: string };
    output: { keys: Array<{ createdAt: string; expiresAt?: string; id: string; name?: string; owner: string; projects: Array<string>; revokedAt?: string; scope: "read" | "write" | "review" | "admin" }> };
  };
  revoke_key: {
    input: { id: string; projectId?: string };
    output: { createdAt: string; expiresAt?: string; id: string; name?: string; owner: string; projects: Array<string>; revokedAt?: string; scope: "read" | "write" | "review" | "admin" };
  };
  list_audit: {
    input: { before?: string; limit?: number; project?: string; projectId?: string };
    output: { entries: Array<{ action: string; at: string; by: string; id: string; keyId?: string; project?: string; subject?: string; unconfirmed?: boolean }> };
  };
}
