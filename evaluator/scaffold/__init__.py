"""The files of a contest repository: workflows, pinned requirements and a starter track."""
