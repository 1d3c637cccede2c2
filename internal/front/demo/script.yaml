# What the scripted model says. The first cue that fits a turn gives its replies in order, and the last again after that.
# A cue fits if the turn's instruction starts with `told`, and its prompt has all of `when`.
- told: Do this step
  when: ["Step: design", Allow short bursts]
  replies: [{say: "Add quota/burst.go, with the number of requests that may come at once."}]
- told: Do this step
  when: ["Step: build", Allow short bursts]
  replies:
    - {tool: write_file, with: {path: quota/burst.go, content: "package quota\n\n// Burst is how many requests may come at once.\nconst Burst = 20\n"}}
    - say: Added the burst.
- told: Do this step
  when: ["Step: design", Give each plan]
  replies: [{say: "Add quota/plan.go, with a limit for each plan.\nプランごとの上限は定数で持ち、設定ファイルは増やさない。"}]
- told: Do this step
  when: ["Step: build", Give each plan]
  replies:
    - {tool: read_file, with: {path: quota/quota.go}}
    - {tool: write_file, with: {path: quota/plan.go, content: "package quota\n\nvar PerMinute = map[string]int{\"free\": 60, \"pro\": 600}\n"}}
    - say: Added the limit of each plan.
- told: Mend
  when: [Give each plan]
  replies:
    - {tool: edit_file, with: {path: quota/plan.go, old: var PerMinute, new: "// PerMinute is how many requests each plan allows.\nvar PerMinute"}}
    - say: Documented the limit.
- told: Judge
  replies: [{answer: {pass: true, reasons: (scripted) It names the file to change.}}]
- told: Confirm
  replies: [{answer: {pass: true, reasons: (scripted) It is mended.}}]
- told: Review
  replies: [{answer: {summary: (scripted) It does what the design says., remarks: []}}]
- told: Decide
  replies:
    - answer:
        approve: true
        summary: (scripted) The change is small, and every gate has passed.
        conclusions: [{conclusion: (scripted) Limits are kept in code., reasons: [They change about once a year.]}]
- replies: [{say: "The demo's model only plays a script, and has no lines for this."}]
