"""The pages and figures of a panel, and of its validation on a new cohort."""
