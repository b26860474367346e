//go:build e2e

package e2e

func scraping() {}
func monitoringCRDs() {}
