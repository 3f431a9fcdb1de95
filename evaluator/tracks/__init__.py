"""The tracks that ship with the evaluator."""
