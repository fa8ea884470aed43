"""Each subpackage owns its admin pages; Django finds them here."""
