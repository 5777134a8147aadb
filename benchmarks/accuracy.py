"""Rebuild the tables of docs/methods/accuracy.md: python -m benchmarks.accuracy DATA [SECTION...]

openSMILE's figures are kept in peer_results.json. Delete it to measure them again, which needs the `opensmile` extra.
"""

from benchmarks.accuracy_formats import formats
from benchmarks.accuracy_sections import mixtures, trained, transfer, unseen, video
from benchmarks.accuracy_unbalanced import unbalanced
from benchmarks.pages import rebuild
from scripts.corpus_listings import ROOT

if __name__ == "__main__":
    sections = (trained, unseen, transfer, video, unbalanced, formats, mixtures)
    rebuild(ROOT / "docs" / "methods" / "accuracy.md", sections, __doc__)
