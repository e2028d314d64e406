IMAGE_VERSION = $(shell sed -n 's/^__version__ = "\(.*\)"/\1/p' submito_tools/__init__.py)
BUILDER ?= docker build
CONTAINERS := $(CURDIR)/.engines/containers

.PHONY: images conda-package test-containers test-conda
images:
	$(BUILDER) $(if $(BASE_IMAGE),--build-arg BASE_IMAGE=$(BASE_IMAGE)) \
		-f containers/Dockerfile -t submito-tools:$(IMAGE_VERSION) .
	$(BUILDER) --build-arg BASE_IMAGE=submito-tools:$(IMAGE_VERSION) \
		-f containers/Dockerfile.full -t submito-tools-full:$(IMAGE_VERSION) .

RATTLER_BUILD ?= rattler-build
CONDA_CHANNEL ?= $(CURDIR)/build/channel
conda-package:
	$(RATTLER_BUILD) build --recipe containers/recipe.yaml --channel conda-forge --output-dir "$(CONDA_CHANNEL)" $(RATTLER_ARGS)

# Buildah in a chroot, with a store of its own, needs neither a daemon nor a registry.
test-containers: export BUILDAH_ISOLATION = chroot
test-containers: export CONTAINERS_STORAGE_CONF = $(CONTAINERS)/storage.conf
test-containers: $(VENV)/.develop
	scripts/apt-install buildah debootstrap
	rm -rf "$(CONTAINERS)/store" "$(CONTAINERS)/run"
	mkdir -p "$(CONTAINERS)"
	printf '[storage]\ndriver = "vfs"\ngraphroot = "%s/store"\nrunroot = "%s/run"\n' "$(CONTAINERS)" "$(CONTAINERS)" \
		> "$$CONTAINERS_STORAGE_CONF"
	engines/containers/make-base submito-base "$(CONTAINERS)/rootfs"
	$(MAKE) images BUILDER="buildah build --pull-never" BASE_IMAGE=submito-base
	python -m pytest engines/containers/test_images.py engines/containers/test_requirements.py $(PYTEST_ARGS)

# Needs micromamba. The recipe's own test is left out, because the same environment is built and tested here.
test-conda: $(VENV)/.develop .engines/nextflow/.resolved
	scripts/apt-install ncbi-blast+ mmseqs2 procps
	test -x "$(CONTAINERS)/rattler/bin/rattler-build" || \
		micromamba create --quiet --yes --prefix "$(CONTAINERS)/rattler" --channel conda-forge rattler-build
	rm -rf "$(CONTAINERS)/channel"
	$(MAKE) conda-package RATTLER_BUILD="$(CONTAINERS)/rattler/bin/rattler-build" \
		CONDA_CHANNEL="$(CONTAINERS)/channel" RATTLER_ARGS="--test skip --quiet"
	TEST_CHANNEL="$(CONTAINERS)/channel" python -m pytest engines/containers/test_conda.py $(PYTEST_ARGS)
