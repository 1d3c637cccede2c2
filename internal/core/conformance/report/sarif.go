package report

import (
	"cmp"
	"net/url"
	"strings"

	"abumi/internal/base/diag"
	"abumi/internal/core/conformance"
)

// SARIF returns a SARIF 2.1.0 log, ready to marshal.
func SARIF(r *conformance.Report, prefix, version string) any {
	rules, index := []object{}, map[string]int{}
	describe := func(id, statement, help, level string) {
		index[id] = len(rules)
		rules = append(rules, object{
			"id": id, "shortDescription": object{"text": statement}, "help": object{"text": help}, "defaultConfiguration": object{"level": level},
		})
	}
	for _, each := range r.Rules {
		describe(each.Name, each.Statement(), cmp.Or(strings.TrimSpace(each.Description+" "+each.Fix), each.Statement()), level(each.Severity, ""))
	}
	results := []object{}
	for _, i := range items(r, prefix) {
		if _, known := index[i.name]; !known {
			describe(i.name, "Something that breaks no rule, but may keep one from working", "The message says what to do.", "note")
		}
		result := object{
			"ruleId": i.name, "ruleIndex": index[i.name], "level": level(i.severity, "note"), "message": message(strings.Join(i.lines, "\n")),
			"locations": []object{{"physicalLocation": location(i.at)}}, "partialFingerprints": object{"abumi/v1": i.fingerprint},
		}
		var steps []object
		for _, s := range i.chain {
			at := location(diag.Place{File: prefix + s.File, Line: s.Line})
			steps = append(steps, object{"location": object{"physicalLocation": at, "message": message("imports " + s.Imports)}})
		}
		if steps != nil {
			result["codeFlows"] = []object{{"threadFlows": []object{{"locations": steps}}}}
		}
		results = append(results, result)
	}
	return object{
		"$schema": "https://json.schemastore.org/sarif-2.1.0.json", "version": "2.1.0",
		"runs": []object{{"tool": object{"driver": object{"name": "abumi", "version": version, "rules": rules}}, "results": results}},
	}
}

// message escapes what SARIF would read as a link or a placeholder.
func message(s string) object {
	return object{"text": strings.NewReplacer("](", `\](`, "{", "{{", "}", "}}").Replace(s)}
}

// location gives no column: SARIF counts characters, and findings count bytes.
func location(at diag.Place) object {
	uri := (&url.URL{Path: at.File}).String()
	return object{"artifactLocation": object{"uri": uri, "uriBaseId": "%SRCROOT%"}, "region": object{"startLine": at.Line}}
}
