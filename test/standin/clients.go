package main

import (
	"encoding/json"
	"errors"
	"fmt"
	"net"
	"net/http"
	"net/http/httputil"
	"net/url"
	"os"
	"slices"
	"strconv"
	"strings"
	"unicode"
)

func client() {
	capable(capSysNice, capIPCLock)
	mounted(home+"/etc.target", run)
	_, set := os.LookupEnv("DAEMON_INDEX")
	check(!set, "DAEMON_INDEX is set in a client")
	await(corosyncSocket)
	_, found := readJSON[section](home + "/etc.target/ccow/ccow.json")
	check(found, "the target's ccow.json is missing")
}

// listen replies on each port with the container's arguments and service name.
func listen(ports ...string) {
	for _, port := range ports {
		serve("tcp", ":"+port, func(w http.ResponseWriter, _ *http.Request) {
			_, _ = fmt.Fprintln(w, strings.Join(os.Args[1:], " "), os.Getenv("CCOW_SVCNAME"))
		})
	}
}

// proxy forwards a request for /NAME to the port named grpc of the Service NAME.
func proxy() {
	client()
	type port struct {
		Name string
		Port int
	}
	type endpoints struct {
		Subsets []struct {
			Addresses []struct{ IP string }
			Ports     []port
		}
	}
	serve("tcp", ":6789", func(w http.ResponseWriter, req *http.Request) {
		for _, subset := range fromAPI[endpoints]("endpoints" + req.URL.Path).Subsets {
			i := slices.IndexFunc(subset.Ports, func(p port) bool { return p.Name == "grpc" })
			check(i >= 0, "the Endpoints %s have no port named grpc", req.URL.Path)
			for _, address := range subset.Addresses {
				host := net.JoinHostPort(address.IP, strconv.Itoa(subset.Ports[i].Port))
				httputil.NewSingleHostReverseProxy(&url.URL{Scheme: "http", Host: host}).ServeHTTP(w, req)
				return
			}
		}
		http.NotFound(w, req)
	})
}

func restAPI() {
	client()
	check(env("EFSROOK_CRD_API") == "edgefs.rook.io/v1", "EFSROOK_CRD_API is not edgefs.rook.io/v1")
	listen("8881", "8080", "4443")
}

func ui() {
	check(env("API_ENDPOINT") == "http://"+env("MGR_POD_IP")+":8080", "API_ENDPOINT is %s", env("API_ENDPOINT"))
	listen("3000", "3443")
}

func service(ports ...string) {
	client()
	env("CCOW_SVCNAME")
	listen(append(ports, "49000")...)
}

func nfs() { service("2049", "32803", "20048", "111", "662", "875") }

func smb() {
	if os.Getenv("EFSSMB_DOMAIN_NAME") != "" {
		for _, name := range []string{"WORKGROUP", "DC1", "NETBIOS_NAME", "AD_USERNAME", "AD_PASSWORD"} {
			env("EFSSMB_" + name)
		}
	}
	service("137", "138", "139", "445")
}

func iscsi() {
	var params map[string]uint
	must(json.Unmarshal([]byte(env("EFSISCSI_TARGET_PARAMS")), &params))
	for name := range params {
		check(unicode.IsUpper(rune(name[0])), "the parameter %s is not known", name)
	}
	env("EFSISCSI_TARGET_NAME")
	// Without this variable, the real daemon announces its pod's address.
	env("ROOK_EDGEFS_ISCSI_" + strings.ToUpper(strings.ReplaceAll(env("CCOW_SVCNAME"), "-", "_")) + "_SERVICE_HOST")
	service("3260")
}

func web(prefix string) {
	if _, err := os.Stat(etc + "/ssl"); err == nil {
		_, errKey := os.Stat(etc + "/ssl/ssl.key")
		_, errCertificate := os.Stat(etc + "/ssl/ssl.crt")
		must(errors.Join(errKey, errCertificate))
	}
	service(env(prefix+"_HTTP_PORT"), env(prefix+"_HTTPS_PORT"))
}

func s3() {
	if port := os.Getenv("GW_PORT"); port != "" {
		client()
		listen(port, env("GW_PORT_SSL"))
		return
	}
	web("EFSS3")
}

func isgw() {
	required := []string{"REPLICATION_TYPE", "METADATA_ONLY", "USE_ENCRYPTED_TUNNEL", "REMOTE_URL", "CONFIGURATION"}
	for _, name := range required {
		_, set := os.LookupEnv("EFSISGW_" + name)
		check(set, "EFSISGW_%s is not set", name)
	}
	var ports []string
	direction, _ := strconv.Atoi(env("EFSISGW_DIRECTION"))
	for bit, address := range map[int]string{2: env("EFSISGW_LOCAL_ADDR"), 1: env("EFSISGW_DYNAMIC_FETCH_ADDR")} {
		if _, port, err := net.SplitHostPort(address); err == nil && direction&bit != 0 {
			ports = append(ports, port)
		}
	}
	service(ports...)
}
