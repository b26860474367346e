package kms

import (
	"context"

	"github.com/rookery-io/rookery/internal/kms/luks"
	"github.com/rookery-io/rookery/internal/kms/request"
)

// Rotate replaces a key on the devices and in the KMS. The stored key opens every device at every moment, as long as
// each attempt of a rotation has the same seed.
func (s *Store) Rotate(ctx context.Context, pvc string, devices []string, seed string) error {
	stored, err := s.Fetch(ctx, pvc)
	if err != nil {
		return err
	}
	next := stored.Key
	if !request.Rotated(stored.Key, seed) {
		next = request.NextKey(stored.Key, seed)
		if err := luks.Add(ctx, devices, stored.Key, next); err != nil {
			return err
		}
		if err := s.Replace(ctx, pvc, stored, next); err != nil {
			return err
		}
	}
	return luks.Remove(ctx, devices, next)
}
