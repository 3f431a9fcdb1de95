"""The rules of a contest. Nothing here does I/O or knows a particular track."""
