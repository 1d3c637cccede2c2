//go:build unix

package actions

import (
	"encoding/json"
	"errors"
	"flag"
	"fmt"
	"log"
	"os"
	"os/exec"
	"slices"
	"strings"
	"text/template"
)

// pull is a pull request, by the names of gh's JSON fields.
type pull = map[string]any

// gh stands in for the GitHub CLI's pr list, create, edit, close and merge. It keeps
// the pull requests in $WORK/pulls.json, and refuses to create one if $GH_REFUSES is set.
func gh() {
	file := os.Getenv("WORK") + "/pulls.json"
	var pulls []pull
	data, err := os.ReadFile(file)
	if err == nil {
		err = json.Unmarshal(data, &pulls)
	}
	if err == nil || errors.Is(err, os.ErrNotExist) {
		pulls, err = pr(pulls, os.Args[2], os.Args[3:])
	}
	if err == nil {
		data, _ = json.MarshalIndent(pulls, "", " ")
		err = os.WriteFile(file, data, 0o600)
	}
	if err != nil {
		log.Fatal(err)
	}
}

func pr(pulls []pull, verb string, args []string) ([]pull, error) {
	var target pull
	if i := slices.IndexFunc(pulls, func(p pull) bool { return p["url"] == args[0] }); i >= 0 {
		target, args = pulls[i], args[1:]
	}
	flags := flag.NewFlagSet(verb, flag.ExitOnError)
	given := map[string]*string{}
	for _, name := range []string{"head", "base", "state", "limit", "json", "template", "title", "body", "body-file"} {
		given[name] = flags.String(name, "", "")
	}
	_ = flags.Parse(args) // it exits on an error
	switch verb {
	case "list":
		return pulls, list(pulls, *given["head"], *given["base"], *given["json"], *given["template"])
	case "create":
		if os.Getenv("GH_REFUSES") != "" {
			return nil, errors.New("GitHub Actions is not permitted to create pull requests")
		}
		target = pull{"url": fmt.Sprint("pull/", len(pulls)+1), "state": "OPEN", "isCrossRepository": false, "head": *given["head"], "base": *given["base"]}
		pulls = append(pulls, target)
		fmt.Println(target["url"])
	case "close":
		target["state"] = "CLOSED"
	case "merge":
		target["state"] = "MERGED"
	}
	return pulls, update(target, *given["title"], *given["body"], *given["body-file"])
}

func update(p pull, title, body, bodyFile string) error {
	if bodyFile != "" {
		data, err := os.ReadFile(bodyFile)
		if err != nil {
			return err
		}
		body = string(data)
	}
	for name, value := range map[string]string{"title": title, "body": body} {
		if value != "" {
			p[name] = value
		}
	}
	tip, err := exec.Command("git", "-C", os.Getenv("WORK")+"/remote.git", "rev-parse", "--verify", fmt.Sprint("refs/heads/", p["head"])).Output()
	p["headRefOid"] = strings.TrimSpace(string(tip))
	return err
}

// list gives the template only the fields that were asked for, as gh does.
func list(pulls []pull, head, base, fields, format string) error {
	var found []pull
	for _, p := range pulls {
		if p["head"] == head && p["base"] == base {
			shown := pull{}
			for name := range strings.SplitSeq(fields, ",") {
				shown[name] = p[name]
			}
			found = append(found, shown)
		}
	}
	t, err := template.New("").Option("missingkey=error").Parse(format)
	if err != nil {
		return err
	}
	return t.Execute(os.Stdout, found)
}
