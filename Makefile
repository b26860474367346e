SHELL := bash
.SHELLFLAGS := -euo pipefail -c
.DEFAULT_GOAL := help
.DELETE_ON_ERROR:

VERSION := $(shell sed -n 's/^const Version = "\(.*\)"/\1/p' internal/release/release.go)
IMG ?= rookery.local/rookery:v$(VERSION)
BUNDLE_IMG ?= rookery.local/rookery-bundle:v$(VERSION)
CATALOG ?= dist/catalog
CONTAINER_TOOL ?= docker
KUBECTL ?= kubectl
export PATH := $(CURDIR)/bin/helm/bin:$(PATH)
GOLANGCI_LINT_VERSION := 2.12.2
# That of the upstream Ceph image, in which the embedded scripts run.
PYTHON_VERSION := 3.9
RELEASED := 3cef81a
# The compatibility data is not part of the repository.
COMPAT ?= ../shared/compat

# Everything but the binding to librados and the Ginkgo suites.
TESTED := ./api/... ./controllers/... ./internal/ceph ./internal/daemon/... ./internal/kube/... ./internal/operator/... \
	./cmd/rookery-node ./internal/audit ./internal/backup/... ./internal/kms/... ./internal/node/... ./internal/plan \
	./internal/plugin/... ./internal/redact ./internal/rgwadmin/... ./test/contract/... ./test/project/...
# The envtest specs wait for most of their time. Each process has its own control plane.
PROCS ?= 3
GENERATED := api config PROJECT internal/operator/crds.go internal/daemon/ceph/csi/v1 internal/daemon/ceph/monitoring/v1 internal/daemon/ceph/export/v1alpha1 docs/compatibility.md docs/api.md go.mod go.sum
SCRIPTS = .ci/run hack/lab/lab $(shell find charts hack internal test -name '*.sh')

.PHONY: help
help: ## List the targets.
	@sed -n 's/^\([a-z0-9-]*\):.*## /\1\t/p' Makefile | expand -t 18

.PHONY: demo demo-down
demo: ## Run Ceph on a local three-node cluster, and write and read an image (Linux, root).
	@hack/demo.sh '$(IMG)'

demo-down: ## Take the demo's cluster down and delete its disks.
	hack/lab/lab down

.PHONY: test-disks test-rooks-disks test-objects test-multisite test-rooks-objects test-placements
.PHONY: test-stretch test-rooks-stretch test-networks test-two-nodes test-recovery test-kerberos test-nvmeof
.PHONY: test-kms test-model test-plan test-race test-release test-release-lab released-source fuzz test-volumes test-rook-charts test-charts lab-charts
.PHONY: test test-scripts test-crash test-e2e test-day-two test-storage test-edgefs test-real-edgefs test-drop-in test-takeover test-shipping test-alerts test-compat
test: ## Run the unit tests and the envtest suite.
	hack/apt-install.sh cryptsetup-bin
	assets=$$(hack/envtest-assets.sh); export KUBEBUILDER_ASSETS=$$assets; go test -timeout 30m $(TESTED); \
		go tool ginkgo --procs $(PROCS) --timeout 30m --silence-skips --no-color ./test/envtest

test-scripts: bin/python$(PYTHON_VERSION) ## Test the embedded scripts, on the Python of the upstream Ceph image.
	bin/python$(PYTHON_VERSION) -B -m unittest discover -s test/scripts

test-kms: bin/vault/bin/vault ## Test the encryption keys against a real Vault, a real KMIP server and cryptsetup.
	hack/apt-install.sh cryptsetup-bin python3-pykmip strace
	PATH="$(CURDIR)/bin/vault/bin:$$PATH:/usr/sbin" go test -count 1 -tags kms ./internal/kms/... ./cmd/rookery-keys

test-model: ## Make STEPS random changes (10000) under a simulated Ceph, from the seed SEED, and look for lost data.
	assets=$$(hack/envtest-assets.sh); KUBEBUILDER_ASSETS=$$assets MODEL_STEPS=$(or $(STEPS),10000) MODEL_SEED=$(SEED) \
		go test -count 1 -timeout 3h ./test/envtest -ginkgo.timeout 3h -ginkgo.label-filter model

