// Makes the calls that langfuse_test.go makes, with Langfuse's own SDK.
import { LangfuseSpanProcessor } from "@langfuse/otel";
import { propagateAttributes, startObservation } from "@langfuse/tracing";
import { NodeTracerProvider } from "@opentelemetry/sdk-trace-node";

const provider = new NodeTracerProvider({ spanProcessors: [new LangfuseSpanProcessor()] });
provider.register();

const observe = (parent, name, asType, layer, attributes) =>
  parent.startObservation(name, { ...attributes, metadata: { layer, ...attributes.metadata } }, { asType });

propagateAttributes({ sessionId: "r_notes", userId: "abumi" }, () => {
  const run = observe({ startObservation }, "run notes", "agent", "dispatch", { input: "Write the notes.", output: "merged" });
  observe(run, "chat", "generation", "model", {
    input: [{ role: "user", content: "What changed?" }],
    output: { role: "assistant", content: "The <orders> API." },
    model: "scripted",
    usageDetails: { input: 90, output: 7 },
  }).end();
  observe(run, "read_file", "tool", "tool wait", { input: { name: "notes.md" }, output: "No notes yet.", metadata: { agent: "writer" } }).end();
  observe(run, "recall", "retriever", "trace and memory", { input: "release notes", output: "Nothing is known." }).end();
  observe(run, "gate", "evaluator", "moderation", { input: "The docs build", output: "passed" }).end();
  observe(run, "guard", "guardrail", "policy", { input: "git push", output: "refused", level: "ERROR", statusMessage: "refused" }).end();
  run.end();
});
await provider.shutdown();
