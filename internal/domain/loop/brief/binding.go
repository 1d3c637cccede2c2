package brief

// Binding words the briefing without what comes from memory, for a reader who is given that apart or not at all.
func (b Briefing) Binding() string {
	b.Memories, b.Omitted.Memories, b.Notices = nil, 0, nil
	return b.Markdown()
}
