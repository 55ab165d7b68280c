"""The species of a read, or the group of species that its gene cannot split."""

from roughmaw.reads.species.index import SpeciesIndex, open_species
from roughmaw.reads.species.naming import SpeciesCall, name_species

__all__ = ["SpeciesCall", "SpeciesIndex", "name_species", "open_species"]
