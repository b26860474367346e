package ceph

import (
	"context"
	"sync"
)

// versioned keeps a large reply until the version of its map changes.
type versioned[T any] struct {
	once sync.Once
	// turn is a lock that a context can stop waiting for. Concurrent callers share one read.
	turn    chan struct{}
	valid   bool
	version int
	value   T
}

// get returns a value that is at least as new as the version, which the caller must have read just before.
func (v *versioned[T]) get(ctx context.Context, version int, read func() (T, error)) (value T, err error) {
	v.once.Do(func() { v.turn = make(chan struct{}, 1) })
	select {
	case v.turn <- struct{}{}:
		defer func() { <-v.turn }()
	case <-ctx.Done():
		return value, context.Cause(ctx)
	}
	// A lower version counts as a change too: a recovery gives the mons an older map.
	if !v.valid || v.version != version {
		if value, err = read(); err != nil {
			return value, err
		}
		v.valid, v.version, v.value = true, version, value
	}
	return v.value, nil
}

// ofOSDEpoch returns the reply to a command that shows a part of the OSD map.
func ofOSDEpoch[T any](ctx context.Context, c *Client, last *versioned[T], cmd Command) (value T, err error) {
	now, err := ask[struct{ Epoch int }](ctx, c.mon, Command{Prefix: "osd stat"})
	if err != nil {
		return value, err
	}
	return last.get(ctx, now.Epoch, func() (T, error) { return ask[T](ctx, c.mon, cmd) })
}
