package secret

import (
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"abumi/internal/base/secret/secrettest"
)

func TestRedactsEachKind(t *testing.T) {
	for _, test := range secrettest.Samples() {
		want := test.Before + Placeholder + test.Kind + "]" + test.After
		got := Redact(test.Before + test.Secret + test.After)
		if got != want {
			t.Errorf("got  %s\nwant %s", got, want)
		}
		if again := Redact(got); again != got {
			t.Errorf("a second pass gives %s", again)
		}
	}
}

func TestLeavesOrdinaryText(t *testing.T) {
	for s := range strings.Lines(`The token is refreshed hourly, and the password is hashed with bcrypt.
token = request.headers.authorization_header
password = getPassword(user)
token = lexer2.nextTemplateToken(); token = firstTokens0OfLine[i]; box.password = !!settings.password;
password: ${DB_PASSWORD}
postgres://app:${PASSWORD}@db/shop and https://example.com:8080/users/@me
mysql://user:password@host/db; lexer.token = lexer2.defaultToken;
ssh://git@example.com:22/shop.git
the task-queue-for-background-jobs-v2 and sk-learn-compatible-estimators
commit 3f786850e387550fdab836ed7e6dc881de23001b fixed it
secret: production-database-credentials
fn log_on(password: *const u16)
pub const ERROR_WRONG_PASSWORD: WIN32_ERROR = 1323;
let private_key: Curve25519SeedBin<'_> = seed;
token = "${MY_S3_TOKEN_V2}" CACHE_KEY=build-v2-linux-x64-abc
FIELD_PASSWORD = "password"
PGPASSWORD=$SECRET psql, or pass the --password option
Basic Win32/X64/Arm64Ec2 support
Basic authentication/authorization is not enough`) {
		if got := Redact(s); got != s {
			t.Errorf("%s became %s", s, got)
		}
	}
}

// Were the search for a key's end to pass the next beginning, it would start over from each.
func TestAKeyThatIsCutOffEndsBeforeTheNext(t *testing.T) {
	cut := "-----BEGIN " + "PRIVATE KEY-----\n" + strings.Repeat("A", 64) + "\n"
	if got := Find(cut + "and, whole: " + cut + "-----END PRIVATE KEY-----"); len(got) != 2 {
		t.Errorf("got %v", got)
	}
}

func TestLookingOnlyAroundHintsMissesNothing(t *testing.T) {
	rng, samples := rand.New(rand.NewPCG(3, 4)), secrettest.Samples()
	gaps := []string{"", " ", "\n", "\r\n", "\t", "İK", `token" `, "password :\n  ", " Secret IS ", strings.Repeat("x", 60), strings.Repeat("a word ", 20)}
	for range 300 {
		s := "curl "
		for range 4 {
			sample := samples[rng.IntN(len(samples))]
			s += gaps[rng.IntN(len(gaps))] + gaps[rng.IntN(len(gaps))] + sample.Before + sample.Secret + sample.After
		}
		var all []Match
		for _, f := range formats() {
			all = append(all, f.find(s, window{0, len(s)})...)
		}
		if got, want := Find(s), joined(all); !slices.Equal(got, want) {
			t.Fatalf("in %q\ngot  %v\nwant %v", s, got, want)
		}
	}
}
