"""The id and the lineage in a FASTA header, as each maker of references writes them."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence

from roughmaw.io.references.lineage_positions import Style
from roughmaw.io.references.lineages import RANKS, is_placeholder

_TOP = r"(?:Root|cellular organisms|Bacteria|Archaea|Eukaryota|Eukarya)(?::\w+)?"

_SINTAX = re.compile(r"([^;\s]*).*?[;\s]tax=([^;]*)")
_SINTAX_FIELD = re.compile(r"(?:^|,)\s*([dkpcofgst]):")
_RDP_RELEASE = re.compile(r"\sLineage=(.*)")
_PREFIXED = re.compile(
    r"(?:^|[\s|;])((?:sk|[dkpcofg]|D_0|root(?:rank)?|domain|(?:super)?kingdom|phylum)__.*?)"
    r"(?:\s+\[\w+=.*|\|SH\d.*|\t.*)?$",  # GTDB and UNITE add more after the lineage
    re.IGNORECASE,
)
_FROM_THE_TOP = re.compile(rf"(?:^|[\s|;])({_TOP} *;[^\t]*)")
_PR2_LONG = re.compile(rf"\|({_TOP}(?:\|[^|]*){{5,}})$")
_ATTRIBUTE = re.compile(r";\s*\w+=.*")  # such as ;size=5
_PROSE = re.compile(r"\b(?:rRNA|rDNA|ribosomal|gene|sequence|genome)\b")
_SILVA_ID = re.compile(r".+\.\d+\.\d+")
_SURELY_A_LINEAGE = 5  # fields; descriptions seldom have so many


def split_headers(headers: Iterable[str]) -> tuple[list[str], list[str], Style]:
    """Each header's id and lineage, which may be "", and the style of the lineages."""
    names, texts, styles = zip(*map(_split_header, headers), strict=True)
    ids = [name or f"record_{number}" for number, name in enumerate(names, start=1)]
    votes: Counter[Style] = Counter(
        style for style, text in zip(styles, texts, strict=True) if text
    )
    style: Style = votes.most_common(1)[0][0] if votes else "positional"
    if style == "path" and end_in_organisms(texts):
        depths = Counter(text.count(";") + 1 for text in texts if text)
        if are_silva_ids(ids) or depths.most_common(1)[0][0] == len(RANKS):
            style = "organism"
    return ids, list(texts), style


def are_silva_ids(ids: Sequence[str]) -> bool:
    return 2 * sum(bool(_SILVA_ID.fullmatch(name)) for name in ids) > len(ids)


def end_in_organisms(texts: Iterable[str]) -> bool:
    """Whether most lineages end as SILVA's do, in a name of several words or in a placeholder."""
    ends = [text.rpartition(";")[2].strip() for text in texts if text]
    return 2 * sum(" " in end or is_placeholder(end) for end in ends if end) > len(ends)


def _split_header(header: str) -> tuple[str, str, Style]:
    name, *description = header.split(maxsplit=1)
    if "tax=" in header and (match := _SINTAX.match(header)) and _SINTAX_FIELD.match(match[2]):
        return match[1], _SINTAX_FIELD.sub(r";\1__", match[2]).lstrip(";"), "path"
    if "Lineage=" in header and (match := _RDP_RELEASE.search(header)):
        fields = [field.strip() for field in match[1].split(";")]  # a name, its rank, and so on
        pairs = zip(fields[::2], fields[1::2], strict=False)
        return name, ";".join(f"{rank}__{taxon}" for taxon, rank in pairs if rank), "path"
    top = _FROM_THE_TOP.search(header)
    match = _PREFIXED.search(header) if "__" in header else None
    if match and not (top and top.start() < match.start() < top.end()):  # it began unprefixed
        return name[: match.start()], _ATTRIBUTE.sub("", match[1]), "path"
    if ";" not in header and (match := _PR2_LONG.search(header)):
        return name[: match.start()], match[1].replace("|", ";"), "positional"

    if top:
        name, text = name[: top.start()], top[1]
    elif ";" in name and _is_lineage(_ATTRIBUTE.sub("", header)):  # DADA2's headers have no id
        name, text = "", header
    else:
        text = description[0].rpartition("\t")[2] if description else ""
    text = _ATTRIBUTE.sub("", text)
    if not _is_lineage(text):
        return name, "", "path"
    return name, text, "path" if name else "positional"


def _is_lineage(text: str) -> bool:
    """As against a description that happens to hold a semicolon."""
    top, *lower = (field.strip() for field in text.split(";"))
    is_known = bool(re.fullmatch(_TOP, top))
    if not lower or (" " in top and not is_known):
        return False
    if len(lower) + 1 >= _SURELY_A_LINEAGE:
        return is_known or not _PROSE.search(text)
    if is_known and not lower[-1]:
        return True
    are_names = all(field.lstrip('"[')[:1].isupper() or is_placeholder(field) for field in lower)
    is_enough = is_known or (top.isalpha() and len(lower) > 1)
    return is_enough and are_names and not _PROSE.search(text)
