# Tests tool_xml/ in a real Galaxy. See docs/galaxy.md.
GALAXY_DIR := .engines/galaxy
GALAXY_UV := $(GALAXY_DIR)/uv/bin/uv

.PHONY: test-galaxy galaxy-test-data
test-galaxy: $(VENV)/.develop $(GALAXY_DIR)/server.installed $(GALAXY_DIR)/client.installed
	scripts/apt-install ncbi-blast+ mmseqs2 iproute2 gettext-base
	SUBMITO_WEIGHTS="$(GALAXY_DIR)/weights" mito-predict --quiet --fetch-weights "$(GALAXY_DIR)/weights"
	engines/galaxy/with-galaxy "$(abspath $(GALAXY_DIR))" \
		"$(abspath $(GALAXY_DIR))/client/bin/pytest" --verbose -p no:cacheprovider engines/galaxy $(PYTEST_ARGS)

galaxy-test-data: $(VENV)/.develop
	scripts/apt-install ncbi-blast+ mmseqs2
	engines/galaxy/make-test-data

$(GALAXY_UV): | $(VENV)/bin/python
	"$(VENV)/bin/python" -m venv "$(GALAXY_DIR)/uv"
	"$(GALAXY_DIR)/uv/bin/python" -m pip install --quiet uv==0.14.0

# The lists are complete, and --no-deps lets them hold a newer certifi than Galaxy asks for.
$(GALAXY_DIR)/%.installed: engines/galaxy/%-requirements.txt | $(GALAXY_UV)
	"$(GALAXY_UV)" venv --quiet --clear --no-project --python "$(VENV)/bin/python" "$(GALAXY_DIR)/$*"
	UV_HTTP_TIMEOUT=600 "$(GALAXY_UV)" pip install --quiet --no-deps --python "$(abspath $(GALAXY_DIR))/$*" --requirement "$<"
	touch "$@"
