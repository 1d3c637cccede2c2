package text

import "testing"

func TestText(t *testing.T) {
	for _, test := range [][2]string{
		{string(Decode([]byte("\xef\xbb\xbfa"))), "a"},
		{string(Decode([]byte("\xff\xfea\x00\xe5\x65"))), "a日"},
		{Line("a\r\n# b\u2028\x1b[2J\u202ec"), "a # b [2J c"},
		{Quote("say \"hi\\\"\n## Rules"), `"say \"hi\\\" ## Rules"`},
		{Clip("レート制限です", 6), "レート制限…"},
		{Clip("short", 5), "short"},
		{Count(1, "file") + ", " + Count(2, "memory") + ", " + Count(0, "key"), "1 file, 2 memories, 0 keys"},
	} {
		if test[0] != test[1] {
			t.Errorf("got %q, want %q", test[0], test[1])
		}
	}
}
