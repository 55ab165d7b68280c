"""A study's primers: `choice` takes them as given, or from `usual` and `unknown`."""
