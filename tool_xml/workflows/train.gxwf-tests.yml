- doc: Forty proteins in three folds give a model with a screen, metrics and a report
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
        - {that: has_archive_member, path: screen.onnx}
    Out-of-fold predictions:
      asserts:
        - {that: has_text, text: "default:out-of-fold", n: 40}
    Metrics:
      asserts:
        - {that: has_line_matching, expression: 'all\tgcc\t.*\t32'}
    Report:
      asserts:
        - {that: has_text, text: Homology folds}
        - {that: has_text, text: O82067}
