"""What the name of a row or column suggests. Each pattern is for `fullmatch`."""

import re

from roughmaw.io.identifiers import GAP, ID_ENDING, any_case

TOTAL = any_case(r"(grand )?totals?|sum")
UNASSIGNED_READS = any_case(r"__\w+|n_(unmapped|multimapping|nofeature|ambiguous)")

CHROMOSOME = any_case(r"chr(om(osome)?)?(_name)?|seqnames?")
POSITION = any_case(r"start|end|stop|strand|length|width")
ABOUT_GENES = any_case(
    rf"(gene|transcript|exon|eff(ective)?){GAP}(length|start|end|name|symbol|(bio)?type)"
    rf"|(start|end){GAP}pos(ition)?|entrez({GAP}gene)?({ID_ENDING})?|(gene|probe){ID_ENDING}"
)
SYMBOL = any_case(rf"((gene|hgnc|hugo|mgi){GAP})?symbols?|(external_)?(gene|feature){GAP}names?")
MAY_HOLD_SYMBOLS = any_case(r"description|identifier|gene|name")
DESCRIPTION = any_case(r"description|symbol|(bio)?type|species|organism|taxonomy|notes?|units?")

_LABORATORY_TEST = r"AL[TP]|AST|BUN|[SD]?BP|CRP|ESR|GGT|HG?B|HCT|[HL]DL|HR|INR|LDH|PLT|[RW]BC|TG"
_GENE_NAMES = (
    rf"(?!({_LABORATORY_TEST}|EFS)$)[A-Z][A-Z\d]+([-.@_][A-Z\d]*)*",  # MYC, HLA-DRB1
    r"[A-Za-z]{0,10}[-_. ]?\d+[A-Za-z\d]{0,6}([-_.]\w?\d+)*",  # Trp53, C1orf56, ILMN_1343291
    r".*_[as]t|[a-z]{3}[-._](mi[Rr]|let).*",  # 1007_s_at, hsa-miR-21-5p
    r"(.*\b[a-z]__|.*[;|]).*|(?i:unassigned|unclassified|other)",  # lineages, TP53|7157
    r"[A-Z][a-z]*(aceae|bacillus|bacter|coccus|ella|ia|ium|monas|oides|spira|vibrio)([ _].*)?",
)
GENE = re.compile("|".join(_GENE_NAMES))  # or a probe, or a taxon

# Words that are no gene's symbol. With a number, as in OS9, BMI1 and RIN2, they may be.
_CLINICAL_WORDS = (
    r"age[ds]?|sex|gender|race|ethnicity|bmi|weight|height|smok(er|ing)|packyears|menopaus(e|al)"
    r"|surv(ival)?|os|[dp]fs|d?rfs|dmfs|efs|dss|[dp]fi|ttp|follow(up)?|fu|futime|fustat"
    r"|time|days?|weeks?|months?|years?|yrs|date|visit|timepoint|duration"
    r"|event|status|censor(ed|ing)?|dea(d|th)|alive|vital|outcome|relapsed?|recurrence"
    r"|progression|metastasis|respon(se|der)|diagnosis|label|class|group|condition"
    r"|stage|grade|gleason|ecog|karnofsky|score|size|nodes|purity|cellularity"
    r"|treat(ed|ment)|therapy|chemo(therapy)?|dose"
    r"|batch|plate|lane|site|cent(er|re)|cohort|replicate|rin|depth|libsize|reads"
)
_CLINICAL = re.compile(rf"({_CLINICAL_WORDS})(time|days|months|years|status|event)?")
_EITHER = ("EFS", "Efs")  # a gene, or event-free survival
_BETWEEN_WORDS = re.compile(r"[\W_]+|(?<=[a-z])(?=[A-Z])")
_MOST_WORDS = 6  # longer names are genes' descriptions
_SURELY_A_GENE = re.compile(r"__|[;|]|_[as]t$|^[A-Z][A-Za-z]{1,2}-\d+$")  # lineages, probes, BMI-1
_MOUSE_SYMBOL = re.compile(r"[A-Z][a-z]{1,5}")


def is_clinical(name: str) -> bool:
    """As `age`, `OS.time` and `daysToDeath` are."""
    words = _BETWEEN_WORDS.split(name)
    return (
        len(words) <= _MOST_WORDS
        and any(_CLINICAL.fullmatch(word.lower()) for word in words)
        and not _SURELY_A_GENE.search(name)
        and name not in _EITHER
    )


def may_be_clinical(name: str) -> bool:
    """As `ki67_percent` may, being in words. Only its values can tell."""
    has_word = any(re.fullmatch(r"[A-Z]?[a-z]{3,}", word) for word in _BETWEEN_WORDS.split(name))
    return name in _EITHER or (has_word and not _MOUSE_SYMBOL.fullmatch(name))
