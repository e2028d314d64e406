// From parameters to checked files. Ids end up in commands and file names, so they are plain words.

def isWord(text) {
    return text ==~ /\w[\w.+-]*/
}

def checked(path, option) {
    // Nextflow's own staging commands leave these to the shell.
    if (path.toUriString() =~ /[*?\[\]{}\p{Cntrl}]|[$](?![(])/) {
        error("${option}: Nextflow cannot stage a path with \$, *, ?, brackets, braces or control characters; rename ${path}")
    }
    if (!path.exists()) {
        error("${option}: ${path} does not exist")
    }
    return path
}

def optionalFile(text, option) {
    return text ? checked(file(text.toString(), glob: false), option) : []
}

def matchingFiles(pattern, option) {
    def found = files(pattern.toString()).sort().collect { path -> checked(path, option) }
    return found ?: error("${option}: no file matches ${pattern}")
}

def optionalFiles(pattern, option) {
    return pattern ? matchingFiles(pattern, option) : []
}

def idOf(path) {
    return path.name.replaceFirst(/\.(gz|bz2|xz|zst)$/, '').replaceFirst(/(?<=.)\.[^.]*$/, '').replaceAll(/^\W|[^\w.+-]/, '_')
}

def withUniqueIds(items, option) {
    def repeated = items.countBy { item -> item[0].id }.findAll { _id, count -> count > 1 }.keySet()
    return repeated ? error("${option}: outputs would collide, because several inputs are named ${repeated.join(', ')}") : items
}

// Any other table holds proteins, and is mito-split's to read.
def isSampleSheet(path) {
    def header = path.extension in ['csv', 'tsv'] ? path.withReader { reader -> reader.readLine() } : null
    return header && header =~ /\b(sample|fasta)\b/ && !(header =~ /(?i)\bsequence\b/)
}

def sheetSamples(sheet) {
    def separator = sheet.name.endsWith('.csv') ? ',' : '\t'
    // Excel puts a byte-order mark before the first column's name.
    def rows = sheet
        .splitCsv(header: true, sep: separator, quote: '"', strip: true)
        .collect { row -> row.collectEntries { column, cell -> [column.replaceAll(/\W/, ''), cell] } }
    if (!rows || !rows.every { row -> row.sample && row.fasta }) {
        error("--input: the sample sheet ${sheet.name} needs the columns sample and fasta, filled in every row")
    }
    return rows.collect { row ->
        if (!isWord(row.sample)) {
            error("--input: the sample name '${row.sample}' may hold only letters, digits and _ . + -")
        }
        def path = row.fasta ==~ /(\/|\w+:\/\/).*/ ? file(row.fasta, glob: false) : sheet.resolveSibling(row.fasta)
        [[id: row.sample], checked(path, '--input')]
    }
}

// [[meta, fasta], ...]
def samples(input) {
    if (!input) {
        error('Give --input: a FASTA file, a quoted pattern or a sample sheet. See --help.')
    }
    def found = matchingFiles(input, '--input').collectMany { path ->
        isSampleSheet(path) ? sheetSamples(path) : [[[id: idOf(path)], path]]
    }
    return withUniqueIds(found, '--input')
}

// [[meta, file, extension of the result], ...]. A workbook or archive comes back tab-separated.
def filesToAnnotate(pattern, inputs) {
    if (pattern && inputs.size() > 1) {
        error('--annotate goes with one proteome, and --input has several')
    }
    def found = optionalFiles(pattern, '--annotate').collect { path ->
        def extension = path.name.toLowerCase().replaceFirst(/\.(gz|bz2|xz|zst)$/, '').tokenize('.').last()
        [[id: idOf(path)], path, extension in ['csv', 'txt', 'gff', 'gff3'] ? extension : 'tsv']
    }
    return withUniqueIds(found, '--annotate')
}

// [meta, name, file]. A bare word names something that ships with the package.
def shippedOrFile(value, option) {
    def text = value.toString().trim()
    def path = text ==~ /\w+/ ? [] : optionalFile(text, option)
    return path ? [[id: idOf(path)], '', path] : [[id: text], text, []]
}

def recipes(values, option) {
    return withUniqueIds(values.collect { value -> shippedOrFile(value, option) }, option)
}

// [name for the shell, files to stage in db/], or [] without a database. What the name stands for is mito-pssm's to say.
def database(text) {
    if (!text) {
        return []
    }
    def path = file(text.toString(), glob: false)
    def named = path.exists() && !path.isDirectory() ? [path] : files("${text}.*")
    if (!named) {
        // A bare name may be in $BLASTDB.
        return isWord(text) ? [text.toString(), []] : error("--db: ${path} does not exist")
    }
    def quoted = "'db/" + path.name.replace("'", "'\\''") + "'"
    return [quoted, named.sort().collect { part -> checked(part, '--db') }]
}

def trainingData(settings) {
    if (settings.uniprot ? settings.input || settings.labels || settings.extra : !(settings.input && settings.labels)) {
        error("--workflow ${settings.workflow} takes either --uniprot, or --input and --labels (and perhaps --extra). See --help.")
    }
    if (!settings.uniprot && (settings.proteomes || settings.sequences || settings.exclude)) {
        error('--proteomes, --sequences and --exclude go with --uniprot')
    }
    return [
        uniprot: optionalFiles(settings.uniprot, '--uniprot'),
        proteomes: optionalFiles(settings.proteomes, '--proteomes'),
        sequences: optionalFiles(settings.sequences, '--sequences'),
        exclude: optionalFiles(settings.exclude, '--exclude'),
        fasta: optionalFile(settings.input, '--input'),
        labels: optionalFiles(settings.labels, '--labels'),
        extra: optionalFile(settings.extra, '--extra'),
        folds: optionalFile(settings.folds, '--folds'),
        keep_folds: optionalFile(settings.keep_folds, '--keep_folds'),
        hits: optionalFile(settings.hits, '--hits'),
    ]
}
