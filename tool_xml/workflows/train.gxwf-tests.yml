- doc: Forty proteins in three folds give a model, metrics and a report
  job:
    Protein sequences:
      class: File
      path: ../test-data/training.fasta
      filetype: fasta
    Known compartments:
      class: File
      path: ../test-data/training.tsv
      filetype: tabular
    Number of folds: 3
  outputs:
    Model:
      asserts:
        - {that: has_archive_member, path: compartments-0.onnx}
    Out-of-fold predictions:
      asserts:
        - {that: has_text, text: "default-custom:out-of-fold", n: 40}
    Metrics:
      asserts:
        - {that: has_line_matching, expression: 'all\tgcc\t.*\t32'}
    Report:
      asserts:
        - {that: has_text, text: Homology folds}
        - {that: has_text, text: O82067}
