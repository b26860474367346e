package v1

import (
	"fmt"
	"maps"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/rookery-io/rookery/api/common"
)

// StorageConfig contains settings for the storage backend, such as useAllSSD. The EdgeFS documentation lists the keys.
type StorageConfig map[string]string

// Tuning is a parsed StorageConfig, with the defaults applied.
// +kubebuilder:object:generate=false
type Tuning struct {
	AllSSD, MetadataOffload, BCache, BCacheWriteBack bool

	KVSBackend, MetadataMask, WAL string

	VerifyChid, Sync, PageSize, MetadataPageSize, PLevel, ReadAhead, MetadataReserved, MaxSizeGB, Zone int32

	PayloadURL, PayloadRegion, PayloadSecret           string
	PayloadMinKB, PayloadCapacityGB, PayloadSyncGetMax int32
}

// option parses a value into one field. For an invalid value, it returns which values are valid.
type option func(value string) (advice string)

func flag(into *bool) option {
	return func(value string) string {
		parsed, err := strconv.ParseBool(strings.ToLower(value))
		if err != nil {
			return "use true or false"
		}
		*into = parsed
		return ""
	}
}

func number(into *int32, minimum, maximum int64) option {
	return func(value string) string {
		parsed, err := strconv.ParseInt(value, 10, 32)
		if err != nil || parsed < minimum || parsed > maximum {
			return fmt.Sprintf("use a whole number from %d to %d", minimum, maximum)
		}
		*into = int32(parsed)
		return ""
	}
}

func text(into *string, pattern, advice string) option {
	return func(value string) string {
		if !regexp.MustCompile(pattern).MatchString(value) {
			return advice
		}
		*into = value
		return ""
	}
}

func pageSize(into *int32) option {
	return func(value string) string {
		if !slices.Contains([]string{"4096", "8192", "16384", "32768"}, value) {
			return "use 4096, 8192, 16384 or 32768"
		}
		return number(into, 0, math.MaxInt32)(value)
	}
}

func (t *Tuning) options() map[string]option {
	const maximum = math.MaxInt32
	moved := func(string) string { return "set the field of that name directly under spec" }
	return map[string]option{
		"useAllSSD":           flag(&t.AllSSD),
		"useMetadataOffload":  flag(&t.MetadataOffload),
		"useBCache":           flag(&t.BCache),
		"useBCacheWB":         flag(&t.BCacheWriteBack),
		"useRtkvsBackend":     text(&t.KVSBackend, `^kvssd$`, "use kvssd"),
		"useMetadataMask":     text(&t.MetadataMask, `^(0[xX][0-9a-fA-F]+|[0-9]+)$`, "use a mask such as 0x7d"),
		"walMode":             text(&t.WAL, `^(on|metadata|off)$`, "use on, metadata or off"),
		"rtVerifyChid":        number(&t.VerifyChid, 0, 2),
		"sync":                number(&t.Sync, 0, 3),
		"lmdbPageSize":        pageSize(&t.PageSize),
		"lmdbMdPageSize":      pageSize(&t.MetadataPageSize),
		"rtPLevelOverride":    number(&t.PLevel, 0, maximum),
		"hddReadAhead":        number(&t.ReadAhead, 0, maximum),
		"mdReserved":          number(&t.MetadataReserved, 10, 99),
		"maxSizeGB":           number(&t.MaxSizeGB, 1, maximum),
		"zone":                number(&t.Zone, 1, maximum),
		"payloadS3URL":        text(&t.PayloadURL, `.`, ""),
		"payloadS3Region":     text(&t.PayloadRegion, `.`, ""),
		"payloadS3Secret":     text(&t.PayloadSecret, `^[a-z0-9]([a-z0-9.-]{0,251}[a-z0-9])?$`, "use a valid Secret name"),
		"payloadS3MinKb":      number(&t.PayloadMinKB, 0, maximum),
		"payloadS3CapacityGB": number(&t.PayloadCapacityGB, 0, maximum),
		"payloadS3SyncGetMax": number(&t.PayloadSyncGetMax, 0, maximum),
		"noIP4Frag":           moved,
		"sysMaxChunkSize":     moved,
	}
}

// Parse returns the settings, and the keys that have no effect because they are unknown or have an invalid value.
func (c StorageConfig) Parse() (t Tuning, ignored []common.Unhonoured) {
	t = Tuning{VerifyChid: 1, Sync: 1, PageSize: 16384, MetadataPageSize: 8192, MetadataMask: "0xff", WAL: "on",
		PayloadRegion: "us-east-1"}
	options := t.options()
	for _, key := range slices.Sorted(maps.Keys(c)) {
		value, advice := strings.TrimSpace(c[key]), ""
		if set, known := options[key]; !known {
			advice = "the nearest known key is " + common.Nearest(key, slices.Sorted(maps.Keys(options)))
		} else if value != "" {
			advice = set(value)
		}
		if advice != "" {
			ignored = append(ignored, common.Unhonoured{Field: key, Support: common.Ignored, Hint: advice})
		}
	}
	return t, ignored
}
