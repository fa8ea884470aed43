"""Characters that say no like people: by persistence, relationship, tone and personality."""
