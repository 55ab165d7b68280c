"""Applying a panel to samples in other units, or from another platform or cohort."""
