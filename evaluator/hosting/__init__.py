"""The contest on GitHub: its API, its git repository and the workflows' jobs."""
