package inspect

import (
	"context"
	"encoding/binary"
	"io"
	"net"
	"net/netip"
	"time"
)

const (
	clockSamples = 32
	clockTimeout = 3 * time.Second
	// clockGreeting tells a clock from anything else at the same address.
	clockGreeting = "rookery-clock\n"
)

// Offset is a difference between two clocks. The true difference is within Uncertainty of Estimate.
type Offset struct {
	Estimate    time.Duration `json:"estimate"`
	Uncertainty time.Duration `json:"uncertainty"`
}

// tellTime answers each byte with the time, in nanoseconds since 1970.
func tellTime(conn net.Conn, now func() time.Time) {
	defer conn.Close() //nolint:errcheck // the other end reports a failure
	_ = conn.SetDeadline(time.Now().Add(2 * clockTimeout))
	for _, err := io.WriteString(conn, clockGreeting); err == nil; {
		if _, err = conn.Read(make([]byte, 1)); err == nil {
			err = binary.Write(conn, binary.BigEndian, now().UnixNano())
		}
	}
}

// readClock returns the sample with the shortest round trip, or nil if there is no answer. The peer reads its clock at
// some moment of the round trip, so a delay on either side widens the uncertainty and never causes a wrong result.
func readClock(ctx context.Context, address netip.AddrPort) (best *Offset) {
	conn, err := (&net.Dialer{Timeout: clockTimeout}).DialContext(ctx, "tcp", address.String())
	if err != nil {
		return nil
	}
	defer conn.Close() //nolint:errcheck // everything has been read
	_ = conn.SetDeadline(time.Now().Add(clockTimeout))
	greeting := make([]byte, len(clockGreeting))
	if _, err := io.ReadFull(conn, greeting); err != nil || string(greeting) != clockGreeting {
		return nil
	}
	for range clockSamples {
		var theirs int64
		sent := time.Now()
		if _, err := conn.Write([]byte{0}); err != nil || binary.Read(conn, binary.BigEndian, &theirs) != nil {
			break
		}
		if half := time.Since(sent) / 2; best == nil || half < best.Uncertainty {
			best = &Offset{Estimate: time.Unix(0, theirs).Sub(sent) - half, Uncertainty: half}
		}
	}
	return best
}
