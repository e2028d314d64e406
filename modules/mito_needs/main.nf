process MITO_NEEDS {
    tag "${meta.id}"
    label 'process_single'

    input:
    tuple val(meta), val(name), path(source, stageAs: 'input/*')
    val kind

    output:
    tuple val(meta), path('needs.txt'), emit: needs
    tuple val("${task.process}"), val('submito-tools'), eval("mito-split --version | cut -d ' ' -f 2"), topic: versions, emit: versions_submito

    script:
    // There is no stub, because the answer decides which tasks exist.
    """
    mito-split ${kind == 'model' ? '--needs-of-model' : '--needs-of-recipe'} ${source ?: name} > needs.txt
    """
}
