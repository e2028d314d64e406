// Finding proteins by one term, or by a list such as a column pasted from a spreadsheet.

const wordsOf = (text) => text.match(/[\p{L}\p{N}]+/gu) ?? [];

// A function from a term to the rows with that key, built when it is first needed.
function lookup(rows, keysOf) {
  let index;
  return (key) => (index ??= grouped(rows, keysOf)).get(key) ?? [];
}

// Gives a function from a query to { rows, terms }: the matches, best first, and for each term its own.
function searcher(rows) {
  const withGene = lookup(rows, (row) => [row.gene]);
  const withName = lookup(rows, (row) => row.names);
  const withWord = lookup(rows, (row) => wordsOf(row.text));
  const named = (term) => [...withGene(term), ...withName(term)];
  const isName = (text) => text.trim() && named(text.trim().toLowerCase()).length;

  function containing(term) {
    const words = term.split(/\s+/);
    const found = rows.filter((row) => words.every((word) => row.text.includes(word)));
    return [...found.filter((row) => row.gene.startsWith(term)), ...found];
  }

  function withWholeWords(term) {
    const [first, ...others] = wordsOf(term);
    return withWord(first).filter((row) => others.every((word) => wordsOf(row.text).includes(word)));
  }

  function match(text, inList) {
    const term = text.toLowerCase();
    const exact = named(term);
    if (!inList) return { text, rows: [...exact, ...containing(term)] };
    // In a list, RAD2 does not ask for RAD28.
    return exact.length ? { text, rows: exact } : { text, rows: withWholeWords(term), inDescription: true };
  }

  return (query) => {
    const pieces = query
      .split(/[\n\t]/)
      // A gene's name may itself hold a comma, as ARG5,6 does.
      .flatMap((line) => (isName(line) ? line : line.split(/[,;]/)))
      .flatMap((piece) => (piece.trim().split(/ +/).every(isName) ? piece.split(" ") : piece));
    const texts = [...new Set(pieces.map((piece) => piece.trim()).filter(Boolean))];
    const terms = texts.map((text) => match(text, texts.length > 1));
    return { rows: terms.length ? [...new Set(terms.flatMap((term) => term.rows))] : rows, terms };
  };
}

// What became of the terms that did not simply find their protein.
function searchRemarks(terms, passesFilters) {
  const remarks = {
    "Nothing matched": (term) => !term.rows.length,
    "Not a gene or id here, but found in descriptions": (term) => term.inDescription && term.rows.length,
    "Hidden by the filters": (term) => term.rows.length && !term.rows.some(passesFilters),
  };
  return Object.entries(remarks).flatMap(([remark, applies]) => {
    const texts = terms.filter(applies).map((term) => term.text);
    return texts.length ? `${remark}: ${texts.join(", ")}` : [];
  });
}
