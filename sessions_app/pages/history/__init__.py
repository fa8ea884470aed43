"""The History pages: requests, net changes, protections and recipes."""
