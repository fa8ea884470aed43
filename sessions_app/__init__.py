"""The execution layer: the gate, and the chats and logs around it."""