test-plan: ## Compare kubectl rookery plan with what the operator then does, over STEPS random files (100) from the seed SEED.
	assets=$$(hack/envtest-assets.sh); KUBEBUILDER_ASSETS=$$assets PLAN_STEPS=$(or $(STEPS),100) PLAN_SEED=$(SEED) \
		go test -count 1 -timeout 3h ./test/envtest -ginkgo.timeout 3h -ginkgo.label-filter plan

test-race: ## Run the envtest specs of a CephCluster's mons and of ownership under the race detector.
	assets=$$(hack/envtest-assets.sh); KUBEBUILDER_ASSETS=$$assets go test -race -vet=off -timeout 30m ./test/envtest -ginkgo.focus-file 'mon_test|ownership_test'

released-source:
	rm -rf bin/released && mkdir -p bin/released && git archive $(RELEASED) | tar -C bin/released -x

test-release-lab: export RELEASED_IMG := rookery.local/rookery:$(RELEASED)
test-release-lab: released-source image-archive ## Take over a cluster of the last release on a new lab, with real Ceph (Linux, root).
	$(MAKE) -C bin/released image-archive IMG=$(RELEASED_IMG)
	hack/e2e.sh '$(IMG)' release $(E2E_ARGS)
	rm -rf bin/released

test-release: released-source ## Take over a simulated cluster that the operator of the last release has made.
	go -C bin/released build -o ../released-manager ./test/scale/manager
	rm -rf bin/released
	go build -o bin/scale-manager ./test/scale/manager
	assets=$$(hack/envtest-assets.sh); KUBEBUILDER_ASSETS=$$assets go test -count 1 -tags scale ./test/scale -ginkgo.label-filter release

fuzz: ## Run each fuzz test for FUZZTIME (30s).
	for package in $$(git grep -l '^func Fuzz' | xargs dirname | sort -u); do \
		for name in $$(go test -list '^Fuzz' ./$$package | grep '^Fuzz'); do go test -run '^$$' -fuzz "^$$name$$" -fuzztime $(or $(FUZZTIME),30s) ./$$package; done; \
	done

test-crash: ## Run the longest envtest specs, whose operators are each stopped after one write.
	assets=$$(hack/envtest-assets.sh); KUBEBUILDER_ASSETS=$$assets go test -count 1 -timeout 1h ./test/envtest -ginkgo.label-filter crash

test-e2e: image-archive ## Run the end-to-end suite on a new lab with real Ceph (Linux, root).
	hack/e2e.sh '$(IMG)' day-one $(E2E_ARGS)

test-day-two: image-archive ## Run upgrades, failures, drains and deletions on a new lab, under a writer (Linux, root).
	hack/e2e.sh '$(IMG)' day-two $(E2E_ARGS)

test-storage: image-archive plugin ## Run file, object and mirrored storage on a new lab, with real clients (Linux, root).
	COMPAT='$(abspath $(COMPAT))' hack/e2e.sh '$(IMG)' storage $(E2E_ARGS)

test-objects: image-archive bin/vault/bin/vault ## Run Vault, Keystone, notifications, accounts and the COSI driver in the folder COSI with a store (Linux, root).
	COSI='$(abspath $(COSI))' hack/e2e.sh '$(IMG)' objects $(E2E_ARGS)

test-multisite: image-archive ## Run a realm in two clusters, with a failover and a failback (Linux, root).
	COMPAT='$(abspath $(COMPAT))' hack/e2e.sh '$(IMG)' multisite $(E2E_ARGS)

test-placements: image-archive ## Compare hybrid and multi-step CRUSH rules with the real placement of pools (Linux, root).
	hack/e2e.sh '$(IMG)' placements $(E2E_ARGS)

test-stretch: image-archive ## Run a stretch cluster on five nodes, and cut off each zone under a writer (Linux, root).
	hack/e2e.sh '$(IMG)' stretch $(E2E_ARGS)

