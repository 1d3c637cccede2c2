// Package trust remembers the team files that an admin has read and allowed a server to run.
package trust

import (
	"context"
	"time"

	"abumi/internal/adapter/store"
	"abumi/internal/core/team"
	"abumi/internal/domain/project"
)

type grant struct {
	Team string    `json:"team"`
	By   string    `json:"by"`
	At   time.Time `json:"at"`
}

// Grant trusts a team at exactly this content.
func Grant(ctx context.Context, p *project.Project, source team.Source, by string) error {
	s, err := p.Store(ctx)
	if err != nil {
		return err
	}
	sealed, err := s.Seal(grant{source.Name, by, p.Now().UTC()})
	if err != nil {
		return err
	}
	_, err = s.Exec(ctx, `INSERT INTO trusted_teams (project, digest, sealed) VALUES ($1, $2, $3) ON CONFLICT (project, digest) DO NOTHING`, s.ID, source.Digest(), sealed)
	return err
}

// Revoke takes back the trust in this content.
func Revoke(ctx context.Context, p *project.Project, source team.Source) error {
	s, err := p.Store(ctx)
	if err != nil {
		return err
	}
	_, err = s.Exec(ctx, `DELETE FROM trusted_teams WHERE project = $1 AND digest = $2`, s.ID, source.Digest())
	return err
}

// Has reports whether the team is built in, or trusted at this content.
func Has(ctx context.Context, p *project.Project, source team.Source) (bool, error) {
	if source.File == "" {
		return true, nil
	}
	s, err := p.Store(ctx)
	if err != nil {
		return false, err
	}
	found, err := store.Collect(ctx, s.Store, store.Column[string], `SELECT digest FROM trusted_teams WHERE project = $1 AND digest = $2`, s.ID, source.Digest())
	return len(found) > 0, err
}
