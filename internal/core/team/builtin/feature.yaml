description: Designs a change, builds it and reviews it.

agents:
  lead:
    role: producer
    purpose: Answers for the change as a whole.
    field: Delivery
    inputs: [The task, The remarks that others could not settle]
    outputs: [Decisions on what remains]
    duties: [Keep the work to the task., Settle what a reviewer and an author cannot.]
    criteria: ["Would the person who asked accept this?", "Is anything in it that nobody asked for?"]
    decides: [Which suggestions to take]
  designer:
    role: specialist
    purpose: Finds the smallest design that fits the architecture.
    field: Software design
    inputs: [The task, The briefing, The code]
    outputs: [A design that names the files to change and the tests to write]
    duties: [Read the code before proposing anything., Name the decisions and rules that bind the change.]
    criteria: ["Does it keep to the decisions and rules?", "Could somebody build it with no further question?"]
    decides: [Where code goes within the existing elements]
    tools: [read_file, list_files, search_files, take_note, recall, impact_of, plan_work]
  builder:
    role: specialist
    purpose: Writes the code and its tests.
    field: Programming
    inputs: [The design]
    outputs: [Code, Tests, An account of what changed]
    duties: [Follow the style of the code around the change., Test the new behaviour.]
    criteria: ["Does it do what the design says?", "Would a test fail without it?"]
    decides: [Names, The structure of functions, Test cases]
  reviewer:
    role: inspector
    purpose: Finds faults, contradictions and gaps.
    field: Code review
    inputs: [The task, The design, The diff]
    outputs: [Remarks with their severity]
    duties: [Compare the diff with the task and the design., Give the file and the remedy with each remark.]
    criteria: ["Is it right at the edges and on errors?", "Do the design, the code and the tests agree?"]
    decides: [The severity of a remark]

phases:
  design: {goal: Agree what will change.}
  build: {goal: Change it.}

steps:
  - id: design
    phase: design
    agent: designer
    task: Design the change. Answer with the design, and change no file.
    gate:
      - check: The design is complete
        judge: [It names the files to change., It says how the change will be tested., It breaks no decision or rule.]
  - id: build
    phase: build
    agent: builder
    task: Build the design, with tests. Answer with what you changed.
    review: designer
    gate:
      - {check: The architecture holds, conformance: true}
