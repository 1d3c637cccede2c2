package memory

import (
	"testing"

	"abumi/internal/adapter/store"
	"abumi/internal/domain/project/projecttest"
	"abumi/internal/domain/project/search"
)

func TestCardsOfAnotherVersionAreSearchedAndWrittenAgain(t *testing.T) {
	f, ctx := projecttest.New(t, projecttest.Shop), t.Context()
	check := func(_ any, err error) {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
	}
	check(Remember(ctx, f.Open(), Draft{Content: "Queues overflow"}))
	db, err := f.Open().Store(ctx)
	check(db, err)
	check(db.Exec(ctx, `UPDATE memory_cards SET card = $1`, db.SealBytes(card{kind: Note, words: search.Bag{0}}.encode())))

	later := f.NewHost()
	p, err := later.Open(f.Root)
	check(p, err)
	found, err := Recall(ctx, p, Query{Text: "queues"})
	if check(found, err); len(found.Memories) != 1 {
		t.Errorf("found %+v", found)
	}
	check(nil, later.Close())

	sealed, err := store.Collect(ctx, db.Store, store.Column[[]byte], `SELECT card FROM memory_cards`)
	check(sealed, err)
	data, err := db.UnsealBytes(sealed[0])
	check(data, err)
	if c, err := decodeCard(data); err != nil || !c.words.Current() {
		t.Errorf("the card is %+v (%v)", c, err)
	}
}
