package code

// weights returns what each sign adds to the logarithm of a file's odds. They come from
// bench/locate/fit.py, on other repositories than those that the benchmark reports.
func weights() Signs {
	return Signs{
		busyLately:   0.61,
		importing:    0.46,
		bestText:     1.74,
		bestDeclared: 0.61,
		inName:       0.39,
		bestName:     1.41,
		inFolder:     0.31,
		bestFolder:   0.76,
		inSubjects:   0.26,
		bestSubjects: 0.98,
		bestPhrase:   0.62,
		likeCommits:  0.59,
		sameCommits:  1.39,
		folderBusy:   -0.39,
		folderShare:  0.75,
		commitShare:  1.07,
		folderText:   1.05,
		importerText: 0.71,
		testText:     0.84,
		aside:        -3, // not fitted, since no test is ever an answer there
	}
}
