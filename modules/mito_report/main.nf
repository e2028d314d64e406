process MITO_REPORT {
    tag "${meta.id}"
    label 'process_whole'

    input:
    tuple val(meta), path(predictions, stageAs: 'predictions.tsv'), path(fasta, stageAs: 'proteins.fasta'), path(explanations, stageAs: 'explain.npz'), path(regions, stageAs: 'regions.tsv'), path(scan, stageAs: 'scan.tsv'), path(metrics, stageAs: 'metrics/*'), val(names)

    output:
    tuple val(meta), path('*.report.html'), emit: report
    tuple val("${task.process}"), val('submito-tools'), eval("mito-report --version | cut -d ' ' -f 2"), topic: versions, emit: versions_submito

    script:
    def args = task.ext.args ?: ''
    def prefix = task.ext.prefix ?: meta.id
    """
    mito-report ${predictions} \\
        ${fasta ? '--fasta proteins.fasta' : ''} \\
        ${explanations ? '--explain explain.npz' : ''} \\
        ${regions ? '--regions regions.tsv' : ''} \\
        ${scan ? '--scan scan.tsv' : ''} \\
        ${metrics ? '--metrics' : ''} ${metrics} \\
        ${names ? '--names' : ''} ${names.join(' ')} \\
        --title ${meta.id} \\
        ${args} \\
        -o ${prefix}.report.html
    """

    stub:
    def prefix = task.ext.prefix ?: meta.id
    """
    touch ${prefix}.report.html
    """
}
