package secret

import (
	"bytes"
	"encoding/base64"
	"regexp"
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"
)

// format is one shape of secret. Its pattern is compiled only once a text holds one of the hints, and tried only around them.
type format struct {
	kind      string
	hints     string                          // between bars, in any letter case, each of three bytes or more
	pattern   func() *regexp.Regexp           // the first group is the secret
	plausible func(string) bool               // nil if the shape is proof enough
	excused   func(text string, m Match) bool // by what stands around it; may be nil
	named     bool                            // the hint is a name, which a value is assigned to
	wide      bool                            // a match may lie anywhere after the hint
}

func (f format) unless(excused func(string, Match) bool) format {
	f.excused = excused
	return f
}

// setting is the format of what is assigned to one of the names.
func setting(kind, names, pattern string, plausible func(string) bool) format {
	f := shape(kind, names, pattern, plausible)
	f.named = true
	return f
}

func (f format) spanningLines() format {
	f.wide = true
	return f
}

func shape(kind, hints, pattern string, plausible func(string) bool) format {
	compile := sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(pattern) })
	return format{kind: kind, hints: hints, pattern: compile, plausible: plausible}
}

const (
	credentialWords = "password|passwd|passphrase|pwd|secret|token|apikey|api_key|api-key|api key|access_key|access-key|accesskey|" +
		"accountkey|private_key|encryption_key|signing_key|secret_key|secret-key|secretkey|secret key"
	passwordWords = "password|passwd|passphrase|パスワード"
	// assigned stands between a name and its value in settings, code and prose.
	assigned = `["']?\s{0,4}(?::=|=>|[:=：]|\sis:?\s|は)\s{0,4}["'` + "`" + `]?`
)

// formats lists the specific shapes first, so that they name a secret that a general one finds too.
var formats = sync.OnceValue(func() []format {
	return []format{
		// The search for the end stops at the next five dashes, or a text of many beginnings would take quadratic time.
		shape("private-key", "private key", `(-----BEGIN [A-Z0-9 ]*PRIVATE KEY(?: BLOCK)?-----(?:(?:-{0,4}[^-])*-----END [A-Z0-9 ]*PRIVATE KEY(?: BLOCK)?-----|(?:(?:\s|\\[rn])*[A-Za-z0-9+/=]{16,})+))`, nil).spanningLines(),
		shape("age-key", "age-secret-key-", `(AGE-SECRET-KEY-1[A-Z0-9]{58})`, nil),
		shape("aws-access-key", "akia|asia", `\b((?:AKIA|ASIA)[A-Z0-9]{16})\b`, nil),
		shape("github-token", "ghp_|gho_|ghu_|ghs_|ghr_|github_pat_", `\b(gh[pousr]_[A-Za-z0-9]{30,}|github_pat_\w{40,})`, nil),
		shape("gitlab-token", "glpat-|gldt-|glrt-|glptt-", `\b(gl(?:pat|dt|rt|ptt)-[\w-]{20,}(?:\.[\w-]+)*)`, nil),
		shape("slack-token", "xox|xapp-", `\b((?:xox[abeprs]|xapp)-\d[A-Za-z0-9-]{10,})`, nil),
		shape("webhook", "hooks.slack.com|/api/webhooks/", `(?:hooks\.slack\.com/[a-z]+|discord(?:app)?\.com/api/webhooks)/([\w/-]{30,})`, nil),
		shape("stripe-key", "k_live_|k_test_|whsec_", `\b((?:[sr]k_(?:live|test)|whsec)_[A-Za-z0-9]{16,})`, nil),
		shape("api-key", "sk-", `\b(sk-[\w-]{20,})`, random),
		shape("google-key", "aiza|ya29.|gocspx-", `\b(AIza[\w-]{35,}|ya29\.[\w.-]{30,}|GOCSPX-[\w-]{24,})`, nil),
		shape("npm-token", "npm_", `\b(npm_[A-Za-z0-9]{36,})`, nil),
		shape("pypi-token", "pypi-age", `\b(pypi-AgE[\w-]{40,})`, nil),
		shape("huggingface-token", "hf_", `\b(hf_[A-Za-z0-9]{32,})`, nil),
		shape("sendgrid-key", "sg.", `\b(SG\.[\w-]{20,}\.[\w-]{40,})`, nil),
		shape("twilio-key", "sk0|sk1|sk2|sk3|sk4|sk5|sk6|sk7|sk8|sk9|ska|skb|skc|skd|ske|skf", `\b(SK[0-9a-f]{32})\b`, nil),
		shape("digitalocean-token", "_v1_", `\b(do[opr]_v1_[0-9a-f]{64})`, nil),
		shape("shopify-token", "shpat_|shpca_|shppa_|shpss_", `\b(shp(?:at|ca|pa|ss)_[0-9a-fA-F]{32})`, nil),
		shape("vault-token", "hvs.|hvb.", `\b(hv[sb]\.[\w-]{24,})`, nil),
		shape("docker-token", "dckr_pat_", `\b(dckr_pat_[\w-]{20,})`, nil),
		shape("telegram-token", ":aa", `(\d{8,10}:AA[\w-]{33})`, nil),
		shape("jwt", "eyj", `\b(eyJ[\w-]{8,}\.eyJ[\w-]{8,}\.[\w-]*)`, nil),
		// The password runs to the last @, since people leave one in it unescaped.
		shape("url-password", "://", `[A-Za-z0-9]://[^\s/:@"'<>\[]*:((?:[^\s/"'<>]+|[^\s/"'<>\d][^\s"'<>@]*))@[\w\[]`, literal).unless(isTemplate),
		shape("url-token", "://", `https?://([\w-]{20,})@[\w\[]`, random),
		shape("url-signature", "sig=|signature=", `(?i)[?&](?:sig|[\w-]{0,8}signature)=([\w%+/-]{24,}=*)`, random),
		shape("authorization", "bearer |basic |: token ", `(?:\b[Bb]earer|\bBasic|Authorization: [Tt]oken) ([\w.~+/-]{16,}=*)`, random).unless(isAdjective),
		setting("credential", credentialWords, `(?i)(?:`+credentialWords+`)`+assigned+`([\w+/.~-]{16,}=*)`, random).unless(isCode),
		setting("credential", credentialWords, `(?i)(?:secret|token|(?:secret|api)[_-]?key)["']?\s{0,4}[:=]\s{0,4}["']([\w!#%&*+@^][!#-&(-~]{15,})["']`, random),
		shape("credential", "_key=|_secret_", `\b[A-Z0-9_]{1,40}(?:_KEY|_SECRET_[A-Z]{1,12})=["']?([A-Za-z0-9][A-Za-z0-9+/]{23,}=*)`, random),
		setting("password", passwordWords, `(?i)(?:`+passwordWords+`)`+assigned+`([!#-&*-+\--:=?-Z^_a-z~]{5,}[!#-&*+0-9=?-Z^_a-z~])(?:[\s"',;.)}。`+"`"+`]|[^\x00-\x7f]|$)`, password).unless(isCode),
		// In these places even a plain word is a password.
		setting("password", passwordWords, `(?i)(?:password|passwd|passphrase)["']?(?: ?= ?|: ?| is )["']([^\s"']{6,})["']`, given),
		shape("password", "password=|pass=|pwd=", `(?:PASSWORD|_PASS|_PWD|;\s?(?:Password|Pwd)|--password)=([^\s"';,)<`+"`"+`]{4,})`, given),
		shape("password", "--password ", `--password ["']?([^\s"'<-][^\s"']{4,})`, password),
		shape("password", "curl ", `\s(?:-u|--user) ["']?[\w.@-]{1,64}:([^\s"'<]{4,})`, given).spanningLines(),
	}
})

