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

// StorageConfig tunes the backend. Its keys are in the manual.
type StorageConfig map[string]string

// Tuning is a StorageConfig with its defaults filled in.
// +kubebuilder:object:generate=false
type Tuning struct {
	AllSSD, MetadataOffload, BCache, BCacheWriteBack bool

	KVSBackend, MetadataMask, WAL string

	VerifyChid, Sync, PageSize, MetadataPageSize, PLevel, ReadAhead, MetadataReserved, MaxSizeGB, Zone int32

	PayloadURL, PayloadRegion, PayloadSecret           string
	PayloadMinKB, PayloadCapacityGB, PayloadSyncGetMax int32
}

// option sets one field, or says which values it takes.
type option func(value string) (mend string)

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

func number(into *int32, least, most int64) option {
	return func(value string) string {
		parsed, err := strconv.ParseInt(value, 10, 32)
		if err != nil || parsed < least || parsed > most {
			return fmt.Sprintf("use a whole number from %d to %d", least, most)
		}
		*into = int32(parsed)
		return ""
	}
}

func text(into *string, pattern, mend string) option {
	return func(value string) string {
		if !regexp.MustCompile(pattern).MatchString(value) {
			return mend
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
	const most = math.MaxInt32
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
		"rtPLevelOverride":    number(&t.PLevel, 0, most),
		"hddReadAhead":        number(&t.ReadAhead, 0, most),
		"mdReserved":          number(&t.MetadataReserved, 10, 99),
		"maxSizeGB":           number(&t.MaxSizeGB, 1, most),
		"zone":                number(&t.Zone, 1, most),
		"payloadS3URL":        text(&t.PayloadURL, `.`, ""),
		"payloadS3Region":     text(&t.PayloadRegion, `.`, ""),
		"payloadS3Secret":     text(&t.PayloadSecret, `^[a-z0-9]([a-z0-9.-]{0,251}[a-z0-9])?$`, "give the name of a Secret"),
		"payloadS3MinKb":      number(&t.PayloadMinKB, 0, most),
		"payloadS3CapacityGB": number(&t.PayloadCapacityGB, 0, most),
		"payloadS3SyncGetMax": number(&t.PayloadSyncGetMax, 0, most),
		"noIP4Frag":           moved,
		"sysMaxChunkSize":     moved,
	}
}

// Parse also lists the keys that have no effect, as they are unknown or their values are out of range.
func (c StorageConfig) Parse() (t Tuning, ignored []common.Unhonoured) {
	t = Tuning{VerifyChid: 1, Sync: 1, PageSize: 16384, MetadataPageSize: 8192, MetadataMask: "0xff", WAL: "on", PayloadRegion: "us-east-1"}
	options := t.options()
	for _, key := range slices.Sorted(maps.Keys(c)) {
		value, mend := strings.TrimSpace(c[key]), ""
		if set, known := options[key]; !known {
			mend = "the nearest known key is " + common.Nearest(key, slices.Sorted(maps.Keys(options)))
		} else if value != "" {
			mend = set(value)
		}
		if mend != "" {
			ignored = append(ignored, common.Unhonoured{Field: key, Support: common.Ignored, Hint: mend})
		}
	}
	return t, ignored
}
