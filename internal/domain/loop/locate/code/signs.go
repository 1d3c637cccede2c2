package code

import (
	"math"
	"strings"
	"unicode"

	"abumi/internal/domain/project/search"
)

// The signs that a file is where a task leads. Those named "in" are BM25, and those named "best"
// are its share of the best that any file has.
const (
	importing = iota // it imports much of the project
	aside            // see [file]

	bestText
	bestDeclared
	inName
	bestName
	inFolder
	bestFolder
	bestPhrase // it has two of the task's words as one identifier

	folderShare // many files beside it fit
	folderText  // one file beside it fits well
	importerText
	testText

	// The rest come from history. fit.py counts them from the end.
	busyLately
	folderBusy
	inSubjects
	bestSubjects
	likeCommits // commits like the task changed it
	commitShare // its share of all that likeCommits gave
	sameCommits // commits with all of the task's words changed it

	signCount
)

// Signs is the evidence for one file.
type Signs [signCount]float64

// Evidence is the signs of every file for one task.
type Evidence struct {
	Paths []string
	Signs []Signs

	history float64 // from 0 for none to 1 for enough to rely on
}

// Evidence returns what [Index.Rank] weighs, which is also what its weights are fitted to.
func (x *Index) Evidence(task string) Evidence { return x.evidence(task, nil) }

// evidence puts the signs in space, if they fit.
func (x *Index) evidence(task string, space []Signs) Evidence {
	x.mu.Lock()
	defer x.mu.Unlock()
	k, l := &x.known, x.linked()
	e := Evidence{Paths: l.paths, Signs: append(space[:0], l.prior...), history: min(1, float64(k.Messages.Len())/enoughCommits)}
	var analyzer search.Analyzer
	query := analyzer.AnalyzeCode(task)
	e.addWords(l, k.Text, query, bestText, bestText)
	e.addWords(l, k.Declared, query, bestDeclared, bestDeclared)
	e.addWords(l, k.Names, query, inName, bestName)
	e.addWords(l, k.Folders, query, inFolder, bestFolder)
	e.addWords(l, k.Subjects, query, inSubjects, bestSubjects)
	e.addWords(l, k.Text, analyzer.AnalyzeCode(joinedWords(task)), bestPhrase, bestPhrase)
	e.addCommits(l, k.Messages, query)
	e.addNeighbours(l)
	return e
}

// joinedWords returns each two neighbouring words as one, since code has "reverse proxy" as ReverseProxy.
func joinedWords(task string) string {
	words := strings.FieldsFunc(strings.ToLower(task), func(r rune) bool { return r > unicode.MaxASCII || !unicode.IsLetter(r) && !unicode.IsDigit(r) })
	var pairs []string
	for i := 1; i < len(words); i++ {
		pairs = append(pairs, words[i-1]+words[i])
	}
	return strings.Join(pairs, " ")
}

// addWords sets the sign in to each file's BM25, and then the sign best to its share of the highest.
func (e Evidence) addWords(l *links, index *search.Index[string], query search.Bag, in, best int) {
	highest := 0.05 // so that a trace is not taken for a full match
	for path, m := range index.Matches(query) {
		e.Signs[l.files[path]][in], highest = m.Words, max(highest, m.Words)
	}
	for i := range e.Signs {
		e.Signs[i][best] = e.Signs[i][in] / highest
	}
}

// addCommits lets each commit that is like the task vote for its files, the likest by far the most.
func (e Evidence) addCommits(l *links, messages *search.Index[string], query search.Bag) {
	matches, highest := make([]search.Match, len(l.changed)), 0.0
	for id, m := range messages.Matches(query) {
		if age := l.commits[id]; len(l.changed[age]) > 0 {
			matches[age], highest = m, max(highest, m.Words)
		}
	}
	allLike, allSame := 1.0, 0.5 // some is held back, so that a lone weak vote stays weak
	for age, m := range matches {
		if m.Words == 0 {
			continue
		}
		files := float64(len(l.changed[age]))
		like := cube(m.Words/highest) / math.Sqrt(files)
		same := cube(m.Held*min(1, m.Words/1.5)) * math.Exp2(-float64(age)/longAgo)
		allLike, allSame = allLike+like, allSame+same
		for _, f := range l.changed[age] {
			e.Signs[f][likeCommits] += like
			e.Signs[f][sameCommits] += same / files
		}
	}
	for i := range e.Signs {
		s := &e.Signs[i]
		s[commitShare], s[sameCommits] = math.Sqrt(s[likeCommits]/allLike), math.Sqrt(s[sameCommits]/allSame)
		s[likeCommits] = math.Log1p(10 * s[likeCommits])
	}
}

func cube(x float64) float64 { return x * x * x }

// addNeighbours passes on how well a file's text fits to the files beside it and to those that it imports.
func (e Evidence) addNeighbours(l *links) {
	folders := make([]Signs, l.folders)
	for i := range e.Signs {
		fit, own := e.Signs[i][bestText]*e.Signs[i][bestText], &folders[l.folder[i]]
		own[folderText], own[folderShare] = max(own[folderText], fit), own[folderShare]+fit*fit
		sign := importerText
		if e.Signs[i][aside] > 0 {
			sign = testText
		}
		for _, target := range l.imports[i] {
			s := &folders[max(0, ^target)]
			if target >= 0 {
				s = &e.Signs[target]
			}
			s[sign] = max(s[sign], fit/math.Sqrt(float64(len(l.imports[i]))))
		}
	}
	for i := range folders {
		folders[i][folderShare] = math.Log1p(folders[i][folderShare])
	}
	for i := range e.Signs {
		for _, sign := range [...]int{folderText, folderShare, importerText, testText} {
			e.Signs[i][sign] = max(e.Signs[i][sign], folders[l.folder[i]][sign])
		}
	}
}
