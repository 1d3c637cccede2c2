package vault

import (
	"context"

	"abumi/internal/core/policy"
	"abumi/internal/domain/checkpoint"
	"abumi/internal/domain/memory"
)

// screen takes what a note says through the save checkpoint, since it reaches memory by no operation.
func (s *pass) screen(ctx context.Context, value any) error {
	return checkpoint.For(s.p, "", nil).PassValue(ctx, policy.Action{Checkpoint: policy.Save}, value)
}

func (s *pass) remember(ctx context.Context, d memory.Draft) (memory.Remembered, error) {
	if err := s.screen(ctx, &d); err != nil {
		return memory.Remembered{}, err
	}
	return memory.Remember(ctx, s.p, d)
}