test-rooks-stretch: image-archive plugin ## Take a stretch cluster on Multus over from the Rook in the folder ROOK; needs MULTUS too (Linux, root).
	@test -f '$(ROOK)/image.tar' -a -x '$(MULTUS)/multus' || { echo 'set ROOK and MULTUS to the folders that docs/development.md lists' >&2; exit 1; }
	ROOK='$(abspath $(ROOK))' MULTUS='$(abspath $(MULTUS))' hack/e2e.sh '$(IMG)' rooks-stretch $(E2E_ARGS)

test-networks: image-archive ## Move a cluster between all networks under a writer, with the Multus in the folder MULTUS; then run IPv6 alone (Linux, root).
	@test -x '$(MULTUS)/multus' || { echo 'set MULTUS to a folder with the files that docs/development.md lists' >&2; exit 1; }
	MULTUS='$(abspath $(MULTUS))' hack/e2e.sh '$(IMG)' networks $(E2E_ARGS)
	hack/e2e.sh '$(IMG)' ipv6 $(E2E_ARGS)

test-two-nodes: image-archive ## Run a floating mon on a simulated DRBD, and a mon outside Kubernetes (Linux, root).
	hack/e2e.sh '$(IMG)' two-nodes $(E2E_ARGS)

test-recovery: image-archive plugin bin/monitoring/bin/prometheus ## Lose the mons, the nodes' names, the CRDs, the namespace and Kubernetes, and recover each time (Linux, root).
	hack/e2e.sh '$(IMG)' recovery $(E2E_ARGS)
	hack/e2e.sh '$(IMG)' recovery-encrypted $(E2E_ARGS)

test-kerberos: image-archive ## Mount a CephNFS with Kerberos and SSSD on a virtual machine (Linux, root).
	hack/e2e.sh '$(IMG)' kerberos $(E2E_ARGS)

test-nvmeof: image-archive ## Run the Ceph clients of the gateway's source in the folder NVMEOF in a CephNVMeOFGateway's pods (Linux, root).
	@test -f '$(NVMEOF)/control/state.py' || { echo 'set NVMEOF to a checkout of ceph-nvmeof' >&2; exit 1; }
	NVMEOF='$(abspath $(NVMEOF))' hack/e2e.sh '$(IMG)' nvmeof $(E2E_ARGS)

test-rooks-objects: image-archive ## Take a zone, a topic and a claim over from the Rook in the folder ROOK (Linux, root).
	@test -f '$(ROOK)/image.tar' || { echo 'set ROOK to a folder with the files that docs/development.md lists' >&2; exit 1; }
	ROOK='$(abspath $(ROOK))' hack/e2e.sh '$(IMG)' rooks-objects $(E2E_ARGS)

test-edgefs: image-archive plugin ## Run EdgeFS on a new lab, against the stand-in images (Linux, root).
	hack/e2e.sh '$(IMG)' edgefs $(E2E_ARGS)

test-real-edgefs: image-archive ## Run the EdgeFS daemons in the folder EDGEFS on a new lab (Linux, root).
	@test -f '$(EDGEFS)/root.tar' || { echo 'set EDGEFS to a folder with the files that docs/development.md lists' >&2; exit 1; }
	EDGEFS='$(abspath $(EDGEFS))' hack/e2e.sh '$(IMG)' real-edgefs $(E2E_ARGS)

test-drop-in: image-archive ## Run claims, other networks, the dashboard and an external cluster on a new lab (Linux, root).
	hack/e2e.sh '$(IMG)' drop-in $(E2E_ARGS)

test-takeover: image-archive plugin bin/helm/bin/helm ## Take a cluster over from the Rook in the folder ROOK, and give it back, on a new lab (Linux, root).
	ROOK='$(abspath $(ROOK))' hack/e2e.sh '$(IMG)' takeover $(E2E_ARGS)

test-shipping: image-archive plugin bin/operator-sdk bin/opm ## Install in every way, also under the OLM in the folder OLM, and use the plugin, on a new lab (Linux, root).
	@test -x '$(OLM)/olm' || { echo 'set OLM to a folder with the files that docs/development.md lists' >&2; exit 1; }
	$(if $(CSI),$(MAKE) lab-charts)
	OLM='$(abspath $(OLM))' CSI='$(abspath $(CSI))' hack/e2e.sh '$(IMG)' shipping $(E2E_ARGS)

