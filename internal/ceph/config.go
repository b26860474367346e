package ceph

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"
	"syscall"
)

// Option names an entry of the configuration database.
type Option struct {
	// Who is a section with its mask, such as osd or osd/class:ssd.
	Who  string
	Name string
}

func (o Option) String() string { return o.Who + " " + o.Name }

// Config reads the whole configuration database.
func (c *Client) Config(ctx context.Context) (map[Option]string, error) {
	entries, err := ask[[]struct{ Section, Mask, Name, Value string }](ctx, c.mon, Command{Prefix: "config dump"})
	config := make(map[Option]string, len(entries))
	for _, e := range entries {
		if e.Mask != "" {
			e.Section += "/" + e.Mask
		}
		config[Option{Who: e.Section, Name: e.Name}] = e.Value
	}
	return config, err
}

// ConfigValue reads the value that an option has for a section, which may be the option's default.
func (c *Client) ConfigValue(ctx context.Context, o Option) (string, error) {
	value, err := c.mon(ctx, Command{Prefix: "config get", Who: o.Who, Key: o.Name, Format: "plain"})
	return strings.TrimSpace(string(value)), err
}

// SetListed adds an entry to an option whose value is a list, or takes the entry out. It keeps the other entries.
func (c *Client) SetListed(ctx context.Context, o Option, entry string, listed bool) error {
	c.listEdit.Lock()
	defer c.listEdit.Unlock()
	config, err := c.Config(ctx)
	list := strings.Fields(strings.ReplaceAll(config[o], ",", " "))
	if err != nil || slices.Contains(list, entry) == listed {
		return err
	}
	if list = slices.DeleteFunc(list, func(other string) bool { return other == entry }); listed {
		list = append(list, entry)
	}
	if len(list) == 0 {
		return c.RemoveConfig(ctx, o)
	}
	return c.SetConfig(ctx, o, strings.Join(list, ","))
}

// SetConfig sets one option.
func (c *Client) SetConfig(ctx context.Context, o Option, value string) error {
	return c.do(ctx, Command{Prefix: "config set", Who: o.Who, Name: o.Name, Value: &value})
}

// RemoveConfig resets one option to its default.
func (c *Client) RemoveConfig(ctx context.Context, o Option) error {
	return c.do(ctx, Command{Prefix: "config rm", Who: o.Who, Name: o.Name})
}

// ConfigKey reads a config-key. It returns nil if the key does not exist.
func (c *Client) ConfigKey(ctx context.Context, key string) ([]byte, error) {
	value, err := c.mon(ctx, Command{Prefix: "config-key get", Key: key})
	if errors.Is(err, syscall.ENOENT) {
		return nil, nil
	}
	return value, err
}

// SetConfigKey writes a config-key.
func (c *Client) SetConfigKey(ctx context.Context, key string, value []byte) error {
	return c.do(ctx, Command{Prefix: "config-key set", Key: key, Val: new(string(value))})
}

// RemoveConfigKey removes a config-key.
func (c *Client) RemoveConfigKey(ctx context.Context, key string) error {
	return c.do(ctx, Command{Prefix: "config-key rm", Key: key})
}

// LoadRecord reads a JSON record from a config-key. It returns the zero value if the key does not exist.
func LoadRecord[T any](ctx context.Context, c *Client, key string) (record T, err error) {
	text, err := c.ConfigKey(ctx, key)
	if err != nil || text == nil {
		return record, err
	}
	if err := json.Unmarshal(text, &record); err != nil {
		return record, fmt.Errorf("the config-key %s cannot be read (%w); remove it with `ceph config-key rm`", key, err)
	}
	return record, nil
}

// SaveRecord writes a JSON record to a config-key.
func SaveRecord[T any](ctx context.Context, c *Client, key string, record T) error {
	text, err := json.Marshal(record)
	if err != nil {
		return err
	}
	return c.SetConfigKey(ctx, key, text)
}
