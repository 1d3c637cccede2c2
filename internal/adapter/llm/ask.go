package llm

import (
	"context"
	"encoding/json"
	"fmt"
	"slices"

	"github.com/google/jsonschema-go/jsonschema"
)

// Ask has the model answer with a T, a struct whose JSON Schema comes from its json
// and jsonschema tags. An answer that does not fit is sent back once with the reason,
// and after that is [ErrMalformed]. The usage counts both, also on an error.
func Ask[T any](ctx context.Context, c *Client, r Request) (answer T, usage Usage, err error) {
	schema, err := jsonschema.For[T](nil)
	if err != nil {
		return answer, usage, fmt.Errorf("derive the schema of the answer: %w", err)
	}
	written, err := json.Marshal(schema)
	if err != nil {
		return answer, usage, fmt.Errorf("write the schema of the answer: %w", err)
	}
	// The prompt has the schema too, for servers that ignore or refuse the parameter.
	r.Messages = instruct(r.Messages, "Answer with one JSON object and nothing else. It must fit this JSON Schema:\n"+string(written))
	var misfit error
	for range 2 {
		reply, err := c.ChatIn(ctx, r, schema)
		if usage = usage.Add(reply.Usage); err != nil {
			return answer, usage, err
		}
		var fitted T
		if misfit = Fit(reply.Content, schema, &fitted); misfit == nil {
			return fitted, usage, nil
		}
		r.Messages = append(r.Messages, Message{Role: Assistant, Content: reply.Content},
			Message{Role: User, Content: "That does not fit the schema: " + c.excerpt(misfit.Error()) + "\nAnswer again, with the JSON object alone."})
	}
	return answer, usage, malformed("it does not fit the schema, also when asked again (%s); try a more capable model", c.excerpt(misfit.Error()))
}

// instruct adds to the system message, since many chat templates allow only one, and only first.
func instruct(messages []Message, instruction string) []Message {
	if len(messages) > 0 && messages[0].Role == System {
		instruction, messages = messages[0].Content+"\n\n"+instruction, messages[1:]
	}
	return slices.Concat([]Message{{Role: System, Content: instruction}}, messages)
}
