package discover

import (
	"strings"
	"testing"
	"unicode/utf8"
)

func TestSentence(t *testing.T) {
	for prose, want := range map[string]string{
		"Package store keeps rows, e.g. users. More.":                                   "Keeps rows, e.g. users",
		"Package llm is the one client\r\nfor models.":                                  "The one client for models",
		"Package waiver reads comments:\n\n\tallow RULE now":                            "Reads comments",
		"ripgrep (rg)\n------\nripgrep is a `grep`.":                                    "ripgrep is a grep",
		"=====\nName\n=====\n\n.. image:: a.svg\n   :target: b\n\nA *web* framework.":   "A web framework",
		"---\ntitle: A b\n---\n# T\n\n[![a](b)](c) ![d](e)\n\n> Keeps snake_case_names": "Keeps snake_case_names",
		"[Docs](a) | [Chat room](b)\n\n<!-- a note -->\nA <b>bold</b> tool.":            "A bold tool",
		"This module provides codecs for:\n\n- hex":                                     "Provides codecs",
		"Copyright 2020 Acme. All rights reserved.":                                     "",
		"This project was bootstrapped with [Create React App](a).":                     "",
		"> 🧑\u200d🚀 **Seasoned astronaut?** Delete this file.":                          "",
		"# Name\n\n## Install\n\nGet it from the shop.":                                 "",
		"# Name\n\n## Overview\n\nSends mail.":                                          "Sends mail",
		"```sh\nmake all\n```\n\n- a list item\n  that goes on":                         "",
		"# 店\n\n注文を受け付けるサービスです。詳細は後述。":                                                  "注文を受け付けるサービスです",
	} {
		if got := sentence(prose); got != want {
			t.Errorf("%q gives %q, want %q", prose, got, want)
		}
	}
}

func FuzzSentence(f *testing.F) {
	f.Add("# T\n\n[![a](b)](c)\n\nPackage a is `b` {@link c} <b>d</b>.\n===\n")
	f.Fuzz(func(t *testing.T, prose string) {
		if got := sentence(prose); strings.ContainsAny(got, "\n\r\x1b") || utf8.RuneCountInString(got) > longestSentence {
			t.Errorf("%q gives %q", prose, got)
		}
	})
}
