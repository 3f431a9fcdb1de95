"""A programming contest that needs nothing but a GitHub repository."""

__version__ = "0.1.0"
