agents:
  lead: {role: producer, purpose: Answers for the whole.}
  writer: {role: specialist, purpose: Writes.}
  checker: {role: inspector, purpose: Finds gaps.}
steps:
  - {id: draft, agent: writer, task: Write the notes., gate: [{check: They exist, run: test -f NOTES.md}]}
