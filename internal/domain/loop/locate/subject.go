package locate

import (
	"slices"
	"strings"
	"sync"
	"unicode"

	"golang.org/x/text/unicode/norm"

	"abumi/internal/domain/project/search"
)

// everydayText is the words of talking to an agent, and of working on any project at all.
const everydayText = `
hi hello hey thanks thank thx please sorry ok okay yes yeah yep sure no nope not don didn doesn isn
good great nice fine cool perfect right wrong bad better lgtm well done wait stop continue proceed go ahead
again back now today tomorrow yesterday morning night time hour minute later next last first second before after still yet
try keep let want need think know see look show tell say said give get got take make made use mean help
explain summarize describe review check verify finish start run rerun work fix add change update remove undo revert redo
write open option choice conversation commit push pull merge rebase branch ship pr diff test build lint fail pass broken bug issue problem mistake
code file line thing one other another all everything anything something nothing it more less way up down out over off
read docs hold bit current new old same like only too really actually much many far m d
テスト 実行 続 願 了解 確認 修正 追加 変更 今日 今 何 何時 時間 大丈夫 説明 コミット プッシュ ビルド 一度 進 直 教 下 見`

var everyday = sync.OnceValue(func() map[string]bool {
	terms := map[string]bool{}
	for _, term := range search.Terms(everydayText) {
		terms[term] = true
	}
	return terms
})

// subjectOf returns the words of a task that could tell one place from another, which may be none.
// Hiragana is grammar, so it only parts words.
func subjectOf(task string) string {
	words := strings.FieldsFunc(strings.ReplaceAll(norm.NFKC.String(task), "pull request", " "), func(r rune) bool {
		return r != '_' && !unicode.In(r, unicode.Letter, unicode.Digit, unicode.Mark) || unicode.Is(unicode.Hiragana, r)
	})
	return strings.Join(slices.DeleteFunc(words, func(word string) bool {
		return !strings.ContainsFunc(word, unicode.IsLetter) ||
			!slices.ContainsFunc(search.Terms(word), func(term string) bool { return !everyday()[term] })
	}), " ")
}
