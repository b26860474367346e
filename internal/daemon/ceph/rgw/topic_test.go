package rgw

import (
	"testing"
	"time"

	"github.com/rookery-io/rookery/internal/rgwadmin"
)

func TestOnlyANewLoginForTheSameAMQPBrokerRestartsGateways(t *testing.T) {
	const earlier, now = 5, 9
	for endpoints, want := range map[[2]string]int64{
		{"amqp://u:old@broker", "amqp://u:new@broker"}:   now,
		{"amqps://broker", "amqps://u:new@broker"}:       now,
		{"amqp://u:old@broker", "amqp://u:old@broker"}:   earlier,
		{"amqp://u:old@broker", "amqp://u:new@other"}:    earlier,
		{"kafka://u:old@broker", "kafka://u:new@broker"}: earlier,
	} {
		live := &rgwadmin.Topic{Endpoint: endpoints[0], Options: map[string]string{loginChangedOption: "5"}}
		if got := amqpLoginChanged(live, &rgwadmin.Topic{Endpoint: endpoints[1]}, time.Unix(now, 0)); got != want {
			t.Errorf("%v: got %d, want %d", endpoints, got, want)
		}
	}
}
