"""The server's pictures of a level. Import it on first use: it loads numpy and Pillow."""
