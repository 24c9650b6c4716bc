VERSION := $(shell sed -n 's/^version = "\(.*\)"/\1/p' Cargo.toml)
TARGET_DIR := $(or $(CARGO_TARGET_DIR),target)
WASM_DIR := $(TARGET_DIR)/wasm32-wasip1/module
# One set of features for every native build, so that each crate is compiled once.
ALL := --locked --workspace --all-features
WASM_CARGO = flags=$$(scripts/wasm-target) && CARGO_ENCODED_RUSTFLAGS="$$flags" cargo
FUZZ_SECONDS := 60
FUZZ_TARGETS := $(notdir $(wildcard fuzz/seeds/*))
TOOLS := $(CURDIR)/.tools/helm/bin:$(CURDIR)/.tools/kubernetes/bin:$(CURDIR)/.tools/kustomize/bin:$(CURDIR)/.tools/prometheus/usr/bin
CHARTS := pod-credentials podcreds
STATIC = dist/static/podcreds-$(shell uname -m)
DIST = podcreds-$(VERSION)-$(shell rustc --print host-tuple)

.DELETE_ON_ERROR:
.NOTPARALLEL:
.PHONY: demo test fmt lint fuzz generate tool-tests install-tests e2e-tests e2e-record cluster-tests \
	neighbour-tests bench \
	bench-server push push-module push-chart push-image static dist clean artifacthub-pkg.yml has-kwctl \
	has-registry always

# Cargo knows best whether it is up to date. It skips link-time optimisation if it also makes the rlib.
policy.wasm: always
	$(WASM_CARGO) rustc --locked --profile module --target wasm32-wasip1 --lib --crate-type cdylib
	@cmp -s $(WASM_DIR)/pod_credentials_policy.wasm $@ || cp $(WASM_DIR)/pod_credentials_policy.wasm $@

annotated-policy.wasm: policy.wasm metadata.yml docs/reference/kwctl.md | has-kwctl
	kwctl annotate --metadata-path metadata.yml --usage-path docs/reference/kwctl.md --output-path $@ $<

# One example is rejected, so 1 is the right exit code.
demo: policy.wasm
	cargo build --locked -p podcreds --no-default-features
	$(TARGET_DIR)/debug/podcreds check --verbose --module policy.wasm examples; test $$? = 1

test: policy.wasm
	cargo test $(ALL)

fmt:
	cargo fmt --all
	cargo fmt --manifest-path fuzz/Cargo.toml

lint:
	cargo fmt --all --check
	cargo fmt --manifest-path fuzz/Cargo.toml --check
	cargo clippy $(ALL) --all-targets -- -D warnings
	cargo clippy --locked -p podcreds --no-default-features -- -D warnings
	$(WASM_CARGO) clippy --locked --target wasm32-wasip1 --lib --examples -- -D warnings
	cargo check --locked --manifest-path fuzz/Cargo.toml --no-default-features --target-dir $(TARGET_DIR)
	RUSTDOCFLAGS="-D warnings" cargo doc $(ALL) --no-deps
	cargo deny $(ALL) check licenses sources
	shellcheck -x .ci/run scripts/* e2e.bats tests/*/*.ba* tests/*/support/*.bash tests/neighbours/run \
		tests/cluster/lived-in/create tests/cluster/night/break benches/server
	mypy --strict --cache-dir $(TARGET_DIR)/mypy benches/*.py tests/neighbours/*/*.py
	actionlint .github/workflows/*.yml

# The project has no unsafe code for a sanitizer to watch, and without one stable Rust will do.
# New inputs go to the first folder, so the seeds stay as they are.
fuzz:
	for target in $(FUZZ_TARGETS); do \
		mkdir -p fuzz/corpus/$$target && \
		cargo fuzz run --sanitizer none $(FUZZ_FLAGS) $$target fuzz/corpus/$$target fuzz/seeds/$$target \
			-- -max_total_time=$(FUZZ_SECONDS) -timeout=10 || exit; \
	done

# The package's files are made from the manual.
generate:
	WRITE_GENERATED=1 cargo test $(ALL) --test cli generated
	{ echo '# The whole install, in the mode warn. Written by `make generate`.' && \
		PATH="$$PATH:$(TOOLS)" kubectl kustomize deploy; } >deploy/pod-credentials.yaml
	WRITE_GENERATED=1 cargo test $(ALL) --test packaging generated

artifacthub-pkg.yml: has-kwctl
	kwctl scaffold artifacthub --metadata-path metadata.yml --questions-path questions-ui.yml --output $@
	WRITE_GENERATED=1 cargo test $(ALL) --test packaging generated

tool-tests:
	PATH="$$PATH:$(TOOLS)" cargo test $(ALL) --test cli -- --ignored --skip live::

install-tests:
	cargo build $(ALL) --bins
	PATH="$(abspath $(TARGET_DIR))/debug:$$PATH:$(TOOLS)" bats tests/packaging

e2e-tests: annotated-policy.wasm
	bats e2e.bats

# The cluster has no network, so everything is built before it starts.
e2e-record: has-kwctl policy.wasm
	scripts/install-cluster-tools
	RECORD=1 RUST_BACKTRACE=0 scripts/cluster $(MAKE) e2e-tests

cluster-tests: policy.wasm
	scripts/install-cluster-tools
	scripts/link-static $(TARGET_DIR)/debug/podcreds-static cargo test $(ALL) --no-run
	scripts/cluster cargo test $(ALL) --tests -- --ignored --test-threads 1 --nocapture
	PATH="$(abspath $(TARGET_DIR))/debug:$$PATH" scripts/cluster bats --timing tests/cluster/watch.bats
	$(MAKE) --no-print-directory neighbour-tests

neighbour-tests: policy.wasm
	scripts/install-cluster-tools
	cargo build $(ALL) --bins
	PATH="$(abspath $(TARGET_DIR))/debug:$$PATH" tests/neighbours/run $(SUITES)

bench: policy.wasm
	PATH="$$PATH:$(TOOLS)" cargo bench $(ALL) --no-fail-fast --bench module --bench check --bench live

bench-server: has-kwctl policy.wasm
	scripts/install-cluster-tools
	cargo build $(ALL) --bins
	$(WASM_CARGO) build --locked --profile module --target wasm32-wasip1 --example empty_policy
	PATH="$(abspath $(TARGET_DIR))/debug:$$PATH" scripts/cluster --full benches/server $(WASM_DIR)/examples/empty_policy.wasm $(PARTS)

push: push-module
	@if command -v helm >/dev/null; then $(MAKE) --no-print-directory push-chart CHARTS=pod-credentials >&2; \
	else echo "The chart is not pushed: that needs helm on PATH." >&2; fi

push-module: has-registry annotated-policy.wasm
	kwctl push $(PUSH_FLAGS) annotated-policy.wasm registry://$(REGISTRY)/pod-credentials-policy:v$(VERSION)

# A published chart names the module or the image beside it.
push-chart: has-registry
	for chart in $(CHARTS); do \
		rm -rf dist/chart && mkdir -p dist && cp -R charts/$$chart dist/chart && \
		sed 's|^registry: .*|registry: $(REGISTRY)|' charts/$$chart/values.yaml >dist/chart/values.yaml && \
		helm package dist/chart --destination dist/chart && \
		helm push $(CHART_PUSH_FLAGS) dist/chart/$$chart-$(VERSION).tgz oci://$(REGISTRY) || exit; \
	done
	rm -r dist/chart

static:
	scripts/link-static $(STATIC) cargo build --locked --release -p podcreds

# PROGRAMS are static builds, one for each architecture. Without any, it builds this machine's.
push-image: has-registry $(if $(PROGRAMS),,static)
	rm -rf dist/image
	scripts/assemble-image dist/image $(or $(PROGRAMS),$(STATIC))
	skopeo copy --all $(IMAGE_PUSH_FLAGS) oci:dist/image docker://$(REGISTRY)/podcreds-cli:v$(VERSION)
	rm -r dist/image

# Under its second name, kubectl finds podcreds as a plugin.
dist: policy.wasm
	cargo build --locked --release -p podcreds
	rm -rf dist/$(DIST) && mkdir -p dist/$(DIST)
	cp -R $(TARGET_DIR)/release/podcreds policy.wasm metadata.yml settings.schema.json charts deploy \
		docs examples README.md CHANGELOG.md CONTRIBUTING.md SECURITY.md LICENSE dist/$(DIST)
	ln -s podcreds dist/$(DIST)/kubectl-podcreds
	tar -C dist -czf dist/$(DIST).tar.gz $(DIST)
	rm -r dist/$(DIST)

clean:
	cargo clean
	rm -rf policy.wasm annotated-policy.wasm dist fuzz/target

has-kwctl:
	@command -v kwctl >/dev/null || { echo "This needs kwctl on PATH. Get it from" \
		"https://github.com/kubewarden/adm-controller/releases" >&2; exit 1; }

has-registry:
	$(if $(REGISTRY),,$(error say where to: make push REGISTRY=registry.example.com/policies))
