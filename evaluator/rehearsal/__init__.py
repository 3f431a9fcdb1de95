"""A whole season offline, against a stand-in for GitHub."""
