package plan

import (
	"slices"
	"testing"

	"abumi/internal/core/model"
	"abumi/internal/domain/loop/locate"
)

func TestAnElementThatTheTaskMentionsGetsAStep(t *testing.T) {
	var places locate.Places
	for i, key := range []string{"http", "rooms", "mail", "postgres"} {
		places.Elements = append(places.Elements, locate.Place{Element: &model.Element{ID: key, Key: key}, Score: 1 / float64(1+3*i)})
	}
	got := model.IDs(concerned(places, "Serve each room and its email over HTTP, from Postgres."))
	if want := []string{"http", "rooms", "postgres"}; !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}
