- doc: Three proteins get a row each, and appear in the report
  job:
    Protein sequences:
      class: File
      path: ../test-data/queries.fasta
      filetype: fasta
  outputs:
    Predictions:
      asserts:
        - {that: has_n_lines, n: 4}
        - {that: has_text, text: "default:", n: 3}
    Report:
      asserts:
        - {that: has_text, text: SODM_HUMAN}
        - {that: has_text, text: Superoxide dismutase}