test-volumes: lab-charts image-archive ## Follow the quick start, and mount volumes on virtual machines, with the drivers in the folder CSI (Linux, root).
	CSI='$(abspath $(CSI))' hack/e2e.sh '$(IMG)' volumes $(E2E_ARGS)

test-disks: image-archive bin/vault/bin/vault ## Run encryption, LVM, multipath and disk replacement on a virtual machine (Linux, root).
	hack/e2e.sh '$(IMG)' disks $(E2E_ARGS)
	hack/e2e.sh '$(IMG)' migration $(E2E_ARGS)

test-rooks-disks: image-archive ## Take LVM and encrypted OSDs over from the Rook in the folder ROOK, and give them back (Linux, root).
	@test -f '$(ROOK)/image.tar' || { echo 'set ROOK to a folder with the files that docs/development.md lists' >&2; exit 1; }
	ROOK='$(abspath $(ROOK))' hack/e2e.sh '$(IMG)' rooks-disks $(E2E_ARGS)

test-rook-charts: lab-charts image-archive plugin bin/monitoring/bin/prometheus ## Run the cluster chart in the folder ROOK, and move from its operator chart; needs CSI too (Linux, root).
	@test -f '$(ROOK)/rook-ceph.tgz' || { echo 'set ROOK to a folder with the files that docs/development.md lists' >&2; exit 1; }
	for label in rook-cluster-chart rook-operator-chart; do \
		ROOK='$(abspath $(ROOK))' CSI='$(abspath $(CSI))' hack/e2e.sh '$(IMG)' $$label $(E2E_ARGS); \
	done

lab-charts:
	@test -f '$(CSI)/ceph-csi-operator.tgz' || { echo 'set CSI to a folder with the files that docs/development.md lists' >&2; exit 1; }
	$(MAKE) charts CSI_CHART='$(abspath $(CSI))/ceph-csi-operator.tgz'

test-charts: bin/helm/bin/helm ## Render the Helm charts, and hold them against config/.
	go test -count 1 ./test/charts

test-alerts: bin/promtool ## Test the alert rules.
	mkdir -p dist
	sed '1,/^spec:$$/d' config/prometheus/rules.yaml >dist/rules.yaml
	bin/promtool test rules test/alerts/rules_test.yaml

test-compat: ## Hold the CRDs and the webhooks against the data in COMPAT.
	assets=$$(hack/envtest-assets.sh); KUBEBUILDER_ASSETS=$$assets COMPAT='$(abspath $(COMPAT))' go test -count 1 -tags compat ./test/compat

.PHONY: bench bench-lab bench-rook bench-bare bench-first-pvc bench-scale bench-soak
bench: ## Run bench-lab and then bench-scale. Nothing else should run on the machine.
	$(MAKE) bench-lab
	$(MAKE) bench-scale

bench-lab: image-archive ## Time fourteen steps with real Ceph on a new lab (Linux, root).
	hack/bench/run.sh rookery '$(IMG)' $(STEPS)

bench-rook: ## Time the same steps with the Rook in the folder ROOK (Linux, root).
	hack/bench/run.sh rook '$(abspath $(ROOK))' $(STEPS)

bench-bare: ## Time the daemons of the step bring_up as plain processes, without Kubernetes (Linux, root).
	hack/bench/bare.sh

bench-first-pvc: lab-charts image-archive ## Time helm install to a bound PVC, with the drivers in the folder CSI; with ROOK=DIR, for Rook (Linux, root).
	CSI='$(abspath $(CSI))' hack/bench/first-pvc.sh $(if $(ROOK),rook '$(abspath $(ROOK))',rookery)

bench-scale: LABELS := !release && !soak
bench-scale: ## Measure large and many clusters, with a simulated Ceph (Linux).
bench-soak: LABELS := soak
bench-soak: ## Make random edits and faults under a simulated Ceph for an hour, and look for growth (Linux).
bench-scale bench-soak:
	go build -o bin/scale-manager ./test/scale/manager
	assets=$$(hack/envtest-assets.sh); KUBEBUILDER_ASSETS=$$assets go test -v -count 1 -timeout 3h -tags scale ./test/scale \
		-ginkgo.timeout 3h -ginkgo.label-filter '$(LABELS)' $(SCALE_ARGS)

