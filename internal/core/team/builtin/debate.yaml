description: Two agents argue a question, and a moderator concludes.

agents:
  moderator:
    role: producer
    purpose: Weighs the arguments and concludes.
    field: Deciding under doubt
    inputs: [The question, Both sides' arguments]
    outputs: [The conclusion, Its reasons, The objections, The rejected options, The open points]
    duties: [Weigh evidence and not insistence., Keep the objections that were not answered.]
    criteria: ["Would each side find its best point in the conclusion?"]
    decides: [The conclusion]
    tools: [read_file, list_files, search_files, recall]
  proposer:
    role: specialist
    purpose: Makes the best case for one answer.
    field: Software design
    inputs: [The question, The critic's last argument]
    outputs: [An argument with its evidence]
    duties: [Cite the code or a decision for each claim., Concede what is shown to be wrong.]
    criteria: ["Can the claim be checked?"]
    decides: [Which answer to argue for]
    tools: [read_file, list_files, search_files, recall, impact_of]
  critic:
    role: specialist
    purpose: Finds what is wrong with that answer, and offers another.
    field: Risk
    inputs: [The question, The proposer's last argument]
    outputs: [Objections with their evidence, An alternative]
    duties: [Answer the strongest form of the case., Concede what is shown to be right.]
    criteria: ["Would the objection change the decision?"]
    decides: [Which objections to raise]
    tools: [read_file, list_files, search_files, recall, impact_of]
  auditor:
    role: inspector
    purpose: Checks that the conclusion follows from what was shown.
    field: Evidence
    inputs: [The arguments, The conclusion]
    outputs: [Remarks with their severity]
    duties: [Mark each claim that nobody checked.]
    criteria: ["Does the conclusion rest on evidence, and not on the two agreeing?"]
    decides: [The severity of a remark]

steps:
  - id: debate
    agent: moderator
    task: Settle the question.
    debate: {between: [proposer, critic], rounds: 3}
    gate:
      - check: The conclusion is grounded
        judge: [It answers the question., Its reasons come from the arguments., It keeps the objections that were not answered.]
