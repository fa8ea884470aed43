"""The tools and goals that runs are planned with."""
