package agent

import (
	"slices"

	"abumi/internal/adapter/llm"
)

// mostConversation is the bytes that a request holds before older parts are left out: about 80,000 tokens.
const mostConversation = 300 << 10

const leftOut = "[left out to save room]"

// tell adds the runner's words. Many chat templates take no two messages of the user's in a row.
func tell(messages []llm.Message, words string) []llm.Message {
	if last := len(messages) - 1; last >= 0 && messages[last].Role == llm.User {
		messages[last].Content = paragraphs(messages[last].Content, words)
	} else if words != "" {
		messages = append(messages, llm.Message{Role: llm.User, Content: words})
	}
	return messages
}

func sizeOf(messages []llm.Message) (bytes int) {
	for _, m := range messages {
		bytes += len(m.Content)
		for _, call := range m.Calls {
			bytes += len(call.Arguments)
		}
	}
	return bytes
}

// shortened empties the oldest calls and results until the conversation has room. What
// the agent was told stays whole, steering included, and the last result is only cut.
func shortened(messages []llm.Message, room int) []llm.Message {
	const short, leastOfLast = 200, 2 << 10
	excess := sizeOf(messages) - room
	if excess <= 0 {
		return messages
	}
	messages = slices.Clone(messages)
	for i := 0; i < len(messages) && excess > 0; i++ {
		m, before := &messages[i], sizeOf(messages[i:i+1])
		switch {
		case m.Role == llm.User || len(m.Content) <= short:
		case i == len(messages)-1:
			m.Content = bounded(m.Content, max(before-excess, leastOfLast))
		default:
			m.Content = leftOut
		}
		m.Calls = slices.Clone(m.Calls)
		for j := range m.Calls {
			if len(m.Calls[j].Arguments) > short {
				m.Calls[j].Arguments = []byte(`{"arguments":"` + leftOut + `"}`)
			}
		}
		excess -= before - sizeOf(messages[i:i+1])
	}
	return messages
}
