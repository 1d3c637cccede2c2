package search

// isStopWord reports whether a lower-case word, or a pair of kana, only holds a sentence together.
func isStopWord(word string) bool {
	switch word {
	case "a", "an", "the", "this", "that", "these", "those", "there", "here",
		"i", "me", "my", "we", "us", "our", "you", "your", "he", "his", "she", "her",
		"it", "its", "they", "them", "their",
		"am", "is", "are", "was", "were", "be", "been", "being",
		"do", "does", "did", "has", "have", "had", "having",
		"can", "could", "will", "would", "shall", "should", "may", "might", "must",
		"and", "or", "but", "if", "so", "as", "than", "then", "because", "also", "just", "very",
		"of", "to", "in", "on", "at", "by", "for", "from", "with", "into", "about",
		"what", "which", "who", "whom", "when", "where", "why", "how",
		"any", "some", "such",
		"s", "t", "ll", "re", "ve": // what an apostrophe leaves
		return true
	case "です", "ます", "でし", "まし", "した", "して", "する", "され", "れる", "れて", "れた",
		"てい", "いる", "いま", "ある", "あり", "りま", "しま", "こと", "ので", "から", "には", "では",
		"とは", "これ", "それ", "この", "その", "どの", "どう", "どこ", "なぜ", "すか", "につ", "つい", "いて",
		"って", "った", "たい", "ため", "よう", "うに", "とき", "のは", "のか", "るの", "ると":
		return true
	}
	return false
}
