package graph

import "testing"

func TestEachLanguageSaysAllThatItMust(t *testing.T) {
	for _, l := range Languages() {
		if l.Title == "" || l.Unit == 0 || l.Packages.Separator == "" || l.Packages.Standard == nil ||
			l.Read == nil || l.NewResolver == nil || l.IsTest == nil || l.Outline == nil {
			t.Errorf("%s leaves out a field of scan.Language that is not optional", l.Name)
		}
		for _, extension := range l.Extensions {
			if LanguageOf("a"+extension) != l {
				t.Errorf("%s files are not read as %s", extension, l.Name)
			}
		}
	}
}
