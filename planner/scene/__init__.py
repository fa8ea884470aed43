"""What a level is and what can be done to it. Pure: no Django, clock or I/O."""
