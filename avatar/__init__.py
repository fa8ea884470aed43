"""The face: its moods, its drawing, and the stream to browsers and displays.

Other apps use `avatar.service`, `avatar.work` and `avatar.mood`. It imports no other app.
"""