.PHONY: lint vet verify
# The linter's cache holds paths, so one that checkouts share reports on files of another, and misses their nolint comments.
lint: export GOLANGCI_LINT_CACHE := $(CURDIR)/bin/lint-cache
lint: ceph-headers bin/golangci-lint ## Lint the Go, shell and Python code.
	hack/apt-install.sh shellcheck mypy
	bin/golangci-lint run
	shellcheck -x $(SCRIPTS)
	if grep -rnE --include '*.py' '^.{121}' hack internal test; then echo 'these lines are wider than 120 columns' >&2; exit 1; fi
	mypy --strict --cache-dir bin/mypy --python-version $(PYTHON_VERSION) internal/daemon/ceph/workload/scripts test/scripts
	mypy --strict --cache-dir bin/mypy --python-version $(PYTHON_VERSION) --no-site-packages --ignore-missing-imports test/e2e internal/plugin
	mypy --strict --cache-dir bin/mypy hack/bench

vet: ceph-headers ## Type-check the Go code.
	go vet -tags e2e,compat,scale,kms ./...

verify: ## Fail if a generated file is stale.
	sums() { find $(GENERATED) -type f -exec sha256sum {} + | sort -k2; }; before=$$(sums); \
	$(MAKE) generate manifests; go mod tidy; \
	diff <(echo "$$before") <(sums) || { echo 'these files were stale; commit them as they are now' >&2; exit 1; }
	[ "$$(hack/bundle-sum.sh)" = "$$(cat hack/bundle.sum)" ] || { echo 'the bundle is stale; run make bundle' >&2; exit 1; }

.PHONY: generate manifests bundle charts catalog operatorhub
generate: bin/controller-gen ## Generate the deepcopy functions and docs/compatibility.md.
	bin/controller-gen object paths='{./api/...,./internal/daemon/ceph/csi/v1,./internal/daemon/ceph/monitoring/v1,./internal/daemon/ceph/export/v1alpha1}'
	go run ./hack/compatdoc docs/compatibility.md

