"""One file a strategy. Each has `decide(case) -> Resolution`, and a case has a proposal or more."""
