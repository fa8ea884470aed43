"""The one gate: every edit passes this policy and this session machine, whoever proposed it."""
