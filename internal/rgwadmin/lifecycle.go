package rgwadmin

import (
	"context"
	"encoding/json"
	"encoding/xml"
	"errors"
	"fmt"
	"strings"
)

// Lifecycle is a bucket's lifecycle configuration. It is read from the JSON of the AWS CLI, and sent as XML.
type Lifecycle struct {
	XMLName xml.Name        `json:"-"  xml:"LifecycleConfiguration"`
	Rules   []lifecycleRule `xml:"Rule"`
}

type lifecycleRule struct {
	ID                             string `xml:",omitempty"`
	Status                         string
	Prefix                         *string
	Filter                         *lifecycleFilter
	Expiration                     *expiration
	Transitions                    []transition `xml:"Transition"`
	NoncurrentVersionExpiration    *noncurrentAction
	NoncurrentVersionTransitions   []noncurrentAction `xml:"NoncurrentVersionTransition"`
	AbortIncompleteMultipartUpload *struct{ DaysAfterInitiation int }
}

type lifecycleFilter struct {
	Prefix                                    *string
	Tag                                       *tag
	ObjectSizeGreaterThan, ObjectSizeLessThan *int64
	And                                       *struct {
		Prefix                                    *string
		Tags                                      []tag `xml:"Tag"`
		ObjectSizeGreaterThan, ObjectSizeLessThan *int64
	}
}

type tag struct{ Key, Value string }

type expiration struct {
	Days                      *int
	Date                      *string
	ExpiredObjectDeleteMarker *bool
}

type transition struct {
	Days         *int
	Date         *string
	StorageClass string
}

type noncurrentAction struct {
	NoncurrentDays, NewerNoncurrentVersions *int
	StorageClass                            string `xml:",omitempty"`
}

// ErrBadLifecycle is part of every error of ParseLifecycle.
var ErrBadLifecycle = errors.New("not a lifecycle configuration")

// ParseLifecycle refuses unknown fields, because a rule whose filter is misspelt would expire every object.
func ParseLifecycle(text string) (*Lifecycle, error) {
	decoder, parsed := json.NewDecoder(strings.NewReader(text)), &Lifecycle{}
	decoder.DisallowUnknownFields()
	if err := decoder.Decode(parsed); err != nil {
		return nil, fmt.Errorf("%w: %w", ErrBadLifecycle, err)
	}
	if len(parsed.Rules) == 0 {
		return nil, fmt.Errorf("%w: Rules is empty", ErrBadLifecycle)
	}
	return parsed, nil
}

// Lifecycle returns a bucket's lifecycle configuration as the gateway spells it, or "" if the bucket has none.
func (c *Client) Lifecycle(ctx context.Context, bucket string) (string, error) {
	text, err := setting{bucket, "lifecycle"}.read(ctx, c)
	return string(text), err
}

// SetLifecycle replaces a bucket's lifecycle configuration, or removes it for nil.
func (c *Client) SetLifecycle(ctx context.Context, bucket string, lifecycle *Lifecycle) (err error) {
	var body []byte
	if lifecycle != nil {
		if body, err = xml.Marshal(lifecycle); err != nil {
			return err
		}
	}
	return setting{bucket, "lifecycle"}.write(ctx, c, "set the lifecycle of", body)
}
