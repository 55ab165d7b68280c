"""A study's steps, one to a module. `job.py` takes them in turn, and the workflow one to a rule."""
