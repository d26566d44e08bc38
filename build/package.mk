# Installing and packaging. docs/development.md describes the targets.

DIST   := build/dist
WORK   := $(DIST)/work
PREFIX ?= $(if $(filter 0,$(shell id -u)),/usr/local,$(HOME)/.local)
SYSTEM := $(shell uname)
ARCH    = $(shell go env GOARCH)

NFPM_VERSION       := v2.46.0
WINRES_VERSION     := v0.3.3
ACTIONLINT_VERSION := v1.7.12
NFPM       := $(CACHE)/nfpm-$(NFPM_VERSION)/nfpm
WINRES     := $(CACHE)/go-winres-$(WINRES_VERSION)/go-winres
ACTIONLINT := $(CACHE)/actionlint-$(ACTIONLINT_VERSION)/actionlint

# 1.2.3+4.gabcdef0 for package managers, and 1.2.3 for Windows and macOS.
RELEASE = $(shell build/release-number.sh '$(VERSION)')
NUMBER  = $(firstword $(subst +, ,$(subst ~, ,$(RELEASE))))

# What an ssh:// remote is sent. A Linux paddock sends itself to a server of its own kind.
SERVERS := $(WORK)/paddock-linux-amd64 $(WORK)/paddock-linux-arm64
FOREIGN  = $(filter-out %-$(ARCH),$(SERVERS))

ifeq ($(SYSTEM),Darwin)
# Wails uses this framework without naming it, and Go needs macOS 12.
export CGO_CFLAGS  := -O2 -mmacosx-version-min=12.0
export CGO_LDFLAGS := -framework UniformTypeIdentifiers -mmacosx-version-min=12.0
endif

.PHONY: install uninstall package package-linux package-windows package-macos package-test lint-packages clean-packages deps-package

# Under sudo nothing is built: root has another PATH, and would leave its files in the checkout.
install: $(if $(SUDO_USER),,deps-run build)
	build/linux/install.sh --from-build $(BIN) '$(PREFIX)'

uninstall:
	build/linux/install.sh --remove '$(PREFIX)'

package: $(if $(filter Darwin,$(SYSTEM)),package-macos,package-linux package-windows)
	cd $(DIST) && shasum -a 256 paddock* >SHA256SUMS && cat SHA256SUMS

deps-package:
	@build/install-packages.sh package

.PHONY: $(SERVERS)
$(SERVERS): frontend guest
	CGO_ENABLED=0 GOOS=linux GOARCH=$(@:$(WORK)/paddock-linux-%=%) build/cli.sh $@ $(FLAGS)

package-linux: $(NFPM) build
	$(MAKE) $(FOREIGN)
	NFPM=$(NFPM) build/linux/package.sh $(DIST) '$(RELEASE)' $(ARCH) $(BIN) $(FOREIGN)

# The linker takes a program's icon, manifest and version from a .syso file in its package.
# With -H windowsgui a program gets no console window.
define windows-program
	for package in $(2); do $(WINRES) make --in build/windows/resources.json --arch amd64 --out $$package/rsrc \
		--file-version $(NUMBER) --product-version $(NUMBER) || exit; done
	trap 'rm $(2:%=%/rsrc_windows_amd64.syso)' EXIT; CGO_ENABLED=0 GOOS=windows GOARCH=amd64 $(1)
endef
WINDOWED := go build -tags $(TAGS) -ldflags '$(LDFLAGS) -H windowsgui'

package-windows: deps-package $(WINRES) $(SERVERS)
	$(call windows-program,build/cli.sh $(WORK)/windows/paddock.exe $(FLAGS),app/cli app/service)
	$(call windows-program,$(WINDOWED) -o $(WORK)/windows/paddock-desktop.exe .,.)
	$(call windows-program,$(WINDOWED) -o $(WORK)/windows/paddock-tray.exe ./app/tray,app/tray)
	cp $(SERVERS) $(WORK)/windows/
	rm -f $(DIST)/paddock*windows*
	cd $(WORK)/windows && zip -q '../../paddock-$(RELEASE)-windows-amd64.zip' paddock*
	makensis -V2 -WX '-DRELEASE=$(RELEASE)' -DNUMBER=$(NUMBER) '-DPROGRAMS=$(CURDIR)/$(WORK)/windows' \
		'-DOUTPUT=$(CURDIR)/$(DIST)/paddock-$(RELEASE)-windows-amd64-setup.exe' build/windows/installer.nsi

# Each program holds both kinds of processor.
package-macos: $(SERVERS)
	set -e; for arch in amd64 arm64; do export GOARCH=$$arch; \
		CGO_ENABLED=0 build/cli.sh $(WORK)/darwin/paddock.$$arch $(FLAGS); \
		CGO_ENABLED=1 $(BUILD) -o $(WORK)/darwin/paddock-desktop.$$arch .; \
		CGO_ENABLED=1 $(BUILD) -o $(WORK)/darwin/paddock-tray.$$arch ./app/tray; done
	set -e; cd $(WORK)/darwin; for program in paddock paddock-service paddock-desktop paddock-tray; do \
		lipo -create -output $$program $$program.amd64 $$program.arm64; done
	rm -rf $(WORK)/image $(DIST)/paddock*.dmg
	build/darwin/bundle.sh $(WORK)/image/Paddock.app $(NUMBER) $(WORK)/darwin $(SERVERS)
	build/darwin/disk-image.sh $(WORK)/image '$(DIST)/paddock-$(RELEASE)-macos.dmg'

# Needs root: it installs the packages on this computer, and removes them again.
package-test: deps-test package-linux
	tests/packages/install-and-run.sh $(DIST)

lint: lint-packages
lint-packages: $(ACTIONLINT)
	$(ACTIONLINT) .github/workflows/*.yml
	shellcheck build/*/*.sh tests/packages/*.sh tests/systems/*.sh

clean: clean-packages
clean-packages:
	rm -rf $(DIST)

$(NFPM):
	GOBIN=$(dir $@) go install github.com/goreleaser/nfpm/v2/cmd/nfpm@$(NFPM_VERSION)
$(WINRES):
	GOBIN=$(dir $@) go install github.com/tc-hib/go-winres@$(WINRES_VERSION)
$(ACTIONLINT):
	GOBIN=$(dir $@) go install github.com/rhysd/actionlint/cmd/actionlint@$(ACTIONLINT_VERSION)
