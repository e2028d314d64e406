process MITO_FOLDS {
    tag 'folds'
    label 'process_single'

    input:
    path folds, stageAs: 'folds.tsv'

    output:
    path 'numbers.txt', emit: numbers
    tuple val("${task.process}"), val('submito-tools'), eval("mito-split --version | cut -d ' ' -f 2"), topic: versions, emit: versions_submito

    script:
    // There is no stub, because the answer decides which tasks exist.
    """
    mito-split --list-folds folds.tsv > numbers.txt
    """
}
