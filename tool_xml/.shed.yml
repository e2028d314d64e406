name: submito_tools
description: Predict mitochondrial proteins and their compartment from sequence alone
long_description: |
  Says whether a protein is mitochondrial, and whether it is in the outer membrane, the inner membrane, the
  intermembrane space or the matrix. Further tools annotate hits, judge variants, train and evaluate models, and write
  a report.
type: unrestricted
categories:
  - Sequence Analysis
  - Proteomics
exclude:
  - tool_conf.xml
  - workflows
