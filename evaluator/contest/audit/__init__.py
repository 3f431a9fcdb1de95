"""The audit. `steps` lists what it checks, `run` checks it, and `report` joins the outcome."""
