package code

// weights returns what each sign adds to the logarithm of a file's odds, for a project that has
// this share of enough history. The pairs come from bench/locate/fit.py: without history, and with.
// A sign of history has only the one weight, given twice.
func weights(history float64) (w Signs) {
	for sign, pair := range [signCount][2]float64{
		importing:    {0.66, 0.28},
		bestText:     {3.51, 2.11},
		bestDeclared: {1.06, 0.60},
		inName:       {0.09, 0.15},
		bestName:     {1.62, 1.43},
		inFolder:     {0.34, 0.01},
		bestFolder:   {1.28, 0.89},
		bestPhrase:   {0.84, 0.65},
		folderShare:  {0.42, 0.71},
		folderText:   {1.13, 1.03},
		importerText: {1.21, 0.81},
		testText:     {0.96, 0.57},
		busyLately:   {0.64, 0.64},
		folderBusy:   {-0.35, -0.35},
		inSubjects:   {0.38, 0.38},
		bestSubjects: {0.85, 0.85},
		likeCommits:  {0.55, 0.55},
		commitShare:  {0.49, 0.49},
		sameCommits:  {1.06, 1.06},
		aside:        {-3.5, -3.5}, // not fitted, since no test is ever an answer there
	} {
		w[sign] = (1-history)*pair[0] + history*pair[1]
	}
	return w
}
