# For rattler-build: make conda-package
package:
  name: submito-tools
  version: 0.3.0

source:
  path: ..

build:
  number: 0
  script:
    - python -m pip install --no-deps --no-build-isolation .
    # Bundled, with their MIT licences, because conda-forge lacks them. The build otherwise forbids downloads.
    # pyopal and its scoring-matrices are compiled, so the package is for one platform and one Python.
    - >-
      env -u PIP_NO_INDEX python -m pip install --no-deps
      aaindex==1.3.2 mutalyzer-hgvs-parser==0.5.0 pyopal==0.7.3 scoring-matrices==0.3.5
  dynamic_linking:
    binary_relocation: false
  python:
    entry_points:
      - mito-annotate = submito_tools.cli.annotate:main
      - mito-cluster-cv = submito_tools.cli.cluster_cv:main
      - mito-dataset = submito_tools.cli.dataset:main
      - mito-eval = submito_tools.cli.evaluate:main
      - mito-features = submito_tools.cli.features:main
      - mito-merge = submito_tools.cli.merge:main
      - mito-predict = submito_tools.cli.predict:main
      - mito-pssm = submito_tools.cli.pssm:main
      - mito-report = submito_tools.cli.report:main
      - mito-split = submito_tools.cli.split:main
      - mito-train = submito_tools.cli.train:main
      - mito-variant = submito_tools.cli.variant:main

requirements:
  host:
    - python 3.12.*
    - pip
    - setuptools >=68
  # conda-forge has neither BLAST+ nor MMseqs2, so they come from PATH.
  run:
    - python 3.12.*
    - archspec 0.2.*   # for pyopal
    - biopython >=1.84
    - filelock >=3.13
    - ftfy >=6.2
    - huggingface_hub >=0.30
    - jinja2 >=3.1
    - keras >=3.8
    - lark >=1.3
    - numpy >=2.0
    - onnx >=1.17
    - onnxruntime >=1.21
    - openpyxl >=3.1
    - pandas >=2.2
    - platformdirs >=4
    - pydantic >=2.7
    - pyyaml >=6
    - safetensors >=0.4
    - scikit-learn >=1.6
    - scipy >=1.13
    - tensorflow-cpu >=2.18
    - tqdm >=4.66
    - xopen >=2.1

tests:
  - script:
      - mito-predict --version
      - python -c "import aaindex, mutalyzer_hgvs_parser, pyopal, submito_tools.methods.heads.training"

about:
  summary: Predict mitochondrial proteins and their compartment from sequence alone
  license: MIT
  license_file: LICENSE
