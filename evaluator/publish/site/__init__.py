"""The static site, and the page that plays a replay."""