# Whole descriptions would make the CephCluster CRD too big for a client-side kubectl apply.
manifests: bin/controller-gen ## Generate the CRDs, the RBAC, the webhook configuration and docs/api.md.
	bin/controller-gen crd:allowDangerousTypes=true,maxDescLen=220 webhook paths=./api/... output:crd:artifacts:config=config/crd/bases
	go run ./hack/crdpatterns config/crd/bases/*.yaml
	hack/list-kinds.sh
	bin/controller-gen rbac:roleName=manager-role paths='{./controllers/...,./internal/operator/...,./internal/daemon/ceph/takeover}'
	go run ./hack/apidoc docs/api.md

bundle: manifests bin/operator-sdk ## Generate the OLM bundle.
	IMG='$(IMG)' hack/bundle.sh $(VERSION) .
	hack/bundle-sum.sh >hack/bundle.sum

charts: bin/helm/bin/helm ## Package both Helm charts into dist/charts, for the image IMG; takes CSI_CHART.
	CSI_CHART='$(CSI_CHART)' hack/charts.sh '$(IMG)' dist/charts

catalog: bin/opm ## Add the bundle, as the image BUNDLE_IMG, to the file-based catalog in CATALOG.
	hack/catalog.sh ./bundle '$(BUNDLE_IMG)' '$(CATALOG)'

operatorhub: manifests bin/operator-sdk ## Write dist/operatorhub; needs IMG, MAINTAINER_NAME and MAINTAINER_EMAIL, and takes REPLACES.
	IMG='$(IMG)' hack/operatorhub.sh $(VERSION)

.PHONY: build plugin image-archive docker-build build-installer ceph-headers
build: ceph-headers ## Build bin/manager, bin/rookery-node and bin/rookery-keys.
	CGO_ENABLED=1 go build -ldflags='-s -w' -o bin/manager .
	CGO_ENABLED=0 go build -ldflags='-s -w' -o bin/ ./cmd/rookery-node ./cmd/rookery-keys

plugin: ## Build bin/kubectl-rookery, and the link that completes its arguments.
	go build -ldflags='-s -w' -o bin/ ./cmd/kubectl-rookery
	ln -sf kubectl-rookery bin/kubectl_complete-rookery

image-archive: build ## Pack the image IMG into dist/image.tar, with no registry (Linux, root).
	mkdir -p dist
	hack/image-archive.sh '$(IMG)' bin/manager dist/image.tar bin/rookery-node bin/rookery-keys

docker-build: ## Build the image IMG from the Dockerfile.
	$(CONTAINER_TOOL) build -t '$(IMG)' .

build-installer: ## Write dist/install.yaml for the image IMG.
	mkdir -p dist
	hack/render.sh '$(IMG)' config/default >dist/install.yaml

ceph-headers:
	@test -e /usr/include/rbd/librbd.h || hack/apt-install.sh librados-dev librbd-dev gcc libc6-dev

.PHONY: deploy undeploy
deploy: ## Install the CRDs and the operator, with the image IMG, in the current kubectl context.
	hack/render.sh '$(IMG)' config/default | $(KUBECTL) apply --server-side --force-conflicts -f -
	$(KUBECTL) wait --for=condition=Established -f config/crd/bases

undeploy: ## Remove the operator. The CRDs, its namespace, Ceph and the data stay.
	hack/render.sh '$(IMG)' config/default operator-only | $(KUBECTL) delete --ignore-not-found -f -

# Each tool has a module of its own, as their dependencies conflict.
bin/controller-gen bin/kustomize bin/setup-envtest bin/operator-sdk: bin/%: hack/tools/%/go.mod
	cd hack/tools/$* && CGO_ENABLED=0 go build -tags containers_image_openpgp -o $(CURDIR)/$@ $$(go list tool | grep -v /opm$$)

bin/opm: hack/tools/operator-sdk/go.mod
	cd hack/tools/operator-sdk && CGO_ENABLED=0 go build -tags containers_image_openpgp -o $(CURDIR)/$@ $$(go list tool | grep /opm$$)

# Unpacked, not installed, so that no Prometheus starts. Debian 12 has it in the server's package.
bin/promtool:
	mkdir -p bin/prometheus
	command -v promtool >/dev/null || (cd bin/prometheus && { apt-get update -qq || true; } && \
		{ apt-get download -qq promtool 2>/dev/null || apt-get -o APT::Sandbox::User=root download -qq prometheus; } && dpkg -x ./*.deb .)
	ln -sf "$$(command -v promtool || echo prometheus/usr/bin/promtool)" $@

bin/helm/bin/helm:
	$(if $(shell command -v helm),,micromamba create -y -q -p $(CURDIR)/bin/helm -c conda-forge kubernetes-helm)

bin/vault/bin/vault:
	$(if $(shell command -v vault),,micromamba create -y -q -p $(CURDIR)/bin/vault -c conda-forge vault)

bin/monitoring/bin/prometheus:
	micromamba create -y -q -p $(CURDIR)/bin/monitoring -c conda-forge prometheus

bin/python$(PYTHON_VERSION):
	mkdir -p bin
	if command -v micromamba >/dev/null; then \
		micromamba create -y -q -p $(CURDIR)/bin/python-$(PYTHON_VERSION) -c conda-forge python=$(PYTHON_VERSION) && ln -sf python-$(PYTHON_VERSION)/bin/$(@F) $@; \
	elif command -v $(@F) >/dev/null; then \
		ln -sf "$$(command -v $(@F))" $@; \
	else \
		echo 'there is no $(@F) on the PATH; install it, or micromamba' >&2; exit 1; \
	fi

bin/golangci-lint:
	if command -v micromamba >/dev/null; then \
		micromamba create -y -q -p $(CURDIR)/bin/lint -c conda-forge golangci-lint=$(GOLANGCI_LINT_VERSION) && ln -sf lint/bin/golangci-lint $@; \
	else \
		GOBIN=$(CURDIR)/bin go install github.com/golangci/golangci-lint/v2/cmd/golangci-lint@v$(GOLANGCI_LINT_VERSION); \
	fi
