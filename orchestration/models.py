"""Each subpackage owns its models; Django finds them here."""
