// Package secrettest makes up secrets as a test runs, so that no scanner takes the repository for a leak.
package secrettest

import (
	"encoding/base64"
	"math/rand/v2"
	"strings"
)

// Sample is a secret with the text around it.
type Sample struct{ Kind, Before, Secret, After string }

// Samples returns some of each kind that the detector knows, always the same.
func Samples() []Sample {
	rng := rand.New(rand.NewPCG(1, 2))
	from := func(alphabet string) func(int) string {
		return func(n int) string {
			s := make([]byte, n)
			for i := range s {
				s[i] = alphabet[rng.IntN(len(alphabet))]
			}
			return string(s)
		}
	}
	upper := from("ABCDEFGHIJKLMNOPQRSTUVWXYZ234567")
	mixed := from("ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789")
	hex := from("0123456789abcdef")
	pem := "-----BEGIN RSA " + "PRIVATE KEY-----\n" + mixed(64) + "\n" + mixed(64)
	return []Sample{
		{"private-key", "", pem + "\n-----END RSA PRIVATE KEY-----", ""},
		{"private-key", "cut off: ", pem, ""},
		{"age-key", "", "AGE-SECRET-KEY-1" + upper(58), ""},
		{"aws-access-key", "キーは", "AKIA" + upper(16), "です"},
		{"credential", "aws_secret_access_key = ", mixed(20) + "/" + mixed(19), ""},
		{"credential", "AccountKey=", mixed(86) + "==", ";Endpoint"},
		{"credential", `"apiKey": "`, hex(32), `"`},
		{"github-token", "GITHUB_TOKEN=", "ghp_" + mixed(36), ""},
		{"github-token", "", "github_pat_" + mixed(22) + "_" + mixed(59), "."},
		{"gitlab-token", "", "glpat-" + mixed(20), "."},
		{"slack-token", "", "xoxb-123456789012-" + mixed(24), ""},
		{"webhook", "https://hooks.slack.com/services/", "T" + upper(8) + "/B" + upper(8) + "/" + mixed(24), ""},
		{"stripe-key", "", "sk_live_" + mixed(24), ""},
		{"api-key", "", "sk-proj-" + mixed(48), ""},
		{"api-key", "", "sk-ant-api03-" + mixed(90), ""},
		{"google-key", "?key=", "AIza" + mixed(35), "&q=1"},
		{"npm-token", "", "npm_" + mixed(36), ""},
		{"pypi-token", "", "pypi-AgE" + mixed(80), ""},
		{"huggingface-token", "", "hf_" + mixed(34), ""},
		{"sendgrid-key", "", "SG." + mixed(22) + "." + mixed(43), ""},
		{"twilio-key", "", "SK" + hex(32), ""},
		{"digitalocean-token", "", "dop_v1_" + hex(64), ""},
		{"shopify-token", "", "shpat_" + hex(32), ""},
		{"vault-token", "", "hvs." + mixed(90), ""},
		{"docker-token", "", "dckr_pat_" + mixed(27), ""},
		{"telegram-token", "", "123456789:AA" + mixed(33), ""},
		{"jwt", "Bearer ", "eyJ" + mixed(20) + ".eyJ" + mixed(40) + "." + mixed(43), ""},
		{"authorization", "Authorization: Bearer ", mixed(40), ""},
		{"url-password", "postgres://app:", "p@ss:word", "@db:5432/shop"},
		{"url-password", "redis://:", "letmein", "@cache"},
		{"url-password", "amqp://app:", "ab/cd+ef", "@mq"},
		{"password", "the staging password is ", "Tr0ub4dor&3", "."},
		{"password", "パスワードは", "hunter2!", "です"},
		{"password", `password = "`, "swordfish", `"`},
		{"password", "PGPASSWORD=", "swordfish", " psql"},
		{"password", "Server=db;Pwd=", "swordfish", ";"},
		{"password", "mysql --password ", "sw0rdfish", " shop"},
		{"password", "curl -u admin:", "swordfish", " localhost"},
		{"credential", "SECRET_KEY = '", "k9$" + mixed(8) + "(#" + mixed(30), "'"},
		{"credential", "MAPS_KEY=", mixed(32), ""},
		{"authorization", "Authorization: token ", hex(40), ""},
		{"authorization", "Authorization: Basic ", mixed(40), ""},
		{"authorization", `header = "Basic `, base64.StdEncoding.EncodeToString([]byte("deploy:" + mixed(16))), `"`},
		{"url-token", "https://", hex(40), "@example.com/shop.git"},
		{"url-signature", "?sv=2024&sig=", mixed(40) + "%3D", "&sp=r"},
		{"private-key", "", strings.Replace(pem, "\n", "\nProc-Type: 4,ENCRYPTED\nDEK-Info: AES-128-CBC\n\n", 1) + "\n-----END RSA PRIVATE KEY-----", ""},
	}
}
