package git

// Remote is a repository elsewhere.
type Remote struct {
	URL      string `json:"url"` // without credentials, so it may be shown
	User     string `json:"user,omitempty"`
	Password string `json:"password,omitempty"`
}
