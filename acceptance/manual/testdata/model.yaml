# What the language model of the examples says, in the form of the demo's script.
- told: Do this step
  when: ["Step: build"]
  replies:
    - {tool: write_file, with: {path: api/limit.go, content: "package main\n"}}
    - say: Added the limit.
- told: Judge
  replies: [{answer: {pass: true, reasons: It is complete.}}]
- told: Review
  replies: [{answer: {summary: It does what the design says., remarks: []}}]
- told: Decide
  replies: [{answer: {approve: true, summary: Every gate has passed., conclusions: []}}]
- when: [What to do now]
  replies: [{say: Add api/limit.go.}]
- when: [You turn architecture decisions]
  replies: [{answer: {rules: []}}]
- when: [Give no group]
  replies: [{answer: {groups: []}}]
- replies: [{answer: {elements: []}}]
