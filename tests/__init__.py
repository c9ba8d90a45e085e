"""A package of its own, as baycomp installs one of the same name that would hide this folder."""
