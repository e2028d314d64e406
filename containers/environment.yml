# What the executables need, training included. Nextflow's conda profile runs bin/ in it.
# conda-forge has neither BLAST+ nor MMseqs2, so they come from PATH.
name: submito-tools
channels:
  - conda-forge
  - nodefaults
dependencies:
  - python=3.12
  - biopython>=1.84
  - filelock>=3.13
  - ftfy>=6.2
  - huggingface_hub>=0.30
  - jinja2>=3.1
  - keras>=3.8
  - lark>=1.3
  - numpy>=2.0
  - onnx>=1.17
  - onnxruntime>=1.21
  - openpyxl>=3.1
  - pandas>=2.2
  - platformdirs>=4
  - pydantic>=2.7
  - pyyaml>=6
  - safetensors>=0.4
  - scikit-learn>=1.6
  - scipy>=1.13
  - tensorflow-cpu>=2.18
  - tqdm>=4.66
  - xopen>=2.1
  - pip
  - pip:
      - aaindex>=1.1
      - mutalyzer-hgvs-parser>=0.5
      - pyopal>=0.7
