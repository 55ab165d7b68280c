"""The binomial in a FASTA header or a lineage."""

import re

from roughmaw.io.references.lineages import (
    RANKS,
    Lineage,
    binomial,
    is_of_another_genus,
    is_placeholder,
)

_FIELDS = re.compile(r"[;|\t]|,[a-z]:|\b[a-z]__")
_SPLIT = r"(?:_[A-Z]{1,2})?(?:_\d+)?"  # as in GTDB's Blautia_A and Greengenes2's Blautia_A_141781
_MERGED = r"(?:[-/][A-Z][a-z]+)*"  # as in SILVA's Escherichia-Shigella
_GENUS = re.compile(rf"((?:Candidatus[ _])?\[?[A-Z][a-z]+\]?{_MERGED}{_SPLIT})[ _]")
_SPLIT_EPITHET = re.compile(rf"{_SPLIT}\b")
_GTDB_UNNAMED = re.compile(r"([A-Z0-9][\w-]*)[ _](sp\d{9})\b")  # a species in all but name
_QUOTES = str.maketrans("", "", "'\"")


def species_in(header: str) -> str:
    """The binomial that follows the id, or ends a lineage, or is the header; else nothing.

    >>> species_in("NR_114789.1 [Clostridium] leptum strain DSM 753 16S ribosomal RNA")
    '[Clostridium] leptum'
    >>> species_in("X80725;tax=d:Bacteria,g:Escherichia,s:Escherichia_coli;")
    'Escherichia coli'
    >>> species_in("AB1.1 Bacillus sp. 12"), species_in("AB2.1 Uncultured soil bacterium")
    ('', '')
    """
    fields = list(filter(None, map(str.strip, _FIELDS.split(header.translate(_QUOTES)))))
    is_lineage = len(fields) >= len(RANKS) and (
        header.count(";") >= len(RANKS) - 1 or ",s:" in header
    )
    if is_lineage and is_of_another_genus(fields[-1], fields[-2]):
        return ""
    for field in reversed(fields):
        for text in (field, field.partition(" ")[2].lstrip()):
            if name := _leading_binomial(text):
                return name
    return ""


def species_of(lineage: Lineage, ranks: tuple[str, ...]) -> str:
    """The binomial at a lineage's species rank, which may hold the epithet alone.

    >>> species_of(("Bacillus", "cereus"), ("genus", "species"))
    'Bacillus cereus'
    """
    name_at = dict(zip(ranks, lineage, strict=False))
    genus, name = name_at.get("genus", ""), name_at.get("species", "")
    whole = f"{genus} {name}" if re.fullmatch(rf"[a-z][a-z-]+{_SPLIT}|sp\d{{9}}", name) else name
    return _leading_binomial(whole) or binomial(whole, genus)  # which knows such as CAG-81 too


def _leading_binomial(text: str) -> str:
    if unnamed := _GTDB_UNNAMED.match(text):
        return " ".join(unnamed.groups())
    genus = _GENUS.match(text)
    if not genus or is_placeholder(genus[1]) or not (name := binomial(text, genus[1])):
        return ""
    split = _SPLIT_EPITHET.match(text, len(name))  # Escherichia coli_E is a species of its own
    epithet = name[genus.end() :] + (split[0] if split else "")
    return f"{genus[1].replace('Candidatus_', 'Candidatus ')} {epithet}"