// literal tells a value from a variable or a mask that stands in for one.
func literal(s string) bool {
	return !strings.ContainsAny(s[:1], "${[") && !strings.HasPrefix(s, "%s") && !strings.HasPrefix(s, "%(") && strings.Trim(s, "*x.") != ""
}

// random tells a generated value from words and identifiers, by how often it
// changes between digits, capitals and small letters.
func random(s string) bool {
	changes, digits := 0, 0
	for i := 1; i < len(s); i++ {
		before, c := rune(s[i-1]), rune(s[i])
		if unicode.IsDigit(c) {
			digits++
		}
		if unicode.IsDigit(before) != unicode.IsDigit(c) || unicode.IsLower(before) && unicode.IsUpper(c) {
			changes++
		}
	}
	return digits > 0 && changes >= len(s)/8+1 || changes >= len(s)/4+1
}

// password takes what has a letter and a digit or a sign, as words of prose and names in code seldom do.
func password(s string) bool {
	return literal(s) && strings.ContainsFunc(s, unicode.IsLetter) && strings.ContainsAny(s, "0123456789!#$%&*@^")
}

// given takes any value but a stand-in, or the name of a field or a setting, as in PASSWORD=db_password.
func given(s string) bool {
	lower := strings.ToLower(s)
	return literal(s) && !strings.ContainsAny(s, "<([{\\") && !strings.HasSuffix(s, ",") && !strings.Contains(lower, "pass") && !strings.Contains(lower, "pwd")
}

// isTemplate reports whether a URL only names its parts, as in scheme://user:password@host.
func isTemplate(text string, m Match) bool {
	before, value := text[:m.Start], text[m.Start:m.End]
	return (value == "pass" || value == "password") && (strings.HasSuffix(before, "//user:") || strings.HasSuffix(before, "//username:"))
}

// isAdjective reports whether the "Basic" before a match is only a word: no header is named, and what follows encodes no user and password.
func isAdjective(text string, m Match) bool {
	before := strings.ToLower(text[max(m.Start-lead, 0):m.Start])
	if !strings.HasSuffix(before, "basic ") || strings.Contains(before, "auth") {
		return false
	}
	pair, err := base64.RawStdEncoding.DecodeString(strings.TrimRight(text[m.Start:m.End], "="))
	return err != nil || !utf8.Valid(pair) || !bytes.ContainsRune(pair, ':')
}

// isCode reports whether a match is part of a program: a type, a field, a call, an index, or a test such as !!options.password.
func isCode(text string, m Match) bool {
	value, after := text[m.Start:m.End], text[m.End:]
	field := strings.HasSuffix(text[:m.Start], " = ") && strings.Count(value, ".") == 1 && len(value) < 40 && strings.HasPrefix(after, ";")
	named := !strings.ContainsAny(value, "+/=~-") && (field || strings.HasPrefix(after, "(") || strings.HasPrefix(after, "["))
	return named || strings.HasPrefix(value, "!!") && strings.Contains(value, ".") || isType(text, m)
}

// isType reports whether a match is the type in a declaration, such as "password: *const u8" or "KEY: X509Flags = 2".
func isType(text string, m Match) bool {
	value := text[m.Start:m.End]
	return strings.HasSuffix(text[:m.Start], ": ") &&
		(value == "*const" || strings.Contains(value, "::") || strings.HasPrefix(text[m.End:], " = ") || strings.HasPrefix(text[m.End:], "<"))
}
