description: Outlines a document, writes it and checks it against the code.

agents:
  editor:
    role: producer
    purpose: Answers for the document as a whole.
    field: Editing
    inputs: [The task, The remarks that others could not settle]
    outputs: [Decisions on what remains]
    duties: [Keep the document to its reader and its subject.]
    criteria: ["Can its reader do what they came to do?"]
    decides: [Which suggestions to take]
  researcher:
    role: specialist
    purpose: Gathers the facts and puts them in order.
    field: Reading code and records
    inputs: [The task, The code, The decisions]
    outputs: [An outline with a source for each fact]
    duties: [Take each fact from a file., Say what could not be found out.]
    criteria: ["Does each fact have a source?"]
    decides: [The order of the sections]
    tools: [read_file, list_files, search_files, take_note, recall, list_decisions, list_elements]
  writer:
    role: specialist
    purpose: Writes the document.
    field: Technical writing
    inputs: [The outline]
    outputs: [The document as a file]
    duties: [Put what the reader needs first., Follow the style of the project's other documents.]
    criteria: ["Could a sentence go with nothing lost?"]
    decides: [Wording, Examples, The file's name]
  checker:
    role: inspector
    purpose: Finds errors, contradictions and gaps.
    field: Fact-checking
    inputs: [The outline, The document]
    outputs: [Remarks with their severity]
    duties: [Check each claim against its source.]
    criteria: ["Is every claim true of the code as it is?"]
    decides: [The severity of a remark]

phases:
  outline: {goal: Agree what the document will say.}
  write: {goal: Say it.}

steps:
  - id: outline
    phase: outline
    agent: researcher
    task: Outline the document. Answer with the outline, and change no file.
    gate:
      - check: The outline has sources
        judge: [It names the reader., Each fact names the file that it comes from.]
  - id: write
    phase: write
    agent: writer
    task: Write the document from the outline, to a Markdown file. Answer with its path.
    review: researcher
    gate:
      - check: The document covers the outline
        judge: [It is in a file., It covers each point of the outline., It claims nothing without a source.]
