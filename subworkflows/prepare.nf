// Cuts FASTA files into chunks, and gets the profiles that the recipes or the model need, once.

include { MITO_DATABASE } from '../modules/mito_database'
include { MITO_INDEX } from '../modules/mito_index'
include { MITO_PSSM } from '../modules/mito_pssm'
include { MITO_SPLIT } from '../modules/mito_split'

workflow PREPARE {
    take:
    fastas // channel: [meta, fasta]
    needs // from NEEDS
    kind // 'recipe' or 'model'
    db // [name, files] or []

    main:
    def with_profiles = needs
        .filter { _meta, list -> 'profiles' in list }
        .map { meta, _list -> db ? meta : error("The ${kind} ${meta.id} uses profiles, so it needs --db") }
    def without_profiles = needs.filter { _meta, list -> !('profiles' in list) }.map { meta, _list -> meta }

    MITO_SPLIT(fastas)
    def pieces = MITO_SPLIT.out.chunks.flatMap { meta, parts ->
        parts.collect { chunk -> [[id: "${meta.id}.${chunk.baseName}".toString(), sample: meta, chunks: parts.size()], chunk] }
    }

    MITO_DATABASE(with_profiles.first().map { _meta -> db })
    // In a cloud, the listed files were the task's own copies, which are gone.
    def needed_db = MITO_DATABASE.out.files.map { list ->
        db + [list.readLines().collect { line -> file(line, glob: false) }.findAll { part -> part.exists() }]
    }
    MITO_INDEX(needed_db)
    MITO_PSSM(pieces, needed_db, MITO_INDEX.out.index)
    def profiled = pieces.join(MITO_PSSM.out.profiles).combine(with_profiles)
    def plain = pieces.combine(without_profiles).map { meta, chunk, method -> [meta, chunk, [], method] }
    chunks = profiled.mix(plain)

    emit:
    chunks // [chunk's meta, fasta, profiles or [], method's meta]
}
