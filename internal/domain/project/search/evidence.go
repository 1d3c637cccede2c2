package search

import "math"

// Every sign that a document answers a query is put in one unit, the standard deviation of
// meaning, so that the signs can be added. The weights were chosen on the tuning sets of
// bench/recall.
const (
	// enough is the evidence at which Score passes Relevant.
	enough = 0.42
	// certainty is the evidence at which Score has gone two thirds of the way to 1.
	certainty = 8

	topicWeight = 4 // for covering the concepts of a short query
	// Of the two views of meaning the better one counts, after these handicaps.
	literalHandicap = 0.5 // for a short query
	gistHandicap    = 2   // for a long one
)

// evidence is what is known of every document for one query.
type evidence struct {
	brevity       float64
	distinction   float64 // 1 if the query's words together are as rare as a word of one document
	words, topics coverage
	literal, gist []float64 // nil without that view
	chance        float64   // the meaning that some unrelated document is likely to reach
}

func (x *Index[K]) gather(text string, meaning Meaning) *evidence {
	e := &evidence{
		brevity: brevity(text),
		words:   x.wordCoverage(Analyze(Field{Text: text})),
		literal: x.standOut(meaning.literal, meaning.unrelated),
	}
	e.distinction = min(1, e.words.full/x.rarity(1))
	if e.brevity > 0 {
		e.topics = x.topicCoverage(text)
		e.gist = x.standOut(x.offCentre(meaning.gist), meaning.unrelated)
	}
	var support float64
	for slot := range x.entries {
		support = max(support, e.fromWords(slot)+e.fromTopics(slot))
	}
	// The more documents, the further the luckiest stands out. And a query that no document has
	// a word or a concept of is probably about something else, so meaning alone must be plainer.
	const base, unsupported = 0.25, 1.5
	e.chance = base + math.Sqrt(math.Log(float64(x.Len()+10))/2) + max(0, unsupported-support)
	return e
}

// fromWords grows faster than the share of the query that is covered: one word of two says
// little, and all of a rare identifier must beat anything that is merely close in meaning.
func (e *evidence) fromWords(slot int) float64 {
	share := e.words.share(slot)
	whole := min(share, 1)
	return share * (2 - e.brevity + 2*whole + 2*e.distinction*whole*whole*whole)
}

func (e *evidence) fromTopics(slot int) float64 {
	return topicWeight * e.brevity * e.topics.share(slot)
}

// meaning is how far a document's meaning stands out.
func (e *evidence) meaning(slot int) float64 {
	if e.gist == nil {
		return e.literal[slot]
	}
	return max(e.literal[slot]-literalHandicap*e.brevity, e.gist[slot]-gistHandicap*(1-e.brevity))
}

// total adds the signs for a document that has a vector.
func (e *evidence) total(slot int) float64 {
	words := e.fromWords(slot)
	sum := words + e.fromTopics(slot) + e.meaning(slot) - e.chance
	if sum < enough {
		sum = enough / (1 + enough - sum) / 2 // not enough, yet above 0 and in order
	}
	if words >= 1 { // what has most of the query's words is shown, whatever the model thinks
		sum = max(sum, enough+(words-1)/4)
	}
	return sum
}

func score(evidence float64) float64 { return 1 - math.Exp(-evidence/certainty) }
