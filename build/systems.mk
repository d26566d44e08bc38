# The main job on other systems than this one. docs/development.md describes them.

.PHONY: test-systems deps-systems

deps-systems:
	@build/install-packages.sh systems

# Needs root. ON picks systems by a pattern, as in ON=Debian13.
test-systems: deps-systems package-linux
	CGO_ENABLED=0 $(TEST) -count=1 -timeout 120m -v ./tests/systems -run '$(ON)'
