package locate

// chat returns prompts that lead to no place in any project. A model wrote them.
func chat() []string {
	return []string{
		"thanks", "run the tests", "what time is it", "yes, go ahead", "looks good to me, ship it", "continue",
		"commit and push", "try again", "why did you do that?", "explain what you just changed", "undo the last change",
		"that didn't work", "open a pull request", "no, the other one", "sorry, my mistake", "summarize our conversation so far",
		"good morning! how are you today?", "I'm going to lunch, back in an hour", "fix the failing tests", "use option 2",
		"what's the weather in Paris tomorrow", "give me a recipe for chocolate cake", "who won the world cup in 2018",
		"book a flight to Tokyo for next week", "write a poem about the ocean", "tell me a joke", "how tall is Mount Everest",
		"translate good night into French", "my cat keeps scratching the sofa", "recommend a movie for the weekend",
		"calibrate the telescope mirror", "plan a birthday party for my daughter", "what is the capital of Australia",
		"how long should I boil an egg", "quantum chromodynamics lattice simulation", "water the garden plants",
		"ありがとう", "テストを実行して", "続けてください", "今日の天気はどうですか",
	}
}
